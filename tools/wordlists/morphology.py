"""How an English word may be made from another: inflections, other spellings, prefixes and suffixes."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Origin(NamedTuple):
    base: str
    part: str  # of speech that the base must have; empty for any
    relation: str  # a template for the start of the definition, with {} for the base


def _rules(text: str) -> list[list[str]]:
    return [[field.strip() for field in line.split(" |")] for line in text.strip().splitlines()]


PLURAL, PRESENT, PAST, PARTICIPLE = "plural of {}", "a present form of {}", "a past form of {}", "the -ing form of {}"
COMPARATIVE, SUPERLATIVE = "comparative of {}", "superlative of {}"

_INFLECTIONS = [
    ("s", "noun", PLURAL),
    ("s", "verb", PRESENT),
    ("ed", "verb", PAST),
    ("ing", "verb", PARTICIPLE),
    ("er", "adj", COMPARATIVE),
    ("est", "adj", SUPERLATIVE),
]
_CLASSICAL_PLURALS = {
    "men": "man",
    "ae": "a",
    "i": "us",
    "a": "um",
    "ses": "sis",
    "ves": "f",
    "ices": "ex",
    "eaux": "eau",
}
_SPELLINGS = _rules(r"""
    is(?=e|ing|a[bt]) | iz
    iz(?=e|ing|a[bt]) | is
    ys(?=e|ing) | yz
    (?<=..)our | or
    (?<=..)or | our
    (?<=[tbh])re | er
    [ao]e(?=..) | e
    ll | l
    (?<=[aeiou])l(?=[aeiou]|ment|ful|$) | ll
    ence | ense
    ie$ | y
    e?y$ | ie
    ey$ | y
    k | c
    ph | f
    ^in | en
    ^im | em
    e(?=abl|ment|ing) |
""")
_SUFFIXES = _rules("""
    ness | adj | the quality of being {}
    ly | adj | in a way that is {}
    ally | adj | in a way that is {}
    ity | adj | the quality of being {}
    er | verb | one that can {}
    or | verb | one that can {}
    able | verb | said of what one can {}
    ment | verb | the act or result, from {}
    ation | verb | the act or result, from {}
    ion | verb | the act or result, from {}
    ance | verb | the act or result, from {}
    ive | verb | tending to {}
    less | noun | without any {}
    like | noun | resembling {}
    ful | noun | full of {}
    ship | noun | the position of {}
    hood | noun | the state of {}
    dom | noun | the state or world of {}
    ish | | somewhat like {}
    ward | noun | in the direction of {}
    proof | noun | protected against {}
    ess | noun | a female {}
    let | noun | a small {}
    ist | | one concerned with {}
    ism | | the practice or ideas connected with {}
    ize | | a verb made from {}
    ise | | a verb made from {}
    ic | noun | relating to {}
    ical | noun | relating to {}
    al | | relating to {}
    ous | noun | having the nature of {}
    y | noun | like or full of {}
    ed | noun | having or treated with {}
    ing | noun | the activity connected with {}
    ness | | the quality of being {}
    ly | | in a way that is {}
    er | noun | one concerned with {}
""")
_PREFIXES = _rules("""
    un | adj | not {}
    un | adv | not {}
    non | | not {}
    un | verb | the reverse of {}
    un | | not {}
    re | verb | to {} again
    mis | verb | to {} wrongly
    pre | verb | to {} beforehand
    out | verb | to {} more or better than another
    over | verb | to {} too much
    over | adj | too {}
    under | verb | to {} too little
    de | verb | the reverse of {}
    dis | | the opposite of {}
    in | adj | not {}
    im | adj | not {}
    anti | | against or opposed to {}
    counter | | an opposing kind of {}
    semi | | half or partly {}
    sub | | a lower or lesser kind of {}
    super | | a higher or greater kind of {}
    hyper | | an extreme kind of {}
    ultra | | an extreme kind of {}
    micro | | a very small kind of {}
    mini | | a small kind of {}
    multi | | involving more than one, from {}
    inter | | between or among, from {}
    pre | | coming before, from {}
    post | | coming after, from {}
    co | | joint or jointly, from {}
    re | | again, from {}
""")
_RELATIVES = _rules("""
    ility | le
    ly | le
    ist | y
    ist | ism
    ism | ist
    istic | ist
    istic | ism
    ic | y
    ic | ia
    ical | y
    tic | sis
    er | y
    cy | t
    cy | ce
    ce | t
    t | ce
    al | a
    al | um
    al | us
    ive | ion
    ory | ion
    or | ion
    e | ion
    ous | y
    ity | ous
    ication | y
    an | a
    y | ic
    ism | ic
    y | ist
    y | er
""")
_SHORTEST_BASE = 3


def stems(word: str, suffix: str) -> Iterator[str]:
    """What the word may have been before the suffix was added: hoping from hope, hopping from hop, tried from try."""
    stem = word.removesuffix(suffix)
    if stem == word or len(stem) < 2:
        return
    if suffix == "s":
        if not stem.endswith("s"):
            yield stem
        if re.search("(s|x|z|ch|sh|o|i)e$", stem):
            yield from stems(word, "es")
        return
    if suffix[0] in "aeiouy":
        if suffix != "es" and not stem.endswith(("ss", "ll")):
            yield stem + "e"
        yield stem
        if stem[-1] == stem[-2] or stem.endswith("ck"):
            yield stem[:-1]
        if suffix == "ing" and stem.endswith("y"):
            yield stem[:-1] + "ie"
    else:
        yield stem
    if stem.endswith("i"):
        yield from (stem[:-1] + "y", stem[:-1] + "ey")


def regular_forms(word: str, suffix: str) -> tuple[str, ...]:
    """The word with -s, -ed or -ing. Where stress decides whether a consonant doubles, both ways."""
    if suffix != "ing" and re.search("[^aeiou]y$", word):
        return (f"{word[:-1]}ie{suffix[-1]}",)
    if suffix == "s":
        return (word + ("es" if re.search("(s|x|z|ch|sh)$", word) else "s"),)
    if re.search("[^aeiou][aeiou][bdglmnprt]$", word):
        one_syllable = len(re.findall("[aeiou]+", word)) == 1
        return (word + word[-1] + suffix,) + (() if one_syllable else (word + suffix,))
    return (word.removesuffix("e") + suffix,)


def inflected_from(word: str) -> Iterator[Origin]:
    for suffix, part, relation in _INFLECTIONS:
        yield from (Origin(stem, part, relation) for stem in stems(word, suffix))


def irregular_relation(word: str, part: str) -> str:
    if part == "noun":
        return PLURAL
    if part == "verb":
        return PARTICIPLE if word.endswith("ing") else PRESENT if word.endswith("s") else PAST
    return SUPERLATIVE if word.endswith("st") else COMPARATIVE if word.endswith(("er", "se")) else "a form of {}"


def derived_from(word: str) -> Iterator[Origin]:
    """The likeliest origins first."""
    for ending, singular in _CLASSICAL_PLURALS.items():
        if word.endswith(ending) and len(word) > 5:
            yield Origin(word.removesuffix(ending) + singular, "noun", PLURAL)
    for pattern, replacement in _SPELLINGS:
        if len(word) > 5 and (other := re.sub(pattern, replacement, word)) != word:
            yield Origin(other, "", "another spelling of {}")
    for suffix, part, relation in _SUFFIXES:
        yield from (Origin(stem, part, relation) for stem in stems(word, suffix) if len(stem) >= _SHORTEST_BASE)
    for prefix, part, relation in _PREFIXES:
        if word.startswith(prefix) and len(word) - len(prefix) >= _SHORTEST_BASE:
            yield Origin(word.removeprefix(prefix), part, relation)
    for ending, other in _RELATIVES:
        if word.endswith(ending) and len(word) - len(ending) > _SHORTEST_BASE:
            yield Origin(word.removesuffix(ending) + other, "", "related to {}")
