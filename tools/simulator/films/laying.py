"""The ways in which cards get from a hand to their places."""

from collections.abc import Sequence
from dataclasses import replace

from tools.simulator.films.packs import fan
from tools.simulator.films.people import People, laying, lifting, shifted, spot, stop_at
from tools.simulator.films.stage import Stop, Thing


def lay(people: People, seat: int, cards: Sequence[Thing], first: Sequence[Stop] = (), apart: bool = False) -> float:
    """Returns when they lie in their places, straight or not.

    `first` are stops at which the cards are fetched. With `apart`, each card has a reach of its own.
    """
    several, is_askew = len(cards) > 1, False
    if people.happens("sliding"):
        reaches = _slid_in(people, seat, cards)
    elif several and people.happens("stack"):
        reaches = _stacked(people, cards)
    elif several and people.happens("swap"):
        reaches = _swapped(people, cards)
    elif len(cards) == 1 and people.happens("trying"):
        reaches = _tried(people, cards[0])
    elif len(cards) == 1 and people.happens("nudging"):
        reaches, is_askew = _nudged(people, cards[0]), True
    elif several and (people.happens("one-by-one") or apart):
        reaches = [[stop] for stop in _in_turn(cards)]
    else:
        reaches = [_in_turn(cards)]
    if people.happens("neighbour"):
        owner, seat = seat, people.neighbour(seat, spot(cards[0]))
        people.hand_over(owner, first, fan([card.sprite for card in cards]), seat, reaches[0])
    else:
        people.reach(seat, [*first, *reaches[0]])
    first_done = people.stage.now
    for stops in reaches[1:]:
        people.pause(0.3, 6 if stops[0].lay and not stops[0].take else 3)
        people.reach(seat, stops)
    people.cards += cards
    return first_done if is_askew else people.stage.now


def hover(people: People, seat: int, cards: Sequence[Thing]) -> None:
    rng, held = people.rng, fan([card.sprite for card in cards])
    over = [spot(cards[0]) + people.about(18) for _ in range(rng.integers(1, 3))]
    stops = [replace(stop_at(where, held, rng.uniform(0.4, 1.8)), angle=cards[0].angle) for where in over]
    people.reach(seat, stops, held, "pinch")


def lay_and_lift(people: People, seat: int, cards: Sequence[Thing]) -> None:
    people.reach(seat, _in_turn(cards))
    people.pause(0.8, 4)
    people.reach(seat, lifting_all(people, cards), fan([card.sprite for card in cards]))


def drop(people: People, seat: int, card: Thing) -> None:
    where = people.at_edge(people.way(seat), people.rng.uniform(60, 200)) + people.about(30)
    sprite = card.sprite if people.rng.random() < 0.6 else people.pack.back
    fallen = Thing(sprite, where.real, where.imag, people.rng.uniform(0, 360))
    people.reach(seat, [replace(laying(fallen), seconds=0.05)])
    people.pause(0.2, 2.5)
    people.reach(seat, [lifting(fallen)], sprite)


def lifting_all(people: People, cards: Sequence[Thing]) -> list[Stop]:
    return [lifting(*cards)] if people.rng.random() < 0.5 else [lifting(card) for card in reversed(cards)]


def _in_turn(cards: Sequence[Thing]) -> list[Stop]:
    return [laying(card) for card in cards]


def _together_or_not(people: People, first: list[Stop], second: list[Stop]) -> list[list[Stop]]:
    return [first + second] if people.rng.random() < 0.35 else [first, second]


def _sliding(old: Thing, new: Thing) -> list[Stop]:
    return [replace(lifting(old), seconds=0.15), laying(new)]


def _slid_in(people: People, seat: int, cards: Sequence[Thing]) -> list[list[Stop]]:
    """From the freest side."""
    asides = [(people.way(seat) + people.about(0.8)) for _ in range(5)]
    asides = [way / abs(way) * people.pack.height * people.rng.uniform(0.9, 1.6) for way in asides]
    by = max(asides, key=lambda by: min(abs(spot(card) + by - spot(other)) for card in cards for other in people.lying))
    nearby = [shifted(card, by, people.rng.normal(0, 10)) for card in cards]
    slides = [stop for old, new in zip(nearby, cards, strict=True) for stop in _sliding(old, new)]
    return _together_or_not(people, _in_turn(nearby), slides)


def _stacked(people: People, cards: Sequence[Thing]) -> list[list[Stop]]:
    """The last card is on top, and the hand draws the stack out."""
    stack = [shifted(replace(cards[0], sprite=card.sprite), people.about(2), people.rng.normal(0, 3)) for card in cards]
    put = Stop(cards[0].x, cards[0].y, lay=stack, brings=stack[-1].sprite)
    spread = [replace(lifting(*stack), lay=cards[:1], seconds=0.2)]
    spread += [replace(laying(card), brings=stack[-1].sprite, seconds=0.1) for card in cards[1:]]
    return _together_or_not(people, [put], spread)


def _swapped(people: People, cards: Sequence[Thing]) -> list[list[Stop]]:
    at = int(people.rng.integers(len(cards) - 1))
    first, second = cards[at : at + 2]
    wrong = [replace(first, sprite=second.sprite), replace(second, sprite=first.sprite)]
    # The later cards are laid again where they were, so that they stay on top.
    righted = replace(laying(second), lay=cards[at + 1 :], take=cards[at + 2 :])
    return [_in_turn([*cards[:at], *wrong, *cards[at + 2 :]]), [lifting(*wrong), laying(first), righted]]


def elsewhere_in_row(people: People, card: Thing) -> Thing:
    """An Otto card, a few slots from its place."""
    slots = people.rng.choice([-4, -3, -2, -1, 1, 2, 3, 4])
    return shifted(card, card.across * slots * people.pack.width / 6)


def _tried(people: People, card: Thing) -> list[list[Stop]]:
    trial = elsewhere_in_row(people, card)
    return _together_or_not(people, [replace(laying(trial), seconds=people.rng.uniform(0.4, 1))], _sliding(trial, card))


def _nudged(people: People, card: Thing) -> list[list[Stop]]:
    askew = shifted(card, people.about(people.pack.width / 28), people.rng.normal(0, 5))
    return [[laying(askew)], [Stop(card.x, card.y, lay=[card], take=[askew])]]
