"""What people and cameras do, by name, and how often in a family that does it at all."""

from collections.abc import Collection, Mapping

import numpy as np

# The chance at each occasion: a turn, a draw, a seat, a round or a film.
_EITHER_GAME = {
    # Laying cards
    "hover": 0.15,  # held face up over the table, and taken back
    "sliding": 0.25,  # put down nearby, then slid in
    "neighbour": 0.15,  # handed to someone who can reach
    "either-hand": 0.4,
    "eager": 0.2,  # before the last player's arm has left
    "change-of-mind": 0.06,  # laid, and lifted again
    "out-of-turn": 0.03,  # the same, by someone whose turn it is not
    "dropped": 0.05,  # a card falls, either way up, and is picked up
    "bluff": 0.06,  # no word, and nobody challenges it
    "long-reach": 0.6,  # head and shoulders come along when the place is far
    # At the deck
    "squaring": 0.15,
    "handed": 0.3,  # a neighbour draws the card and hands it over
    "hidden-draw": 0.25,  # the card cannot be seen under the hand
    "deck-moved": 0.04,
    "late-start": 0.4,  # the first card is turned up on film
    # Around the table
    "pointing": 0.12,
    "leaning": 0.1,
    "mug": 0.06,
    "drumming": 0.06,
    "bowl": 0.15,  # reached for across the cards
    "timer": 0.6,  # pressed before every turn
    "lingering": 0.6,  # a hand stays beside the cards and fidgets, and goes from there to its next task
    "wiggling": 0.08,  # a finger on a card
    "pass-over": 0.06,
    "hesitation": 0.05,
    "resting-hand": 0.04,  # on the cards
    "phone": 0.02,  # on the cards
    "all-slid": 0.03,
    # Where people sit, and what they keep in view
    "open-hand": 0.35,  # a child's cards lie face up
    "benches": 0.5,
    "hands-in-view": 0.5,
    "fans": 0.5,
    "faces-in-view": 0.35,  # of a fan
    "six-players": 0.2,
    "one-skin": 0.8,  # the same colour for everyone
}
HABITS: Mapping[str, Mapping[str, float]] = {
    "wordspiel": _EITHER_GAME
    | {
        "one-by-one": 0.35,  # a reach for each card, with pauses, as is usual in Otto
        "stack": 0.25,  # then spread
        "swap": 0.12,  # two cards the wrong way round at first
        "trades": 0.12,
        "challenge": 0.08,  # no word, and it is taken back
        "tidying": 0.12,  # the last cards are closed up
        "straightening": 0.08,  # any one card
        "overlapping": 0.4,  # each card covers the edge of the one before
        "bend": 0.03,
        "reshuffle": 0.04,
        "showdown": 0.8,
    },
    "otto": _EITHER_GAME
    | {
        "trying": 0.2,  # in one place, then slid to another
        "nudging": 0.25,  # laid askew, then straightened
        "one-reach": 0.6,  # for several cards, so that the lower one is never seen whole
        "late-draw": 0.06,
        "early-draw": 0.06,
    },
}
# The share of films that have each.
CAMERA_FAULTS = {
    "exposure": 0.6,  # follows the arms
    "focus": 0.25,
    "flicker": 0.2,
    "wobble": 0.2,
    "shadows": 0.35,  # hard ones, of arms and heads
    "deep-shadows": 0.25,  # a lamp's, with a colour of their own
    "flare": 0.2,  # a saturated cloth, whose black level lifts when a hand comes in
    "dusk": 0.15,
    "grain": 0.3,
    "knock": 0.2,
    "lamp": 0.25,  # switched on or off
    "passer-by": 0.3,  # a soft shadow crosses the table
    "covered": 0.06,
    "mirrored": 0.05,
    "armless": 0.0,  # the cards just appear
}
SEATING = {"benches", "open-hand", "hands-in-view", "fans", "faces-in-view", "six-players", "one-skin"}


def family_habits(rng: np.random.Generator, game: str) -> dict[str, float]:
    share = rng.uniform(0.35, 0.8)
    return {name: chance * rng.uniform(0.6, 1.25) for name, chance in HABITS[game].items() if rng.random() < share}


def family_camera(rng: np.random.Generator) -> set[str]:
    return {name for name, share in CAMERA_FAULTS.items() if rng.random() < share}


def check_names(names: Collection[str], known: Collection[str]) -> None:
    if unknown := sorted(set(names) - set(known)):
        raise ValueError(f"Unknown: {', '.join(unknown)}. Choose from {', '.join(known)}.")
