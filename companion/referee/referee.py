"""Follows one game. The best account goes to the log at once; the weight of those with another score is the doubt."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from companion.games import catalog
from companion.referee.contract import Answer, Ask, Call, Message, Question, TurnCards, message
from companion.referee.evidence import COARSE_S, Evidence
from companion.referee.lull import Lull
from companion.referee.model import Ledger, Model
from companion.referee.opening import Opening, seatings_of
from companion.referee.questions import Questions
from companion.referee.sheet import gist, rewriting
from companion.referee.transcript import PASSED_S, Transcriber, Transcript
from companion.rules.commands import Command, Doubt, Recount
from companion.rules.events import Entry, Source
from companion.rules.moves import Pile, Turn, player_of
from companion.rules.state import Game
from companion.words import Judge
from vision.observation import Observation

SURELY_OVER = 0.9  # with less of a chance, nobody is crowned until the table has spoken
LAST_TURN_S = 30.0  # for which a round's last turn may yet go on, or be challenged
PUT_AWAY_S = 25.0  # after a round's end, from when cards that go are being put away
LOOK_AGAIN_S, SETTLING_S = 0.45, 7.0  # some things count once they have lasted, though nothing more is read
BLIND_S = 1.0  # before the table is told


class Referee:
    """Has no thread and reads no clock. After each call, submit its commands before the next."""

    def __init__(self, game: Game, judge: Judge) -> None:
        self._model: Model = catalog.find(game.header.game).part("camera").MODEL(game.header, judge)
        self._evidence, self._ledger, self._seen = Evidence(), Ledger(), Observation(0.0, (0, 0))
        self._transcriber = Transcriber(self._model, self._evidence)
        self._opening = Opening(tuple(step.entry for step in game.steps), game.position, -math.inf, None)
        self._transcript = Transcript(self._opening.entries, game.position)
        self._questions: Questions | None = None
        self._written = _as_logged(game)
        self._pictured: dict[str, tuple[int, ...]] = {}
        self._call, self._revision = Call(), game.revision
        self._answered: list[tuple[Ask, Answer, float]] = []  # what was shown or said, and when the turn before was
        self._plays_on_from = 0  # the last card's key, if people have said that play goes on although cards went
        self._due = 0.0  # when the log may have to change with no further evidence
        self._last_read = self._last_look = -math.inf
        self._lull = Lull()
        self._blind_since, self._finished = math.inf, False

    @property
    def doubt(self) -> float:
        """That the tally is wrong."""
        return self._transcript.doubt

    def observe(self, game: Game, seen: Observation, judge: Judge) -> Call:
        """Next to free when neither the table nor the game has changed."""
        if not self._seen.size[0] and game.steps:
            seen = replace(seen, missed=seen.time)
        self._seen, self._blind_since = seen, min(self._blind_since, seen.time) if seen.blind else math.inf
        if judge is not self._model.judge or game.header != self._model.header:
            self._model.use(game.header, judge)
            self._due = 0.0
        self._heed(game)
        self._lull.see(seen)
        if seen.has_news and self._evidence.see(seen):
            self._due = 0.0
        self._last_read = seen.time if seen.read else self._last_read
        if seen.read or self._last_read + SETTLING_S > seen.time > self._last_look + LOOK_AGAIN_S:
            self._last_look = seen.time
            self._read_table(game)
        self._lull.has_come |= self._is_still
        if seen.time >= self._due:
            return self._rule(game)
        call = self._call
        commands = tuple(self._marks(game)) if call.commands else ()  # new entries have their verdicts only now
        self._call = Call(
            commands, self._question(), self._warnings(game), call.in_play, has_settled=self._lull.has_come
        )
        return self._call

    def answer(self, game: Game, answer: Answer) -> Call:
        """To the open question. It becomes evidence, and the round is decoded again."""
        self._heed(game)
        question = self._call.question
        assert question is not None
        self._answered += [(question.ask, settled, self._transcript.active) for settled in (question.shown, answer)]
        if question.ask is Ask.TABLE and isinstance(answer, Mapping) and isinstance(question.shown, Mapping):
            self._model.hear_table(_texts(question.shown), _texts(answer))
            self._read_table(game)
        elif question.ask is Ask.PLAYER and self._transcript.laid:
            self._evidence.players[self._transcript.laid[-1].key] = str(answer)
        else:
            self._evidence.hear(question.ask, answer, self._seen.time)
            if isinstance(answer, Mapping) and all(answer.values()) and (self._ledger.ended or self._ledger.gathered):
                self._plays_on_from = self._ledger.laid[-1].key
                self._read_table(game)
        self._call = Call()
        call = self._rule(game)
        if isinstance(answer, Mapping) and self._is_counting and (question.ends_round or _speaks_of_all(answer, game)):
            counts = tuple((player, int(count)) for player, count in answer.items())
            self._call = replace(call, commands=(*call.commands, Recount(counts)), question=None)
        return self._call

    def finish(self, game: Game) -> Call:
        """The film has ended: whatever waited for more evidence is decided now."""
        self._heed(game)
        self._finished = True
        return self._rule(game)

    def _read_table(self, game: Game) -> None:
        position, silence = game.position, self._seen.time - self._transcript.active
        is_settled = position.confirmed or (position.round_over and silence > PUT_AWAY_S)
        ledger = self._model.see(self._seen, is_over=position.round_over, is_settled=is_settled)
        if ledger.laid and ledger.laid[-1].key == self._plays_on_from:
            ledger = replace(ledger, ended=False, gathered=False)
        if ledger.round != self._ledger.round and self._transcript.laid:
            self._close_round(game)
        if ledger != self._ledger:
            self._due = 0.0
        self._lull.see(self._seen, cards_changed=len(ledger.laid) != len(self._ledger.laid))
        keys = {card.key for card in ledger.laid}
        self._evidence.players = {key: player for key, player in self._evidence.players.items() if key in keys}
        self._ledger = ledger

    def _close_round(self, game: Game) -> None:
        """Another one has begun, so this one is over whatever the tally says."""
        last = self._transcriber.transcribe(self._opening, replace(self._ledger, ended=True), math.inf)
        if last.outlook:
            entries = tuple(replace(entry, doubted=entry.id == last.doubted) for entry in last.entries)
            seatings = seatings_of(last.outlook.accounts, last.start.players)
            self._opening = Opening.after(entries, game, self._seen.time, self._ledger.round, seatings)

    # What people do to the log

    def _heed(self, game: Game) -> None:
        """The camera never overrides a person: what they have touched, and all before it, is no longer its own."""
        if game.revision == self._revision:
            return
        is_own, self._revision, logged = game.last_tap <= self._revision, game.revision, _as_logged(game)
        if is_own:
            self._written = logged
            return
        touched = logged.keys() ^ self._written.keys()
        for name in logged.keys() & self._written.keys():
            (move, pinned), (written, was_pinned) = logged[name], self._written[name]
            touched |= {name} if move != written or not set(pinned) <= set(was_pinned) else set()
        is_reseated = game.position.players != self._transcript.start.players
        if touched or is_reseated:
            self._due = 0.0
        if (touched := {name for name in touched if not self._takes_letters(game, name)}) or is_reseated:
            self._fix(game, touched)
        self._written = logged

    def _takes_letters(self, game: Game, name: str) -> bool:
        """A corrected letter or a named word leaves the rest of its turn open."""
        step, laid = game.find(name), self._transcript.cards_of.get(name, ())
        if not (step and laid and len(laid) == len(step.cards) and step.entry.pinned):
            return False
        if not all(part == "word" or part.startswith("card ") for part in step.entry.pinned):
            return False
        for index, (card, logged) in enumerate(zip(laid, step.cards, strict=True)):
            if f"card {index}" in step.entry.pinned:
                self._model.correct(card.key, logged)
        self._ledger = self._model.see(self._seen, is_over=False, is_settled=False)
        return True

    def _fix(self, game: Game, touched: set[str]) -> None:
        transcript, time, seatings = self._transcript, self._seen.time, self._opening.seatings
        entries = [step.entry for step in game.steps if not step.entry.awaits_counts]
        for name, laid in transcript.cards_of.items():
            if (step := game.find(name)) is None or game.withdrawn(step) or not step.cards:
                self._transcriber.dismiss(laid)
        for line in transcript.outlook.best.lines if transcript.outlook else ():
            if line.turn and line.turn.draw and not line.turn.laid and game.find(line.name) is None:
                self._evidence.forget(line.turn.draw)
        last = entries[-1] if entries and isinstance(entries[-1].move, Turn) and not entries[-1].by_person else None
        if last and last.id not in touched and (laid := transcript.cards_of.get(last.id, ())):
            time = self._evidence.how_laid(laid[0]).time  # that turn may yet go on
            entries.pop()
        if transcript.outlook:
            players, now = transcript.start.players, game.position.players
            moves = ((game.find(line.name), player_of(line.move)) for line in reversed(transcript.outlook.best.lines))
            moved = (
                now.index(step.player) - now.index(old)
                for step, old in moves
                if step and {step.player, old} <= set(now)
            )
            seatings = seatings_of(transcript.outlook.accounts, players, next(filter(None, moved), 0) % len(players))
        self._opening = Opening.after(tuple(entries), game, time, self._ledger.round or None, seatings)
        self._transcript, self._questions = Transcript(entries, self._opening.position), None

    # From the evidence to the log

    def _rule(self, game: Game) -> Call:
        now = math.inf if self._finished else self._seen.time
        transcript = self._transcriber.transcribe(self._opening, self._ledger, now)
        outlook, start = transcript.outlook, transcript.start
        waits = (transcript.active + seconds for seconds in (LAST_TURN_S, PASSED_S))
        self._due = min((time for time in waits if time >= now), default=math.inf) + 0.01
        if outlook and outlook.best.line and self._model.is_over(outlook.best) and not self._finished:
            may_go_on = now < transcript.active + LAST_TURN_S and not outlook.best.counted
            if may_go_on or outlook.chance(self._model.is_over) < SURELY_OVER:
                note = Entry(f"counting-{start.round}", Pile(max(0, outlook.best.pile)), Source.INFERRED, doubted=True)
                transcript = replace(transcript, entries=[*transcript.entries, note])
        self._transcript = transcript
        self._questions = Questions(outlook, self._model, start.players, transcript.may_settle) if outlook else None
        pinned = {step.id: step.entry.pinned for step in game.steps}
        self._written = {entry.id: (gist(entry.move), pinned.get(entry.id, ())) for entry in transcript.entries}
        in_play = [key for laid in self._ledger.laid[self._ledger.cleared :] for key in laid.ids]
        if self._is_counting:
            in_play += [key for hand in self._ledger.shown for key in hand.ids]
        self._call = Call(
            (*rewriting([step.entry for step in game.steps], transcript.entries), *self._marks(game)),
            self._question(),
            self._warnings(game),
            tuple(in_play),
            tuple(self._pictures()),
            self._lull.has_come or self._finished,
        )
        return self._call

    @property
    def _is_counting(self) -> bool:
        outlook = self._transcript.outlook
        return self._model.is_over(outlook.best) if outlook else self._transcript.start.round_over

    def _marks(self, game: Game) -> Iterator[Command]:
        logged, doubted = {step.id: step for step in game.steps}, self._transcript.doubted
        for index, entry in enumerate(self._transcript.entries):
            step = logged.get(entry.id)
            is_marked = bool(step and step.entry.doubted)
            if index < len(self._opening.entries):
                wanted = is_marked or (entry.doubted and not (step and step.entry.by_person))
            else:
                wanted = entry.doubted or entry.id == doubted or bool(step and self._model.is_guess(game, step))
            if wanted != is_marked:
                yield Doubt(entry.id, wanted, source=Source.CAMERA)

    def _question(self) -> Question | None:
        if not self._questions:
            return None
        transcript, silence = self._transcript, self._seen.time - self._transcript.active
        question = self._model.doubted_table() or self._questions.after(silence, is_final=self._finished)
        if not question or (question.ask, question.shown, transcript.active) in self._answered:
            return None
        about = (
            transcript.entry_of(transcript.laid[-1])
            if transcript.laid and question.ask in (Ask.PLAYER, Ask.TABLE)
            else ""
        )
        whose = question.shown if question.ask is Ask.HANDS and isinstance(question.shown, Mapping) else ()
        name = "-".join((question.ask, str(len(self._answered)), about, *whose))
        is_open = self._call.question is not None and self._call.question.id == name
        # Further cards would make these two questions about something else.
        stays = is_open and not question.ends_round and (self._lull.has_come or question.ask is not Ask.PLAYER)
        return replace(question, id=name, entry=about) if self._is_still or stays else None

    @property
    def _is_still(self) -> bool:
        if self._finished or self._ledger.ended or self._ledger.gathered:  # hands are about to be forgotten
            return True
        return self._lull.lasts(self._seen, self._transcript.active)

    def _warnings(self, game: Game) -> tuple[Message, ...]:
        if self._seen.time - self._blind_since > BLIND_S:
            return (message("referee.cannot_see"),)
        slow = [message("referee.too_few_frames")] if self._seen.interval > 2 * COARSE_S else []
        return *slow, *(self._model.warnings(self._seen) if game.position.playing else ())

    def _pictures(self) -> Iterator[TurnCards]:
        for name, laid in self._transcript.cards_of.items():
            ids, before = tuple(key for card in laid for key in card.ids), self._pictured.get(name)
            if ids and (before is None or (ids != before and laid[-1].key == self._ledger.laid[-1].key)):
                self._pictured[name] = ids
                yield TurnCards(name, ids)


def _as_logged(game: Game) -> dict[str, tuple[object, Sequence[str]]]:
    return {step.id: (gist(step.move), step.entry.pinned) for step in game.steps}


def _speaks_of_all(answer: Mapping[str, object], game: Game) -> bool:
    return answer.keys() == set(game.position.players)


def _texts(answer: Mapping[str, object]) -> dict[str, str]:
    return {name: str(text) for name, text in answer.items()}
