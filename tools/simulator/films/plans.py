"""A round of WordSpiel as a plain list of turns, written out or scripted."""

from dataclasses import dataclass

import numpy as np

from companion.rules.setup import new_header
from companion.words import Judge
from tools.simulator.films.scripts import Script, some_letter

__all__ = ["NAMES", "Round", "Turn", "plan_round", "some_letter"]

NAMES = ("Ann", "Bob", "Cy", "Dee", "Eli", "Flo")
CALLED = 0.12  # the share of plays that are bluffs, and fall to a challenge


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
    """A scripted round in which seat `first` begins, and now and then a bluff is called."""
    seats = NAMES[:players]
    header = new_header("wordspiel", seats[first:] + seats[:first], rounds=1, hand=hand)
    game = Script(rng, judge, header, lambda habit: habit == "challenge" and rng.random() < CALLED, "").wordspiel()
    turns = tuple(
        Turn(seats.index(step.player), step.action, "".join(card.face for card in step.cards), game.withdrawn(step))
        for step in game.rounds[0].turns
    )
    return Round(game.steps[0].cards[0].face, turns, tuple(game.position.hands[name] for name in seats), hand)
