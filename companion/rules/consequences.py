"""Works out again what follows from an edit: the later turns' players, verdicts, challenges and agreed counts.

What a person decided is kept while the thing decided is unchanged. Only a person's edit undoes such a decision; the
camera's gives later plays fresh verdicts and nothing more.
"""

from dataclasses import replace

from companion.rules.advance import advance
from companion.rules.commands import Merge
from companion.rules.draft import Draft
from companion.rules.events import IN_ORDER, Entry, Reworked, Source
from companion.rules.judging import ruling_on, spans_of
from companion.rules.moves import Challenge, Confirm, Count, Play, Start, Turn, faces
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
        self.newly_flagged = False  # in this round

    def take(self, entry: Entry) -> Entry | None:
        """The entry as it now has to be, or None if it goes."""
        old, then = self.was.get(entry.id, (None, None))
        new = self._reworked(entry, old, then) if old and then else entry
        if new:
            step = advance(self.position, new, self.header)
            flagged = step.fault is not None and (old is None or old.fault is None)
            self.newly_flagged = not isinstance(new.move, Start) and (self.newly_flagged or flagged)
            self.position = step.position
        return new

    def _reworked(self, entry: Entry, old: Step, then: Position) -> Entry | None:
        entry = self._judged(entry, old, then)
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
        if isinstance(move, Confirm) and move == old.move:
            return self._counted(entry, move, then)
        return entry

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

    def _counted(self, entry: Entry, move: Confirm, then: Position) -> Entry | None:
        """Agreement to a tally lapses when the tally changes. A number that someone put in its place stays."""
        now = self.position
        if not entry.by_person:
            return None if then.round_over and not now.round_over else entry
        if (now.hands, now.round_over) == (then.hands, then.round_over) and not self.newly_flagged:
            return entry
        own = tuple((player, count) for player, count in move.hands if count != then.hands.get(player))
        reopened = then.round_over and not now.round_over
        if not own:
            return None
        return replace(entry, move=Count(own) if reopened else Confirm(own, agreed=False), allowed=False)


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
