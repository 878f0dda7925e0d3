"""The turns of a WordSpiel game, before anyone acts them out."""

import math
from dataclasses import dataclass
from itertools import islice

import numpy as np

from companion.words import Judge

NAMES = ("Ann", "Bob", "Cy", "Dee", "Eli", "Flo")
COMMON_LETTERS = "AAABCDDEEEEFGHIILLMNNOOPRRSSTTTUWY"
RARE_LETTERS = "BCDFGJKMQVWXZ"


@dataclass(frozen=True)
class Turn:
    seat: int
    action: str  # play, draw or flip
    cards: str = ""
    withdrawn: bool = False


@dataclass(frozen=True)
class Round:
    start: str
    turns: tuple[Turn, ...]
    hands: tuple[int, ...]  # at its end
    hand: int = 10  # as dealt

    @property
    def sequence(self) -> str:
        return self.start + "".join(turn.cards for turn in self.turns if not turn.withdrawn)


def plan_round(rng: np.random.Generator, judge: Judge, players: int, first: int, hand: int = 10) -> Round:
    hands, seat, turns = [hand] * players, first, []
    chain = start = some_letter(rng)
    while all(hands):
        luck = rng.random()
        cards = find_play(rng, judge, chain, hands[seat])
        if luck < 0.07:
            turn = Turn(
                seat, "play", "".join(rng.choice(list(RARE_LETTERS), min(hands[seat], int(rng.integers(2, 5))))), True
            )
        elif luck < 0.18:
            turn = Turn(seat, "draw")
        elif luck < 0.28 or not cards:
            turn = Turn(seat, "flip", some_letter(rng))
        else:
            turn = Turn(seat, "play", cards)
        if turn.withdrawn or turn.action == "draw":
            hands[seat] += 1
        else:
            chain += turn.cards
            hands[seat] -= len(turn.cards) * (turn.action == "play")
        turns.append(turn)
        seat = (seat + 1) % players
    return Round(start, tuple(turns), tuple(hands), hand)


def some_letter(rng: np.random.Generator) -> str:
    return COMMON_LETTERS[rng.integers(len(COMMON_LETTERS))]


def find_play(rng: np.random.Generator, judge: Judge, chain: str, most: int, vocabulary: float = math.inf) -> str:
    for _ in range(6):
        stem, count = chain[-int(rng.integers(1, 4)) :], min(most, int(rng.choice([1, 1, 2, 2, 3, 3, 4, 5])))
        words = [word for word in islice(judge.matching(stem + "?" * count), 12) if not judge.is_offensive(word)]
        if words := [word for word in words if judge.rank(word) < vocabulary]:
            return words[rng.integers(len(words))][len(stem) :]
    return ""
