"""Kills the real server at seeded random moments of one long game, and checks that each restart has lost nothing.

    python -m tools.benchmarks.kills [KILLS]

Taps follow each other without a break, so the kills fall before, inside and after writes. The expected game is worked
out apart from the server. A tap that was never answered may or may not be on disk; it is sent again, and has to count
once.
"""

import random
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from companion.rules.commands import Command, Enter, Undo
from companion.rules.moves import Challenge, Confirm, action_of, cards_of, player_of
from companion.rules.report import report
from companion.rules.setup import new_header
from companion.rules.state import Game
from companion.store import DATABASE, Store
from companion.store.log import Origin
from tools.serving import Served
from tools.simulator.taps import tapped_game

# With open bluffs, the server's report has every verdict to compare.
HEADER = new_header("wordspiel", ("Ann", "Bob", "Cy", "Dee", "Eli", "Flo"), rounds=50, secret_bluffs=False)
MOST_TAPS = 3  # before a kill is timed
EARLY_SHARE = 0.1  # of the kills, which fall while the server is starting
LONGEST_START = 1.5  # seconds


def without_times(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: without_times(item) for name, item in value.items() if name != "at"}
    return [without_times(item) for item in value] if isinstance(value, list) else value


def request_for(command: Command, after: Game) -> tuple[str, dict[str, object]]:
    """The address and the form with which the dashboard gives that command."""
    if not isinstance(command, Enter):
        return "/table/undo" if isinstance(command, Undo) else "/table/redo", {}
    move, hands = command.move, after.position.hands
    if isinstance(move, Challenge):
        return f"/table/challenges/{move.play}", {}
    if isinstance(move, Confirm):
        return "/table/moves/counts", {"holder": list(hands), "count": list(hands.values())}
    letters = after.rules.write_cards(cards_of(move))
    as_cards = f"{len(letters)} {letters}"  # also where they could be a word that begins on the chain
    return f"/table/moves/{action_of(move)}", {"player": player_of(move), "letters": letters, "reading": as_cards}


class Trial:
    def __init__(self, folder: Path, seed: int) -> None:
        with Store(folder) as store:
            self._game_id = store.log.create(HEADER, Origin.TABLE)
        self.tally = Counter[str]()
        self._folder, self._rng = folder, random.Random(seed)
        self._script = tapped_game(HEADER, seed)
        self._acknowledged = Game(HEADER)
        self._tap, self._after = next(self._script)

    def kill_once(self) -> None:
        early, taps, moment = self._rng.random() < EARLY_SHARE, self._rng.randint(1, MOST_TAPS), self._rng.random()
        with Served(self._folder, "--source", "browser") as server:
            if early:
                time.sleep(moment * LONGEST_START)
            else:
                self._check(server)
                # Measured in taps, so that a slow computer is killed at the same points of a write as a quick one.
                killer = threading.Timer(moment * min(self._send(server) for _ in range(taps)) * 2, server.kill)
                killer.start()
                with suppress(ConnectionError):
                    while True:
                        self._send(server)
                killer.join()
        self.tally["kills"] += 1
        self.tally["kills while starting"] += early
        self.tally["kills inside a write"] += not early and (self._folder / f"{DATABASE}-journal").stat().st_size > 0

    def count_events(self) -> None:
        with Store(self._folder) as store:
            revision = store.log.load(self._game_id).game.revision
        self.tally["events lost or doubled"] += revision not in (self._acknowledged.revision, self._after.revision)

    def _check(self, server: Served) -> None:
        resumed, acknowledged, after = without_times(server.report()), report(self._acknowledged), report(self._after)
        self.tally["restarts checked"] += 1
        self.tally["restarts that differ"] += resumed not in (acknowledged, after)
        self.tally["unanswered taps found on disk"] += resumed == after != acknowledged

    def _send(self, server: Served) -> float:
        """Gives the seconds that the answer took."""
        began = time.monotonic()
        status, body = server.request(*request_for(self._tap.command, self._after), self._tap.command.request)
        seconds = time.monotonic() - began
        assert status < 300, (self._tap, body)
        self.tally["taps acknowledged"] += 1
        self._acknowledged, (self._tap, self._after) = self._after, next(self._script)
        return seconds


def run(folder: Path, kills: int, seed: int = 1) -> Counter[str]:
    trial = Trial(folder, seed)
    for _ in range(kills):
        trial.kill_once()
    trial.count_events()
    return trial.tally


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tally = run(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 200)
    for name, number in tally.items():
        print(f"{name:32}{number:6}")
    sys.exit(bool(tally["restarts that differ"] or tally["events lost or doubled"]))


if __name__ == "__main__":
    main()
