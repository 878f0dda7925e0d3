"""What can have happened at any table, given one piece of evidence. The game supplies the moves and the picture."""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from companion.referee.arms import AT_DECK, AT_ONCE_S, COARSE_S, WhoseArm, deck_cues
from companion.referee.evidence import Evidence
from companion.referee.hypothesis import Hypothesis, Player
from companion.referee.model import Cards, Change, Check, Option
from companion.referee.weights import Cues, together
from companion.rules.events import Entry
from companion.rules.moves import Challenge, Clear, Flip, Move, Pass, Play, Start, Trade, Turn, player_of
from companion.rules.position import Position
from companion.rules.state import Step
from vision.observation import Reach

TURN_S = 9.0  # what a turn takes, about
UNTIMED = 2.6  # the cost of a turn in a break or a restart, when people seldom play on
MOST_SKIPPED = 3
MOST_IN_A_TURN = 10
MOST_PICTURES = 12  # of the table that are followed through a change: those of the likeliest accounts
PARTS_KEPT = 10  # accounts of the first so many cards, when several turns were laid unseen
IN_HAND_S = 5.0  # before cards are shown that a hand may only be holding there


class Proposer:
    """For one piece of evidence. Whatever would cost more than `limit` is not worked out."""

    def __init__(self, player: Player, evidence: Evidence, fixed: Collection[str], margin: float) -> None:
        self._player, self._model, self._evidence = player, player.model, evidence
        self._arms = WhoseArm(player, evidence)
        self._fixed = fixed  # entries that a person has set
        self._margin, self.limit = margin, math.inf
        self._changes: dict[Any, list[Change[Any]]] = {}

    def successors(self, one: Hypothesis) -> Iterator[Hypothesis]:
        position = one.position
        loose = 0 if one.latest is not None and one.steps[one.latest].id in self._fixed else one.loose
        key = one.picture, position.round, position.playing, position.cleared, loose
        if not (self._evidence.changed or self._evidence.seen.read):
            self._changes[key] = [Change(one.picture)]
        elif key not in self._changes:
            if self._evidence.changed and len(self._changes) >= MOST_PICTURES:
                return
            self._changes[key] = self._model.changes(one.picture, position, self._evidence, loose)
        for change in self._changes[key]:
            if one.cost + self._player.weights.cost(change.cues) < self.limit:
                for changed in self._reseated(self._changed(one, change), position):
                    for found in self._after(changed, change):
                        self.limit = min(self.limit, found.cost + self._margin)
                        yield found

    def _reseated(self, one: Hypothesis, before: Position) -> Iterator[Hypothesis]:
        """Who begins a round shows who is who, if a neighbour's arm was taken for a player's own at first."""
        yield one
        players = one.position.players
        for on in {1, len(players) - 1} if 0 < before.round < one.position.round else ():
            names = dict(zip(players, (*players[on:], *players[:on]), strict=True))
            yield self._player.charged(
                one, {"seats_mistaken": max(1, sum(map(one.seats.knows, players)))}, seats=one.seats.renamed(names)
            )

    def _changed(self, one: Hypothesis, change: Change[Any]) -> Hypothesis:
        """With what follows from the cards alone."""
        player, evidence = self._player, self._evidence
        one = player.charged(one, change.cues, picture=change.picture)
        if change.revised:
            one = self._revised(one, dict(change.revised))
        for number, move in enumerate(change.moves):
            if isinstance(move, Start):  # the round before keeps its count, and what it cost
                one = replace(one, steps=one.sheet, closing=None, check=Check(), lifted=None, owed="", strain=0.0)
            if not isinstance(move, Start) and one.steps and type(one.steps[-1].move) is type(move):
                one = player.amended(one, {len(one.steps) - 1: move})
            else:
                one = player.entered(one, f"{evidence.id}-{type(move).__name__.lower()}{number}", move)
            if isinstance(move, Start):
                one = replace(one, active=evidence.time, wait=change.wait)
        return one

    def _revised(self, one: Hypothesis, revised: dict[int, Cards]) -> Hypothesis:
        moves: dict[int, Move | None] = {}
        for index in {one.owners[card][0] for card in revised}:
            step, own = one.steps[index], [card for card, (owner, _) in enumerate(one.owners) if owner == index]
            assert isinstance(step.move, Start | Play | Flip)
            cards = tuple(new for card, old in zip(own, step.cards, strict=True) for new in revised.get(card, (old,)))
            if len(cards) == len(step.cards) and step.id in self._fixed:
                continue
            if isinstance(step.move, Flip) and len(cards) > 1:
                moves[index] = Play(step.player, cards)
            else:
                moves[index] = replace(step.move, cards=cards) if cards else None
                if not cards and one.owed != step.player:  # a card that was drawn for it stays drawn
                    moves[index] = self._model.emptied(step.move)
            if index == one.latest and len(cards) < len(step.cards):
                lifted = step if not cards and isinstance(step.move, Play) else None
                one = replace(one, active=self._evidence.time, lifted=lifted, owed=one.owed * bool(cards))
        return self._player.amended(one, moves) if moves else one

    def _after(self, one: Hypothesis, change: Change[Any]) -> Iterator[Hypothesis]:
        evidence = self._evidence
        if not one.position.round or (change.moves and not change.laid):
            yield one
        elif change.laid or evidence.seen.missed:
            for found in self._laying(one, change.laid, change.late):
                if found.latest is not None and self._is_laid_again(one, found.steps[found.latest]):
                    found = self._player.charged(found, {"other_lays_it": 1})
                wait = max(change.wait, IN_HAND_S * bool(evidence.reach and evidence.reach.stayed))
                yield replace(found, wait=wait) if change.laid else found
        elif evidence.reach and (one.position.turns_taken or one.lifted or evidence.reach.start >= one.active):
            # Otherwise it is the arm that turned up the first card.
            yield from self._at_the_deck(one, evidence.reach)
        else:
            yield one

    def _is_laid_again(self, one: Hypothesis, turn: Step) -> bool:
        """Cards that one player has just taken back are in nobody else's hand."""
        lifted = one.lifted
        is_same = lifted is not None and {card.face for card in lifted.cards} <= {card.face for card in turn.cards}
        return is_same and lifted is not None and lifted.player != turn.player

    # An arm that laid nothing

    def _at_the_deck(self, one: Hypothesis, reach: Reach) -> Iterator[Hypothesis]:
        """It hovered, tidied, pointed or squared the deck; or it took a card."""
        player, name = self._player, self._evidence.id
        yield self._arms.by_anyone(player.charged(one, deck_cues(reach, takes=False)), reach)
        if reach.at_deck < AT_DECK and reach.interval < COARSE_S:
            return
        took = player.charged(one, deck_cues(reach, takes=True))
        if took.cost > self.limit:
            return
        if one.owed:
            yield from (replace(paid, owed="") for paid in self._arms.by(took, one.owed, reach))
        for before in self._skipping(took):
            for mover in self._arms.by(
                replace(before, active=self._evidence.time, wait=0.0), before.position.turn, reach
            ):
                yield from self._idle(mover, f"{name}-t", seen=True) if mover.cost < self.limit else ()
        for option in self._model.asides(one.position, reach.takes):
            last, move = took.steps[-1].move, option.move
            aside = player.charged(self._arms.by(took, player_of(move), reach)[0], option.cues)
            if aside.cost > self.limit:
                continue
            if isinstance(move, Trade) and isinstance(last, Trade) and last.player == move.player:
                more = replace(move, count=last.count + move.count)
                yield player.charged(player.amended(aside, {len(took.steps) - 1: more}), {"further_trade": 1})
            else:
                yield player.entered(aside, f"{name}-a", move)

    def _idle(self, one: Hypothesis, name: str, *, seen: bool) -> Iterator[Hypothesis]:
        """The turn of a player who lays nothing. If their play was just taken back, it fell to a challenge."""
        player, lifted = self._player, one.lifted
        if lifted and player.rules.fallen_play_leaves and lifted.player == one.position.turn:
            played = player.retold(replace(one, lifted=None), len(one.steps), [lifted.entry])
            # The play has been paid for once, and it is good words that seldom fall.
            played = replace(played, cost=one.cost, cues=one.cues)
            played = player.charged(played, {"good_word_fell": float(lifted.valid or lifted.unread)})
            yield player.entered(played, f"{name}c", Challenge(stands=False, play=lifted.id), seen=seen)
        elif not one.position.round_over or player.rules.words_score:
            yield from self._turn(one, name, player.rules.idle_turn(one.position.turn), seen=seen)

    def _turn(self, one: Hypothesis, name: str, move: Move, *, seen: bool) -> Iterator[Hypothesis]:
        if missed := self._model.mended(one.position, move, self._evidence):
            if not isinstance(move, Play):  # nothing on the table shows that this was a turn at all
                yield self._player.entered(replace(one, lifted=None, owed=""), name, move, seen=seen)
            one = self._player.entered(one, f"{name}m", missed, seen=False)
        allowed = isinstance(move, Turn) and move.player != one.position.turn
        yield self._player.entered(replace(one, lifted=None, owed=""), name, move, seen=seen, allowed=allowed)

    def _skipping(self, one: Hypothesis) -> Iterator[Hypothesis]:
        """As it is, and with the turns of the next few players missed."""
        yield one
        coarse = self._evidence.seen.interval > COARSE_S
        cues = {"missed_coarsely" if coarse else "missed_turn": 1.0}
        for number in range(min(MOST_SKIPPED, len(one.position.players) - 1)):
            one = self._player.charged(one, cues)
            if one.cost > self.limit or not one.position.playing:
                return
            *_, one = self._idle(one, f"{self._evidence.id}-m{number}", seen=False)
            yield one

    # Cards that were laid

    def _laying(self, start: Hypothesis, cards: Cards, late: int) -> Iterator[Hypothesis]:
        """As one turn, as the rest of the latest one, or as several that were not seen apart."""
        evidence = self._evidence
        # For each number of cards: the accounts of those, each with how many turns it has not seen.
        parts: list[list[tuple[Hypothesis, int]]] = [[(start, 0)], *([] for _ in cards)]
        for first in range(len(cards) + 1):
            accounts = self._with_unseen_idling(parts[first], first)
            if first == len(cards):
                yield from (one for one, _ in accounts)
                return
            for one, unseen in accounts:
                for stop in range(first + 1, min(len(cards), first + MOST_IN_A_TURN) + 1):
                    part, is_last = cards[first:stop], stop == len(cards)
                    if is_last and not (evidence.seen.missed and not evidence.reach):
                        by_arm = self._player.charged(one, {"not_touched": float(first < late)})
                        yield from self._laid_by_arm(by_arm, part, may_continue=not (first or unseen))
                        if stop > late:
                            continue
                    if not (first or unseen):
                        missed = self._player.charged(one, {"late_card": len(part) * (1 if stop > late else 0.3)})
                        seconds = 0.0 if one.loose or stop <= late else evidence.time - one.active
                        parts[stop] += [(found, 0) for found in self._continuing(missed, part, seconds)]
                    hidden = self._player.charged(one, self._unseen(unseen))
                    if hidden.cost < self.limit:
                        for option in self._model.turns(one.position.turn, part):
                            if not option.cues:
                                turns = self._turn(hidden, f"{evidence.id}-u{first}", option.move, seen=False)
                                parts[stop] += [(found, unseen + 1) for found in turns]

    def _with_unseen_idling(self, accounts: list[tuple[Hypothesis, int]], first: int) -> list[tuple[Hypothesis, int]]:
        """Draws and passes leave no trace, so any number of them fits into a gap."""
        accounts = _likeliest(accounts)
        newest = accounts if self._evidence.seen.missed else []
        for number in range(MOST_SKIPPED):
            name = f"{self._evidence.id}-i{first}-{number}"
            newest = [
                (found, unseen + 1)
                for one, unseen in newest
                if one.position.playing
                for found in self._idle(self._player.charged(one, self._unseen(unseen)), name, seen=False)
            ]
            accounts = [*accounts, *newest]
        return _likeliest(accounts)

    def _unseen(self, earlier: int) -> Cues:
        """One more turn that no arm was seen to take."""
        missed = self._evidence.seen.missed
        if not missed:
            return {"missed_coarsely" if self._evidence.seen.interval > COARSE_S else "unseen_turn": 1}
        expected = missed / TURN_S
        return {
            "gap": UNTIMED if math.isinf(missed) and not earlier else max(0.2, math.log((earlier + 1) / expected + 0.5))
        }

    def _laid_by_arm(self, one: Hypothesis, cards: Cards, *, may_continue: bool) -> Iterator[Hypothesis]:
        player, evidence, arm = self._player, self._evidence, self._evidence.arm
        one = player.charged(one, {} if evidence.reach else {"late_traces": 1} if arm else {"no_arm": 1})
        if may_continue:
            # In some games every turn begins at the deck, and its first card does not go on with anything.
            is_open = one.latest is not None and isinstance(one.steps[one.latest].move, Pass)
            untouched = player.charged(one, deck_cues(evidence.reach, takes=False, lays=True))
            for found in self._continuing(untouched, cards, (arm.start if arm else evidence.time) - one.active):
                assert found.latest is not None
                yield from self._arms.by(found, found.steps[found.latest].player, arm, goes_on=not is_open)
            yield from self._laid_after_the_next_drew(untouched, cards, arm)
        movers = [(before, before.position.turn) for before in self._skipping(one)]
        if one.position.playing and len(one.position.players) > 2:
            movers.append((player.charged(one, {"out_of_turn": 1}), one.position.after(one.position.turn)))
        again = {"same_arm_again": float(self._arms.is_back_at_once(arm))}
        for before, turn in movers:
            for by_them, option in product(
                self._arms.by(player.charged(before, again), turn, arm), self._model.turns(turn, cards)
            ):
                trial = player.charged(
                    by_them, together(option.cues, deck_cues(evidence.reach, takes=option.takes, lays=True))
                )
                if trial.cost < self.limit:
                    for found in self._turn(trial, f"{evidence.id}-t", option.move, seen=True):
                        yield replace(found, active=evidence.time, owed=turn * option.owes)

    def _laid_after_the_next_drew(self, one: Hypothesis, cards: Cards, arm: Reach | None) -> list[Hypothesis]:
        """Where every turn begins at the deck, an impatient player draws while the one before is still thinking."""
        if len(one.steps) < 2 or not all(isinstance(step.move, Pass) for step in one.steps[-2:]):
            return []
        earlier = one.steps[-2]
        option = self._model.continued(earlier.move, cards, 0.0)
        if option is None or earlier.id in self._fixed:
            return []
        found = self._player.amended(self._player.charged(one, {"drew_early": 1}), {len(one.steps) - 2: option.move})
        return self._arms.by(found, earlier.player, arm)

    def _continuing(self, one: Hypothesis, cards: Cards, seconds: float) -> Iterable[Hypothesis]:
        index = one.latest
        if index is None or one.steps[index].id in self._fixed or one.position.laid != one.steps[index].position.laid:
            return []
        if any(isinstance(step.move, Challenge) for step in one.steps[index:]):
            return []
        option: Option | None = self._model.continued(one.steps[index].move, cards, max(0.0, min(seconds, 60.0)))
        if option is None or (one.lifted and one.lifted.id != one.steps[index].id):
            return []
        whole = {
            "word_continued": float(one.steps[index].valid and seconds > AT_ONCE_S),
            "continued_again": option.cues.get("continued", 0) * (one.cues.get("continued", 0) > 0),
        }
        turn, later = replace(one.steps[index].entry, move=option.move), [step.entry for step in one.steps[index + 1 :]]
        if not one.steps[index].cards and any(isinstance(entry.move, Clear) for entry in later):
            entries = [*later, turn]  # the row was cleared between the draw and the play
        else:
            entries = [turn, *(_keeping_more(entry, len(cards)) for entry in later)]
        found = self._player.retold(self._player.charged(one, together(option.cues, whole)), index, entries)
        return [replace(found, active=self._evidence.time, lifted=None)]


def _keeping_more(entry: Entry, count: int) -> Entry:
    move = entry.move
    return replace(entry, move=Clear(move.keep + count)) if isinstance(move, Clear) and move.keep else entry


def _likeliest(accounts: list[tuple[Hypothesis, int]]) -> list[tuple[Hypothesis, int]]:
    return sorted(accounts, key=lambda account: account[0].cost)[:PARTS_KEPT]
