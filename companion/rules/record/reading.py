"""Turns a record into a log, through the same `decide` as taps and the camera."""

from collections.abc import Callable
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from companion.errors import BadInput
from companion.rules.commands import Enter
from companion.rules.decide import MOST_ENTRIES, decide
from companion.rules.events import Event
from companion.rules.fold import fold
from companion.rules.header import Header
from companion.rules.judging import judge_for
from companion.rules.moves import Play
from companion.rules.record import heading
from companion.rules.record.lines import blamed, lines_of
from companion.rules.record.move_lines import actor_of, command_of
from companion.rules.record.names import Names
from companion.rules.state import Game
from companion.words import Judge

MOST_RECORD_BYTES = 2_000_000  # bytes; ten thousand exported turns fit


class Record(NamedTuple):
    header: Header
    events: tuple[Event, ...]
    game: Game
    date: datetime | None


def read_record(text: str, judge_of: Callable[[Header], Judge] = judge_for) -> Record:
    """Raises BadInput that names the line. The judge is asked only about plays that carry no verdict."""
    said = list(islice(lines_of(text), MOST_ENTRIES + heading.MOST_LINES + 1))
    settings, header, lines = heading.read_heading(said)
    for line in lines[MOST_ENTRIES:] or said[MOST_ENTRIES + heading.MOST_LINES :]:
        with blamed(line.number):
            raise BadInput("games.too_long", most=MOST_ENTRIES)
    game, judge, log = Game(header), judge_of(header), list[Event]()
    for line in lines:
        with blamed(line.number):
            seats, players = game.position.seats, game.position.players
            names = Names(seats, away=(player for player in seats if player not in players))
            if line.keyword in heading.HEADING_KEYWORDS and not actor_of(line, names) and "join" not in line.words[1:2]:
                raise BadInput("records.too_late", keyword=line.keyword)
            command = command_of(line, names, game.rules)
            events = decide(game, command, judge)
            game = fold(game, events)
            _check_verdict(command, game)
            log += events
    for player, number in settings.own_rules.items():
        with blamed(number):
            if player not in game.position.seats:
                raise BadInput("games.unknown_player", player=player, players=", ".join(game.position.seats))
    return Record(header, tuple(log), game, settings.date)


def _check_verdict(command: Enter, game: Game) -> None:
    """Someone who edits the cards of an exported record must not be given the old word."""
    step = game.steps[-1] if game.steps else None
    if command.ruling and step and isinstance(step.move, Play):
        word, named = step.word.text if step.word else "", step.move.named
        if (named != word) if named else (word and not step.span):
            raise BadInput("records.stale_verdict")
