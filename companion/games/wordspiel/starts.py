"""How a round can have begun: with one card turned up beside the deck, or before the camera came on."""

import math
from collections.abc import Iterator
from dataclasses import replace

from companion.games.wordspiel.chain import (
    ONE_GROUP,
    SURE_LINK,
    UNSEEN,
    Chain,
    Follower,
    Link,
    Trial,
    card_of,
    face_of,
    groups,
    link_of,
    place_of,
)
from companion.referee.evidence import Evidence
from companion.referee.model import Change
from companion.referee.weights import Cues, Weights, together
from companion.rules.moves import Start
from companion.rules.position import Position
from vision.cards import FoundPile, Reading
from vision.layout import SPIRAL
from vision.observation import TableCard
from vision.signs import UNREAD

BESIDE_THE_DECK = 2.7  # card widths
UNSURE_WAIT_S = 6.0  # the card may be one that the sweep has left
LONGER_THAN_A_HAND = 14
JOINED = 3  # cards; fewer are a start and a first play


def starts(
    swept: Chain, cards: list[TableCard], position: Position, evidence: Evidence, weights: Weights
) -> Iterator[Change[Chain]]:
    """The first is that no round has begun, and the picture stays as it is."""
    cards = [one for one in cards if not one.covered]
    nobody = Follower((), 0, evidence, weights)
    near = (
        one.card.confidence for one in cards if one.id in evidence.fresh and one.card.letter and _far(one, evidence) < 1
    )
    yield Change(swept, together(nobody.strays(Trial(())), {"stray_in_line": max(near, default=0.0)}))
    touched = evidence.arm is not None and evidence.arm.at_deck > 0.5
    wait = UNSURE_WAIT_S if position.round and not touched else 0.0
    for group in groups(cards, ONE_GROUP * 1.2 * evidence.width):
        nearest = min(group, key=lambda one: _far(one, evidence))
        if (_far(nearest, evidence) > 5 and len(group) < LONGER_THAN_A_HAND) or not any(
            one.id in evidence.fresh for one in group
        ):
            continue
        sure = [one for one in group if one.card.letter and one.card.confidence > SURE_LINK]
        if len(sure) >= JOINED and not evidence.reach:
            strays = nobody.strays(Trial((), used=frozenset(one.id for one in group)))
            yield from _joined(group, strays, position, evidence)
        for one in sorted(group, key=lambda one: _far(one, evidence))[: 4 * (len(group) <= 6)]:
            cues = {"unsure_card": 1 - one.card.confidence, "start_unseen": float(not one.card.letter)}
            cues |= {"start_far": _far(one, evidence), "start_crowded": float(len(group) > 1)}
            cues["adopted"] = evidence.age(one.id)
            cues["start_no_deck"] = float(evidence.arm is not None and not touched)
            for change in _played_on(link_of(one), cues, evidence, weights, wait):
                yield change
                for player in position.players if position.round and not change.laid else ():
                    if player != position.next_first:  # the table may have lost track of the deal
                        start = Start((card_of(face_of(one)),), player)
                        yield replace(change, cues=together(change.cues, {"other_first": 1}), moves=(start,))
        if not position.round and evidence.reach and not touched:
            for one in sorted(group, key=lambda one: _far(one, evidence))[:2]:
                others = [place_of(other) for other in group if other is not one]
                way = min((place_of(one) - other for other in others), key=abs, default=1.2 * evidence.width)
                cues = {"start_unseen": 1.0, "start_far": _far(one, evidence)}
                changes = _played_on(
                    Link(UNREAD, UNSEEN, place_of(one) + way, missing=True), cues, evidence, weights, 0.0
                )
                yield from (change for change in changes if change.laid)


def _played_on(
    first: Link, cues: dict[str, float], evidence: Evidence, weights: Weights, wait: float
) -> Iterator[Change[Chain]]:
    trials = Follower((first,), 0, evidence, weights).extended([Trial((first,))])
    for trial in trials[:3]:
        start = Start((card_of(first.face),))
        yield Change(Chain(trial.links), together(cues, trial.cues), (), (start,), trial.laid, wait)


def _joined(group: list[TableCard], strays: Cues, position: Position, evidence: Evidence) -> Iterator[Change[Chain]]:
    """Nothing on the table says whose turn it is, and little at which end the chain begins."""
    deck, by_card = evidence.seen.deck, {one.card: one for one in group}
    piles = (FoundPile(deck.x, deck.y, deck.width, 1.0),) if deck else ()
    order = [by_card[card] for card in SPIRAL.arrange(Reading(tuple(by_card), piles=piles)).order if card in by_card]
    for way, cards in enumerate((order, order[::-1])):
        start = Start(tuple(card_of(face_of(one)) for one in cards))
        cues = together(strays, {"joined": 1.0, "backwards": float(way)})
        far = min(_far(one, evidence) + evidence.outlying(one.card.centre) for one in cards)
        cues["start_far"] = far * (len(cards) < LONGER_THAN_A_HAND)
        for player in position.players:
            yield Change(Chain(tuple(map(link_of, cards))), cues, moves=(replace(start, first=player),))


def _far(one: TableCard, evidence: Evidence) -> float:
    """From where a start card would lie. The deck may have been mistaken, so the picture's middle counts too."""
    (width, height), deck = evidence.seen.size, evidence.seen.deck
    from_middle = max(0.0, math.dist(one.card.centre, (width / 2, height / 2)) / evidence.width - BESIDE_THE_DECK - 1)
    if deck is not None and not deck.empty:
        from_deck = max(0.0, math.dist(one.card.centre, deck.centre) / evidence.width - BESIDE_THE_DECK)
        from_middle = min(from_deck, from_middle + 1.5)
    return from_middle
