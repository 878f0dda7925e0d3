"""Reads a group's own word list, as people type it or export it from a spreadsheet."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from companion.errors import BadInput
from companion.words.spelling import fits_on_cards, spell

MOST_WORDS = 500_000
LONGEST_IMPORTED = 64
LONGEST_PREAMBLE = 8  # lines that may stand above a header
DICTIONARY = 1000  # lines
SAMPLE = 200  # rows that show what a table's columns hold


def _labels(text: str) -> frozenset[str]:
    return frozenset(text.split())


WORD_LABELS = _labels("WORD WORDS WORDLIST SPELLING HOUSEWORDS WOORD WOORDEN WOORDENLIJST HUISWOORDEN MOT MOTS")
TITLE_LABELS = _labels("WORDS LIST WOORDEN LIJST MOTS LISTE") | WORD_LABELS - {"WORD", "WOORD", "MOT"}
ALLOW_LABELS = _labels("ALLOWED ALLOW VALID ACCEPTED TOEGESTAAN GELDIG AUTORISE AUTORISES PERMIS VALIDE ACCEPTE")
BAN_LABELS = _labels("BANNED BAN INVALID FORBIDDEN NOTALLOWED VERBODEN ONGELDIG INTERDIT INTERDITS INVALIDE REFUSE")
BARE_HEADINGS = (ALLOW_LABELS | BAN_LABELS) - _labels("ALLOW BAN VALID INVALID VALIDE INVALIDE PERMIS REFUSE ACCEPTE")
STATUS_LABELS = _labels("STATUS VERDICT RULING COUNTS TELT STATUT")
HEADER_LABELS = WORD_LABELS | ALLOW_LABELS | BAN_LABELS | STATUS_LABELS
YES = _labels("YES Y TRUE 1 X OK JA J WAAR OUI O VRAI")
NO = _labels("NO N FALSE 0 NEE ONWAAR NON FAUX")

_BULLET = re.compile(r"^(?:[-*•·–—>]\s*|\d+[.)]\s*)")
_EXPLANATION = re.compile(r"\s[-–—]\s.*|[:=(].*|/\w*$")  # "yeet - to throw", and Hunspell's "yeet/SDG"


@dataclass(frozen=True)
class SkippedLine:
    number: int
    text: str


@dataclass(frozen=True)
class ImportedWords:
    allowed: tuple[str, ...]  # as cards spell them, in the file's order
    banned: tuple[str, ...]
    skipped: tuple[SkippedLine, ...]  # lines that hold something other than words, such as a title


class _ListLine(NamedTuple):
    number: int
    text: str
    cells: list[str]


_Found = Iterator[tuple[_ListLine, str, bool]]  # what may be a word, and whether it is allowed


def parse_word_list(text: str, name: str, *, allow: bool = True) -> ImportedWords:
    """`text` comes from `companion.textfiles`. `allow` is the ruling on words for which the file gives none."""
    if text.count("\n") > 2 * MOST_WORDS or sum(1 for _ in re.finditer(r"\n[^\n]", text)) > MOST_WORDS + SAMPLE:
        raise BadInput("words.too_many", file=name, most=MOST_WORDS)
    rows = list(_rows(text, name))
    only_labels = len(rows) == 1 and sum(_label(cell) in HEADER_LABELS for cell in rows[0].cells) > 1
    above = min(LONGEST_PREAMBLE, len(rows) if only_labels else len(rows) - 1)
    header = next((at for at, row in enumerate(rows[:above]) if _is_header(row)), None)
    skipped = {row.number: row.text for row in rows[: header or 0]}
    if header is not None:
        found = _from_columns([_label(cell) for cell in rows[header].cells], rows[header + 1 :], name, allow)
    elif labels := _unwritten_header(rows):
        found = _from_columns(labels, rows, name, allow)
    else:
        found = _from_free_text(rows, name, allow)
    rulings: dict[str, tuple[bool, int]] = {}
    for row, written, allowed in found:
        word = spell(written.strip('"“”«»!'))
        if not fits_on_cards(word) or len(word) > LONGEST_IMPORTED:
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


def _rows(text: str, name: str) -> Iterator[_ListLine]:
    lines = [re.sub(r"(^|\s)(#|//|```).*", "", line).rstrip() for line in text.split("\n")]
    lines = ["" if re.fullmatch(r'"?sep=.?"?', line, re.IGNORECASE) else line for line in lines]
    delimiter = max("\t;|,", key=lambda mark: sum(mark in line for line in lines))
    for number, line in enumerate(lines, 1):
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) if line else []
        except csv.Error:
            raise BadInput("words.line_too_long", file=name, line=number) from None
        if any(character.isalpha() for character in line):
            yield _ListLine(number, line.strip(), [cell.strip() for cell in cells])


def _label(cell: str) -> str:
    return re.sub(r"[\W_]", "", spell(cell))


def _is_header(row: _ListLine) -> bool:
    labels = [label for cell in row.cells if (label := _label(cell))]
    by_ruling = len(labels) == 2 and ALLOW_LABELS.intersection(labels) and BAN_LABELS.intersection(labels)
    return len(labels) > 1 and bool(by_ruling or WORD_LABELS.intersection(labels))


def _unwritten_header(rows: list[_ListLine]) -> list[str]:
    """The labels of a table of words and rulings that has none."""
    table = [row.cells for row in rows if sum(map(bool, row.cells)) > 1][:SAMPLE]
    columns = [[cell for cell in column if cell] for column in zip_longest(*table, fillvalue="")]
    ruled = [2 * sum(_ruling(cell) is not None for cell in column) > len(table) for column in columns]
    worded = [2 * sum(fits_on_cards(spell(cell)) for cell in column) > len(table) for column in columns]
    labels = ["STATUS" if ruling else "WORD" if word else "" for ruling, word in zip(ruled, worded, strict=True)]
    return labels if {"STATUS", "WORD"} <= set(labels) else []


def _from_columns(labels: list[str], rows: list[_ListLine], name: str, allow: bool) -> _Found:
    word_column = next((at for at, label in enumerate(labels) if label in WORD_LABELS), None)
    rulings = [at for at, label in enumerate(labels) if label in ALLOW_LABELS | BAN_LABELS | STATUS_LABELS]
    for row in rows:
        cells = row.cells + [""] * len(labels)
        if all(_label(cell) == label for cell, label in zip(cells, labels, strict=False)):
            continue  # the header again, where two files were joined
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


def _from_free_text(rows: list[_ListLine], name: str, allow: bool) -> _Found:
    items = [[_BULLET.sub("", cell) for cell in row.cells if re.search(r"[^\d\W]", cell)] for row in rows]
    seconds = [cells[1] for cells in items if len(cells) > 1]
    explained = 2 * sum(" " in cell for cell in seconds) > len(seconds) > 1  # a column of words, then one of notes
    spaced = 2 * sum(" " in _EXPLANATION.sub("", cells[0]).strip() for cells in items if cells) > len(items)
    headings, opening = _bare_headings(rows, name), True
    for row, cells in zip(rows, items, strict=True):
        heading, colon, rest = (cells or [""])[0].partition(":")
        if (
            ruling := _heading(heading, marked=bool(colon) or row.text.startswith("[") or row.number in headings)
        ) is not None:
            allow, cells = ruling, list(filter(None, [rest.strip(), *cells[1:]]))
        elif opening and len(cells) == 1 and (_label(heading) in WORD_LABELS or (colon and not rest)):
            continue
        elif opening and len(cells) == 1 and row is not rows[-1] and TITLE_LABELS & set(map(_label, heading.split())):
            yield row, row.text, allow  # no word, so it is reported as skipped
            continue
        for cell in cells[:1] if explained or _EXPLANATION.search("".join(cells[:1])) else cells:
            for word in _words_in(_EXPLANATION.sub("", cell), spaced):
                opening = opening and not word.isalpha()
                yield row, word, allow


def _bare_headings(rows: list[_ListLine], name: str) -> set[int]:
    """The numbers of lines such as "Banned", with no colon. In a dictionary they are words like any other."""
    bare = [at for at, row in enumerate(rows[:-1]) if _label(row.text) in BARE_HEADINGS]
    labels = [_label(rows[at].text) for at in bare]
    if not bare or (len(rows) > DICTIONARY and bare[0] > LONGEST_PREAMBLE):
        return set()
    set_apart = any(at == 0 or rows[at].number > rows[at - 1].number + 1 for at in bare)
    if not set_apart and len({label in ALLOW_LABELS for label in labels}) == 1:
        raise BadInput("words.heading_or_word", file=name, line=rows[bare[0]].number, text=rows[bare[0]].text)
    return {rows[at].number for at in bare}


def _heading(text: str, *, marked: bool) -> bool | None:
    """The ruling of a line such as "Banned words:" or "[allowed]" on the words below it."""
    labels = [_label(part) for part in text.split()]
    ruling = "".join(label for label in labels if label not in WORD_LABELS)
    if (marked or WORD_LABELS.intersection(labels)) and ruling in ALLOW_LABELS | BAN_LABELS:
        return ruling in ALLOW_LABELS
    return None


def _words_in(cell: str, spaced: bool) -> list[str]:
    """Spaces part words only in a file where most lines have them; elsewhere they betray a title or a phrase."""
    words = [word.strip() for word in re.split(r"[\s,;]+" if spaced else "[,;]", cell)]
    defined = spaced and len(words) > 1 and words[0].isupper() and words[1].islower()  # "AA rough lava"
    return words[:1] if defined else list(filter(None, words))
