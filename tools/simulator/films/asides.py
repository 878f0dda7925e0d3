"""What people do between turns, in any game. None of it changes the game."""

import cmath
import math
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from tools.simulator.films.people import People, laying, lifting, shifted, spot, stop_at
from tools.simulator.films.stage import Stop
from tools.simulator.films.tableware import beside_cards


def _squaring(people: People, seat: int) -> None:
    old = people.pile
    people.pile = new = shifted(old, people.about(1.5), people.rng.normal(0, 3))
    pats = [stop_at(spot(old) + people.about(10), seconds=0.15) for _ in range(people.rng.integers(3))]
    people.reach(seat, [*pats, Stop(old.x, old.y, lay=[new], take=[old])], pose="flat")


def _deck_moved(people: People, seat: int) -> None:
    """To the freest of a few spots nearby."""
    old = people.pile
    spots = [people.about(30) for _ in range(6)]
    by = max(spots, key=lambda by: min(abs(spot(old) + by - complex(x, y)) for x, y, _ in people.places))
    if not people.stage.shows(spot(old) + 2 * by):
        by *= 0.2
    people.pile = shifted(old, by, people.rng.normal(0, 15))
    people.reach(seat, [lifting(old), laying(people.pile)])


def _pointing(people: People, seat: int) -> None:
    cards = people.cards[-int(people.rng.integers(2, 6)) :]
    stops = [stop_at(spot(card) + 12 * people.way(seat), seconds=people.rng.uniform(0.1, 0.5)) for card in cards]
    people.reach(seat, stops, pose="point")


def _leaning(people: People, seat: int) -> None:
    over = people.at_edge(people.way(seat), 0) * people.rng.uniform(0.2, 0.7)
    people.stage.reach(seat, [stop_at(over, seconds=people.rng.uniform(1, 4))], lean=0)


def _mug(people: People, seat: int) -> None:
    old = people.props[0]
    people.props[0] = new = beside_cards(people, old.sprite, [*people.places, (people.pile.x, people.pile.y, 0)])
    if people.rng.random() < 0.5:
        people.reach(seat, [lifting(old), laying(new)], pose="fist")
        return
    people.reach(seat, [lifting(old)], old.sprite, "fist")
    people.pause(0.5, 3)
    people.reach(seat, [laying(new)], pose="fist")


def _drumming(people: People, seat: int) -> None:
    where = people.at_edge(people.way(seat), people.rng.uniform(80, 200))
    people.reach(seat, [stop_at(where, seconds=0.05) for _ in range(people.rng.integers(5, 12))], pose="spread")


def _bowl(people: People, seat: int) -> None:
    """Mostly by whoever sits farthest from it."""
    assert people.bowl
    bowl = spot(people.bowl)
    if people.rng.random() < 0.7:
        seat = min(range(people.stage.players), key=lambda other: (people.way(other) / bowl).real)
    people.reach(seat, [stop_at(bowl, seconds=people.rng.uniform(0.4, 1.6))])


def _wiggling(people: People, seat: int) -> None:
    """The card ends up as it lay, and those that were laid after it stay on top."""
    card, *later = people.cards[-int(people.rng.integers(1, 4)) :]
    poses = [shifted(card, people.about(3), people.rng.normal(0, 7)) for _ in range(people.rng.integers(3, 9))]
    stops = [
        Stop(new.x, new.y, lay=[new, *later], take=[old, *later], seconds=0.1)
        for old, new in pairwise([card, *poses, card])
    ]
    people.reach(seat, stops, pose="point")


def _pass_over(people: People, seat: int) -> None:
    beyond = spot(people.pile) - people.way(seat) * people.rng.uniform(130, 260)
    people.reach(seat, [stop_at(spot(people.pile), seconds=0), stop_at(beyond)])


def _hesitation(people: People, seat: int) -> None:
    short = spot(people.pile) + people.way(seat) * people.rng.uniform(70, 150)
    people.reach(seat, [stop_at(short, seconds=people.rng.uniform(0.3, 1.5))])


def _resting_hand(people: People, seat: int) -> None:
    card = people.cards[people.rng.integers(len(people.cards))]
    people.reach(seat, [stop_at(1.1 * spot(card), seconds=people.rng.uniform(2, 7))], pose="flat")


def _phone(people: People, seat: int) -> None:
    card = people.cards[-int(people.rng.integers(1, 6)) :][0]
    phone = replace(card, sprite=people.props[1].sprite, angle=people.rng.uniform(0, 360))
    people.reach(seat, [laying(phone)])
    people.pause(2, 6)
    people.reach(seat, [lifting(phone)], phone.sprite)


def _all_slid(people: People, seat: int) -> None:
    people.push(seat, 0, cmath.rect(people.rng.uniform(8, 25), people.rng.uniform(0, math.tau)), people.rng.normal())


ASIDES: dict[str, Callable[[People, int], None]] = {
    "squaring": _squaring,
    "deck-moved": _deck_moved,
    "pointing": _pointing,
    "leaning": _leaning,
    "mug": _mug,
    "drumming": _drumming,
    "bowl": _bowl,
    "wiggling": _wiggling,
    "pass-over": _pass_over,
    "hesitation": _hesitation,
    "resting-hand": _resting_hand,
    "phone": _phone,
    "all-slid": _all_slid,
}
