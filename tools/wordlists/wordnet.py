"""Reads WordNet's database files: senses with their frequencies, and irregular forms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PARTS_OF_SPEECH = {"noun": "1", "verb": "2", "adj": "35", "adv": "4"}  # with their digits in sense keys
LONGEST_GLOSS = 110

_COARSE = re.compile(
    r"\b(obscen\w+ (term|word)|vulgar (slang|term)|ethnic slur|(offensive|derogatory|disparaging) (term|name|word)"
    r"|slang for sexual|offensive\))"
)
_COARSE_USAGES = {"obscenity", "ethnic_slur", "disparagement"}
_ADULT = re.compile(r"\b(sexual\w*|intercourse|penis|genital\w*|prostitute|street names?|homosexual\w*|masturbat\w+)\b")


@dataclass(frozen=True)
class Sense:
    written: str  # with its capitals, hyphens and spaces
    part: str
    gloss: str
    uses: int  # of the word as this part of speech, in WordNet's tagged texts
    coarse: bool
    synonym: str  # the longest other way to say it, which for an acronym is usually what it stands for

    @property
    def adult(self) -> bool:
        return self.coarse or bool(_ADULT.search(self.gloss))


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.senses: dict[str, list[Sense]] = defaultdict(list)  # by lower-case lemma, in WordNet's order
        self.irregular: dict[str, list[tuple[str, str]]] = defaultdict(list)  # form: [(part of speech, lemma)]
        uses: Counter[tuple[str, str]] = Counter()
        for key, _, tagged in _rows(folder / "cntlist.rev"):
            lemma, kind = key.split("%")
            uses[lemma, kind[0]] += int(tagged)
        coarse_usages = {
            offset for row in _rows(folder / "index.noun") if row[0] in _COARSE_USAGES for offset in _offsets(row)
        }
        for part, digits in PARTS_OF_SPEECH.items():
            synsets = {line[:8]: line for line in _lines(folder / f"data.{part}")}
            for row in _rows(folder / f"index.{part}"):
                count = sum(uses[row[0], digit] for digit in digits)
                self.senses[row[0]] += [_sense(row[0], part, synsets[at], count, coarse_usages) for at in _offsets(row)]
            for form, *lemmas in _rows(folder / f"{part}.exc"):
                self.irregular[form] += [(part, lemma) for lemma in lemmas if lemma != form]
        self.senses, self.irregular = dict(self.senses), dict(self.irregular)


def _lines(path: Path) -> Iterator[str]:
    return (line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith(" "))


def _rows(path: Path) -> Iterator[list[str]]:
    return (line.split() for line in _lines(path))


def _offsets(index_row: list[str]) -> list[str]:
    """Where a lemma's senses lie in the data file, the most used first."""
    return index_row[-int(index_row[2]) :]


def _sense(lemma: str, part: str, synset: str, uses: int, coarse_usages: set[str]) -> Sense:
    head, gloss = synset.split(" | ", 1)
    fields = head.split()
    members = [word.split("(")[0] for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
    written = max(word for word in members if word.lower() == lemma)  # lower case, where both are given
    others = [word.replace("_", " ") for word in members if word.lower() != lemma]
    coarse = bool(_COARSE.search(gloss)) or any(f";u {offset} n" in head for offset in coarse_usages)
    return Sense(written.replace("_", " "), part, _shorten(gloss), uses, coarse, max(others, key=len, default=""))


def _shorten(gloss: str) -> str:
    """The definition alone, without its examples, and with only as many clauses as can be read aloud."""
    definition = re.split(r'[;:,]? *"', gloss, maxsplit=1)[0].replace("`", "'")
    text, *clauses = re.split(r"; (?![^(]*\))", definition)
    for clause in clauses:
        if len(text) + len(clause) > LONGEST_GLOSS:
            break
        text += f"; {clause}"
    return " ".join(text.split()).strip(" ;:,") or gloss.strip(' ";')
