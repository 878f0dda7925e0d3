"""`companion serve`: the dashboard."""

import signal
import webbrowser
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from companion.camera.state import SourceKind
from companion.cli import complain
from companion.cli.game_options import GameOptions, game_options
from companion.errors import BadInput
from companion.messages import explain, say
from companion.service.runner import Runner, started
from companion.service.service import Service
from companion.store import Store
from companion.store.faults import StoreError
from companion.store.folder import address_noted, default_folder, note_address
from companion.web.app import create_app
from companion.web.server import DEFAULT_PORT, Server
from vision.sources.cameras import list_cameras
from vision.sources.choose import choose_source
from vision.sources.webcam import Webcam


@click.command("serve")
@click.option("--source", metavar="N|FILE|URL|browser", help="A camera's number or name, a video, a stream or a phone.")
@click.option("--demo", is_flag=True, help="Follow the bundled film of a game.")
@click.option("--host", "address", metavar="H", help="Listen on this address too, for phones.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help=f"{DEFAULT_PORT}, or the next free one.")
@click.option(
    "--data-dir", type=click.Path(path_type=Path, readable=False), metavar="DIR", help="Where games are kept."
)
@click.option("--no-browser", is_flag=True, help="Do not open the dashboard in a browser.")
@game_options
@click.option("--open-bluffs", is_flag=True, help="With --game: show at once whether each word counts.")
def command(
    source: str | None,
    demo: bool,
    address: str | None,
    port: int | None,
    data_dir: Path | None,
    no_browser: bool,
    open_bluffs: bool,
    **game: Any,
) -> None:
    """Open the dashboard. Without --game or --demo, an unfinished game is resumed."""
    options = GameOptions(**game)
    if demo and (source is not None or options.given):
        raise BadInput("session.demo_alone")
    given = [*options.given, "--open-bluffs"] if open_bluffs and not demo else options.given
    header = options.header(given[0]) if given else None
    if header and open_bluffs:
        header = replace(header, house=replace(header.house, secret_bluffs=False))
    source = None if source is None else checked_source(source)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        folder = (data_dir or default_folder()).expanduser().absolute()
        try:
            service = Service(stack.enter_context(Store(folder)))
        except StoreError as error:
            is_plain = not (demo or header or source is not None or address or no_browser)
            if not (error.code == "store.in_use" and is_plain and (url := address_noted(folder))):
                raise
            click.echo(say("session.running_at", url=url))
            open_browser(url)
            return
        service.feed.use_usual()
        if demo:
            service.games.start_demo()
        elif header:
            service.games.start(header)
        else:
            try:
                service.games.resume_unfinished()
            except StoreError as error:  # one damaged game must not keep the others out of reach
                complain(explain(error))
        if source is not None:
            service.sources.use_once(source)
        server = Server(create_app(service), service.data_dir, address, port)
        runner = Runner(service)
        server.on_new_link, server.quit = announce_link, runner.stop
        server.start()
        stack.callback(server.stop)
        note_address(folder, server.url)
        for stop in (signal.SIGINT, signal.SIGTERM):  # also where a shell has started us with Ctrl-C ignored
            signal.signal(stop, signal.default_int_handler)
        announce(service, server, resumed=not (demo or header))
        if not no_browser:
            started(lambda: open_browser(server.url), "browser")
        runner.run()


def checked_source(text: str) -> str:
    """Refuses a file or a camera that is not there. A busy camera, or a stream, is tried until it works."""
    for camera in list_cameras():
        if text in (camera.name, str(camera.number)):
            return camera.name  # its number may change when it is plugged in again
    source = choose_source(text)
    if isinstance(source, Webcam) or not source.live:
        source.open()
        source.close()
    return text


def announce(service: Service, server: Server, *, resumed: bool) -> None:
    snapshot = service.snapshot()
    click.echo(say("session.open_at", url=server.url, folder=service.data_dir))
    if server.phone_link:
        announce_link(server.phone_link)
    if resumed and snapshot.game:
        click.echo(say("session.resumed", players=", ".join(snapshot.game.header.players)))
    if snapshot.camera.kind is SourceKind.NONE:
        click.echo(say("session.no_camera"))


def announce_link(link: str) -> None:
    click.echo(say("session.phones_at", url=link))


def open_browser(url: str) -> None:
    with suppress(webbrowser.Error):
        webbrowser.open(url)
