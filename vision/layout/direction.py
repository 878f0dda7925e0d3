"""Which end of a chain is its first card. Evidence is in log odds that the chain runs as given."""

import numpy as np

READING_ODDS = 5.0  # that cards which follow the chain were laid left to right
FIRST_WORD_ODDS = 1.0  # the same for the first few cards alone
GROWTH_ODDS = 14.0  # for each unit of the logarithm by which the radius grows
LEAST_BEND = 0.6  # radians, over the whole chain
LEAST_SWEEP = 1.2  # radians around the deck


def runs_backwards(points: np.ndarray, baselines: np.ndarray, piles: np.ndarray) -> bool:
    """Whether the last of these cards was laid first. All three are complex numbers on the flattened table."""
    if len(points) < 2:
        return False
    headings = np.exp(1j * np.angle(np.gradient(points)))
    reading = (headings * np.conj(baselines)).real
    following = np.interp(np.median(abs(reading)), (0.8, 0.93), (0.1, 1))  # cards that all face one way say little
    evidence = (
        READING_ODDS * following * reading.mean() + FIRST_WORD_ODDS * (reading[:3].mean() + reading[-3:].mean()) / 2
    )
    return bool(evidence + _growth(points, piles) < 0)


def _growth(points: np.ndarray, piles: np.ndarray) -> float:
    """A chain winds outwards: around the deck, or around its own middle where no deck is seen."""
    if len(points) < 4:
        return 0.0
    deck = _deck(points, piles)
    around = points - (_middle(points) if deck is None else deck)
    swept = np.unwrap(np.angle(around))
    swept = np.maximum.accumulate((swept - swept[0]) * np.sign(swept[-1] - swept[0]))
    radius = np.log(np.maximum(abs(around), 1e-6))
    # Whole turns apart, the shape and a misplaced middle both cancel; half a turn apart, an oval or a box does.
    for apart, weight in ((2 * np.pi, 3.0), (np.pi, 1.0)):
        if swept[-1] > apart and (deck is not None or apart > np.pi):
            bearings = np.linspace(0, swept[-1] - apart, 12)
            return float(
                GROWTH_ODDS
                * weight
                * np.mean(np.interp(bearings + apart, swept, radius) - np.interp(bearings, swept, radius))
            )
    weight = 0.4 if deck is not None else np.clip(swept[-1] / np.pi - 1, 0, 1)
    return float(GROWTH_ODDS * weight * (radius[-2:].mean() - radius[:2].mean()))


def _deck(points: np.ndarray, piles: np.ndarray) -> complex | None:
    """The pile that the chain winds around most, if it does so at all."""
    swept = [abs(np.angle((points[1:] - pile) * np.conj(points[:-1] - pile)).sum()) for pile in piles]
    bent = abs(np.angle(np.diff(points)[1:] * np.conj(np.diff(points)[:-1])).sum())
    if not swept or max(swept) < max(0.6 * bent, LEAST_SWEEP) or bent < LEAST_BEND:
        return None
    return complex(piles[np.argmax(swept)])


def _middle(points: np.ndarray) -> complex:
    """The centre of the circle that fits best."""
    around = points - points.mean()
    terms = np.column_stack([2 * around.real, 2 * around.imag, np.ones(len(points))])
    x, y, _ = np.linalg.lstsq(terms, abs(around) ** 2, rcond=None)[0]
    return complex(points.mean() + complex(x, y))
