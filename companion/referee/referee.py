"""Follows one game. The best account goes to the log at once; the weight of those with another score is the doubt."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from companion.games import catalog
from companion.referee import doubts
from companion.referee.arms import AT_DECK, COARSE_S
from companion.referee.asking import Asking
from companion.referee.contract import Call, Message, Question, TurnCards, message
from companion.referee.doubts import Answer, Open
from companion.referee.evidence import Evidence, evidence_in
from companion.referee.hypothesis import Hypothesis, Player
from companion.referee.model import Mismatch
from companion.referee.search import Search
from companion.referee.sheet import gist, rewriting, shown
from companion.referee.weights import Weights, fitted
from companion.rules.commands import Command, Doubt
from companion.rules.events import CHECKED, Source
from companion.rules.state import Game
from companion.words import Judge
from vision.observation import Observation

WAIT_TO_MATCH_S = 20.0  # for the table to catch up with a tap
BLIND_S = 1.0  # before the table is told


class Referee:
    """Has no thread and reads no clock. After each call, submit its commands before the next."""

    def __init__(self, game: Game, judge: Judge, weights: Weights | None = None) -> None:
        self.judge, self._weights = judge, weights or fitted()
        self._evidence: Evidence | None = None
        self._now, self._blind_since = 0.0, math.inf
        self._asking = Asking()
        self._pictured: dict[str, tuple[int, ...]] = {}
        self._call = Call()
        self._due = 0.0  # when time alone may change the call
        self._under_way = bool(game.steps)
        self._header = game.header
        self._start_from(game, None)

    def observe(self, game: Game, seen: Observation) -> Call:
        """Next to free when neither the table nor the game has changed."""
        self._now = seen.time
        self._blind_since = min(self._blind_since, seen.time) if seen.blind else math.inf
        changed = self._heed(game)
        if seen.moved or seen.shift:
            self.search.shift(None if seen.moved else seen.shift)
        if self._under_way and self._evidence is None and not seen.blind:
            seen = replace(seen, missed=math.inf)
        if seen.has_news and not seen.blind:
            before = None if seen.moved else self._evidence
            for self._evidence in evidence_in(seen, before):
                reach = self._evidence.reach
                idle = reach and reach.at_deck < AT_DECK and reach.interval < COARSE_S
                if self._evidence.changed or seen.read or seen.missed or not idle:
                    self.search.advance(self._evidence, self._fixed)
            changed = True
        if changed or self._now >= self._due:
            return self._rule(game)
        self._call = (
            replace(self._call, commands=(), pictures=()) if self._call.commands or self._call.pictures else self._call
        )
        return self._call

    def answer(self, game: Game, question: str, choice: int) -> Call:
        """An answer to a question that is no longer open changes nothing."""
        self._heed(game)
        said = self._asking.answer(question, choice)
        call = self._rule(game)
        standing = (one for one in said if not isinstance(one, Doubt) or one.doubted or one.id in self._written)
        return replace(call, commands=(*call.commands, *standing))

    def refused(self, game: Game, command: Command) -> Call:
        """The rules would not have one of the commands, so the table is asked about the entry nearest to it."""
        self._heed(game)
        if step := game.find(getattr(command, "id", "")) or game.last_turn or next(reversed(game.steps), None):
            self._asking.add(doubts.guess(step, game.rules))
        return self._rule(game)

    def finish(self, game: Game) -> Call:
        """The film has ended: whatever waited for more evidence is decided now."""
        self._heed(game)
        self._now = math.inf
        return self._rule(game)

    # What people do to the log

    def _start_from(self, game: Game, old: Hypothesis | None) -> None:
        model = catalog.find(game.header.game).part("camera").MODEL(game.header, self.judge, self._weights)
        first = Hypothesis(game.steps, game.position_before(0), None, suspect=old.suspect if old else ())
        if old:  # when the names are put in another order, the seats stay where they are
            first = replace(
                first, seats=old.seats.renamed(dict(zip(self._header.players, game.header.players, strict=False)))
            )
        known = {} if old is None else {(old.steps[step].id, card): at for at, (step, card) in enumerate(old.owners)}
        was = [known.get((game.steps[step].id, card)) for step, card in first.owners]
        first = replace(first, picture=model.picture(game.position, old and old.picture, was))
        if old and game.last_turn:
            took = game.position.pile < old.position.pile
            goes_on = old.latest is not None and old.steps[old.latest].id == game.last_turn.id
            first = replace(
                first, active=old.active if goes_on else -math.inf, owed=game.last_turn.player if took else old.owed
            )
        self.search = Search(Player(model), first)
        self._header, self._revision = game.header, game.revision
        self._written = {step.id: gist(step.move) for step in game.steps}
        self._fixed = _fixed_in(game)

    def _heed(self, game: Game) -> bool:
        """The camera never overrides a person: where the log is not what was written, the search starts from it."""
        same_rules = game.header == self._header and self.judge is self.search.player.model.judge
        if game.revision == self._revision and same_rules:
            return False
        self._revision, fixed = game.revision, _fixed_in(game)
        logged = {step.id: gist(step.move) for step in game.steps}
        if logged == self._written and same_rules:
            newly, self._fixed = fixed - self._fixed, fixed
            for name in newly:
                self.search.agree(name, logged[name])
            return bool(newly)
        touched = {name for name in (*logged, *self._written) if logged.get(name) != self._written.get(name)}
        best = self.search.best
        self._asking.before_starting_again(self.search, game, touched)
        unshown = [index for index, step in enumerate(best.steps) if step.id not in self._written]
        ids = self.search.player.model.card_ids(best.picture)
        pending = {key for (step, _), keys in zip(best.owners, ids, strict=False) if step in unshown for key in keys}
        idle = best.steps[unshown[-1]] if unshown and not pending else None
        self._start_from(game, best)
        if idle and idle.player == game.position.turn and isinstance(idle.move, game.rules.idle_turn):
            self.search.beam = [self.search.player.retold(self.search.best, len(game.steps), [idle.entry])]
        self._look_again(frozenset(pending))
        return True

    def _look_again(self, fresh: frozenset[int]) -> None:
        if self._evidence:
            seen = replace(self._evidence.seen, time=self._evidence.time, missed=0.0, moved=False)
            name = f"{self._evidence.id}r{self._revision}"
            self.search.advance(
                replace(self._evidence, id=name, seen=seen, fresh=fresh, reach=None, changed=True), self._fixed
            )

    # What the table is told

    def _rule(self, game: Game) -> Call:
        self._due = self._now + 1.0
        if self._evidence is None:
            self._call = Call(warnings=(message("referee.cannot_see"),) * (self._now - self._blind_since > BLIND_S))
            return self._call
        if self.search.best.position.round_over:
            self.search.check(self._evidence, self._now)
        found = self._asking.live_dispute(self.search, game)
        best, model = self.search.best, self.search.player.model
        entries = shown(best, model, game, self._fixed, self._now)
        commands = list(rewriting([step.entry for step in game.steps], entries))
        self._written = {entry.id: gist(entry.move) for entry in entries}
        others = [*doubts.guesses(best, model, game.rules), *doubts.letters(best, game, model, self._evidence)]
        if game.steps and (mismatch := model.mismatch(best.picture, best.position, self._evidence)):
            others.append(self._differs(mismatch, game))
        commands += self._asking.update(self.search, found, others, game, list(self._written), self._now)
        ids = model.card_ids(best.picture)
        self._call = Call(
            tuple(commands),
            self._asking.question,
            self._warnings(self._evidence),
            tuple(key for keys in ids[best.position.cleared :] for key in keys),
            tuple(self._pictures(ids)),
        )
        return self._call

    def _differs(self, mismatch: Mismatch, game: Game) -> Open:
        def answer(choice: int) -> Answer:
            if choice and self._evidence:
                before = self.search.best
                self._fixed = frozenset()
                self._look_again(frozenset(self._evidence.cards))
                model, evidence = self.search.player.model, self._evidence
                self.search.keep(
                    one for one in self.search.beam if not model.mismatch(one.picture, one.position, evidence)
                )
                entries = [step.entry for step in self.search.best.sheet]
                self.search.beam = [before]
                commands = tuple(rewriting([step.entry for step in game.steps], entries, Source.PERSON))
                # The table has vouched for the cards. How they fall into several turns is still a guess.
                return (*commands, Doubt(entries[-1].id)) if entries and len(commands) > 1 else commands
            return ()

        text = message("referee.differs", seen=mismatch.seen, logged=mismatch.logged)
        choices = message("referee.keep_the_sheet"), message("referee.use_the_camera")
        return Open(
            Question(f"differs-{mismatch.seen}-{mismatch.logged}", text, choices),
            answer,
            game.steps[-1].id,
            wait=WAIT_TO_MATCH_S,
            outlasts_checks=True,
        )

    def _warnings(self, evidence: Evidence) -> tuple[Message, ...]:
        best = self.search.best
        if self._now - self._blind_since > BLIND_S:
            return (message("referee.cannot_see"),)
        slow = [message("referee.too_few_frames")] * (evidence.seen.interval > COARSE_S)
        return *slow, *best.check.warnings, *self.search.player.model.warnings(best.picture, best.position, evidence)

    def _pictures(self, ids: Sequence[tuple[int, ...]]) -> Iterator[TurnCards]:
        best, cards = self.search.best, dict[str, tuple[int, ...]]()
        for (index, _), keys in zip(best.owners, ids, strict=False):
            cards[best.steps[index].id] = (*cards.get(best.steps[index].id, ()), *keys)
        for name, keys in cards.items():
            is_latest = best.latest is not None and name == best.steps[best.latest].id
            if (
                name in self._written
                and keys
                and (name not in self._pictured or (is_latest and keys != self._pictured[name]))
            ):
                self._pictured[name] = keys
                yield TurnCards(name, keys)


def _fixed_in(game: Game) -> frozenset[str]:
    """A corrected letter leaves the rest of its turn open."""
    return frozenset(
        step.id
        for step in game.steps
        if step.entry.source is Source.PERSON or {"action", "cards", "word", CHECKED} & set(step.entry.pinned)
    )
