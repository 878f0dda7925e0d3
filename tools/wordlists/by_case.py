"""Sorts Dutch and French forms by how they are written, since their sources mark nothing else."""

from collections import defaultdict
from collections.abc import Iterable

from companion.words.entries import ListEntry
from companion.words.spelling import fits_on_cards, spell
from companion.words.verdict import Reason
from tools.wordlists import tables
from tools.wordlists.frequency import commonest_first, zipf

RARE_ZIPF = 2.0  # fewer than one use in ten million words
ENGLISH_MARGIN = 1.0  # a word that is this much commoner in English owes most of its count to English quotations
PRECEDENCE = (
    Reason.WORD,
    Reason.ABBREVIATION,
    Reason.CONTRACTION,
    Reason.PROPER_NOUN,
    Reason.ACRONYM,
    Reason.HYPHENATED,
    Reason.PROPER_ABBREVIATION,
)


def reason_for(written: str) -> Reason:
    stem = written.split("'")[0] or written
    if "-" in written:
        return Reason.PROPER_NOUN if all(part.istitle() for part in written.split("-")) else Reason.HYPHENATED
    if written.count(".") > 1 or (sum(map(str.isupper, stem)) > 1 and not stem.startswith("IJ")):
        return Reason.ACRONYM
    if written.endswith("."):
        return Reason.ABBREVIATION if written.islower() else Reason.PROPER_ABBREVIATION
    return Reason.WORD if written.islower() else Reason.PROPER_NOUN


def choose(readings: Iterable[ListEntry], language: str) -> list[ListEntry]:
    """One entry a spelling: an allowed reading where there is one, and the most used of its kind."""
    by_spelling = defaultdict(list)
    for entry in (*readings, *map(reading, tables.forms(f"{language}/words").values())):
        if fits_on_cards(entry.spelling):
            by_spelling[entry.spelling].append(entry)
    for spelling, (written, meaning) in tables.meanings(f"{language}/short_forms").items():
        reason = Reason.ACRONYM if " " in meaning else Reason.ABBREVIATION
        by_spelling[spelling] = [ListEntry(spelling, reason, written, meaning=meaning)]
    for spelling, written in tables.forms(f"{language}/names").items():
        by_spelling[spelling] = [ListEntry(spelling, Reason.PROPER_NOUN, written)]

    def order(entry: ListEntry) -> tuple[int, float, bool, float, str, str]:
        uses, lemma_uses = zipf(entry.written, language), zipf(entry.lemma, language)
        return PRECEDENCE.index(entry.reason), -uses, bool(entry.lemma), -lemma_uses, entry.written, entry.lemma

    is_offensive = tables.offensive(language)
    entries = []
    for spelling in sorted(by_spelling):
        entry = min(by_spelling[spelling], key=order)
        if entry.reason is Reason.WORD:
            rare = max(_uses(entry.written, language), _uses(entry.lemma, language) - 1) < RARE_ZIPF
            entry = entry._replace(rare=rare, offensive=is_offensive(spelling) or is_offensive(entry.lemma))
        entries.append(entry)
    return entries


def common(entries: list[ListEntry], language: str) -> list[str]:
    words = (entry for entry in entries if entry.reason is Reason.WORD and not entry.rare)
    return commonest_first({entry.spelling: _uses(entry.written, language) for entry in words})


def reading(written: str, reason: Reason | None = None, lemma: str = "") -> ListEntry:
    return ListEntry(spell(written), reason or reason_for(written), written, "" if lemma == written else lemma)


def _uses(written: str, language: str) -> float:
    own = zipf(written, language)
    return own - 1.5 if zipf(written, "en") > own + ENGLISH_MARGIN else own
