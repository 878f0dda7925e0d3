"""WordSpiel's score is the cards left in hand, so leftover cards that are laid face up give it at the source."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from statistics import fmean

from companion.referee.accounts import Account, with_value
from companion.referee.model import UNEXPLAINED, Ledger, ShownHand
from companion.referee.seats import Seats, odds_of
from companion.rules.moves import Confirm, Count, Draw, Play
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
HAND_SHOWN, CARD_SHOWN, GATHERED, SWEPT = 400.0, 6.0, 200.0, 3e5
# Chances of a hand that is wholly in view
MISCOUNTED = 0.0005  # by the camera
TALLY_WRONG = 0.02
# That cards belong to nobody: several that were just laid out, and any others
NOBODYS_HAND, NOBODYS_CARD = 0.0003, 0.1

# That a hand is off in a way that no account allows for: for each turn, and at most
MISCOUNTED_TURN, MOST_MISCOUNTED = 0.008, 0.05

FAR_OFF = 5  # cards: a tally that is wrong by more is no less likely
WAYS_KEPT = 5

Owners = tuple[int | None, ...]  # the seat of each shown hand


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
    odds = SWEPT if ledger.ended else GATHERED if ledger.gathered else 1.0
    odds *= math.prod(HAND_SHOWN if hand.whole and len(hand.ids) > 1 else CARD_SHOWN for hand in shown if hand.new)
    if 0 not in account.hands:
        yield account.times(1 / odds)
        if ledger.is_cut and account.line:  # the more turns, the likelier it is that whoever holds least was out
            least = min(account.hands)
            chance = min(MOST_MISCOUNTED, MISCOUNTED_TURN * len(account.lines) * 0.3**least)
            yield account.times(chance / odds)._replace(hands=with_value(account.hands, account.hands.index(least), 0))
        if odds == 1 or not account.line:
            return
        account = _gone_out(account, players)
    if not shown or not account.line:
        yield account
        return
    holders = {seat for seat, held in enumerate(account.hands) if held}
    for chance, owners in _owners(shown, account.seats, account.hands):
        hands, tally_odds = list(account.hands), 1.0
        for hand, seat in zip(shown, owners, strict=True):
            if seat is not None and _contradicts(hand, hands[seat]):
                tally_odds *= MISCOUNTED / TALLY_WRONG if hand.new and len(hand.ids) > 1 else 1
                hands[seat] = len(hand.ids)
        in_view = {seat for hand, seat in zip(shown, owners, strict=True) if hand.whole}
        is_counted = in_view >= holders and any(hand.new for hand in shown)
        found = account.times(chance)._replace(hands=tuple(hands), counted=is_counted)
        if tally_odds < 1:
            yield account.times(chance * tally_odds)
        if is_counted or found.hands != account.hands:
            counts = Confirm(tuple(zip(players, hands, strict=True)), agreed=is_counted)
            found = found.with_line(f"{account.line.name}-counts", counts)
        yield found._replace(unexplained=found.unexplained or (found.hands != account.hands))


def _gone_out(account: Account, players: Sequence[str]) -> Account:
    """The last to play was out after all. What passed for draws since then was the gathering of the cards."""
    line, hands = account.line, account.hands
    while line and isinstance(line.move, Draw):
        seat = players.index(line.move.player)
        line, hands = line.before, with_value(hands, seat, hands[seat] - 1)
    plays = (earlier.move for earlier in reversed(account.lines) if isinstance(earlier.move, Play))
    last = players.index(next((play.player for play in plays), players[account.seat]))
    chance = 10 * UNEXPLAINED * 0.5 ** min(hands[last], FAR_OFF)
    out = account.times(chance if line and isinstance(line.move, Play) else chance / 4)._replace(line=line)
    out = out.with_line(f"{line.name if line else 'start'}-out", Count(((players[last], 0),)))
    return out._replace(hands=with_value(hands, last, 0), unexplained=True)


def _contradicts(hand: ShownHand, held: int) -> bool:
    return len(hand.ids) > held or (hand.whole and len(hand.ids) < held)


@lru_cache(maxsize=1024)
def _owners(shown: tuple[ShownHand, ...], seats: Seats, hands: tuple[int, ...]) -> list[tuple[float, Owners]]:
    """The likeliest ways in which the shown hands belong to those who hold cards, or to nobody."""
    ways: list[tuple[float, Owners]] = [(1.0, ())]
    for hand in shown:
        # Cards lie less exactly before a player than arms come.
        by_side = {seat: math.sqrt(odds) for seat, odds in enumerate(odds_of(seats, hand.arm)) if hands[seat]}
        nobodys = NOBODYS_HAND if hand.new and len(hand.ids) > 1 else NOBODYS_CARD
        total = nobodys + sum(by_side.values())
        chances: dict[int | None, float] = {None: nobodys / total}
        for seat, odds in by_side.items():
            off = abs(len(hand.ids) - hands[seat])
            chances[seat] = odds / total * (TALLY_WRONG * 0.8**off if _contradicts(hand, hands[seat]) else 1)
        longer = (
            (so_far * chance, (*owners, owner))
            for so_far, owners in ways
            for owner, chance in chances.items()
            if owner is None or owner not in owners
        )
        ways = sorted(longer, key=lambda way: -way[0])[:WAYS_KEPT]
    return ways
