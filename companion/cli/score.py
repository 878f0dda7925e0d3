"""`companion score`: what a typed or exported game comes to."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from companion.games import catalog
from companion.messages import say
from companion.rules.moves import Play
from companion.rules.record.reading import MOST_RECORD_BYTES
from companion.rules.report import report
from companion.rules.state import Game, Step
from companion.store.export import read_game
from companion.textfiles import decode_text
from vision.sources.files import open_file


@click.command("score")
@click.argument("record", type=click.Path(path_type=Path, readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print the game report as JSON.")
def command(record: Path, as_json: bool) -> None:
    """Score a game that was typed, or exported from the dashboard."""
    with open_file(record) as file:
        text = decode_text(file.read(MOST_RECORD_BYTES + 1), str(record), MOST_RECORD_BYTES)
    game = read_game(text, str(record)).game
    click.echo(json.dumps(report(game)) if as_json else "\n".join(score_sheet(game)))


def score_sheet(game: Game) -> Iterator[str]:
    width = max(map(len, game.position.seats))
    yield catalog.find(game.header.game).title
    for number, played in enumerate(game.rounds, 1):
        yield ""
        yield say("records.round", number=number, sequence=game.rules.sequence(played.position))
        for turn in played.turns:
            cards = game.rules.write_cards(turn.cards)
            yield f"  {turn.player:{width}}  {turn.action:4}  {cards}  {_remarks(game, turn)}".rstrip()
        yield "  " + say("records.hands", hands=", ".join(f"{p} {n}" for p, n in played.position.hands.items()))
    yield ""
    yield from (f"{player:{width}}  {score:4}" for player, score in game.scores.items())
    if game.winners:
        yield say("records.won", winners=", ".join(game.winners))
    else:
        yield say("records.nobody_won" if game.finished else "records.unfinished")
    if game.provisional:
        yield say("records.provisional")


def _remarks(game: Game, turn: Step) -> str:
    remarks = [turn.word.text] if turn.word else []
    if turn.points and turn.span and turn.span.sum:
        total = turn.span.sum
        factors = "".join(f" x{factor}" for factor in total.factors)
        remarks.append(say("records.sum", letters=total.letters, factors=factors, points=total.points))
    if isinstance(turn.move, Play) and not turn.valid:
        remarks.append(say("records.withdrawn" if game.withdrawn(turn) else "records.not_allowed"))
    if turn.fault:
        remarks.append(say(turn.fault.code, **dict(turn.fault.values)))
    return ", ".join(remarks)
