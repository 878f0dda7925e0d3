"""How often chains and rows are put in the right order, on simulated readings whose letters are right."""

import re
import time
from collections.abc import Mapping
from typing import Any

import click
import numpy as np

from tools.simulator.sightings import sighted_chain, sighted_row
from vision.layout import ROW, SPIRAL

CHAIN_LENGTHS = (8, 11, 14, 20, 30, 45, 60, 100)
STRIP_COUNTS = (1, 2, 3, 5, 8, 14, 25)
CHAINS: Mapping[str, Mapping[str, Any]] = {
    "spirals": {},
    "no outlines, no deck": {"hints": False},
    "tilted 55 degrees": {"tilt": 55},
    "4 stray cards": {"strays": 4},
    "2 false cards": {"false": 2},
    "2 missed cards": {"missed": 2},
    "rows and arcs": {"line": True},
}
ROWS: Mapping[str, Mapping[str, Any]] = {
    "one mark to a pair": {},
    "one mark to a character": {"mark_each": True},
    "tilted 55 degrees": {"tilt": 55},
    "5 stray letters": {"strays": 5},
}


@click.command()
@click.option("--count", default=300, help="Layouts of each kind.")
@click.option("--seed", default=100)
def main(count: int, seed: int) -> None:
    print("| Chains | Cards in order | Exact, with `_` for each missed card | ms |\n|---|---|---|---|")
    for name, trouble in CHAINS.items():
        print(f"| {name} | {_chains(np.random.default_rng(seed), count, trouble)} |", flush=True)
    print("\n| Rows | Sequence exact | With marks | ms |\n|---|---|---|---|")
    for name, trouble in ROWS.items():
        print(f"| {name} | {_rows(np.random.default_rng(seed), count, trouble)} |", flush=True)


def _chains(rng: np.random.Generator, count: int, trouble: Mapping[str, Any]) -> str:
    ordered = exact = seconds = 0.0
    for _ in range(count):
        length = rng.integers(3, 14) if trouble.get("line") else rng.choice(CHAIN_LENGTHS)
        reading, sequence = sighted_chain(rng, int(length), **{"tilt": rng.uniform(0, 45), **trouble})
        began = time.process_time()
        found = SPIRAL.arrange(reading).sequence
        seconds += time.process_time() - began
        ordered += found.replace("_", "") == sequence.replace("_", "")
        exact += found == sequence
    return f"{ordered / count:.3f} | {exact / count:.3f} | {1000 * seconds / count:.0f}"


def _rows(rng: np.random.Generator, count: int, trouble: Mapping[str, Any]) -> str:
    ordered = exact = seconds = 0.0
    for _ in range(count):
        strips = int(rng.choice(STRIP_COUNTS))
        reading, sequence, marks = sighted_row(rng, strips, **{"tilt": rng.uniform(0, 45), **trouble})
        began = time.process_time()
        row = ROW.arrange(reading)
        seconds += time.process_time() - began
        ordered += row.sequence == sequence
        exact += row.sequence == sequence and bool(re.fullmatch(marks.replace("*", "."), row.marks or ""))
    return f"{ordered / count:.3f} | {exact / count:.3f} | {1000 * seconds / count:.0f}"


if __name__ == "__main__":
    main()
