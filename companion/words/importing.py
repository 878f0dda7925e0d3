"""Reads a group's own word list, as people type it or export it from a spreadsheet."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from companion.errors import BadInput
from companion.words.spelling import fits_on_cards, spell

MOST_WORDS = 500_000
LONGEST_WORD = 64
LONGEST_PREAMBLE = 8  # lines that may stand above a header


def _labels(text: str) -> frozenset[str]:
    return frozenset(text.split())


WORD_LABELS = _labels("WORD WORDS WORDLIST SPELLING HOUSEWORDS WOORD WOORDEN WOORDENLIJST HUISWOORDEN MOT MOTS")
ALLOW_LABELS = _labels("ALLOWED ALLOW VALID ACCEPTED TOEGESTAAN GELDIG AUTORISE AUTORISES PERMIS VALIDE ACCEPTE")
BAN_LABELS = _labels("BANNED BAN INVALID FORBIDDEN NOTALLOWED VERBODEN ONGELDIG INTERDIT INTERDITS INVALIDE REFUSE")
STATUS_LABELS = _labels("STATUS VERDICT RULING COUNTS TELT STATUT")
YES = _labels("YES Y TRUE 1 X OK JA J WAAR OUI O VRAI")
NO = _labels("NO N FALSE 0 NEE ONWAAR NON FAUX")

_BULLET = re.compile(r"^(?:[-*•·–—>]\s*|\d+[.)]\s*)")
_EXPLANATION = re.compile(r"\s+[-–—]\s.*|\s*[:=(].*|/\S*$")  # "yeet - to throw", and Hunspell's "yeet/SDG"


@dataclass(frozen=True)
class SkippedLine:
    number: int
    text: str


@dataclass(frozen=True)
class ImportedWords:
    allowed: tuple[str, ...]  # as cards spell them, in the file's order
    banned: tuple[str, ...]
    skipped: tuple[SkippedLine, ...]  # lines that hold something other than words, such as a title


class _Row(NamedTuple):
    number: int
    text: str
    cells: list[str]


_Found = Iterator[tuple[_Row, str, bool]]  # what may be a word, and whether it is allowed


def parse_word_list(text: str, name: str, *, allow: bool = True) -> ImportedWords:
    """`text` comes from `companion.textfiles`. `allow` is the ruling on words for which the file gives none."""
    rows = list(_rows(text, name))
    header = next((at for at, row in enumerate(rows[:LONGEST_PREAMBLE]) if _is_header(row)), None)
    if header is None:
        skipped, found = {}, _from_free_text(rows, allow)
    else:
        skipped = {row.number: row.text for row in rows[:header]}
        found = _from_columns(rows[header], rows[header + 1 :], name, allow)
    rulings: dict[str, tuple[bool, int]] = {}
    for row, written, allowed in found:
        word = spell(written.strip('"“”«»!'))
        if not fits_on_cards(word) or len(word) > LONGEST_WORD:
            skipped[row.number] = row.text
        elif rulings.setdefault(word, (allowed, row.number))[0] != allowed:
            raise BadInput("words.allowed_and_banned", file=name, word=word, line=row.number, other=rulings[word][1])
        if len(rulings) > MOST_WORDS:
            raise BadInput("words.too_many", file=name, most=MOST_WORDS)
    if not rulings:
        raise BadInput("words.no_words", file=name)
    return ImportedWords(
        allowed=tuple(word for word, (allowed, _) in rulings.items() if allowed),
        banned=tuple(word for word, (allowed, _) in rulings.items() if not allowed),
        skipped=tuple(SkippedLine(*line) for line in skipped.items()),
    )


def _rows(text: str, name: str) -> Iterator[_Row]:
    lines = [re.sub(r"(^|\s)(#|//).*", "", line).rstrip() for line in text.split("\n")]
    lines = ["" if re.fullmatch(r'"?sep=.?"?', line, re.IGNORECASE) else line for line in lines]
    delimiter = max("\t;|,", key=lambda mark: sum(mark in line for line in lines))
    for number, line in enumerate(lines, 1):
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) if line else []
        except csv.Error:
            raise BadInput("words.line_too_long", file=name, line=number) from None
        if any(character.isalpha() for character in line):
            yield _Row(number, line.strip(), [cell.strip() for cell in cells])


def _label(cell: str) -> str:
    return re.sub(r"[\W_]", "", spell(cell))


def _is_header(row: _Row) -> bool:
    labels = [label for cell in row.cells if (label := _label(cell))]
    by_ruling = len(labels) == 2 and ALLOW_LABELS.intersection(labels) and BAN_LABELS.intersection(labels)
    # In "word, cat, dog" the first is a word like the others; only a file's opening lines are asked.
    return len(labels) > 1 and bool(by_ruling or WORD_LABELS.intersection(labels))


def _from_columns(header: _Row, rows: list[_Row], name: str, allow: bool) -> _Found:
    labels = [_label(cell) for cell in header.cells]
    word_column = next((at for at, label in enumerate(labels) if label in WORD_LABELS), None)
    rulings = [at for at, label in enumerate(labels) if label in ALLOW_LABELS | BAN_LABELS | STATUS_LABELS]
    for row in rows:
        cells = row.cells + [""] * len(labels)
        if row.cells == header.cells:
            continue
        if word_column is None:
            yield from ((row, cells[at], labels[at] in ALLOW_LABELS) for at in rulings if cells[at])
            continue
        said = {_ruling(cells[at], banning=labels[at] in BAN_LABELS) for at in rulings if cells[at]}
        if None in said or len(said) > 1:
            raise BadInput("words.unclear_ruling", file=name, line=row.number, text=row.text)
        yield row, cells[word_column], said == {True} if said else allow


def _ruling(cell: str, *, banning: bool = False) -> bool | None:
    """Whether a cell allows its word. Under a column named "banned", yes means no."""
    label = _label(cell)
    if label in ALLOW_LABELS or label in BAN_LABELS:
        return label in ALLOW_LABELS
    return (label in YES) != banning if label in YES or label in NO else None


def _from_free_text(rows: list[_Row], allow: bool) -> _Found:
    items = [[_BULLET.sub("", cell) for cell in row.cells if re.search(r"[^\d\W]", cell)] for row in rows]
    seconds = [cells[1] for cells in items if len(cells) > 1]
    ruled = bool(seconds) and all(_ruling(cell) is not None for cell in seconds)
    explained = 2 * sum(" " in cell for cell in seconds) > len(seconds) > 1
    spaced = 2 * sum(" " in _EXPLANATION.sub("", cells[0]) for cells in items if cells) > len(items)
    for at, (row, cells) in enumerate(zip(rows, items, strict=True)):
        heading, colon, rest = (cells or [""])[0].partition(":")
        if (ruling := _heading(heading, marked=bool(colon) or row.text.startswith("["))) is not None:
            allow, cells = ruling, list(filter(None, [rest.strip(), *cells[1:]]))
        elif len(cells) == 1 and at == 0 and len(rows) > 1 and (_label(heading) in WORD_LABELS or (colon and not rest)):
            continue
        if ruled and len(cells) > 1:
            yield row, cells[0], bool(_ruling(cells[1]))
            continue
        for cell in cells[:1] if explained or _EXPLANATION.search("".join(cells[:1])) else cells:
            yield from ((row, word, allow) for word in _words_in(_EXPLANATION.sub("", cell), spaced))


def _heading(text: str, *, marked: bool) -> bool | None:
    """The ruling of a line such as "Banned words:" or "[allowed]" on the words below it."""
    labels = [_label(part) for part in text.split()]
    ruling = "".join(label for label in labels if label not in WORD_LABELS)
    if (marked or WORD_LABELS.intersection(labels)) and ruling in ALLOW_LABELS | BAN_LABELS:
        return ruling in ALLOW_LABELS
    return None


def _words_in(cell: str, spaced: bool) -> list[str]:
    """Spaces part words only in a file where most lines have them; elsewhere they betray a title or a phrase."""
    words = re.split(r"[\s,;]+" if spaced else r"\s*[,;]\s*", cell)
    defined = spaced and len(words) > 1 and words[0].isupper() and words[1].islower()  # "AA rough lava"
    return words[:1] if defined else list(filter(None, words))
