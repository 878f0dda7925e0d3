"""Finds a definition for each English word: its own, or that of the word it is made from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from tools.wordlists import morphology
from tools.wordlists.morphology import Origin
from tools.wordlists.scowl import EVERYDAY
from tools.wordlists.wordnet import Sense, WordNet

OWN_SENSE_USES = 4  # an inflected form that is used this often in a sense of its own (building, glasses) shows that


@dataclass(frozen=True)
class Definition:
    gloss: str
    lemma: str = ""
    relation: str = ""  # to the lemma, such as "plural of cat"
    part: str = ""
    uses: int = 0
    coarse: bool = False
    inflected: bool = False
    guessed: bool = False  # from the word's parts. That shows it to be a word, but often not what it means

    @property
    def text(self) -> str:
        """Of a guess, only what the word is a form of."""
        if self.guessed:
            return self.relation if self.inflected else ""
        return ": ".join(filter(None, (self.relation, self.gloss)))


class Definer:
    def __init__(self, wordnet: WordNet, glosses: Mapping[str, str], levels: Mapping[str, int]) -> None:
        """`levels` has every word, in lower case without accents. `glosses` overrule WordNet."""
        self._wordnet, self._glosses, self._levels = wordnet, glosses, levels
        self._known: dict[str, Definition | None] = {}
        self._joined = {key.replace("-", "").replace("_", "").replace("'", ""): key for key in wordnet.senses}

    def define(self, word: str) -> Definition | None:
        if word not in self._known:
            self._known[word] = None  # two words may each be derived from the other
            self._known[word] = self._define(word)
        return self._known[word]

    def _define(self, word: str) -> Definition | None:
        if word in self._glosses:
            return Definition(self._glosses[word])
        own, inflection = self._own(word), self._inflection(word)
        if own and inflection:
            stands_alone = own.uses >= OWN_SENSE_USES or own.uses > inflection.uses
            other_word = inflection.part == "adj" and own.part == "noun"  # a number is not more numb
            rarer_base = self._levels.get(inflection.lemma, 0) > self._levels.get(word, 0) and not inflection.uses
            return own if stands_alone or other_word or rarer_base else inflection
        return own or inflection or self._from_any_base(word) or self._capitalised(word) or self._compound(word)

    def _senses(self, word: str) -> list[Sense]:
        senses = self._wordnet.senses
        return senses.get(word) or senses.get(self._joined.get(word, ""), [])

    def _own(self, word: str, part: str = "") -> Definition | None:
        return _likeliest(sense for sense in self._senses(word) if sense.written.islower() and part in ("", sense.part))

    def _capitalised(self, word: str) -> Definition | None:
        """WordNet gives capitals to some words that need none, such as Brie."""
        return _likeliest(sense for sense in self._senses(word) if "(1" not in sense.gloss)

    def _inflection(self, word: str) -> Definition | None:
        irregular = self._wordnet.irregular.get(word, [])
        origins = [Origin(lemma, part, morphology.irregular_relation(word, part)) for part, lemma in irregular]
        found = []
        for origin in origins + list(morphology.inflected_from(word)):
            if origin.base in self._levels and (base := self._base(origin)):
                if origin.relation == morphology.COMPARATIVE and word[:-2] + "est" not in self._levels:
                    continue
                found.append(_made_from(origin, base, inflected=True))
        # Hoping comes from hope, not hop: for each part of speech the first stem is the one that spelling gives.
        firsts = {sense.part: sense for sense in sorted(found, key=lambda sense: self._is_odd(sense.lemma, word))[::-1]}
        return max(reversed(firsts.values()), key=lambda sense: sense.uses, default=None)

    def _is_odd(self, base: str, word: str) -> bool:
        return self._levels[base] > max(self._levels.get(word, 0), 35)

    def _base(self, origin: Origin) -> Definition | None:
        base, own = origin.base, self._own(origin.base, origin.part)
        # A gloss in the table has a clause for each sense, and those of a verb begin with "to".
        clauses = self._glosses[base].split("; ") if base in self._glosses else []
        fitting = "; ".join(clause for clause in clauses if clause.startswith("to ") == (origin.part == "verb"))
        if fitting and (own or origin.part == "verb" or not self._senses(base)):
            return Definition(fitting, part=origin.part, uses=own.uses if own else 0)
        return own

    def _from_any_base(self, word: str) -> Definition | None:
        """A plural of something that WordNet lacks, then a derivation, then any other inflection."""
        inflections = [origin._replace(part="", relation="a form of {}") for origin in morphology.inflected_from(word)]
        first = [origin for origin in inflections if word.endswith(("s", "ed")) or not self._own(origin.base)]
        for origins, inflected in ((first, True), (morphology.derived_from(word), False), (inflections, True)):
            for origin in origins:
                if origin.base in self._levels and not (len(origin.base) < 5 and self._is_odd(origin.base, word)):
                    base = self._base(origin) if origin.part else self.define(origin.base)
                    if base:
                        return _made_from(origin, base, inflected=inflected)
        return None

    def _compound(self, word: str) -> Definition | None:
        splits = [(word[:at], word[at:]) for at in range(3, len(word) - 2)]
        levels = {parts: [self._levels.get(part, 99) for part in parts] for parts in splits}
        likely = [parts for parts in splits if max(levels[parts]) <= (20 if len(min(parts, key=len)) < 4 else EVERYDAY)]
        if not likely:
            return None
        first, second = min(likely, key=lambda parts: sum(levels[parts]))
        return Definition(f"a compound of {first} and {second}", guessed=True)


def _likeliest(senses: Iterable[Sense]) -> Definition | None:
    """The first inoffensive sense of the part of speech that is most used, or failing that has most senses."""
    choice = list(senses)
    choice = [sense for sense in choice if not sense.adult] or [sense for sense in choice if not sense.coarse] or choice
    if not choice:
        return None
    parts = [sense.part for sense in choice]
    best = max(choice, key=lambda sense: (sense.uses, parts.count(sense.part)))
    return Definition(best.gloss, part=best.part, uses=best.uses, coarse=best.coarse)


def _made_from(origin: Origin, base: Definition, *, inflected: bool) -> Definition:
    relation = origin.relation.format(origin.base)
    inflected = inflected or (origin.relation == morphology.PLURAL and origin.base.endswith("man"))
    guessed = base.guessed or not (inflected and origin.part)  # "chickened" is not about the bird
    return Definition(base.text, origin.base, relation, origin.part, base.uses, base.coarse, inflected, guessed)
