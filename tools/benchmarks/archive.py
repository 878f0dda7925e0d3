"""The dashboard's pages with 1,000 past games, against the same pages with 10.

python -m tools.benchmarks.archive
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from companion.rules.setup import new_header
from companion.service.service import Service
from companion.store import DATABASE, Store
from companion.store.log import Origin
from companion.web.app import create_app
from tools.simulator.taps import tapped_game

HEADER = new_header("wordspiel", ("Ann", "Bob", "Cy", "Dee"))
FEW, MANY = 10, 1000
REPEATS = 7


def fill(folder: Path, games: int) -> str:
    """With five-round games. Gives the id of the oldest."""
    events = [event for tap, _ in tapped_game(HEADER, seed=1) for event in tap.events]
    with Store(folder) as store:
        ids = [store.log.create(HEADER, Origin.TABLE, events) for _ in range(games - 1)]
        store.log.create(HEADER, Origin.TABLE, events[:-20])
        print(f"Summing up {games} games, once: {milliseconds(store.archive.played):.0f} ms")
    return ids[0]


def milliseconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return 1000 * (time.process_time() - began)


def measure(folder: Path, oldest: str) -> dict[str, float]:
    """Each page as it is first asked for after a start, when nothing is in memory."""
    pages = {
        "home": "/home",
        "new game": "/new",
        "table": "/table",
        "past games": "/games",
        "past games, last page": f"/games?page={MANY}",
        "players": "/players",
        "the oldest game": f"/games/{oldest}",
    }
    times = {"opening the folder": milliseconds(lambda: Store(folder).close())}
    with Store(folder) as store:
        service = Service(store)
        service.games.resume_unfinished()
        client = create_app(service).test_client()

        def visit(path: str) -> None:
            assert client.get(path).status_code == 200, path

        for name, path in pages.items():
            visit(path)  # compiles its templates
            store.summaries.from_the_log.cache_clear()
            times[name] = milliseconds(lambda: visit(path))  # noqa: B023
    return times


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(games)) for games in (FEW, MANY)]
        oldest = [fill(folder, int(folder.name)) for folder in folders]
        runs = [[measure(*each) for each in zip(folders, oldest, strict=True)] for _ in range(REPEATS)]
        megabytes = (folders[1] / DATABASE).stat().st_size / 1e6
    print(f"{'processor time, ms':24}{FEW:>8}{MANY:>8}   ratio")
    for name in runs[0][0]:
        few, many = (statistics.median(run[side][name] for run in runs) for side in (0, 1))
        print(f"{name:24}{few:8.1f}{many:8.1f}{many / few:8.2f}")
    print(f"{MANY} games take {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
