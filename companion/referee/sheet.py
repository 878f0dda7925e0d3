"""What of an account goes on the score sheet, and the commands that turn one sheet into another."""

import math
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace

from companion.referee.hypothesis import Hypothesis
from companion.referee.model import Model
from companion.rules.commands import Amend, Command, Enter, Misfit, Remove
from companion.rules.events import Entry, Source
from companion.rules.moves import Challenge, Move, Play, Turn, essence
from companion.rules.state import Game, Step

IN_FLUX_S = 8.0  # for which the log keeps a turn whose cards are being moved about


def gist(move: Move) -> Hashable:
    """What was done at the table, without what was said about it."""
    if isinstance(move, Play):
        move = replace(move, named="", accepted=None)
    elif isinstance(move, Challenge):
        move = Challenge(stands=move.stands, play=move.play)
    return essence(move)


def version(one: Hypothesis, entry: str) -> Step | None:
    return next((step for step in reversed(one.sheet) if step.id == entry), None)


def said_of(one: Hypothesis, entry: str) -> Hashable:
    step = version(one, entry)
    return gist(step.move) if step else None


def shown(best: Hypothesis, model: Model[object], game: Game, fixed: Collection[str], now: float) -> list[Entry]:
    """An account, less a last turn that may not be over. The log keeps what it has of that for a moment."""
    entries, quiet = [step.entry for step in best.sheet], now - best.active
    if best.latest is not None and (step := best.steps[best.latest]).id not in fixed:
        wait = max(best.wait, model.wait(step, best.before(best.latest)))
        is_over = best.closing or any(isinstance(later.move, Challenge) for later in best.steps[best.latest :])
        if quiet < wait and now < math.inf and not is_over:
            logged = game.find(step.id)
            if logged and (quiet < IN_FLUX_S or gist(logged.move) == gist(step.move)):
                entries[best.latest] = logged.entry
            elif isinstance(step.move, Turn) or best.latest == len(entries) - 1:
                del entries[best.latest]
    if best.lifted and quiet < IN_FLUX_S and (logged := game.find(best.lifted.id)) and not version(best, logged.id):
        entries.append(logged.entry)
    return entries


def rewriting(old: Sequence[Entry], new: Sequence[Entry], by: Source | None = None) -> Iterator[Command]:
    """Entries keep their ids and their order. Without `by`, each command has its entry's source."""
    logged, wanted = {entry.id: entry for entry in old}, {entry.id for entry in new}
    removals = [Remove(entry.id, source=by or Source.CAMERA) for entry in reversed(old) if entry.id not in wanted]
    staying = [entry.id for entry in new if entry.id in logged]
    # No turn may be left outside a round, so a mistaken first card goes only once the right one is there.
    held = [removals.pop()] if staying and old[0].id not in wanted and new[0].id not in logged else []
    yield from removals
    for entry in new:
        source = by or (Source.INFERRED if entry.source is Source.INFERRED else Source.CAMERA)
        misfit = Misfit.ALLOW if entry.allowed else Misfit.FLAG
        if entry.id not in logged:
            yield Enter(entry.move, entry.id, staying[0] if staying else "", misfit, source=source)
            yield from held
            held = []
            continue
        staying.pop(0)
        if entry.move is not logged[entry.id].move and gist(entry.move) != gist(logged[entry.id].move):
            yield Amend(entry.id, entry.move, misfit, source=source)
