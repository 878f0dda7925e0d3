"""Works out again what follows from an edit: the later turns' players, typed words' cards, verdicts and challenges.

What a person decided is kept while the thing decided is unchanged. Only a person's edit undoes such a decision; the
camera's gives later plays fresh verdicts and nothing more.
"""

from dataclasses import replace

from companion.rules.advance import advance
from companion.rules.commands import Merge
from companion.rules.draft import Draft
from companion.rules.events import IN_ORDER, Entry, Reworked, Source
from companion.rules.judging import ruling_on, spans_of
from companion.rules.moves import Challenge, Confirm, Missed, Play, Start, Turn, faces
from companion.rules.position import Position, Span
from companion.rules.state import Game, Step


def follow_through(draft: Draft, before: Game) -> None:
    """`before` is the game as the command found it."""
    game = draft.game
    start = min(len(game.steps), len(before.steps))
    while start and game.steps[start - 1] is not before.steps[start - 1]:
        start -= 1
    if start == len(before.steps):
        return
    replay, changed, removed = _Replay(draft, before, start), [], []
    for step in game.steps[start:]:
        entry = replay.take(step.entry)
        if entry is None:
            removed.append(step.id)
        elif entry != step.entry:
            changed.append(draft.timed(entry, step.entry))
    if changed or removed:
        draft.emit(Reworked(tuple(changed), tuple(removed)))


class _Replay:
    """Plays the entries from `start` on, each beside its step as it was before the edit."""

    def __init__(self, draft: Draft, before: Game, start: int) -> None:
        game = draft.game
        self.header, self.old_header, self.rules, self.judge = game.header, before.header, game.rules, draft.judge
        self.by_person = draft.command.source is Source.PERSON
        self.position = game.position_before(start)
        self.was = {step.id: (step, before.position_before(at)) for at, step in enumerate(before.steps[start:], start)}
        self.challenges = {
            step.move.play: step.entry for step in game.steps[start:] if isinstance(step.move, Challenge)
        }
        self.struck = len(game.steps) < len(before.steps) and not isinstance(draft.command, Merge)
        self.verdicts: dict[str, bool] = {}  # of the plays that were judged afresh
        self.last_play_fell = start > 0 and _falls(game.steps[start - 1].entry)  # nothing else undoes people's counts
        self.types_words = game.types_words  # then letters that fitted no start were a word too

    def take(self, entry: Entry) -> Entry | None:
        """The entry as it now has to be, or None if it goes."""
        old, then = self.was.get(entry.id, (None, None))
        new = self._reworked(entry, old, then) if old and then else entry
        if new:
            self.position = advance(self.position, new, self.header).position
            if isinstance(new.move, Turn | Challenge):
                self.last_play_fell = _falls(new)
        return new

    def _reworked(self, entry: Entry, old: Step, then: Position) -> Entry | None:
        entry = self._judged(self._relaid(entry, old), old, then)
        if not self.by_person:
            return entry
        move, now = entry.move, self.position
        if isinstance(move, Turn) and move.player == old.player == then.turn != now.turn:
            # With a turn struck, one that the camera saw from its seat may well have been out of turn: that is asked.
            fixed = "player" in entry.pinned or (self.struck and entry.source is Source.CAMERA)
            return entry if fixed else _in_order(replace(entry, move=replace(move, player=now.turn)))
        if isinstance(move, Start) and move == old.move and move.first == then.next_first != now.next_first:
            return entry if "action" in entry.pinned else replace(entry, move=replace(move, first=now.next_first))
        if isinstance(move, Challenge) and now.open_play and now.can_challenge(move.play):
            own = move == old.move and move.player == now.open_play.player
            player = now.only_challenger if own else move.player
            return replace(entry, move=replace(move, player=player, stands=self.verdicts.get(move.play, move.stands)))
        if isinstance(move, Missed) and not entry.by_person and faces(now.table[-len(move.cards) :]) == move.cards:
            return None  # the missed turns have been entered after all
        if isinstance(move, Confirm) and move == old.move and then.round_over and not now.round_over:
            return entry if entry.by_person and not self.last_play_fell else None
        return entry

    def _relaid(self, entry: Entry, old: Step) -> Entry:
        """A typed word with the cards that it takes on the chain as it now stands."""
        play = entry.move
        if not (self.by_person and self.types_words and isinstance(play, Play) and play == old.move):
            return entry
        ways = self.rules.as_word(self.position, play.typed)
        if not ways:
            return entry
        return replace(
            entry, move=replace(play, cards=play.cards if faces(play.cards) in ways else ways[0], named=play.typed)
        )

    def _judged(self, entry: Entry, old: Step, then: Position) -> Entry:
        play, was = entry.move, old.move
        if not (isinstance(play, Play) and isinstance(was, Play)):
            return entry
        same_cards, reach = faces(play.cards) == faces(was.cards), self.rules.within_reach
        if same_cards and self.header == self.old_header and reach(self.position, play.cards) == reach(then, was.cards):
            return entry
        spans, old_spans = spans_of(self.header, self.position, play), spans_of(self.old_header, then, was)
        if same_cards and _readings(spans) == _readings(old_spans):
            return entry
        challenge = self.challenges.get(entry.id)
        if self.by_person and play.named == was.named:
            play = _still_decided(play, old, spans, same_cards=same_cards)
        ruling = ruling_on(play, spans, self.judge, old.entry.ruling, old_spans)
        if challenge and play.accepted is None:
            seen = challenge.source is not Source.PERSON  # the camera saw what became of the cards
            self.verdicts[entry.id] = old.valid if seen else bool(ruling.word and ruling.word.valid)
            play = replace(play, accepted=self.verdicts[entry.id])
        return replace(entry, move=play, ruling=ruling)


def _falls(entry: Entry) -> bool:
    return isinstance(entry.move, Challenge) and not entry.move.stands


def _in_order(entry: Entry) -> Entry:
    """The camera must not move the turn back."""
    return entry if entry.source is Source.PERSON else entry.with_pinned(IN_ORDER)


def _readings(spans: list[Span]) -> list[str]:
    return [span.pattern for span in spans]


def _still_decided(play: Play, old: Step, spans: list[Span], *, same_cards: bool) -> Play:
    """The play, less a named word or an overruling that was about letters which are no longer there."""
    overruled = old.valid != bool(old.word and old.word.valid)
    stands = any(span.spells(old.word.text) for span in spans) if old.word else same_cards
    return play if stands and (play.named or overruled) else replace(play, named="", accepted=None)
