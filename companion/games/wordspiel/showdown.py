"""WordSpiel's score is the cards left in hand, so leftover cards that are laid face up check it at the source."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from companion.games.wordspiel.chain import Shown, groups, place_of
from companion.referee.contract import message
from companion.referee.evidence import Evidence
from companion.referee.model import Check
from companion.referee.seats import SeatBearings
from companion.referee.weights import Weights, together
from companion.rules.moves import Confirm, Count
from companion.rules.position import Position
from vision.cards import SURE
from vision.observation import TableCard, apart, bearing_of

# In card widths
TOGETHER = 2.3
ROOM = 1.0  # past a hand's last card, in which another would be seen
SAME_SEAT = 25.0  # degrees
LAID_OUT_S = 4.0  # after which no more cards are to come
ELSEWHERE = 0.05  # a hand that lies where its holder's arm comes from so seldom is not theirs


def hands_shown(known: tuple[Shown, ...], cards: Sequence[TableCard], evidence: Evidence) -> tuple[Shown, ...]:
    """Cards that are picked up again still count."""
    shown = list(known)
    for group in groups(cards, TOGETHER * evidence.width):
        sure = [place_of(one) for one in group if one.card.letter and one.card.confidence > SURE]
        if not sure:
            continue
        # Fingers pass for letters. A doubtful card counts between two others, and at an end leaves the count open.
        first, last = _ends(sure)
        plain = [
            one
            for one in group
            if place_of(one) in sure
            or abs(place_of(one) - first) + abs(place_of(one) - last) < 1.05 * abs(last - first)
        ]
        frayed, group = len(plain) < len(group), plain
        middle = sum(map(place_of, group)) / len(group)
        new = not evidence.seen.whole and any(one.id in evidence.fresh for one in group)
        bearing = bearing_of((middle.real, middle.imag), evidence.seen.size)
        hand = Shown(bearing, len(group), not frayed and _is_whole(group, evidence), evidence.time, new, frayed)
        old = min(shown, key=lambda one: abs(apart(one.bearing, hand.bearing)), default=None)
        if (
            old is None
            or abs(apart(old.bearing, hand.bearing)) > SAME_SEAT
            or (old.since == evidence.time and old.count)
        ):
            shown.append(hand)
        # What hid a card at its end may pass for table by now, so a frayed hand is whole only once it has been moved.
        elif (hand.count, hand.whole and (new or not old.frayed)) > (old.count, old.whole):
            shown[shown.index(old)] = replace(hand, new=new or old.new)
    return tuple(shown)


def counted(shown: tuple[Shown, ...], position: Position, seats: SeatBearings, weights: Weights, now: float) -> Check:
    """A hand that is wholly in view wins over the tally. Any other is only a lower bound."""
    holders = [player for player in position.players if position.hands.get(player)]
    shown = tuple(sorted(shown, key=lambda hand: (not hand.new, -hand.count))[: len(holders) + 1])
    chances = [seats.likelihoods(position.players, hand.bearing) for hand in shown]

    def cues_of(owners: Sequence[str]) -> dict[str, float]:
        cues: dict[str, float] = {}
        for hand, chance, owner in zip(shown, chances, owners, strict=True):
            if not owner:
                cues = together(cues, {"nobodys_hand": 1.0 if hand.new and hand.count > 1 else 0.2})
                continue
            held, is_all = position.hands[owner], hand.whole and now - hand.since >= LAID_OUT_S
            differs = hand.count > held or (is_all and hand.count < held)
            seat = -math.log((chance[owner] + ELSEWHERE) / (max(chance.values()) + ELSEWHERE))
            cues = together(
                cues, {"seat": seat, "count_differs": float(differs), "count_agrees": float(hand.count == held)}
            )
        return cues

    ways = sorted(set(permutations([*holders, *[""] * min(2, len(shown))], len(shown))))
    if not shown or not ways:
        return Check()
    owners = min(ways, key=lambda way: weights.cost(cues_of(way)))
    counts, warnings = {}, []
    for hand, owner in zip(shown, owners, strict=True):
        if (owner and hand.whole and hand.count == position.hands[owner]) or (
            owner and hand.new and (hand.count > position.hands[owner] or hand.whole) and now - hand.since >= LAID_OUT_S
        ):
            counts[owner] = hand.count
        if owner and hand.new and not hand.whole:
            warnings.append(message("wordspiel.move_them_in", player=owner))
    other = tuple((player, count) for player, count in counts.items() if count != position.hands[player])
    is_all = len(counts) == len(holders) and not warnings
    move = Confirm(tuple((position.hands | counts).items())) if is_all else Count(other) if other else None  # type: ignore[operator]
    return Check(cues_of(owners), move, bool(other), tuple(warnings))


def _ends(places: Sequence[complex]) -> tuple[complex, complex]:
    return max(((a, b) for a in places for b in places), key=lambda ends: abs(ends[0] - ends[1]))


def _is_whole(group: Sequence[TableCard], evidence: Evidence) -> bool:
    """All are plain to see, and so are the places where the row would go on."""
    width, places = evidence.width, [place_of(one) for one in group]
    first, last = _ends(places)
    ways = [(last - first) / abs(last - first)] if last != first else [1, 1j]
    beyond = [place for way in ways for place in (first - way * ROOM * width, last + way * ROOM * width)]
    hidden = any(evidence.is_covered((at.real, at.imag)) or evidence.margin((at.real, at.imag)) < 0 for at in beyond)
    return not hidden and all(not one.covered and evidence.margin(one.card.centre) > 0.3 * width for one in group)
