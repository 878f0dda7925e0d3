"""An account as entries of the score sheet, and the commands that turn one sheet into another."""

from collections.abc import Hashable, Iterator, Sequence

from companion.referee.accounts import Line
from companion.referee.evidence import Laid
from companion.rules.commands import Amend, Command, Enter, Misfit, Remove
from companion.rules.events import Entry, Source
from companion.rules.moves import Challenge, Clear, Confirm, Move, Play, essence
from companion.rules.position import Position


def gist(move: Move) -> Hashable:
    """What was done at the table, without what was said about it."""
    if isinstance(move, Play):
        move = Play(move.player, move.cards)
    elif isinstance(move, Challenge):
        move = Challenge(stands=move.stands, play=move.play)
    return essence(move)


def entries_of(lines: Sequence[Line], laid: Sequence[Laid], start: Position, cleared: int) -> Iterator[Entry]:
    """`laid` has the cards that the lines lay on the starting position; by now `cleared` have left the table."""
    gone = start.cleared
    for line in lines:
        turn = line.turn
        if turn and turn.laid and laid[turn.first].cleared > gone:
            gone = laid[turn.first].cleared
            yield _clearing(start, turn.first, gone)
        yield Entry(line.name, line.move, Source.CAMERA if turn or isinstance(line.move, Confirm) else Source.INFERRED)
        if turn and turn.fallen:
            yield Entry(f"{line.name}-fell", Challenge(stands=False, play=line.name), Source.CAMERA)
    if cleared > gone:
        yield _clearing(start, len(laid), cleared)


def _clearing(start: Position, laid: int, gone: int) -> Entry:
    return Entry(f"clear-{start.round}-{gone}", Clear(max(1, start.laid + laid - gone)), Source.CAMERA)


def rewriting(old: Sequence[Entry], new: Sequence[Entry]) -> Iterator[Command]:
    """An entry that keeps its place among the others is amended; any other is removed or entered."""
    places, staying = {entry.id: place for place, entry in enumerate(old)}, list[str]()
    for entry in new:
        if entry.id in places and (not staying or places[entry.id] > places[staying[-1]]):
            staying.append(entry.id)
    yield from (Remove(entry.id, source=Source.CAMERA) for entry in reversed(old) if entry.id not in set(staying))
    for entry in new:
        source = Source.INFERRED if entry.source is Source.INFERRED else Source.CAMERA
        if not staying or entry.id != staying[0]:
            yield Enter(entry.move, entry.id, staying[0] if staying else "", Misfit.FLAG, source=source)
        elif (logged := old[places[staying.pop(0)]]).move is not entry.move and gist(logged.move) != gist(entry.move):
            yield Amend(entry.id, entry.move, source=source)
