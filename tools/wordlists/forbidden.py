"""The readings of English spellings that do not count: contractions, acronyms, hyphenated forms and names."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from companion.words.entries import ListEntry
from companion.words.spelling import fits_on_cards, spell
from companion.words.verdict import Reason
from tools.wordlists import tables
from tools.wordlists.frequency import zipf
from tools.wordlists.scowl import DICTIONARY, LARGE_DICTIONARY, Form
from tools.wordlists.wordnet import Sense, WordNet

REVIEWED = 0  # the level of whatever stands in a table
WORDNET_HYPHENS, WORDNET_NAMES = 65, 75  # where WordNet's forms fall among SCOWL's levels
KNOWN_NAME_ZIPF = 2.3
COMMONEST = 20  # the level of the words that hyphenated forms are built on

ROMAN_NUMERAL = re.compile("M{0,3}(CM|CD|D?C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_JOINING = {"self": ("ed", "en", "ing", "ion", "ment", "nce"), "well": ("ed", "en"), "half": ("ed", "en")}


class Forbidden(NamedTuple):
    level: int
    entry: ListEntry


def forbidden_readings(scowl: Mapping[str, list[Form]], wordnet: WordNet) -> dict[str, Forbidden]:
    """The most familiar forbidden reading of each spelling."""
    best: dict[str, Forbidden] = {}
    for level, reason, written, meaning in (
        *_reviewed(),
        *_from_scowl(scowl, wordnet),
        *_from_wordnet(wordnet),
        *_built(scowl),
    ):
        spelling = spell(written.replace(" ", ""))
        if fits_on_cards(spelling) and (spelling not in best or level < best[spelling].level):
            best[spelling] = Forbidden(level, ListEntry(spelling, reason, written, meaning=meaning))
    return best


_Found = Iterator[tuple[int, Reason, str, str]]


def _reviewed() -> _Found:
    for name, reason in (
        ("contractions", Reason.CONTRACTION),
        ("proper_abbreviations", Reason.PROPER_ABBREVIATION),
        ("acronyms", Reason.ACRONYM),
    ):
        yield from ((REVIEWED, reason, *pair) for pair in tables.meanings(f"en/{name}").values())
    yield from ((REVIEWED, Reason.PROPER_NOUN, name, "") for name in tables.forms("en/names").values())
    for written in (*tables.forms("en/hyphenated").values(), *_numbers()):
        yield REVIEWED, Reason.HYPHENATED, written, ""
        yield DICTIONARY, Reason.HYPHENATED, _plural(written), ""
    for written, meaning in tables.meanings("en/acronyms").values():
        if written.isupper() and not written.endswith("S"):
            yield WORDNET_HYPHENS, Reason.ACRONYM, f"{written}s", meaning


def _numbers() -> Iterator[str]:
    yield from (f"{tens}-{unit}" for tens in _TENS for unit in _UNITS + _ORDINALS[:-1])
    yield from (f"{unit}-{part}{'s' * (unit != 'one')}" for unit in _UNITS for part in _ORDINALS[2:])


def _plural(written: str) -> str:
    return written if re.search("(s|x|z|ch|sh|ed|ing|[^aeiou]y)$", written) else f"{written}s"


def _from_scowl(scowl: Mapping[str, list[Form]], wordnet: WordNet) -> _Found:
    for spelling, forms in scowl.items():
        for form in forms:
            written = form.written
            if "'" in written and form.category == "contractions" and written.islower():
                yield form.level, Reason.CONTRACTION, written, ""
            elif _is_initials(written):
                if not ROMAN_NUMERAL.fullmatch(spelling):
                    yield form.level, Reason.ACRONYM, written, _expansion(written, wordnet)
            elif _is_known_name(form):
                yield form.level, Reason.PROPER_NOUN, written, ""


def _is_known_name(form: Form) -> bool:
    """Not a chemical symbol, nor one of level 80's obscure surnames, which misspellings collide with."""
    if form.written.islower() or form.category not in ("upper", "proper-names") or len(form.written) < 3:
        return False
    return form.level <= DICTIONARY or zipf(form.written, "en") >= KNOWN_NAME_ZIPF


def _is_initials(written: str) -> bool:
    return written.removesuffix("s").isupper() and len(written.removesuffix("s")) > 1


def _expansion(initials: str, wordnet: WordNet) -> str:
    senses = wordnet.senses.get(initials.lower(), [])
    phrases = (sense.synonym for sense in senses if sense.written == initials and " " in sense.synonym)
    return next((phrase for phrase in phrases if phrase[0].upper() == initials[0]), "")


def _from_wordnet(wordnet: WordNet) -> _Found:
    for senses in wordnet.senses.values():
        sense = senses[0]
        if " " in sense.written:
            if _is_two_word_place(sense):
                yield WORDNET_NAMES, Reason.PROPER_NOUN, sense.written, ""
        elif "-" in sense.written:
            yield WORDNET_HYPHENS, Reason.HYPHENATED, sense.written, ""
            if any(sense.part == "noun" for sense in senses):
                yield WORDNET_NAMES, Reason.HYPHENATED, _plural(sense.written), ""


def _built(scowl: Mapping[str, list[Form]]) -> _Found:
    """English joins self-, well- and half- to whole classes of words, always with a hyphen."""
    for forms in scowl.values():
        if forms[0].level <= COMMONEST and (word := forms[0].written).islower() and len(word) > 4:
            for prefix, endings in _JOINING.items():
                if word.endswith(endings):
                    yield LARGE_DICTIONARY, Reason.HYPHENATED, f"{prefix}-{word}", ""


def _is_two_word_place(sense: Sense) -> bool:
    is_name = sense.written.istitle() and sense.written.count(" ") == 1
    return is_name and bool(re.search(r"\b(city|state|country)\b", sense.gloss))
