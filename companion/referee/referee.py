"""Follows one game. The best account goes to the log at once; the weight of those with another score is the doubt."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from companion.games import catalog
from companion.referee.contract import Answer, Ask, Call, Message, Question, TurnCards, message
from companion.referee.decoder import Decoder
from companion.referee.evidence import COARSE_S, Evidence, Laid, Said
from companion.referee.model import Ledger, Model
from companion.referee.opening import Opening, seatings_of
from companion.referee.questions import Outlook, last_player
from companion.referee.sheet import entries_of, gist, rewriting
from companion.rules.advance import advance
from companion.rules.commands import Command, Doubt, Recount
from companion.rules.events import Entry, Source
from companion.rules.moves import Pile, Start, Turn, cards_of, player_of
from companion.rules.position import Position
from companion.rules.state import Game, is_over
from companion.words import Judge
from vision.observation import Observation

# Doubts
PROVISIONAL = 0.06
SURELY_OVER = 0.1  # that the round goes on; with more, nobody is crowned until the table has spoken
MAYBE_OVER = 0.3  # that the round is over; less as a silence goes on

SILENCE_S = 10.0
QUIET_S = 0.8  # after the last thing that was seen, before the table is asked
LAST_TURN_S = 30.0  # for which a round's last turn may yet go on, or be challenged
PASSED_S = 60.0  # after which whoever took the last card has passed
PUT_AWAY_S = 25.0  # after a round's end, from when cards that go are being put away
BLIND_S = 1.0  # before the table is told
JOINED = 3  # cards: with so many at first sight, the round was already under way


class Referee:
    """Has no thread and reads no clock. After each call, submit its commands before the next."""

    def __init__(self, game: Game, judge: Judge) -> None:
        self._model: Model = catalog.find(game.header.game).part("camera").MODEL(game.header, judge)
        self._evidence, self._ledger, self._seen = Evidence(), Ledger(), Observation(0.0, (0, 0))
        self._opening = Opening(tuple(step.entry for step in game.steps), game.position, -math.inf, None)
        self._decoder: tuple[object, Decoder] | None = None  # with what it was made for
        self._outlook: Outlook | None = None
        self._start, self._laid = game.position, list[Laid]()  # where decoding starts, and the cards from there on
        self._written = {step.id: (gist(step.move), step.entry.pinned) for step in game.steps}
        self._cards_of: dict[str, Sequence[Laid]] = {}  # by entry
        self._dismissed: set[int] = set()  # keys of cards whose entry a person has struck
        self._pictured: dict[str, tuple[int, ...]] = {}
        self._call, self._revision, self._answers = Call(), game.revision, 0
        self._active, self._due, self._blind_since, self._finished = -math.inf, 0.0, math.inf, False

    def observe(self, game: Game, seen: Observation, judge: Judge) -> Call:
        """Next to free when neither the table nor the game has changed."""
        if not self._seen.size[0] and game.steps:
            seen = replace(seen, missed=seen.time)
        self._seen, self._blind_since = seen, min(self._blind_since, seen.time) if seen.blind else math.inf
        if judge is not self._model.judge or game.header != self._model.header:
            self._model.use(game.header, judge)
            self._decoder = None
        self._heed(game)
        before = self._ledger, len(self._evidence.visits), self._evidence.visits[-1:]
        if seen.has_news:
            self._evidence.see(seen)
        if seen.read:
            is_settled = game.position.confirmed or (game.position.round_over and seen.time > self._active + PUT_AWAY_S)
            ledger = self._model.see(seen, is_settled=is_settled)
            if ledger.round != self._ledger.round and self._outlook:
                self._close_round(game)
            self._ledger = ledger
        if before != (self._ledger, len(self._evidence.visits), self._evidence.visits[-1:]) or self._call.commands:
            return self._rule(game)
        if seen.time >= self._due:
            return self._rule(game)
        self._call = replace(self._call, pictures=()) if self._call.pictures else self._call
        return self._call

    def answer(self, game: Game, answer: Answer) -> Call:
        """To the open question. It becomes evidence, and the round is decoded again."""
        self._heed(game)
        question, self._answers = self._call.question, self._answers + 1
        assert question is not None
        if question.ask is Ask.TABLE and isinstance(answer, Mapping) and isinstance(question.shown, Mapping):
            self._model.hear_table(_texts(question.shown), _texts(answer))
            self._ledger = self._model.see(self._seen, is_settled=False)
        elif question.ask is Ask.PLAYER:
            self._evidence.players[self._laid[-1].key] = str(answer)
        else:
            now, name = self._seen.time, f"said{round(10 * self._seen.time)}-{self._answers}"
            self._evidence.said.append(Said(name, now, missed=self._evidence.missed(now), ask=question.ask, answer=answer))
        self._call = replace(self._call, question=None)
        call = self._rule(game)
        is_everyones = isinstance(answer, Mapping) and len(answer) == len(game.position.players)
        if question.ends_round and is_everyones and call.question and call.question.ends_round:
            assert isinstance(answer, Mapping)
            counts = tuple((player, int(count)) for player, count in answer.items())
            self._call = call = replace(call, commands=(*call.commands, Recount(counts)), question=None)
        return call

    def finish(self, game: Game) -> Call:
        """The film has ended: whatever waited for more evidence is decided now."""
        self._heed(game)
        self._finished = True
        return self._rule(game)

    # What people do to the log

    def _heed(self, game: Game) -> None:
        """The camera never overrides a person: what they have touched, and all before it, is no longer its own."""
        if game.revision == self._revision and not self._call.commands:
            return
        self._revision, self._due = game.revision, 0.0
        logged = {step.id: (gist(step.move), step.entry.pinned) for step in game.steps}
        touched = {name for name in (*logged, *self._written) if logged.get(name) != self._written.get(name)}
        touched -= {name for name in touched if self._takes_letters(game, name)}
        if touched or game.position.players != self._start.players:
            self._fix(game, touched)
        self._written = logged

    def _takes_letters(self, game: Game, name: str) -> bool:
        """A corrected letter or a named word leaves the rest of its turn open."""
        step, laid = game.find(name), self._cards_of.get(name, ())
        if not (step and laid and len(laid) == len(step.cards) and step.entry.pinned):
            return False
        if not all(part == "word" or part.startswith("card ") for part in step.entry.pinned):
            return False
        for index, (card, logged) in enumerate(zip(laid, step.cards, strict=True)):
            if f"card {index}" in step.entry.pinned:
                self._model.correct(card.key, logged)
        self._ledger = self._model.see(self._seen, is_settled=False)
        return True

    def _fix(self, game: Game, touched: set[str]) -> None:
        steps, time = [step for step in game.steps if not step.entry.awaits_counts], self._seen.time
        for name, laid in self._cards_of.items():
            if (step := game.find(name)) is None or game.withdrawn(step):
                self._dismissed |= {card.key for card in laid}
        is_last = steps and steps[-1].id == next(reversed(self._written), "") and steps[-1].id not in touched
        if (
            is_last
            and isinstance(steps[-1].move, Turn)
            and (laid := self._cards_of.get(steps[-1].id))
            and not steps[-1].entry.by_person
        ):
            time = self._evidence.how_laid(laid[0]).time  # it may yet go on
            steps.pop()
        position, seatings = game.position_before(0), self._opening.seatings
        for index, step in enumerate(steps):
            position = (
                step.position if step is game.steps[index] else advance(position, step.entry, game.header).position
            )
        if self._outlook and game.header.players == self._model.header.players:
            players, lines = self._start.players, self._outlook.best.lines
            moved = (
                players.index(step.player) - players.index(player_of(line.move))
                for line in reversed(lines)
                if (step := game.find(line.name)) and {step.player, player_of(line.move)} <= set(players)
            )
            seatings = seatings_of(self._outlook.accounts, players, next(filter(None, moved), 0) % len(players))
        self._opening = Opening(
            tuple(step.entry for step in steps), position, time, self._ledger.round or None, seatings
        )
        self._start, self._cards_of, self._outlook = position, {}, None

    def _close_round(self, game: Game) -> None:
        """Another one has begun, so this one is over whatever the tally says."""
        self._ledger = replace(self._ledger, ended=True)
        entries, outlook = self._decode(game, is_final=True)
        if outlook and self._laid and not game.position.confirmed:
            position, doubted = game.position_before(0), self._in_doubt(outlook)
            entries = [replace(entry, doubted=entry.id == doubted) for entry in entries]
            for entry in entries:
                position = advance(position, entry, game.header).position
            seatings = seatings_of(outlook.accounts, self._start.players)
            self._opening = Opening(tuple(entries), position, self._seen.time, self._ledger.round, seatings)

    # From the evidence to the log

    def _decode(self, game: Game, *, is_final: bool) -> tuple[list[Entry], Outlook | None]:
        opening, ledger, model = self._opening, self._ledger, self._model
        entries, position, after = list(opening.entries), opening.position, opening.time
        first = model.beyond(position, after) if position.round and ledger.laid else None
        is_new = not position.round or (position.round_over and first is None and opening.round != ledger.round)
        is_new |= position.round_over and opening.round not in (None, ledger.round)
        joined = False
        if is_new and ledger.laid and not is_over(position, game.header):
            together = sum(card.since == ledger.laid[0].since for card in ledger.laid)
            first, joined = (together, True) if together >= JOINED else (1, False)
            start = Entry(
                f"start-{position.round + 1}", Start(tuple(card.card for card in ledger.laid[:first])), Source.CAMERA
            )
            entries.append(replace(start, doubted=joined))
            position, after = (
                advance(position, start, game.header).position,
                self._evidence.how_laid(ledger.laid[0]).time + 0.5,
            )
            self._cards_of[start.id] = ledger.laid[:first]
        elif first is None or position.confirmed or position.stopped:
            self._start, self._laid = position, []
            return entries, None
        offset = position.laid - first
        laid = [replace(card, cleared=max(position.cleared, card.cleared + offset)) for card in ledger.laid[first:]]
        while laid and laid[-1].key in self._dismissed:
            laid.pop()
        self._start, self._laid = position, laid
        if self._decoder is None or self._decoder[0] != (opening, position, after):
            accounts = opening.accounts(position, max(after, 0.0), is_anyones_turn=joined)
            self._decoder = (opening, position, after), Decoder(model, position.players, position.cards, accounts)
        decoder, sightings = self._decoder[1], self._evidence.sightings(laid, ledger.taken_back, after)
        self._active = max(
            [
                after,
                *(card.since for card in laid[-1:]),
                *(seen.time for seen in sightings[-1:] if not isinstance(seen, Said)),
            ]
        )
        has_passed = is_final or self._seen.time > self._active + PASSED_S
        outlook = Outlook(
            [
                concluded
                for account in decoder.decode(sightings)
                for waits in [
                    account.turn
                    and model.is_undecided(account.turn)
                    and not (has_passed and (is_final or account.pile == 1))
                ]
                for ended in ([account] if waits else decoder.ended(account, by_words=is_final))
                for concluded in model.concluded(ended, ledger, position.players)
            ],
            position.players,
        )
        lines = outlook.best.lines
        self._cards_of |= {
            line.name: laid[turn.first : turn.first + turn.count] for line in lines if (turn := line.turn)
        }
        if joined and lines and (player := next(filter(None, (player_of(line.move) for line in lines)), "")):
            entries[-1] = replace(entries[-1], move=Start(cards_of(entries[-1].move), player))
        cleared = 0 if model.is_over(outlook.best) else ledger.cleared + offset
        return [*entries, *entries_of(lines, laid, position, cleared)], outlook

    def _in_doubt(self, outlook: Outlook) -> str:
        """The entry to mark, if the score is provisional."""
        misread = max(self._laid, key=lambda card: card.doubt, default=None)
        if misread and sum(card.doubt for card in self._laid) > PROVISIONAL:
            return next((name for name, laid in self._cards_of.items() if misread in laid), "")
        if outlook.doubt > PROVISIONAL or (outlook.best.unexplained and not outlook.best.counted):
            line = outlook.disputed()
            return line.name if line else f"start-{self._start.round}"
        return ""

    def _rule(self, game: Game) -> Call:
        entries, outlook = self._decode(game, is_final=self._finished)
        self._outlook, now = outlook, self._seen.time
        self._due = now + (0.25 if now < self._active + 2 * QUIET_S else 1.0)
        if outlook and self._awaits_counts(outlook):
            entries.append(
                Entry(f"counting-{self._start.round}", Pile(max(0, outlook.best.pile)), Source.INFERRED, doubted=True)
            )
        commands = list(rewriting([step.entry for step in game.steps], entries))
        pinned = {step.id: step.entry.pinned for step in game.steps}
        self._written = {entry.id: (gist(entry.move), pinned.get(entry.id, ())) for entry in entries}
        commands += self._marks(game, entries, self._in_doubt(outlook) if outlook else "")
        lying = self._ledger.laid[self._ledger.cleared :]
        counted = self._ledger.shown if game.position.round_over else ()
        self._call = Call(
            tuple(commands),
            self._question(outlook) if outlook else None,
            self._warnings(game.position),
            tuple(key for group in (*lying, *counted) for key in group.ids),
            tuple(self._pictures()),
        )
        return self._call

    def _awaits_counts(self, outlook: Outlook) -> bool:
        if self._finished or not outlook.best.line or not self._model.is_over(outlook.best):
            return False
        may_go_on = self._seen.time < self._active + LAST_TURN_S and not outlook.best.counted
        return may_go_on or outlook.chance(self._model.is_over) < 1 - SURELY_OVER

    def _marks(self, game: Game, entries: Sequence[Entry], doubted: str) -> Iterator[Command]:
        logged, fixed = {step.id: step for step in game.steps}, len(self._opening.entries)
        for index, entry in enumerate(entries):
            step = logged.get(entry.id)
            is_marked = bool(step and step.entry.doubted)
            if index < fixed:
                wanted = is_marked or (entry.doubted and not (step and step.entry.by_person))
            else:
                wanted = entry.doubted or entry.id == doubted or bool(step and self._model.is_guess(game, step))
            if wanted != is_marked:
                yield Doubt(entry.id, wanted, source=Source.CAMERA)

    def _question(self, outlook: Outlook) -> Question | None:
        best, players, was = outlook.best, self._start.players, self._call.question
        is_quiet = self._seen.time >= self._active + QUIET_S and (
            not self._seen.arm_in_view or self._seen.time > self._active + 2 * QUIET_S
        )
        latest = next((name for name, laid in self._cards_of.items() if self._laid and self._laid[-1] in laid), "")
        gain, ask, shown = outlook.best_question(
            [ask for ask in self._model.asks if ask is not Ask.PLAYER or last_player(best)]
        )
        ends_round = False
        if table := self._model.doubted_table():
            ask, shown = Ask.TABLE, table
        elif self._model.is_over(best) and Ask.HANDS in self._model.asks:
            if best.counted and outlook.doubt < PROVISIONAL:
                return None
            ask, shown, ends_round = Ask.HANDS, dict(zip(players, best.hands, strict=True)), True
        elif Ask.HANDS in self._model.asks and self._finished and self._in_doubt(outlook):
            ask, shown = Ask.HANDS, dict(zip(players, best.hands, strict=True))
        elif gain < self._model.worth_asking:
            patience = max(1.0, (self._seen.time - self._active) / SILENCE_S) ** 3
            player = last_player(best)
            if Ask.HANDS not in self._model.asks or not player or outlook.chance(self._model.is_over) * patience < MAYBE_OVER:
                return None
            ask, shown = Ask.HANDS, {player: best.hands[players.index(player)]}
        about = latest if ask in (Ask.PLAYER, Ask.TABLE) else ""
        name = "-".join(
            (ask, str(self._answers), about, *(shown if ask is Ask.HANDS and isinstance(shown, Mapping) else ()))
        )
        return Question(name, ask, shown, about, ends_round) if is_quiet or self._finished or (was and was.id == name) else None

    def _warnings(self, position: Position) -> tuple[Message, ...]:
        if self._seen.time - self._blind_since > BLIND_S:
            return (message("referee.cannot_see"),)
        slow = [message("referee.too_few_frames")] * (self._seen.interval > 2 * COARSE_S)
        return *slow, *(self._model.warnings(self._seen) if position.playing else ())

    def _pictures(self) -> Iterator[TurnCards]:
        for name, laid in self._cards_of.items():
            ids, before = tuple(key for card in laid for key in card.ids), self._pictured.get(name)
            is_latest = self._ledger.laid and laid and laid[-1].key == self._ledger.laid[-1].key
            if name in self._written and ids and (before is None or (is_latest and ids != before)):
                self._pictured[name] = ids
                yield TurnCards(name, ids)


def _texts(answer: Mapping[str, object]) -> dict[str, str]:
    return {name: str(text) for name, text in answer.items()}
