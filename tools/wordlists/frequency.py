"""How often words are used, from the wordfreq package, and the ranking that follows from it."""

import math
from collections.abc import Mapping
from functools import cache

MOST_RANKED = 60_000


@cache
def _frequencies(language: str) -> Mapping[str, float]:
    import wordfreq  # needed only here, so the rest of the build can be imported and tested without it

    return wordfreq.get_frequency_dict(language)


def zipf(written: str, language: str) -> float:
    """The logarithm of uses in a billion words: 7 for "the", 3 for one use in a million, 0 for none seen."""
    return math.log10(_frequencies(language).get(written.lower(), 1e-9)) + 9


def commonest_first(scores: Mapping[str, float]) -> list[str]:
    return sorted(scores, key=lambda spelling: (-round(scores[spelling], 2), spelling))[:MOST_RANKED]
