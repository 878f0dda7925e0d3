"""The allowed words that an unknown spelling was probably meant to be."""

from difflib import get_close_matches
from string import ascii_uppercase

from companion.words.judge import UNRANKED, Judge
from companion.words.spelling import fits_on_cards, spell
from companion.words.wordlist import letter_bits

LONGEST_TO_MEND = 32
SHARED_LETTERS = 0.75  # the share of two words' letters that have to match
SHORTEST_WITH_TWO_SLIPS = 6


def nearest(judge: Judge, word: str, limit: int = 3) -> tuple[str, ...]:
    """Words one slip away, likeliest first; failing those, common words that look alike. None is rude or rare."""
    spelling = spell(word)
    if not fits_on_cards(spelling) or len(spelling) > LONGEST_TO_MEND:
        return ()
    slips = _one_slip_from(spelling)
    listed = judge.allowed.intersection(slips).union(*(words.listed(slips) for words in judge.lists))
    known = [word for word in listed if judge.allows(word) and not judge.verdict(word).rare]
    known.sort(key=lambda near: (judge.rank(near) == UNRANKED, slips[near], judge.rank(near), near))
    if not known and len(spelling) >= SHORTEST_WITH_TWO_SLIPS:
        known = list(filter(judge.allows, _alike(judge, spelling)))
    return tuple(near for near in known if not judge.is_offensive(near))[:limit]


def _one_slip_from(spelling: str) -> dict[str, int]:
    """Each neighbour, with 0 for the slips that spellers make most: a swap, a doubled letter, the wrong vowel."""
    slips: dict[str, int] = {}
    likely = set()
    for at in range(len(spelling) + 1):
        before, here, after = spelling[:at], spelling[at : at + 1], spelling[at + 1 :]
        likely |= {before + after[:1] + here + after[1:], before + here * 2 + after}
        if here and after.startswith(here):
            likely.add(before + after)
        if here and here in "AEIOUY":
            likely |= {before + vowel + after for vowel in "AEIOUY"}
        slips[before + after] = 1
        for letter in ascii_uppercase:
            slips[before + letter + after] = slips[before + letter + here + after] = 1
    slips |= dict.fromkeys(likely, 0)
    del slips[spelling]
    return slips


def _alike(judge: Judge, spelling: str) -> list[str]:
    size, bits = len(spelling), letter_bits(spelling)
    common = {
        word
        for words in judge.lists
        for length in range(size - 2, size + 3)
        for word, others in words.common_like(spelling[0], length)
        if (bits ^ others).bit_count()
        <= (size + length) * (1 - SHARED_LETTERS)  # a letter that only one has cannot match
    }
    return get_close_matches(spelling, common - {spelling}, n=6, cutoff=SHARED_LETTERS)
