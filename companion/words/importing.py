"""Sorts a group's own word list into its sections and columns, for a person to allow, ban or skip."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from companion.errors import BadInput
from companion.words.spelling import fits_on_cards, spell

ALLOW, BAN, SKIP, UNCLEAR = "allow", "ban", "skip", ""
MOST_LINES_IN_A_LIST = 500_000
MOST_PARTS = 100
MOST_COLUMNS = 8  # a longer line is a run of words
LONGEST_IMPORTED = 64
DICTIONARY = 1000  # lines; in a longer list, BANNED is a word like any other


def _labels(text: str) -> frozenset[str]:
    return frozenset(text.split())


WORD_LABELS = _labels("WORD WORDS WORDLIST SPELLING WOORD WOORDEN WOORDENLIJST MOT MOTS")
STATUS_LABELS = _labels("STATUS VERDICT RULING COUNTS TELT STATUT")
ALLOW_LABELS = _labels("ALLOWED VALID ACCEPTED TOEGESTAAN GELDIG AUTORISE AUTORISES PERMIS")
BAN_LABELS = _labels("BANNED INVALID FORBIDDEN DISALLOWED VERBODEN ONGELDIG INTERDIT INTERDITS")
NEGATIONS = _labels("NOT NIET NON PAS")
YES, NO = _labels("YES Y TRUE 1 X JA WAAR OUI VRAI"), _labels("NO N FALSE 0 NEE ONWAAR NON FAUX")

_BULLET = r"^(?:[-*•·–—>]|\d+[.)])\s*"
_MARKUP = r'^"?sep=.?"?$|^```.*'
_NOTE = r"\s//|[:=/#(\[]|\s[-–—]\s"
_CELL_END = rf"[\t;|,]|{_NOTE}"


class ListPart(NamedTuple):
    """Where in the file some words stand, and what the file seems to say of them."""

    line: int  # on which the section begins
    heading: str
    ruling: str
    column: str = ""  # its header or its number
    mark: str = ""  # what another cell of these lines says, such as "banned"
    of_phrases: str = ""  # "first" or "later", for the words of cells that hold several


@dataclass
class _Section:
    line: int
    heading: str
    ruling: str
    lines: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class SortedList:
    parts: dict[ListPart, list[str]]  # with their words, as cards spell them
    skipped: list[str]  # what cards cannot spell, such as r2d2

    @property
    def is_plain(self) -> bool:
        part, *others = self.parts
        return not (others or self.skipped or part.heading or part.column or part.of_phrases)

    def ruled(self, rulings: Sequence[str]) -> tuple[set[str], set[str]]:
        """The allowed and the banned words, given a ruling on each part."""
        if len(rulings) != len(self.parts) or UNCLEAR in rulings:
            raise BadInput("words.undecided")
        words: dict[str, set[str]] = defaultdict(set)
        for ruling, listed in zip(rulings, self.parts.values(), strict=True):
            words[ruling].update(listed)
        if both := words[ALLOW] & words[BAN]:
            raise BadInput("words.allowed_and_banned", word=min(both))
        return words[ALLOW], words[BAN]


def sort_word_list(text: str, name: str, usual: str = ALLOW) -> SortedList:
    """`text` comes from `companion.textfiles`. `usual` is the ruling on a list that gives none."""
    if (
        text.count("\n") > 2 * MOST_LINES_IN_A_LIST
        or len(lines := text.split("\n")) - lines.count("") > MOST_LINES_IN_A_LIST
    ):
        raise BadInput("words.too_many", file=name, most=MOST_LINES_IN_A_LIST)
    parts: dict[ListPart, dict[str, None]] = defaultdict(dict)
    skipped = []
    for section in _sections(lines, usual):
        for part, written in _words(section):
            if fits_on_cards(word := spell(written.strip("“”«»!"))) and len(word) <= LONGEST_IMPORTED:
                parts[part][word] = None
            elif re.search(r"[^\d\W]", written):
                skipped.append(written)
            if len(parts) > MOST_PARTS:
                raise BadInput("words.too_many_parts", file=name, most=MOST_PARTS)
    if not parts:
        raise BadInput("words.no_words", file=name)
    return SortedList({part: list(words) for part, words in parts.items()}, skipped)


def _sections(lines: list[str], usual: str) -> list[_Section]:
    """A heading begins one, and so does an empty line before several more."""
    lines = [re.sub(_BULLET, "", re.sub(_MARKUP, "", line).strip(" ")) for line in lines]
    lines = [line if re.search(r"[^\d\W]", line) else "" for line in lines]
    sections, short = [_Section(1, "", usual)], len(lines) <= DICTIONARY
    for number, (above, line, below) in enumerate(zip(["", *lines], lines, [*lines[1:], ""], strict=False), 1):
        label, colon, rest = line.strip('"\t;, ').partition(":")
        marked = line.lstrip().startswith(("#", "[", "//")) or (colon and not rest)
        is_title = (
            not above and _is_phrase(line) and not _is_phrase(next(filter(None, lines[number : number + 3]), "- -"))
        )
        if marked or is_title or ((short or number == 1) and len(_cells(label)) == 1 and _ruling(label)):
            sections.append(_Section(number, label.strip("#[]/ \t"), _ruling(label), [] if marked else [rest]))
        elif line and not above and below and short and any(sections[-1].lines):
            sections.append(_Section(number, "", UNCLEAR, [line]))
        elif line:
            sections[-1].lines.append(line)
    return sections


def _words(section: _Section) -> Iterator[tuple[ListPart, str]]:
    lines = list(filter(None, section.lines))
    rows, whole = list(map(_cells, lines)), ListPart(section.line, section.heading, section.ruling)
    header = next((row for row in rows[:1] if _is_header(row)), [])
    for line, row in zip(lines, rows, strict=True):
        if row == header:
            continue
        mark, said = _mark(row, header)
        is_run = len(row) > MOST_COLUMNS or (len(rows) == 1 and not mark and not re.search(_NOTE, line))
        for index, (cell, label) in enumerate(zip_longest(row, header, fillvalue="")):
            part = whole
            if header or not (is_run or sum(map(bool, row)) == 1):
                part = whole._replace(column=label or str(index + 1), ruling=SKIP)
                if cell != mark and (not header or _is_header([label])):
                    plain = section.ruling if header and not mark else UNCLEAR
                    part = part._replace(mark=mark, ruling=said or _ruling(label) or plain)
            first, *later = cell.split() or [""]
            if later:
                yield part._replace(ruling=SKIP, of_phrases="first"), first
                yield from ((part._replace(ruling=SKIP, of_phrases="later"), word) for word in later)
            else:
                yield part, first


def _cells(line: str) -> list[str]:
    line = re.sub('"[^"]*"', lambda quoted: re.sub(_CELL_END, " ", quoted[0]), line)
    return [cell.strip('")] ') for cell in re.split(_CELL_END, line.rstrip("\t;|, "))]


def _is_phrase(line: str) -> bool:
    cells = _cells(line)
    return len(cells) == 1 and " " in cells[0]


def _is_header(row: list[str]) -> bool:
    return any(spell(cell) in WORD_LABELS for cell in row) or all(map(_ruling, row))


def _mark(row: list[str], header: list[str]) -> tuple[str, str]:
    """The cell that gives this line's verdict, with that verdict. Under a column named "banned", yes means no."""
    for cell, label in zip_longest(row if len(row) > 1 else (), header, fillvalue=""):
        if spell(label) in WORD_LABELS or (header and all(map(_ruling, header))):
            continue
        if spell(cell) in YES | NO and (_ruling(label) or spell(label) in STATUS_LABELS or len(row) == 2):
            return cell, ALLOW if (spell(cell) in YES) != (_ruling(label) == BAN) else BAN
        if _ruling(cell) or (cell and (_ruling(label) or spell(label) in STATUS_LABELS)):
            return cell, _ruling(cell)
    return "", UNCLEAR


def _ruling(text: str) -> str:
    """What a label such as "Banned words" or "Niet toegestaan" says, if it says nothing else."""
    labels = [label for label in re.findall("[A-Z]+", spell(text)) if label not in WORD_LABELS]
    if len(labels) == 2 and labels[0] in NEGATIONS:
        return BAN if labels[1] in ALLOW_LABELS else UNCLEAR
    label = " ".join(labels)
    return ALLOW if label in ALLOW_LABELS else BAN if label in BAN_LABELS else UNCLEAR
