"""From a round's evidence to weighted accounts of it: a forward pass over (turn, tally, seating), with a beam.

The beam after each sighting is kept. When the evidence changes, however long ago, decoding goes on from there.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from companion.referee.accounts import Account, Ending, OpenTurn, with_value
from companion.referee.contract import Ask
from companion.referee.evidence import CardLaid, DeckVisit, Said, Sighting, TakenBack
from companion.referee.model import BLUFF, UNEXPLAINED, Model, like_a_draw, shows_back
from companion.referee.pace import USUAL_S, pause_density
from companion.referee.seats import fit_of, learned, shares_of
from companion.rules.moves import Card, Count, Move, Turn
from vision.observation import apart


class Beam(NamedTuple):
    width: int  # accounts
    faintest: float  # the least weight of one


BEAM, WIDE_BEAM = Beam(80, 2e-6), Beam(300, 1e-9)
VARIANTS = 0.25  # of the beam, for accounts that agree on the open turn
ANOTHER_HELPER = 0.2  # of the likeliest helper's odds, from which one more is tried
SURPRISING = 0.003  # an answer that was this unlikely may be right under an account that was dropped

# Chances
IDLE = 0.14  # of a turn in which no card is laid
LAID_FOR, DRAWN_FOR = 0.06, 0.12  # that a neighbour does it for the player
CHANGES_HANDS = 0.01  # between two cards of a turn
PARTNER_SEEN, STRAY_PARTNER = 0.7, 0.08  # that another hand is seen to reach: when a card is passed, and otherwise
SAME_HAND_NEW_TURN, SAME_REACH_S = 0.01, 3.0
OTHER_ARM_NEW_TURN, SAME_ARM = 0.05, 40.0  # if its arm has turned by so many degrees
STRAIGHT_ON = 0.1  # that a hand which has just done something else is the next player's, and goes on to lay a card
CHALLENGED = 0.04  # of a turn whose play falls
FALSE_BACK = 0.13  # of seeing a card's back leave the deck when none does

# How often a second, whoever's turn it is
IDLE_VISITS = 0.025  # a hand stops at the deck and takes nothing
BEFORE_PLAY = 2.5  # times as often before the first turn, when people trade and make room
RESTOCKS = 0.15  # the same, just after cards were gathered up
FREE_LIFTS = 0.015  # a card is held over its place, or laid and thought better of


class Decoder:
    def __init__(self, model: Model, players: Sequence[str], table: Sequence[Card], starts: list[Account]) -> None:
        """`table` has the round's cards that the starting accounts already hold."""
        self._model, self.players, self._table = model, players, tuple(table)
        self._sightings: list[Sighting] = []
        self._beams = [starts]
        self._cards: list[CardLaid] = []
        self._beam = BEAM
        self._endings = lru_cache(maxsize=None)(self._endings_of)

    def decode(self, sightings: Sequence[Sighting]) -> list[Account]:
        same = len(list(takewhile(bool, map(eq, self._sightings, sightings))))
        cards = [sighting for sighting in sightings if isinstance(sighting, CardLaid)]
        if cards[: len(self._cards)] != self._cards:
            self._endings.cache_clear()
        self._sightings, self._cards, self._beams = list(sightings), cards, self._beams[: same + 1]
        for index, sighting in enumerate(sightings[same:], same):
            self._laid = sum(isinstance(earlier, CardLaid) for earlier in sightings[:index])
            self._is_new_reach = not (index and _goes_on_from(sightings[index - 1], sighting))
            arm = sighting.arm if self._is_new_reach else None  # an arm is evidence once for each reach
            found = [
                after
                for account in self._beams[-1]
                for after in self._after(account.times(fit_of(account.seats, arm)), sighting)
            ]
            if _was_said(sighting) and sum(after.weight for after in found) < SURPRISING and self.widen():
                return self.decode(sightings)
            self._beams.append(self._pruned(found) or self._beams[-1])
        return self._beams[-1]

    def widen(self) -> bool:
        """So that the next decoding brings back accounts that were dropped. False if that has been done."""
        if self._beam is WIDE_BEAM:
            return False
        self._beam, self._sightings = WIDE_BEAM, []
        return True

    def ended(self, account: Account, *, by_words: bool = True) -> Iterator[Account]:
        """With its open turn closed. Without `by_words`, the turn's verdict has no say, since it may be a secret."""
        turn, seat = account.turn, account.seat
        if turn is None:
            yield account
            return
        for ending in self._endings(turn._replace(helper=None, last=None)):
            yield from self._with_ending(account.times(ending.word_odds if by_words else 1), seat, turn, ending)

    def _with_ending(self, account: Account, seat: int, turn: OpenTurn, ending: Ending) -> Iterator[Account]:
        if (held := account.hands[seat] + ending.held) < 0:
            player = self.players[seat]
            account = account.with_line(f"{turn.name}-held", Count(((player, -ending.held),)))
            account, held = account.times(UNEXPLAINED * 0.3**-held)._replace(unexplained=True), 0
        yield self._taken(account.times(ending.chance), turn.name, ending.move, turn, held, ending.points)

    def _taken(self, account: Account, name: str, move: Move, turn: OpenTurn | None, held: int, points: int) -> Account:
        seat = account.seat
        assert isinstance(move, Turn)
        return account.with_line(name, _by(move, self.players[seat]), turn)._replace(
            seat=(seat + 1) % len(self.players),
            hands=with_value(account.hands, seat, held),
            points=with_value(account.points, seat, account.points[seat] + points),
            pile=account.pile - self._model.draws_a_turn,
            turn=None,
        )

    def _endings_of(self, turn: OpenTurn) -> Sequence[Ending]:
        cards = tuple(laid.card for laid in self._cards[: turn.first + turn.laid])
        cleared = self._cards[turn.first].cleared if turn.laid else 0
        return self._model.endings(turn, (self._table + cards[: turn.first])[cleared:], cards[turn.first :])

    def _after(self, account: Account, sighting: Sighting) -> Iterable[Account]:
        match sighting:
            case CardLaid():
                return self._card_laid(account, sighting)
            case DeckVisit():
                return self._deck_visited(account, sighting)
            case TakenBack():
                return self._taken_back(account, sighting)
        assert isinstance(sighting, Said)
        return self._told(account, sighting)

    def _card_laid(self, account: Account, laid: CardLaid) -> Iterator[Account]:
        """It is the next card of the open turn, or the first of a new one."""
        turn, seconds = account.turn, None if laid.untimed else laid.time - account.time
        same_reach = bool(turn and turn.last and _goes_on_from(turn.last, laid))
        if turn and laid.by in ("", self.players[account.seat]):
            chance = self._model.goes_on(turn, seconds)
            longer = account.times(chance)._replace(turn=turn._replace(laid=turn.laid + 1))
            if chance:
                yield from self._done_by(longer, laid, same_reach=same_reach)
        chance = 1.0
        if turn and turn.last and same_reach:
            chance *= OTHER_ARM_NEW_TURN if _has_turned(turn.last, laid) else SAME_HAND_NEW_TURN
            same_reach = not _has_turned(turn.last, laid)
        elif not self._is_new_reach:
            chance *= STRAIGHT_ON
        for begun in self._begun(account, laid, seconds, chance):
            if laid.by in ("", self.players[begun.seat]):
                opened = begun.times(self._model.lays_first(begun.hands[begun.seat], laid.missed))
                opened = opened._replace(turn=OpenTurn(laid.name, self._laid, 1, missed=laid.missed))
                yield from self._done_by(opened, laid, same_reach=same_reach)

    def _deck_visited(self, account: Account, visit: DeckVisit) -> Iterator[Account]:
        """It was no part of a turn, or it ended the open one, or it began the next."""
        turn, count = account.turn, len(self.players)
        odds, next_seat = shares_of(account.seats, visit.arm), (account.seat + 1) % count if turn else account.seat
        others = (sum(odds) - odds[next_seat]) / (count - 1)
        drawing = like_a_draw(visit)
        settling_in = 1 if turn or account.line else BEFORE_PLAY
        idly = RESTOCKS if visit.after_clearing else IDLE_VISITS * shows_back(visit, FALSE_BACK)
        yield account.times((idly + self._model.takes_out_of_turn * drawing * shows_back(visit) * others) * settling_in)
        # How likely a back is to show depends on what is done with the card, so that is left to the turn's ending.
        if turn and (chance := self._model.draws_late(turn, visit.time - account.time)):
            yield from self._done_by(account.times(chance * drawing)._replace(turn=turn._replace(draw=visit)), visit)
        for begun in self._begun(account, visit, visit.time - account.time, drawing):
            opened = begun.times(self._model.draws_first(begun.hands[begun.seat]))
            yield from self._done_by(opened._replace(turn=OpenTurn(visit.name, self._laid, draw=visit)), visit)

    def _taken_back(self, account: Account, lifted: TakenBack) -> Iterator[Account]:
        """For free, or after a challenge, which takes a while."""
        lying = 0.75 * pause_density(lifted.seconds, 2.5, 0.8) + 0.25 * pause_density(lifted.seconds, 9.0, 1.0)
        yield account.times(FREE_LIFTS * lying)
        if self._model.rules.fallen_play_leaves:
            before = self._table + tuple(laid.card for laid in self._cards[: self._laid])
            is_word = self._model.word(before[-12:], lifted.cards)[0]
            chance = CHALLENGED * (BLUFF if is_word else 2) * pause_density(lifted.seconds, 14.0, 0.65)
            for begun in self._begun(account, lifted, lifted.time - account.time, chance):
                turn = OpenTurn(lifted.name, self._laid, fallen=lifted, missed=lifted.missed)
                for fallen in self._done_by(begun._replace(turn=turn), lifted):
                    yield fallen._replace(time=lifted.time + lifted.seconds)

    def _told(self, account: Account, said: Said) -> Iterator[Account]:
        """An account that gives another turn is dropped. One that gives other counts is mended, at a high price."""
        turn, answer = account.turn, said.answer
        if said.ask is Ask.TURN and turn and self.players[account.seat] == answer:  # it is still under way
            yield account.times(1 if self._model.is_undecided(turn) else 0.01)
        for ended in self.ended(account):
            for skipped, now in enumerate(self.with_idle_turns(ended, said)):
                if said.ask is Ask.TURN:
                    if self.players[now.seat] == answer:
                        yield now
                    continue
                assert isinstance(answer, Mapping)
                hands = tuple(int(answer.get(name, held)) for name, held in zip(self.players, now.hands, strict=True))
                if len(answer) == len(hands):  # where turns score, another count means that some points are wrong too
                    now = now._replace(unexplained=hands != now.hands and not self._model.scores_by_counts)
                if hands == now.hands:
                    yield now
                elif not skipped:
                    wrong = sum(abs(told - held) for told, held in zip(hands, now.hands, strict=True))
                    count = Count(tuple((name, int(held)) for name, held in answer.items()))
                    yield now.with_line(said.name, count).times(UNEXPLAINED * 0.3**wrong)._replace(hands=hands)

    def _begun(self, account: Account, sighting: Sighting, seconds: float | None, chance: float) -> Iterator[Account]:
        """The accounts in which a turn begins now, after any that were not seen."""
        if seconds and not (account.turn or account.line):
            seconds = min(seconds, USUAL_S)  # people take any time over getting started
        for ended in self.ended(account):
            for skipped, now in enumerate(self.with_idle_turns(ended, sighting)):
                turns = skipped + 1
                now = now.times(chance * (1 if seconds is None else now.pace.density(seconds / turns) / turns))
                if seconds and now.line and not skipped:
                    now = now._replace(pace=now.pace.after(seconds))
                if not self._model.is_over(now):
                    yield now
                elif not skipped:
                    for mended in self._model.played_on(now, f"{sighting.name}-on", self.players):
                        yield mended.times(UNEXPLAINED)._replace(unexplained=True)

    def with_idle_turns(self, account: Account, sighting: Sighting) -> Iterator[Account]:
        """As it is, and then with one more draw or pass at a time that nobody saw."""
        yield account
        idle = self._model.rules.idle_turn()
        for number in range(len(self.players) - 1):
            if self._model.is_over(account) or (account.weight < self._beam.faintest and not _was_said(sighting)):
                return
            held = account.hands[account.seat] + 1
            account = self._taken(
                account.times(IDLE * sighting.missed), f"{sighting.name}-{number}", idle, None, held, 0
            )
            yield account

    def _done_by(self, account: Account, sighting: Sighting, *, same_reach: bool = False) -> Iterator[Account]:
        """The arm was the player's own, or a neighbour's."""
        turn, seat, arm = account.turn, account.seat, sighting.arm
        assert turn is not None
        turn = turn._replace(last=sighting)
        account = account._replace(time=sighting.time, turn=turn)
        if arm is None or same_reach:
            yield account
            return
        odds = shares_of(account.seats, arm)
        is_midway = turn.laid > 1
        helped = DRAWN_FOR if isinstance(sighting, DeckVisit) else LAID_FOR
        if is_midway:
            helped = CHANGES_HANDS if turn.helper is None else 1 - CHANGES_HANDS
        helpers = [turn.helper] if is_midway and turn.helper is not None else set(range(len(odds))) - {seat}
        passed = 1.0 if is_midway else 1 - PARTNER_SEEN
        if sighting.partner and not is_midway:  # that is the player's hand, if the card was passed
            passed += PARTNER_SEEN * shares_of(account.seats, sighting.partner)[seat] / STRAY_PARTNER
        chances = {seat: 1 - helped} | dict.fromkeys(helpers, helped * passed / len(helpers))
        for doer, chance in chances.items():
            if doer == seat or odds[doer] >= ANOTHER_HELPER * max(odds[other] for other in helpers):
                yield account.times(chance * odds[doer])._replace(
                    seats=learned(account.seats, doer, arm), turn=turn._replace(helper=None if doer == seat else doer)
                )

    def _pruned(self, accounts: list[Account]) -> list[Account]:
        """Accounts with the same future are merged, under the history of the likeliest. The weights add up to 1."""
        total, merged = sum(account.weight for account in accounts), dict[Hashable, Account]()
        for account in sorted(accounts, key=lambda account: -account.weight):
            if account.weight <= self._beam.faintest * total:
                break
            key = _present(account), account.tally, account.pile, account.sides
            best = merged.get(key)
            merged[key] = best._replace(weight=best.weight + account.weight) if best else account
        kept, variants = [], Counter[Hashable]()
        for account in sorted(merged.values(), key=lambda account: -account.weight):
            variants[_present(account)] += 1
            if variants[_present(account)] <= VARIANTS * self._beam.width:
                kept.append(account.times(1 / total))
        return kept[: self._beam.width]


def _was_said(sighting: Sighting) -> bool:
    return isinstance(sighting, Said) or (isinstance(sighting, CardLaid) and bool(sighting.by))


def _goes_on_from(before: Sighting, sighting: Sighting) -> bool:
    return before.hand == sighting.hand != 0 and sighting.time < before.time + SAME_REACH_S


def _has_turned(before: Sighting, sighting: Sighting) -> bool:
    """Two hands that meet may be followed as one."""
    return bool(before.arm and sighting.arm and abs(apart(before.arm.bearing, sighting.arm.bearing)) > SAME_ARM)


def _present(account: Account) -> Hashable:
    turn = account.turn
    return account.seat, turn and (turn.laid, bool(turn.draw), bool(turn.fallen), turn.helper)


@lru_cache(maxsize=4096)
def _by(move: Turn, player: str) -> Turn:
    return replace(move, player=player)
