"""State is a fold over the log. It never consults the judge, and never refuses an event that `decide` gave."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from companion.rules.advance import advance
from companion.rules.events import (
    Amended,
    Entered,
    Entry,
    Event,
    HeaderChanged,
    Redone,
    Removed,
    Reworked,
    Source,
    Undone,
)
from companion.rules.moves import essence
from companion.rules.state import Game, Sheet

Edit = Entered | Amended | Removed | Reworked | HeaderChanged

UNDO_DEPTH = 200
DISMISSED_REMEMBERED = 20


def fold(game: Game, events: Iterable[Event]) -> Game:
    return reduce(_apply, events, game)


def _edited(game: Game, edit: Edit) -> tuple[Game, list[Entry]]:
    """The game up to the edit, and the entries that have to be played from there."""
    if isinstance(edit, HeaderChanged):
        return Game(edit.header), [step.entry for step in game.steps]
    if isinstance(edit, Entered):
        index = game.index_before(edit.before)
        return Game(game.header, game.steps[:index]), [edit.entry, *(step.entry for step in game.steps[index:])]
    changes = _changes(edit)
    index, unmet = len(game.steps), set(changes)
    while unmet:
        index -= 1
        unmet.discard(game.steps[index].id)
    entries = (changes.get(step.id, step.entry) for step in game.steps[index:])
    return Game(game.header, game.steps[:index]), list(filter(None, entries))


def _changes(edit: Amended | Removed | Reworked) -> dict[str, Entry | None]:
    if isinstance(edit, Reworked):
        return {**dict.fromkeys(edit.removed), **{entry.id: entry for entry in edit.entries}}
    return {edit.id: None} if isinstance(edit, Removed) else {edit.entry.id: edit.entry}


def _apply(game: Game, event: Event) -> Game:
    now = Sheet(game.header, game.steps)
    undo, redo = game.undo, game.redo
    same_command = game.last_request == event.request
    if isinstance(event, Undone):
        sheet, undo, redo = _with_doubts(undo[-1], game), undo[:-1], (*redo, now)
    elif isinstance(event, Redone):
        sheet, undo, redo = _with_doubts(redo[-1], game), (*undo, now), redo[:-1]
    else:
        assert isinstance(event, Edit)
        sheet = _replayed(game, event)
        if not keeps_the_move(game, event):
            undo, redo = undo if same_command else _undo_levels(game, event, sheet), ()
    removes = event.source is Source.PERSON and (
        isinstance(event, Undone | Redone) or len(sheet.steps) < len(game.steps)
    )
    return Game(
        sheet.header,
        sheet.steps,
        revision=game.revision + 1,
        last_tap=game.revision + 1 if event.source is Source.PERSON else game.last_tap,
        dismissed=_dismissed(game, sheet) if removes else game.dismissed,
        undo=undo,
        redo=redo,
        last_request=event.request,
    )


def _replayed(game: Game, edit: Edit) -> Sheet:
    head, entries = _edited(game, edit)
    rulings, position, steps = dict(getattr(edit, "rulings", ())), head.position, []
    for entry in entries:
        if ruling := rulings.get(entry.id):
            shown_anew = ruling.word != entry.ruling.word and edit.at is not None
            entry = replace(entry, ruling=ruling, at=edit.at if shown_anew else entry.at)
        steps.append(advance(position, entry, head.header))
        position = steps[-1].position
    return Sheet(head.header, head.steps + tuple(steps))


def _with_doubts(sheet: Sheet, game: Game) -> Sheet:
    """Undo and redo leave the camera's doubts as they are, on every entry that they do not change."""
    steps = list(sheet.steps)
    for index, (then, now) in enumerate(zip(sheet.steps, game.steps, strict=False)):
        old, new = then.entry, now.entry
        same = old.doubted != new.doubted and (old.id, old.pinned) == (new.id, new.pinned)
        if same and essence(old.move) == essence(new.move):
            steps[index] = replace(then, entry=replace(old, doubted=new.doubted))
    return replace(sheet, steps=tuple(steps))


def keeps_the_move(game: Game, event: Event) -> bool:
    """Whether the camera amended an entry and left its move as it was, as when only its doubt has changed."""
    if not isinstance(event, Amended) or event.source is Source.PERSON:
        return False
    old = game.find(event.entry.id)
    return old is not None and essence(old.move) == essence(event.entry.move)


def _undo_levels(game: Game, edit: Edit, sheet: Sheet) -> tuple[Sheet, ...]:
    """However often the camera thinks again about a turn, one undo takes that turn back."""
    subject = ""
    if edit.source is not Source.PERSON and not isinstance(edit, HeaderChanged | Reworked):
        subject = edit.id if isinstance(edit, Removed) else edit.entry.id
    if subject and game.undo and game.undo[-1].subject == subject:
        retracted = isinstance(edit, Removed) and len(game.undo[-1].steps) == len(sheet.steps)
        return game.undo[:-1] if retracted else game.undo
    return (*game.undo[1 - UNDO_DEPTH :], Sheet(game.header, game.steps, subject))


def _dismissed(game: Game, sheet: Sheet) -> tuple[Entry, ...]:
    kept = {step.id for step in sheet.steps}
    entries = (*game.dismissed, *(step.entry for step in game.steps))
    return tuple(entry for entry in entries if entry.id not in kept)[-DISMISSED_REMEMBERED:]
