"""`companion replay`: follows a recorded game."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from companion.cli import complain
from companion.cli.game_options import GameOptions, game_options
from companion.cli.score import score_sheet
from companion.errors import BadInput
from companion.messages import say
from companion.rules.report import report
from companion.session.live import Line, LiveScreen
from companion.session.replay import Replayed, replay
from companion.store.misread import MisreadFile, is_misread_file
from vision.sources.source import Frame, frames
from vision.sources.video import VideoFile


@click.command("replay")
@click.argument("video", type=click.Path(path_type=Path, readable=False))
@game_options
@click.option("--json", "as_json", is_flag=True, help="Print the game report.")
@click.option("--live", is_flag=True, help="With --json: print each report and question as it comes, and read answers.")
def command(video: Path, as_json: bool, live: bool, **game: Any) -> None:
    """Follow a recorded game as if it were live.

    VIDEO starts with the first card turned up. It may also be a file from "Report a misread", which names its own game.
    """
    if live and not as_json:
        raise click.UsageError("--live needs --json.")
    screen = LiveScreen(print_line, answer_to) if live else None
    if is_misread_file(video):
        saved = MisreadFile(video)
        result = replay(saved.frames(), saved.header, saved.events, ends=False, onlooker=screen)
    else:
        result = replay_video(video, GameOptions(**game), screen)
    if as_json:
        click.echo(json.dumps(report(result.game) | {"questions": len(result.asked)}))
    else:
        click.echo("\n".join(score_sheet(result.game)))
        click.echo(say("session.questions", count=len(result.asked)))


def print_line(line: Line) -> None:
    click.echo(json.dumps(line))


def answer_to(question: Line) -> Any:
    print_line(question)
    try:
        return json.loads(sys.stdin.readline().strip() or "null")
    except ValueError as error:
        raise BadInput("session.no_such_choice") from error


def replay_video(video: Path, options: GameOptions, screen: LiveScreen | None = None) -> Replayed:
    with closing(VideoFile(video)) as source:
        source.open()
        result = replay(with_progress(source), options.header("replay"), onlooker=screen)
        if source.cut_short:
            complain(say("sources.cut_short", name=source.name))
    return result


def with_progress(source: VideoFile) -> Iterator[Frame]:
    if not (sys.stderr.isatty() and source.seconds):
        yield from frames(source)
        return
    with click.progressbar(length=int(source.seconds), label=Path(source.name).name, file=sys.stderr) as bar:
        for frame in frames(source):
            bar.update(int(frame.time) - bar.pos)
            yield frame
