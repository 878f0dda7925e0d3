"""WordSpiel's score is the cards left in hand, so leftover cards that are laid face up give it at the source."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import permutations
from statistics import fmean

from companion.referee.accounts import Account, with_value
from companion.referee.model import UNEXPLAINED, Ledger, ShownHand
from companion.referee.seats import Seats, odds_of
from companion.rules.moves import Confirm, Count, Play
from vision.cards import SURE, Point
from vision.observation import Arm, Observation, TableCard, apart, bearing_of
from vision.table.chain import Chain, Link
from vision.table.still import hands_among

# In card widths
FROM_THE_LAST_CARD = 4.0  # nearer cards may be on their way into the chain
ROOM = 1.0  # past a hand's end, in which another card would be seen

BEFORE_A_PLAYER = 0.45  # of the way from the picture's middle to its nearer edge
SAME_HAND = 20.0  # degrees
LAID_OUT_S = 1.5  # after which no more cards are to come

# How much likelier it is after a round than during one
HAND_SHOWN, CARD_SHOWN, SWEPT = 400.0, 6.0, 3e5
# Chances of a hand that is wholly in view
MISCOUNTED = 0.0005  # by the camera
TALLY_WRONG = 0.02
# That cards belong to nobody: several that were just laid out, and any others
NOBODYS_HAND, NOBODYS_CARD = 0.0003, 0.1


class Showdown:
    def __init__(self) -> None:
        self._after: dict[int, list[ShownHand]] = defaultdict(list)  # by the key of the chain's last card

    def see(self, seen: Observation, chain: Chain) -> tuple[ShownHand, ...]:
        """Cards that are picked up again still count."""
        if not chain.links:
            return ()
        last, in_chain = chain.links[-1], {link.id for link in chain.links}
        hands = self._after[last.key]
        if chain.swept:
            return tuple(hands)
        others = [lying for lying in seen.cards if lying.id not in in_chain and lying.card.letter]
        for cards in hands_among(others, seen):
            middle = fmean(lying.card.x for lying in cards), fmean(lying.card.y for lying in cards)
            if not _is_before_a_player(middle, last, seen) or all(lying.card.confidence <= SURE for lying in cards):
                continue
            new = 2 * sum(lying.since > last.since for lying in cards) > len(cards)
            arm, ids = Arm(round(bearing_of(middle, seen.size))), tuple(lying.id for lying in cards)
            hand = ShownHand(arm, ids, _is_whole(cards, seen), new)
            if old := next((old for old in hands if _are_one_hand(old, hand)), None):
                if (len(hand.ids), hand.whole) > (len(old.ids), old.whole):
                    hands[hands.index(old)] = replace(hand, new=new or old.new)
            elif hand.whole or len(cards) > 2:
                hands.append(hand)
        return tuple(hands)


def _is_before_a_player(place: Point, last: Link, seen: Observation) -> bool:
    is_apart = math.dist(place, last.card.centre) > FROM_THE_LAST_CARD * seen.card_width or seen.off_centre(place) > 0.7
    return is_apart and math.dist((2 * place[0], 2 * place[1]), seen.size) >= BEFORE_A_PLAYER * min(seen.size)


def _are_one_hand(old: ShownHand, hand: ShownHand) -> bool:
    return bool(set(old.ids) & set(hand.ids)) or abs(apart(old.arm.bearing, hand.arm.bearing)) < SAME_HAND


def _is_whole(cards: Sequence[TableCard], seen: Observation) -> bool:
    room, (width, height) = ROOM * seen.card_width, seen.size
    places = [complex(*lying.card.centre) for lying in cards]
    first, last = max(((a, b) for a in places for b in places), key=lambda ends: abs(ends[0] - ends[1]))
    onward = (last - first) / abs(last - first) * room if len(cards) > 1 else 0
    in_view = all(0 < end.real < width and 0 < end.imag < height for end in (first - onward, last + onward))
    is_open = not any(seen.is_covered(lying.card.centre, 0.6 * room) for lying in cards)
    is_sure = all(lying.card.confidence > 0.5 for lying in cards)
    return in_view and is_open and is_sure and seen.time >= max(lying.since for lying in cards) + LAID_OUT_S


def counted(account: Account, ledger: Ledger, players: Sequence[str]) -> Iterator[Account]:
    """A hand that is wholly in view wins over the tally. Any other is only a lower bound."""
    shown = tuple(sorted(ledger.shown, key=lambda hand: (not hand.new, -len(hand.ids)))[: len(players) - 1])
    odds = SWEPT if ledger.ended else 1.0
    odds *= math.prod(HAND_SHOWN if hand.whole and len(hand.ids) > 1 else CARD_SHOWN for hand in shown if hand.new)
    if 0 not in account.hands:
        yield account.times(1 / odds)
        line = account.line
        if odds == 1 or not (line and isinstance(line.move, Play)):
            return
        last = players.index(line.move.player)
        account = account.times(10 * UNEXPLAINED * 0.5 ** account.hands[last])
        account = account.with_line(f"{line.name}-out", Count(((players[last], 0),)))
        account = account._replace(hands=with_value(account.hands, last, 0), unexplained=True)
    if not shown or not account.line:
        yield account
        return
    holders = [seat for seat, held in enumerate(account.hands) if held]
    for chance, owners in _owners(shown, account.seats, tuple(holders)):
        hands, tally_odds = list(account.hands), 1.0
        for hand, seat in zip(shown, owners, strict=True):
            if seat is not None and (len(hand.ids) > hands[seat] or (hand.whole and len(hand.ids) < hands[seat])):
                chance *= TALLY_WRONG * 0.8 ** abs(len(hand.ids) - hands[seat])
                tally_odds *= (MISCOUNTED if hand.new and len(hand.ids) > 1 else TALLY_WRONG) / TALLY_WRONG
                hands[seat] = len(hand.ids)
        in_view = {seat for hand, seat in zip(shown, owners, strict=True) if hand.whole}
        is_counted = in_view >= set(holders) and any(hand.new for hand in shown)
        found = account.times(chance)._replace(hands=tuple(hands), counted=is_counted)
        if tally_odds < 1:
            yield account.times(chance * tally_odds)
        if is_counted or found.hands != account.hands:
            counts = Confirm(tuple(zip(players, hands, strict=True)), agreed=is_counted)
            found = found.with_line(f"{account.line.name}-counts", counts)
        yield found._replace(unexplained=found.unexplained or (found.hands != account.hands))


@lru_cache(maxsize=256)
def _owners(
    shown: tuple[ShownHand, ...], seats: Seats, holders: tuple[int, ...]
) -> list[tuple[float, tuple[int | None, ...]]]:
    """The likeliest ways in which the hands belong to those who hold cards, or to nobody."""

    def likelihood(hand: ShownHand, seat: int | None) -> float:
        if seat is None:
            return NOBODYS_HAND if hand.new and len(hand.ids) > 1 else NOBODYS_CARD
        return math.sqrt(odds_of(seats, hand.arm)[seat])  # cards lie less exactly before a player than arms come

    candidates = [*holders, *[None] * len(shown)]
    ways = [(math.prod(map(likelihood, shown, owners)), owners) for owners in set(permutations(candidates, len(shown)))]
    total = sum(chance for chance, _ in ways)
    return [(chance / total, owners) for chance, owners in sorted(ways, key=lambda way: -way[0])[:4]]
