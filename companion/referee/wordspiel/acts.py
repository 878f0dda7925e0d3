"""What a reach amounts to, in the terms of the game."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from companion.referee.wordspiel.chain import Chain, Change, spelling
from companion.words import Judge
from vision.observation import Deck, Reach

LONGEST_WORD = 20
MOST_IN_A_PLAY = 6  # when it has to be guessed
BY_THE_DECK = 2.0  # card widths


@dataclass(frozen=True)
class Act:
    id: str
    time: float
    bearing: float | None = None
    at_deck: float = 0.0
    lifted: tuple[int, ...] = ()
    laid: tuple[int, ...] = ()
    faces: tuple[str, ...] = ()  # of the cards laid
    word: int = 0  # how many cards the longest word has that ends on the last one
    chain: tuple[int, ...] = ()  # afterwards
    kept: int | None = None  # older cards went, and this many stay
    found: tuple[int, ...] = ()  # were overlooked until now
    unseen: bool = False  # it happened while the camera was away; with no cards, anyone may have drawn

    @property
    def took(self) -> float:
        """The cost of believing that a card came from the deck."""
        return -math.log(0.02 + 0.98 * self.at_deck**1.5)

    @property
    def took_none(self) -> float:
        return -math.log(0.02 + 0.98 * (1 - self.at_deck) ** 3)


def act_of(act_id: str, reach: Reach, change: Change, deck: Deck | None, judge: Judge) -> Act | None:
    chain = change.chain
    by_deck = deck and any(math.dist(pause.place, deck.centre) < BY_THE_DECK * deck.width for pause in reach.pauses)
    changed = change.laid or change.lifted or change.thinned or change.found
    if not changed and reach.at_deck <= 0.1 and (reach.moved or not by_deck):
        return None
    return Act(
        act_id,
        reach.end,
        reach.bearing,
        reach.at_deck,
        change.lifted,
        change.laid,
        tuple(spelling(chain, change.laid)),
        longest_word(spelling(chain, chain.keys[-LONGEST_WORD:]), judge) if change.laid else 0,
        chain.keys,
        len(chain.lying) if change.thinned else None,
        change.found,
    )


def unseen_acts(prefix: str, time: float, chain: Chain, count: int, judge: Judge) -> list[Act]:
    """The chain's last cards came while nobody watched. They are cut into the fewest plays that make words."""
    first, faces = len(chain.keys) - count, spelling(chain, chain.keys)
    words = {end: longest_word(faces[:end], judge) for end in range(first + 1, len(faces) + 1)}
    best: dict[int, tuple[float, tuple[int, ...]]] = {first: (0.0, (first,))}
    for end, word in words.items():
        best[end] = min(
            (best[start][0] + (1 - word / 100 if word > end - start else 2.5), (*best[start][1], end))
            for start in range(max(first, end - MOST_IN_A_PLAY), end)
            if word > end - start or start == end - 1
        )
    gap = Act("", time, chain=chain.keys, unseen=True)
    acts = []
    cuts = best[len(faces)][1]
    for start, end in pairwise(cuts):
        laid = replace(gap, laid=chain.keys[start:end], faces=tuple(faces[start:end]), word=words[end])
        acts += [gap, replace(laid, at_deck=float(words[end] <= end - start))]
    return [replace(act, id=f"{prefix}-{number}") for number, act in enumerate([*acts, gap, gap])]


def longest_word(faces: Sequence[str], judge: Judge) -> int:
    """It only tells who laid which cards, and never changes a letter."""
    return next((n for n in range(min(len(faces), LONGEST_WORD), 1, -1) if judge.allows("".join(faces[-n:]))), 0)
