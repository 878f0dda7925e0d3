"""Sums up a visit once it is over: where the arm came from, where its hand paused, and whether that was at the deck."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from vision.cards import Image, Point
from vision.observation import Deck, Pause
from vision.watching.arms import Visit, fingertips

SLOW = 3.5  # card widths a second
SAME_SPOT = 0.55  # card widths


def find_pauses(visit: Visit, settled: Image, unit: float, scale: float) -> tuple[Pause, ...]:
    """Cards that the hand laid were part of its outline at the time; the table as it has settled takes them out."""
    path: list[tuple[float, np.ndarray]] = []
    for glimpse in visit.glimpses:
        columns, rows = glimpse.points.astype(int).T
        seen, table = glimpse.small[rows, columns].astype(np.float32), settled[rows, columns].astype(np.float32)
        shade = ((seen.sum(axis=1) + 1) / (table.sum(axis=1) + 1)).clip(0.7, 1.15)[:, None]
        differs = np.abs(seen - table * shade).max(axis=1) > 8 + 0.06 * seen.max(axis=1)
        points = _without_specks(glimpse.points[differs], settled.shape[:2])
        if len(points) > 0.3 * unit**2:
            path.append((glimpse.time, fingertips(points, glimpse.root, unit)))
    if not path:
        return ()
    frame_s = float(np.median(np.diff([time for time, _ in path]))) if len(path) > 1 else 0.1
    runs = [[path[0]]]
    for (earlier, before), (time, tip) in pairwise(path):
        slow = math.dist(before, tip) <= SLOW * unit * (time - earlier)
        if slow and math.dist(np.mean([place for _, place in runs[-1]], axis=0), tip) <= SAME_SPOT * unit:
            runs[-1].append((time, tip))
        else:
            runs.append([(time, tip)])
    root = visit.glimpses[len(visit.glimpses) // 2].root
    deepest = max(runs, key=lambda run: math.dist(run[0][1], root))
    pauses = []
    for run in runs:
        if len(run) > 1 or run is deepest:
            x, y = (np.median([place for _, place in run], axis=0) + 0.5) * scale
            pauses.append(Pause(float(x), float(y), run[0][0], run[-1][0] - run[0][0] + frame_s))
    return tuple(pauses)


def _without_specks(points: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    columns, rows = points.astype(int).T + 1
    marked = np.zeros((shape[0] + 2, shape[1] + 2), np.uint8)
    marked[rows, columns] = 1
    neighbours = sum(marked[rows + down, columns + across] for down in (-1, 0, 1) for across in (-1, 0, 1))
    return points[neighbours >= 6]


def find_bearing(visit: Visit, size: tuple[int, int]) -> float:
    """Follows the arm back to where a shoulder would be, since its way into the picture depends on its goal."""
    deepest = max(visit.glimpses, key=lambda glimpse: math.dist(glimpse.root, glimpse.tip))
    half = np.array(size) / 2
    root, backwards = deepest.root - half, deepest.root - deepest.tip
    backwards /= max(1e-6, float(np.hypot(*backwards)))
    radius, along = 1.05 * half.max(), float(root @ backwards)
    beyond = -along + math.sqrt(max(0.0, along**2 + radius**2 - float(root @ root)))
    x, y = root + backwards * max(0.0, beyond)
    return math.degrees(math.atan2(x, -y)) % 360


def took_from(deck: Deck, pauses: Sequence[Pause], handled: Sequence[Point]) -> float:
    """How likely it is that a card was taken. `handled` is where this hand laid, lifted or moved cards."""
    best = 0.0
    handled = [place for place in handled if math.dist(place, deck.centre) > 0.5 * deck.width]  # not its own print
    for pause in pauses:
        away = math.dist(pause.place, deck.centre) / deck.width
        rival = min((math.dist(pause.place, place) / deck.width for place in handled), default=math.inf)
        near = _step(deck.radius - away, 0.12) * _step(rival - away, 0.12)
        # Picking up a card takes a moment; a hand that stays much longer may only be lying there.
        long_enough = _step(pause.seconds - 0.2, 0.05) * (1 - 0.4 * _step(pause.seconds - 1.8, 0.2))
        best = max(best, near * long_enough)
    return best


def _step(value: float, softness: float) -> float:
    return 0.5 + 0.5 * math.tanh(value / softness / 2)
