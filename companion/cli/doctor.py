"""`companion doctor`"""

import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click
import segno

from companion.doctor.findings import Finding, Level, failure, system_of
from companion.errors import BadInput
from companion.messages import say

LEVEL_MARKS = {Level.FINE: ("ok", "green"), Level.WARNING: ("note", "yellow"), Level.FAULT: ("FAULT", "red")}
MARK_COLUMN = 7


@click.command()
@click.option("--data-dir", type=click.Path(path_type=Path), help="The data folder to check, as for `serve`.")
@click.option("--port", type=click.IntRange(0, 65535), help="The port to check, as for `serve`.")
@click.option("--phone", is_flag=True, help="Show a code, and wait for a phone to prove that it gets through.")
def command(data_dir: Path | None, port: int | None, phone: bool) -> None:
    """Check the installation and the cameras, and say how to mend what is wrong."""
    found = []
    for finding in findings(data_dir, port, phone):
        found.append(finding)
        mark, colour = LEVEL_MARKS[finding.level]
        click.echo(click.style(mark.ljust(MARK_COLUMN), fg=colour, bold=True) + finding.text)
        if finding.remedy:
            click.echo(textwrap.indent(finding.remedy, " " * MARK_COLUMN))
    if fault := next((finding for finding in found if finding.level is Level.FAULT), None):
        raise BadInput("doctor.cannot_play", cause=fault.text)
    click.echo("\n" + say("doctor.can_play"))


def findings(data_dir: Path | None, port: int | None, phone: bool) -> Iterator[Finding]:
    try:  # here, because a library that will not load is one of the faults to report
        from companion.doctor import cameras, data, network, reading
        from companion.store.folder import default_folder
        from companion.web.server import DEFAULT_PORT
        from companion.web.server.addresses import local_addresses
    except ImportError as error:
        yield failure(Level.FAULT, BadInput("doctor.no_library", cause=error), "reinstall")
        return
    system, addresses, port = system_of(sys.platform), local_addresses(), DEFAULT_PORT if port is None else port
    yield from data.check_words()
    yield from data.check_folder(data_dir or default_folder())
    yield from network.check_port(port)
    yield from reading.check_reader()
    yield from reading.check_tesseract(system)
    yield from cameras.check_video()
    yield from cameras.check_cameras(system)
    yield from cameras.check_sleep()
    yield from network.check_network(system, addresses, port)
    if phone:
        yield from network.check_phone(system, addresses, port, show_code)


def show_code(link: str) -> None:
    click.echo("\n" + say("doctor.scan", link=link))
    segno.make(link, micro=False).terminal(compact=True)
