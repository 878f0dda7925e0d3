"""Weighs each English spelling's readings against one another, as the rules' rulings say."""

import re
from collections.abc import Iterator
from pathlib import Path

from companion.words.entries import SEE_LEMMA, ListEntry
from companion.words.spelling import spell
from companion.words.verdict import Reason
from tools.wordlists import morphology, tables
from tools.wordlists.definitions import Definer, Definition
from tools.wordlists.forbidden import REVIEWED, ROMAN_NUMERAL, Forbidden, forbidden_readings
from tools.wordlists.frequency import commonest_first, zipf
from tools.wordlists.scowl import DICTIONARY, EVERYDAY, LARGE_DICTIONARY, Form, read_scowl
from tools.wordlists.wordnet import WordNet

WELL_KNOWN = 60  # the highest level that a spelling checker would use
FAMILIAR_ZIPF = 2.6  # a name used this often outweighs a level-70 word of the same spelling
# A word's count includes the names and foreign words that are spelt like it, so its level sets a ceiling.
ZIPF_CEILINGS = ((20, 8.0), (35, 4.4), (EVERYDAY, 3.5), (WELL_KNOWN, 2.9), (LARGE_DICTIONARY, 2.0))
SHORT_FORM_CEILING = 2.9
_COUNTABLE = re.compile(r"(an?|someone) (?!.*\b(cry|sound|sigh|cheer|call|laugh|word|form|spelling|greeting)\b)")


class English:
    def __init__(self, scowl_folder: Path, wordnet_folder: Path) -> None:
        self._scowl, wordnet = read_scowl(scowl_folder), WordNet(wordnet_folder)
        self._glosses = tables.meanings("en/words")
        self._abbreviations = tables.meanings("en/abbreviations")
        self._forbidden = forbidden_readings(self._scowl, wordnet)
        self._kept, self._not_words = tables.forms("en/kept"), tables.forms("en/not_words")
        self._is_offensive = tables.offensive("en")
        unlisted = {spelling: form for spelling, form in _only_in(wordnet).items() if spelling not in self._not_words}
        self._words = unlisted | self._gather_words()
        glosses = {
            spelling.lower(): gloss for spelling, (_, gloss) in (tables.meanings("en/glosses") | self._glosses).items()
        }
        self._definer = Definer(wordnet, glosses, {key.lower(): form.level for key, form in self._words.items()})

    def entries(self) -> list[ListEntry]:
        numerals = {numeral for numeral in _numerals() if len(numeral) > 1}
        spellings = {*self._scowl, *self._words, *self._abbreviations, *self._forbidden, *numerals}
        entries = {spelling: entry for spelling in sorted(spellings) if (entry := self._entry(spelling))}
        return [self._sharing_its_lemma(entry, entries) for entry in entries.values()]

    def common(self, entries: list[ListEntry]) -> list[str]:
        scores = {}
        for entry in entries:
            if entry.reason is Reason.ABBREVIATION:
                scores[entry.spelling] = min(zipf(entry.spelling, "en"), SHORT_FORM_CEILING)
            elif entry.reason is Reason.WORD and not entry.rare:
                level = self._words[entry.spelling].level
                ceiling = next(ceiling for up_to, ceiling in ZIPF_CEILINGS if level <= up_to)
                scores[entry.spelling] = min(zipf(entry.spelling, "en"), ceiling) - level / 100
        return commonest_first(scores)

    def _gather_words(self) -> dict[str, Form]:
        words = {}
        for spelling, forms in self._scowl.items():
            lower = [form for form in forms if form.category == "words" and form.written.islower()]
            if lower and len(spelling) > 2 and spelling not in self._not_words and "'" not in lower[0].written:
                words[spelling] = lower[0]
        added = self._kept | {spelling: written for spelling, (written, _) in self._glosses.items()}
        for spelling, written in added.items():
            listed = next((form.level for form in self._scowl.get(spelling, ()) if form.written == written), None)
            level = DICTIONARY if listed == DICTIONARY and len(spelling) < 5 else min(listed or EVERYDAY, WELL_KNOWN)
            words[spelling] = Form(level, written, "words")
        for spelling, (written, gloss) in self._glosses.items():
            # SCOWL has the inflections of the words that it knows, irregular ones too, but not of nouns turned verbs.
            inflected = list(_inflections(written, gloss))
            is_new_verb = (
                len(inflected) > 1 and words[spelling].level >= EVERYDAY and not self._is_listed(inflected[-1])
            )
            if is_new_verb or not self._is_listed(written):
                unlisted = (form for form in inflected if self._is_free(form) and not self._is_listed(form))
                words |= {spell(form): Form(WELL_KNOWN, form, "words") for form in unlisted}
        return words

    def _is_listed(self, written: str) -> bool:
        forms = self._scowl.get(spell(written), ())
        return any(form.category == "words" and form.level <= DICTIONARY for form in forms)

    def _is_free(self, form: str) -> bool:
        """Whether a generated form takes nothing from another reading, as a plural "pres" would."""
        spelling = spell(form)
        other = self._forbidden.get(spelling)
        taken = spelling in self._not_words or spelling in self._abbreviations or (other and other.level <= DICTIONARY)
        return len(spelling) > 3 and not taken

    def _entry(self, spelling: str) -> ListEntry | None:
        word, forbidden = self._words.get(spelling), self._forbidden.get(spelling)
        short = self._abbreviations.get(spelling)
        if word and self._counts(spelling, word, forbidden):
            entry = self._word(spelling, word)
            if short:
                return entry._replace(also_reason=Reason.ABBREVIATION, also=short[1])
            return _beside(entry, forbidden)
        if short:
            return _beside(ListEntry(spelling, Reason.ABBREVIATION, short[0], meaning=short[1]), forbidden)
        # A real word, however rare, is a fairer thing to show than an obscure name.
        if forbidden and not (word and forbidden.level > DICTIONARY and zipf(spelling, "en") < FAMILIAR_ZIPF):
            if word and word.level <= DICTIONARY and self._definer.define(spelling.lower()):
                return forbidden.entry._replace(also_reason=Reason.WORD, also=word.written)
            return forbidden.entry
        if ROMAN_NUMERAL.fullmatch(spelling) and len(spelling) > 1:
            return ListEntry(spelling, Reason.UNKNOWN, spelling)
        return self._word(spelling, word)._replace(rare=True) if word else None

    def _counts(self, spelling: str, word: Form, forbidden: Forbidden | None) -> bool:
        if spelling in self._glosses or spelling in self._kept:
            return True
        if word.level > DICTIONARY or (word.level > EVERYDAY and spelling in self._abbreviations):
            return False
        if not forbidden:
            return True
        if forbidden.level == REVIEWED and forbidden.entry.reason is Reason.PROPER_NOUN:
            return False
        if forbidden.level == REVIEWED and forbidden.entry.reason is Reason.HYPHENATED:
            return word.level < EVERYDAY
        if word.level <= WELL_KNOWN:
            return True
        familiar = forbidden.level <= WELL_KNOWN and zipf(spelling, "en") >= FAMILIAR_ZIPF
        return not (familiar or forbidden.level == REVIEWED)

    def _word(self, spelling: str, word: Form) -> ListEntry:
        found = self._definer.define(spelling.lower()) or Definition("")
        lemma = found.lemma if found.inflected else ""
        offensive = found.coarse or self._is_offensive(spelling) or self._is_offensive(found.lemma)
        in_use = len(spelling) > 5 and zipf(spelling, "en") >= FAMILIAR_ZIPF
        rare = word.level >= DICTIONARY and not in_use
        return ListEntry(spelling, Reason.WORD, word.written, lemma, found.text, rare=rare, offensive=offensive)

    @staticmethod
    def _sharing_its_lemma(entry: ListEntry, entries: dict[str, ListEntry]) -> ListEntry:
        """Halves the file: where an inflection's definition ends with its lemma's, the judge puts them together."""
        lemma = entries.get(spell(entry.lemma))
        if lemma and lemma.reason is Reason.WORD and entry.meaning.endswith(f": {lemma.meaning}"):
            return entry._replace(meaning=entry.meaning.removesuffix(f": {lemma.meaning}") + SEE_LEMMA)
        return entry


def _only_in(wordnet: WordNet) -> dict[str, Form]:
    """WordNet's words, at the level that they have where SCOWL lacks them."""
    words = (sense.written for senses in wordnet.senses.values() for sense in senses)
    plain = (word for word in words if len(word) > 4 and word.isalpha() and word.islower())
    return {spell(word): Form(LARGE_DICTIONARY, word, "words") for word in plain}


def _beside(entry: ListEntry, forbidden: Forbidden | None) -> ListEntry:
    """Names the forbidden reading that someone at the table is likely to bring up."""
    if not forbidden:
        return entry
    other = forbidden.entry
    if other.reason is Reason.PROPER_NOUN:
        familiar = forbidden.level < EVERYDAY or other.spelling in tables.forms("en/also_names")
    else:
        familiar = forbidden.level == REVIEWED and other.reason is not Reason.HYPHENATED
    text = other.meaning if other.reason is Reason.PROPER_ABBREVIATION else other.written
    return entry._replace(also_reason=other.reason, also=text) if familiar else entry


def _inflections(written: str, gloss: str) -> Iterator[str]:
    """Those of a word in the table, whose definition shows whether it is a verb or something that can be counted."""
    senses = gloss.split("; ")
    is_verb = any(sense.startswith("to ") for sense in senses)
    is_countable = any(map(_COUNTABLE.match, senses)) and not written.endswith(("s", "man"))
    for suffix in ("s", "ed", "ing") if is_verb else ("s",) if is_countable else ():
        yield max(morphology.regular_forms(written, suffix)[::-1], key=lambda form: zipf(form, "en"))


def _numerals() -> Iterator[str]:
    digits = ("", "A", "AA", "AAA", "AB", "B", "BA", "BAA", "BAAA", "AC")
    hundreds, tens, ones = (
        [digit.translate(str.maketrans("ABC", key)) for digit in digits] for key in ("CDM", "XLC", "IVX")
    )
    return ("M" * count + a + b + c for count in range(3) for a in hundreds for b in tens for c in ones)
