"""What the judge says about a spelling."""

from dataclasses import dataclass
from enum import StrEnum


class Reason(StrEnum):
    """The values are public: they are printed as JSON and stored with games."""

    WORD = "word"
    ABBREVIATION = "abbreviation"
    CONTRACTION = "contraction"
    ACRONYM = "acronym"
    HYPHENATED = "hyphenated"
    PROPER_NOUN = "proper-noun"
    PROPER_ABBREVIATION = "proper-abbreviation"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class OtherSense:
    """Another way to read the same cards: WONT is also the contraction "won't"."""

    reason: Reason
    text: str  # as it is written; for a short form, what it stands for


@dataclass(frozen=True)
class Verdict:
    word: str  # as cards spell it
    valid: bool
    reason: Reason
    language: str = "en"  # of the list that decided
    written: str = ""  # with its case, accents and punctuation: "café", "don't", "Alaska"
    definition: str | None = None
    lemma: str = ""  # the word that this is a form of, where known
    stands_for: str = ""  # of a short form or a contraction, where known
    also: OtherSense | None = None
    rare: bool = False  # it counts, but few know it
    offensive: bool = False
    house: bool = False  # a house word decided, whatever the list says
