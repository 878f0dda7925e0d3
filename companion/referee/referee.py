"""Follows one game. The best account goes to the log at once; the weight of those with another score is the doubt."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from companion.games import catalog
from companion.referee import doubts
from companion.referee.contract import Call, Message, Question, TurnCards, message
from companion.referee.doubts import Answer, Open, vouching
from companion.referee.evidence import Evidence, evidence_in
from companion.referee.hypothesis import Hypothesis, Player
from companion.referee.model import Mismatch
from companion.referee.proposals import AT_DECK, COARSE_S
from companion.referee.questions import Dispute, dispute, said_of, version
from companion.referee.search import Search
from companion.referee.sheet import gist, rewriting
from companion.referee.weights import Weights, fitted
from companion.rules.commands import Command, Doubt
from companion.rules.events import CHECKED, Entry, Source
from companion.rules.moves import Start, Turn
from companion.rules.state import Game
from companion.words import Judge
from vision.observation import Observation

# Probabilities that the score is wrong
PROVISIONAL, WORTH_ASKING = 0.03, 0.15
# The next turns often settle a doubt, so a question waits for this many, or for this many seconds.
WAIT_TURNS, WAIT_S = 2, 25.0
WAIT_AT_THE_END_S = 15.0  # for leftover cards to be laid out
WAIT_TO_MATCH_S = 20.0  # for the table to catch up with a tap
LAG = 14  # turns; an older dispute leaves the search, and stays as a question
IN_FLUX_S = 8.0  # for which the log keeps a turn whose cards are being moved about
BLIND_S = 1.0  # before the table is told
MOST_SET_ASIDE = 3
WAVERING = 2  # questions withdrawn, or answered against the best account; by then the true one may be lost


class Referee:
    """Has no thread and reads no clock. After each call, submit its commands before the next."""

    def __init__(self, game: Game, judge: Judge, weights: Weights | None = None) -> None:
        self.judge, self._weights = judge, weights or fitted()
        self._evidence: Evidence | None = None
        self._now, self._blind_since = 0.0, math.inf
        self._set_aside: list[Open] = []
        self._open: list[Open] = []
        self._since: dict[str, float] = {}  # when each question came up
        self._answered: set[str] = set()
        self._wavered = 0
        self._doubted: set[str] = set()  # the entries that this referee has marked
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
        asked = next((one for one in self._open if one.question.id == question), None)
        self._heed(game)
        if asked is None:
            return self._rule(game)
        self._answered.add(question)
        self._wavered += choice > 0
        self._set_aside = [one for one in self._set_aside if one is not asked]
        if choice == len(asked.question.choices) - 1 and asked.question.choices[-1].code == "referee.something_else":
            self._doubted.discard(asked.entry)  # it stays marked until a person has put it right
        said = asked.answer(choice)
        call = self._rule(game)
        standing = (one for one in said if not isinstance(one, Doubt) or one.id in self._written)
        return replace(call, commands=(*call.commands, *standing))

    def refused(self, game: Game, command: Command) -> Call:
        """The rules would not have one of the commands, so the table is asked about the entry nearest to it."""
        self._heed(game)
        if step := game.find(getattr(command, "id", "")) or game.last_turn or next(reversed(game.steps), None):
            self._set_aside.append(doubts.guess(step, game.rules))
        return self._rule(game)

    def finish(self, game: Game) -> Call:
        """The film has ended: whatever waited for more evidence is decided now."""
        self._heed(game)
        self._now = math.inf
        return self._rule(game)

    # What people do to the log

    def _start_from(self, game: Game, old: Hypothesis | None) -> None:
        model = catalog.find(game.header.game).part("camera").MODEL(game.header, self.judge, self._weights)
        first = Hypothesis(game.steps, game.position_before(0), None)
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
            if newly := fixed - self._fixed:
                agree = (one for one in self.search.beam if all(_agrees(one, name, logged) for name in newly))
                self.search.keep(agree)
            self._fixed = fixed
            return bool(newly)
        touched = {name for name in (*logged, *self._written) if logged.get(name) != self._written.get(name)}
        best = self.search.best
        for _ in range(MOST_SET_ASIDE):
            if (found := dispute(self.search.beam)) and found.chance >= PROVISIONAL:
                self._put_aside(found, game, keep=not {found.entry, found.anchor.id} & touched)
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

    def _put_aside(self, found: Dispute, game: Game, *, keep: bool = True) -> None:
        if keep and found.chance >= PROVISIONAL and found.entry not in self._answered:
            self._set_aside.append(doubts.set_aside(found, game.rules, due=found.chance >= WORTH_ASKING))
        own = said_of(self.search.best, found.entry)
        self.search.keep(one for one in self.search.beam if _agrees(one, found.entry, {found.entry: own}))

    # What the table is told

    def _rule(self, game: Game) -> Call:
        self._due = self._now + 1.0
        if self._evidence is None:
            self._call = Call(warnings=(message("referee.cannot_see"),) * (self._now - self._blind_since > BLIND_S))
            return self._call
        if self.search.best.position.round_over:
            self.search.check(self._evidence, self._now)
        found = dispute(self.search.beam)
        while found and self._age(found) > LAG:
            self._put_aside(found, game)
            found = dispute(self.search.beam)
        entries = self._shown(game)
        commands = list(rewriting([step.entry for step in game.steps], entries))
        self._written = {entry.id: gist(entry.move) for entry in entries}
        self._open = [one for one in self._doubts(game, found) if one.question.id not in self._answered]
        self._note_wavering(game)
        self._since = {one.question.id: self._since.get(one.question.id, self._now) for one in self._open}
        commands += self._marks(game, entries)
        best, model = self.search.best, self.search.player.model
        ids = model.card_ids(best.picture)
        self._call = Call(
            tuple(commands),
            self._question(),
            self._warnings(self._evidence),
            tuple(key for keys in ids[best.position.cleared :] for key in keys),
            tuple(self._pictures(ids)),
        )
        return self._call

    def _note_wavering(self, game: Game) -> None:
        asked = self._call.question
        if asked and asked.id not in self._answered | {one.question.id for one in self._open}:
            self._wavered += 1
        turn = game.last_turn
        if self._wavered >= WAVERING and turn and turn.id in self._written and turn.id not in self._fixed:
            self._wavered, doubt = 0, replace(doubts.guess(turn, game.rules), due=False)
            self._set_aside.append(doubt)
            self._open.append(doubt)

    def _shown(self, game: Game) -> list[Entry]:
        """The best account, less a last turn that may not be over. The log keeps what it has of that for a moment."""
        best = self.search.best
        entries, quiet = [step.entry for step in best.sheet], self._now - best.active
        if best.latest is not None and (step := best.steps[best.latest]).id not in self._fixed:
            wait = max(best.wait, self.search.player.model.wait(step, best.before(best.latest)))
            if quiet < wait and self._now < math.inf and not best.closing:
                logged = game.find(step.id)
                if logged and (quiet < IN_FLUX_S or gist(logged.move) == gist(step.move)):
                    entries[best.latest] = logged.entry
                elif isinstance(step.move, Turn) or best.latest == len(entries) - 1:
                    del entries[best.latest]
        if best.lifted and quiet < IN_FLUX_S and (logged := game.find(best.lifted.id)) and not version(best, logged.id):
            entries.append(logged.entry)
        return entries

    def _doubts(self, game: Game, found: Dispute | None) -> Iterator[Open]:
        assert self._evidence is not None
        best, model = self.search.best, self.search.player.model
        settled = {step.id for step in game.steps if CHECKED in step.entry.pinned}
        unsettled = {step.id for step in game.unsettled} | set(self._written).difference(self._doubted)
        self._set_aside = [one for one in self._set_aside if one.entry in unsettled - settled]
        yield from self._set_aside
        if found and self.search.doubt >= PROVISIONAL:
            waited = self._now - self._since.get(found.entry, self._now)
            if best.position.round_over:
                due = self._now - best.active > (doubts.WAIT_S if game.rules.words_score else WAIT_AT_THE_END_S)
            else:
                due = found.chance >= WORTH_ASKING and (self._age(found) >= WAIT_TURNS or waited > WAIT_S)
            due = due or (self._now == math.inf and found.chance >= WORTH_ASKING)
            yield Open(found.question(game.rules), lambda choice: self._choose(found, choice), found.anchor.id, due)
        counted = {step.id for step in game.steps} - {step.id for step in game.unsettled}
        waiting = [*doubts.guesses(best, 0, model, game.rules), *doubts.letters(best, game, model, self._evidence)]
        if game.steps and (mismatch := model.mismatch(best.picture, best.position, self._evidence)):
            waiting.append(self._differs(mismatch, game))
        for one in waiting:
            if found and one.question.id == f"{found.entry}-guess":
                one = replace(one, due=False)  # the dispute offers more
            if one.entry not in settled or one.question.id.startswith("differs"):
                waited = self._now == math.inf or self._now - self._since.get(one.question.id, self._now) > one.wait
                yield replace(one, due=one.due and waited and one.entry not in counted & self._doubted)

    def _age(self, found: Dispute) -> int:
        """In turns. Once another round is under way, nothing more will be learned."""
        later = list(takewhile(lambda step: step.id != found.anchor.id, reversed(found.sides[0][0].sheet)))
        turns = sum(isinstance(step.move, Turn) for step in later)
        is_over = any(isinstance(step.move, Start) for step in later) and self.search.best.position.turns_taken > 1
        return turns + LAG * is_over

    def _choose(self, found: Dispute, choice: int) -> Answer:
        if choice >= len(found.sides):
            offered = {one.key for side in found.sides for one in side}
            self.search.keep(
                found.sides[0] if all(one.key in offered for one in self.search.beam) else self.search.beam
            )
            return ()
        step = version(found.sides[choice][0], found.entry)
        said = {found.entry: said_of(found.sides[choice][0], found.entry)}
        self.search.keep(one for one in self.search.beam if _agrees(one, found.entry, said))
        return vouching(step.id) if step and step.id in self._written and self._age(found) else ()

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
                self.search.beam, commands = (
                    [before],
                    rewriting([step.entry for step in game.steps], entries, Source.PERSON),
                )
                return tuple(commands)
            return ()

        text = message("referee.differs", seen=mismatch.seen, logged=mismatch.logged)
        choices = message("referee.keep_the_sheet"), message("referee.use_the_camera")
        return Open(
            Question(f"differs-{mismatch.seen}-{mismatch.logged}", text, choices),
            answer,
            game.steps[-1].id,
            wait=WAIT_TO_MATCH_S,
        )

    def _question(self) -> Question | None:
        """One that has been asked stays for as long as it is open."""
        asked = self._call.question and self._call.question.id
        due = [one.question for one in self._open if one.due or one.question.id == asked]
        return next((question for question in due if question.id == asked), due[0] if due else None)

    def _marks(self, game: Game, entries: list[Entry]) -> Iterator[Command]:
        """A doubt about a turn that is not shown yet goes to the one before it."""
        if not entries:
            return
        wanted = {one.entry if one.entry in self._written else entries[-1].id for one in self._open if one.entry}
        marked = {step.id for step in game.steps if step.entry.doubted and step.id in self._written}
        yield from (
            Doubt(name, source=Source.CAMERA)
            for name in sorted(wanted - (self._doubted & {step.id for step in game.steps}))
            if name not in marked
        )
        yield from (Doubt(name, False, source=Source.CAMERA) for name in sorted((self._doubted & marked) - wanted))
        self._doubted = wanted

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


def _agrees(one: Hypothesis, entry: str, said: dict[str, Any]) -> bool:
    return said_of(one, entry) == said.get(entry)
