"""Which characters stand in one row, which way it reads, and the slot of each."""

from collections.abc import Sequence

import numpy as np

from vision.cards import NO_LETTER, FoundCard
from vision.layout.perspective import baselines, centres
from vision.signs import TURN_ALIKE

OFF_LINE = 0.6  # letter heights that a character may stand above or below the row
SIZE_RATIO = 1.6  # between a character and the row beside it
LONGEST_HOLE = 5.6  # slots: a window and two characters that were not found
DOUBLED = 0.45  # two finds this share of a slot apart are one character
SLOPPY = 0.2  # slots
# Negative log odds of a step over no empty slot, half a window, a whole one, and characters that were not found.
SPAN_COSTS = np.array([0.0, 3.0, 1.5, 6.0, 7.0, 8.0])
LINE_REACH = 14  # letter heights to either side, in which a line finds its support
ALONG_THE_LINE = 0.6  # the cosine of a character's angle to it


def longest_row(cards: Sequence[FoundCard], mirrored: bool = False) -> list[FoundCard]:
    """The characters of the longest row, in reading order."""
    if len(cards) < 2:
        return list(cards)
    points, sizes = centres(cards), np.array([max(card.size, 1.0) for card in cards])
    weights = np.array([0.3 if card.letter == NO_LETTER else 0.5 + card.confidence / 2 for card in cards])
    runs = [_run(points, sizes, first, heading) for first, heading in _likely_lines(points, sizes, baselines(cards))]
    row = [cards[index] for index in max(runs, key=lambda run: weights[run].sum(), default=[int(weights.argmax())])]
    heading = complex(row[-1].x - row[0].x, row[-1].y - row[0].y) * (-1 if mirrored else 1)
    trust = [0.15 if card.letter in TURN_ALIKE or not card.letter.isalpha() else card.confidence for card in row]
    return _without_doubles(row if np.dot(trust, (baselines(row) * np.conj(heading)).real) >= 0 else row[::-1])


def slots_of(row: Sequence[FoundCard]) -> list[int]:
    """Each character's slot, from 0. Perspective makes the pitch drift along the row, so it is fitted as a trend."""
    if len(row) < 2:
        return [0] * len(row)
    steps = np.maximum(_steps(centres(row)), 1e-3)
    middles = np.cumsum(steps) - steps / 2
    pitch = np.array([_pitch(steps[max(0, index - 4) : index + 5]) for index in range(len(steps))])
    for _ in range(2):
        spans = _spans(steps / pitch)
        pitch = np.polyval(np.polyfit(middles, steps / spans, int(len(steps) >= 7), w=np.sqrt(spans)), middles)
        pitch = np.maximum(pitch, 1e-3)
    return [0, *np.cumsum(_spans(steps / pitch)).tolist()]


def _spans(steps: np.ndarray) -> np.ndarray:
    """Steps in whole slots, at the scale that makes them likeliest: a pair's letters are often printed close."""
    scales = np.geomspace(0.8, 1.25, 19)[:, None, None]
    off = (steps[None, :, None] / scales - np.arange(1, len(SPAN_COSTS) + 1)) / SLOPPY
    costs = off**2 / 2 + SPAN_COSTS + np.log(scales)
    return costs[costs.min(axis=2).sum(axis=1).argmin()].argmin(axis=1) + 1


def _steps(points: np.ndarray) -> np.ndarray:
    """Distances along the row, so that a card laid high or low makes no longer step."""
    index = np.arange(len(points) - 1)
    way = points[np.minimum(index + 4, len(points) - 1)] - points[np.maximum(index - 3, 0)]
    return (np.diff(points) * np.exp(-1j * np.angle(way))).real


def _pitch(steps: np.ndarray) -> float:
    """Most steps are of one slot, and few are shorter."""
    steps = abs(steps)
    return float(np.median(steps[steps < 1.5 * np.sort(steps)[(len(steps) - 1) // 2] + 1e-6]))


def _likely_lines(points: np.ndarray, sizes: np.ndarray, directions: np.ndarray) -> list[tuple[int, complex]]:
    """A few lines, each as a character on it and a heading, through different groups of characters."""
    first, second = np.triu_indices(len(points), 1)
    way = points[second] - points[first]
    heading = np.exp(1j * np.angle(way))
    near = abs(way) < LINE_REACH * sizes[first]
    first, heading = first[near], heading[near]
    seen = (points[None, :] - points[first, None]) / heading[:, None] / sizes[first, None]
    alike = abs(np.log(sizes[None, :] / sizes[first, None])) < np.log(SIZE_RATIO)
    along = abs((directions[None, :] / heading[:, None]).real) > ALONG_THE_LINE
    support = (
        np.maximum(0, 1 - (seen.imag / OFF_LINE) ** 2) * (abs(seen.real) < LINE_REACH) * alike * np.where(along, 1, 0.3)
    )
    lines = []
    for _ in range(3):
        if len(support) and support.sum(axis=1).max() > 0.5:
            best = int(support.sum(axis=1).argmax())
            lines.append((int(support[best].argmax()), complex(heading[best])))
            support[:, support[best] > 0] = 0
    return lines


def _run(points: np.ndarray, sizes: np.ndarray, first: int, heading: complex) -> list[int]:
    """Walks both ways from one character. Cards laid by hand make a row that bends, so the line follows them."""
    run = [first]
    for way in (heading, -heading, heading):
        if len(run) > 1 and ((points[run[-1]] - points[run[0]]) / way).real < 0:
            run.reverse()
        while (found := _next_in_line(points, sizes, run, way)) is not None:
            run.append(found)
    return run


def _next_in_line(points: np.ndarray, sizes: np.ndarray, run: list[int], way: complex) -> int | None:
    last = points[run[-8:]]
    size = float(np.median(sizes[run[-5:]]))
    span = last[-1] - last[0]
    heading = np.exp(1j * np.angle(span + way * size * (6 if len(run) < 8 else 0.5)))
    pitch = max(_pitch(abs(np.diff(last))), 0.6 * size) if len(last) > 3 else 1.5 * size
    ahead = ((points - last[-1]) / heading).real
    aside = abs(((points - last[-3:].mean()) / heading).imag)
    fits = (ahead > 0) & (ahead < LONGEST_HOLE * pitch) & (aside < OFF_LINE * size + 0.2 * pitch + 0.05 * ahead)
    fits &= abs(np.log(sizes / size)) < np.log(SIZE_RATIO)
    fits[run] = False
    return int(np.where(fits, ahead, np.inf).argmin()) if fits.any() else None


def _without_doubles(row: list[FoundCard]) -> list[FoundCard]:
    while len(row) > 3:
        steps = _steps(centres(row))
        ratios = [step / max(_pitch(steps[max(0, at - 4) : at + 5]), 1e-3) for at, step in enumerate(steps)]
        at = int(np.argmin(ratios))
        if ratios[at] > DOUBLED:
            break
        del row[min(at, at + 1, key=lambda index: row[index].confidence * (row[index].letter != NO_LETTER))]
    return row
