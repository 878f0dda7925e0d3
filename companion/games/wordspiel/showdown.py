"""WordSpiel's score is the cards left in hand, so leftover cards that are laid face up give it at the source."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import permutations

from companion.referee.accounts import Account, with_value
from companion.referee.model import UNEXPLAINED, Ledger, ShownHand
from companion.referee.seats import Seats, odds_of
from companion.rules.moves import Confirm, Count, Play
from vision.cards import SURE
from vision.observation import Arm, Observation, TableCard, apart, bearing_of
from vision.table.chain import Chain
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
            x, y = (sum(along) / len(cards) for along in zip(*(lying.card.centre for lying in cards), strict=True))
            is_apart = (
                math.dist((x, y), last.card.centre) > FROM_THE_LAST_CARD * seen.card_width
                or seen.off_centre((x, y)) > 0.7
            )
            if (
                not is_apart
                or math.dist((2 * x, 2 * y), seen.size) < BEFORE_A_PLAYER * min(seen.size)
                or not any(lying.card.confidence > SURE for lying in cards)
            ):
                continue
            new = 2 * sum(lying.since > last.since for lying in cards) > len(cards)
            hand = ShownHand(
                Arm(round(bearing_of((x, y), seen.size))),
                tuple(lying.id for lying in cards),
                _is_whole(cards, seen),
                new,
            )
            old = next(
                (
                    old
                    for old in hands
                    if set(old.ids) & set(hand.ids) or abs(apart(old.arm.bearing, hand.arm.bearing)) < SAME_HAND
                ),
                None,
            )
            if old is None:
                hands += [hand] * (hand.whole or len(cards) > 2)
            elif (len(hand.ids), hand.whole) > (len(old.ids), old.whole):
                hands[hands.index(old)] = replace(hand, new=new or old.new)
        return tuple(hands)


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
    odds = [
        [chance**0.5 for chance in odds_of(seats, hand.arm)] for hand in shown
    ]  # cards lie less exactly than arms come
    ways = [
        (
            math.prod(
                own[seat] if seat is not None else 0.0003 if hand.new and len(hand.ids) > 1 else 0.1
                for hand, own, seat in zip(shown, odds, owners, strict=True)
            ),
            owners,
        )
        for owners in set(
            permutations(
                [*holders, None, None][: len(holders) + len(shown)] + [None] * max(0, len(shown) - len(holders) - 2),
                len(shown),
            )
        )
    ]
    total = sum(chance for chance, _ in ways)
    return [(chance / total, owners) for chance, owners in sorted(ways, key=lambda way: -way[0])[:4]]
