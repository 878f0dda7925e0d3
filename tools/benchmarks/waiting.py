"""What people wait for: each command, and each page as it is first asked for from a real server that has just started.

python -m tools.benchmarks.waiting
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import psutil

from companion.printing.decks import faces
from companion.rules.commands import Enter
from companion.rules.moves import Start
from companion.rules.setup import new_header
from companion.service.service import Service
from companion.store import Store
from companion.store.log import Origin
from companion.words import LANGUAGES
from tools.serving import Served
from tools.simulator.taps import tapped_game

FIXTURES = Path(__file__).parents[2] / "fixtures"
SPIRAL = FIXTURES / "images" / "spiral-long.jpg"
HEADER = new_header("wordspiel", ("Ann", "Bob", "Cy", "Dee"))
ARCHIVES = (10, 1000)  # games
REPEATS = 3

samples: dict[str, list[tuple[float, float, float]]] = defaultdict(list)  # seconds, processor seconds and megabytes


@contextmanager
def timed(name: str, server: Served) -> Iterator[None]:
    process = psutil.Process(server.process.pid)
    began, used = time.perf_counter(), sum(process.cpu_times()[:2])
    yield
    seconds = time.perf_counter() - began
    samples[name].append((seconds, sum(process.cpu_times()[:2]) - used, process.memory_info().rss / 1e6))


def visit(server: Served, name: str, path: str, form: Mapping[str, object] | None = None) -> None:
    with timed(name, server):
        status, body = server.request(path, form)
    assert status < 300, (path, body)


def fill(folder: Path, games: int) -> str:
    """With five-round games, of which the last is unfinished. Gives the id of the oldest."""
    events = [event for tap, _ in tapped_game(HEADER, seed=1) for event in tap.events]
    with Store(folder) as store:
        ids = [store.log.create(HEADER, Origin.TABLE, events) for _ in range(games - 1)]
        store.log.create(HEADER, Origin.TABLE, events[:-20])
    with Served(folder) as server:  # these games have no summaries yet, like those of release 1
        server.request("/healthz")
        visit(server, f"{games} games: Players, straight after an upgrade", "/players")
    return ids[0]


def time_pages(folder: Path, games: int, oldest: str) -> None:
    pages = {
        "the table": "/table",
        "New game": "/new",
        "Past games": "/games",
        "Players": "/players",
        "the oldest game": f"/games/{oldest}",
    }
    with Served(folder) as server:
        visit(server, f"{games} games: starting", "/healthz")
        for name, path in pages.items():
            visit(server, f"{games} games: {name}", path)


def time_best_play(folder: Path) -> None:
    """Four cards of the printed deck in the hand, and words of every language."""
    first, *hand = faces("otto", "en")[::12]
    with Store(folder) as store:
        service = Service(store)
        service.games.start(new_header("otto", ("Ann", "Bob"), languages=LANGUAGES, hints=True))
        service.submit(Enter(Start(service.games.playing.session.game.rules.parse_cards(first))))
    form: dict[str, object] = {"left": [face[:2] for face in hand], "right": [face.split("-")[1][:2] for face in hand]}
    form |= dict.fromkeys(("left_mark", "right_mark", "slot"), [""] * len(hand))
    with Served(folder) as server:
        server.request("/table")
        for name in ("the first", "the next"):
            visit(server, f"Best play in three languages, {name}", "/words/hints", form)
        visit(server, "Check a word, misspelt", "/words/verdict?word=seperate")
        visit(server, "Print a deck", "/print/otto.pdf")


def time_photographs(folder: Path) -> None:
    with Served(folder) as server:
        server.request("/home")
        for name in ("the first", "the next"):
            with timed(f"Settle a challenge from a photograph, {name}", server):
                status, body = server.upload("/challenge", "photo", SPIRAL.read_bytes())
            assert status == 200, body


def time_commands() -> None:
    commands = {
        "judge": ("judge", "apt"),
        "score": ("score", FIXTURES / "formats" / "record-2-wordspiel.txt"),
        "read, one picture": ("read", SPIRAL),
    }
    for name, arguments in commands.items():
        began, before = time.perf_counter(), sum(psutil.Process().cpu_times()[2:4])
        subprocess.run([sys.executable, "-m", "companion", *map(str, arguments)], capture_output=True, check=True)
        used = sum(psutil.Process().cpu_times()[2:4]) - before
        samples[f"companion {name}"].append((time.perf_counter() - began, used, 0.0))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        oldest = {games: fill(Path(scratch, str(games)), games) for games in ARCHIVES}
        for repeat in range(REPEATS):
            for games in ARCHIVES:
                time_pages(Path(scratch, str(games)), games, oldest[games])
            time_best_play(Path(scratch, f"otto {repeat}"))
            time_photographs(Path(scratch, f"empty {repeat}"))
            time_commands()
    print(f"{f'Medians of {REPEATS}':52}{'clock, s':>10}{'processor, s':>14}{'server, MB':>12}")
    for name, taken in samples.items():
        seconds, used, megabytes = map(statistics.median, zip(*taken, strict=True))
        print(f"{name:52}{seconds:10.2f}{used:14.2f}{f'{megabytes:.0f}' if megabytes else '':>12}")


if __name__ == "__main__":
    main()
