"""Fits the weights so that, after each true move, the accounts with the true tally get as much weight as they can."""

import tomllib
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from companion.referee.contract import Call
from companion.referee.referee import Referee
from companion.referee.weights import Weights
from companion.rules.state import Game
from tools.fitting.following import follow
from tools.fitting.recording import Recording

PRIORS = Weights(tomllib.loads(Path(__file__).with_name("priors.toml").read_text(encoding="utf-8")))
NAMES = tuple(PRIORS)
SPREAD = 0.12  # of a weight around its prior, as a share of that; a simulator is not a family
SEEN_BY_S = 1.2  # after an arm has left
REPEATS = 2.5  # about how many contests one decision shows up in
HOPELESS = 0.003  # the share of contests that the true account loses whatever the weights


@dataclass(frozen=True)
class Contest:
    """The beam after one true move."""

    cues: np.ndarray  # a row for each account, the likeliest first
    rest: np.ndarray  # what their costs have besides
    right: np.ndarray
    doubt: float


def contests(recording: Recording, weights: Weights) -> list[Contest]:
    tallies, found = recording.truth["tallies"], dict[int, Contest]()
    times = [tally[0] for tally in tallies]

    def watch(referee: Referee, game: Game, call: Call, time: float) -> None:
        index = bisect_right(times, time + 0.5) - 1
        if index >= 0 and time < times[index] + SEEN_BY_S:
            _, number, hands, points = tallies[index]
            beam, true = referee.search.beam, (number, hands, _scored(points))
            cues = np.array([[one.cues.get(name, 0.0) for name in NAMES] for one in beam])
            rest = np.array([one.cost - weights.cost(one.cues) for one in beam])
            right = [
                (one.position.round, dict(one.position.hands), _scored(one.position.points)) == true for one in beam
            ]
            found[index] = Contest(cues - cues[0], rest, np.array(right), referee.search.doubt)

    follow(recording, weights, watch)
    return list(found.values())


def fit(all_contests: Iterable[Contest]) -> Weights:
    """Maximum a posteriori, by gradient descent on weights in units of their spread."""
    open_ones = [one for one in all_contests if one.right.any() and not one.right.all()]
    prior = np.array([PRIORS[name] for name in NAMES])
    spread, shift, speed = SPREAD * np.abs(prior), np.zeros(len(NAMES)), np.zeros(len(NAMES))
    for _ in range(400):
        slope = sum((_slope(one, prior + spread * shift) for one in open_ones), np.zeros(len(NAMES)))
        speed = 0.8 * speed + (slope * spread / REPEATS + shift).clip(-3, 3)
        shift -= 0.004 * speed
    return Weights({name: round(float(weight), 2) for name, weight in zip(NAMES, prior + spread * shift, strict=True)})


def calibration(all_contests: Sequence[Contest], bounds: Sequence[float]) -> list[tuple[int, float, float]]:
    """For each band of doubt: how many contests, their mean doubt, and how often the best account was wrong."""
    bands = [[one for one in all_contests if low <= one.doubt < high] for low, high in pairwise(bounds)]
    return [
        (len(band), float(np.mean([one.doubt for one in band])), float(np.mean([not one.right[0] for one in band])))
        if band
        else (0, np.nan, np.nan)
        for band in bands
    ]


def _slope(contest: Contest, weights: np.ndarray) -> np.ndarray:
    costs = contest.cues @ weights + contest.rest
    shares = np.exp(costs.min() - costs)
    shares /= shares.sum()
    right = shares * contest.right
    return (right @ contest.cues - right.sum() * (shares @ contest.cues)) / (right.sum() + HOPELESS)


def _scored(points: Mapping[str, int]) -> dict[str, int]:
    return {player: score for player, score in points.items() if score}
