"""Kills the real server at seeded random moments of one long game, and checks that each restart has lost nothing.

    python -m tools.benchmarks.kills [KILLS]

Taps follow each other without a break, so most kills fall inside a write. The expected game is worked out apart from
the server. A tap that was never answered may or may not be on disk; it is sent again, and has to count once.
"""

import random
import sys
import tempfile
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from companion.games.report import report
from companion.games.setup import new_header
from companion.games.state import Game
from companion.store import DATABASE, Store
from companion.store.log import Origin
from tools.serving import Served
from tools.simulator.taps import tapped_game

HEADER = new_header("wordspiel", ("Ann", "Bob", "Cy"), rounds=50)
LONGEST_LIFE = 0.25  # seconds of tapping
EARLY_SHARE = 0.1  # of the kills, which fall while the server is starting
LONGEST_START = 1.5


def without_times(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: without_times(item) for name, item in value.items() if name != "at"}
    return [without_times(item) for item in value] if isinstance(value, list) else value


def run(folder: Path, kills: int, seed: int = 1) -> Counter[str]:
    rng, tally = random.Random(seed), Counter[str]()
    with Store(folder) as store:
        game_id = store.log.create(HEADER, Origin.TABLE)
    script = tapped_game(HEADER, seed)
    acknowledged, (tap, after) = Game(HEADER), next(script)
    for _ in range(kills):
        early, moment = rng.random() < EARLY_SHARE, rng.random()
        with Served(folder, "--source", "browser") as server:
            killer = threading.Timer(moment * (LONGEST_START if early else LONGEST_LIFE), server.kill)
            if not early:
                resumed = without_times(server.report())
                tally["restarts checked"] += 1
                tally["restarts that differ"] += resumed not in (report(acknowledged), report(after))
                tally["unanswered taps found on disk"] += resumed == report(after) != report(acknowledged)
            killer.start()
            with suppress(ConnectionError):
                while not early:
                    status, body = server.request(tap.path, tap.form, tap.command.request)
                    assert status < 300, (tap, body)
                    tally["taps acknowledged"] += 1
                    acknowledged, (tap, after) = after, next(script)
            killer.join()
        tally["kills"] += 1
        tally["kills while starting"] += early
        tally["kills inside a write"] += not early and (folder / f"{DATABASE}-journal").stat().st_size > 0
    with Store(folder) as store:
        revision = store.log.load(game_id).game.revision
    tally["events lost or doubled"] += revision not in (acknowledged.revision, after.revision)
    return tally


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tally = run(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 200)
    for name, number in tally.items():
        print(f"{name:32}{number:6}")
    sys.exit(bool(tally["restarts that differ"] or tally["events lost or doubled"]))


if __name__ == "__main__":
    main()
