"""How quickly the judge answers, against the time that Python takes to import Flask. Run it on a quiet machine."""

import random
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import median, quantiles

from companion.games.wordspiel.hints import hints
from companion.printing.decks import faces
from companion.words import LANGUAGES, Judge

COLD_RUNS, HANDS = 15, 200
JUDGE = ("-m", "companion", "judge")
COMMANDS = {
    "import flask": ("-c", "import flask"),
    "judge a word": (*JUDGE, "apt"),
    "judge a misspelling": (*JUDGE, "seperate"),
    "judge one with two slips": (*JUDGE, "nesesary"),
    "judge a French word": (*JUDGE, "mangeons", "--language", "fr"),
}


def milliseconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return (time.perf_counter() - began) * 1000


def cold_starts() -> dict[str, float]:
    """The commands take turns, so that a busy moment slows them all alike."""
    times: dict[str, list[float]] = {name: [] for name in COMMANDS}
    for _ in range(COLD_RUNS):
        for name, arguments in COMMANDS.items():
            times[name].append(milliseconds(partial(subprocess.run, [sys.executable, *arguments], capture_output=True)))
    return {name: median(taken) for name, taken in times.items()}


def hint_times(language: str) -> list[float]:
    """Hands of ten dealt from the printed letter deck, on chains of thirty cards. The first also opens the list."""
    judge, deck, rng = Judge(language), faces("wordspiel", language), random.Random(0)
    deals = ("".join(rng.sample(deck, 40)) for _ in range(HANDS))
    return [milliseconds(partial(hints, judge, cards[10:], cards[:10])) for cards in deals]


def main() -> None:
    figures = cold_starts()
    for language in LANGUAGES:
        first, *later = hint_times(language)
        figures[f"hint, {language}, the first"] = first
        figures[f"hint, {language}, median"] = median(later)
        figures[f"hint, {language}, 95th percentile"] = quantiles(later, n=20)[-1]
    for name, taken in figures.items():
        print(f"{name:28} {taken:7.1f} ms  {taken / figures['import flask']:5.2f} times import flask")


if __name__ == "__main__":
    main()
