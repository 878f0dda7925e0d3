"""The likeliest path through loose cards, by a beam search from the outside in.

A path pays for uneven steps, sharp turns and cards that lie askew, and earns a reward for each card on it. Turns of a
spiral can lie as near as its cards, so a jump inwards looks cheap at first. But it leaves unused cards on the outer
side, which the true chain never does, and the search charges for those at once. Costs are about negative log odds.
"""

from dataclasses import dataclass, fields

import numpy as np

NEIGHBOURS_TRIED = 14
PATHS_KEPT = 96
STEP_SPREAD = 0.22  # of the logarithm of a step over the steps before it
STEP_MEMORY = 0.72
MISSED_COSTS = np.array([0.0, 4.0, 7.5, 10.5])  # of a step over no, one, two or three cards that were not found
USUAL_TURN, INWARD_SPREAD, OUTWARD_SPREAD = 0.2, 0.45, 0.38  # radians
TURN_WEIGHT = 1.1
ASKEW_SPREAD, ASKEW_LIMIT = 0.3, 2.5
LEAP_SHARE = 1.5
PASSED_COST = 4.0  # while a card on the outer side is unused
RETURN_COST = 1.0  # for taking such a card after all, as a chain does that snakes to stay on the table
OUTER_REACH = 3.5  # steps
MIDWAY_COST = 2.25  # weighs against starting at a card that the chain could have reached
LEAPT_OVER = (0.3, 0.2)  # of a step: along it from its middle, and to its side
DEAREST_STEP = 12
REMEMBERED_STEP = 5.0


@dataclass(frozen=True)
class _Links:
    """The steps from each card to its nearest neighbours: cards x neighbours."""

    target: np.ndarray
    heading: np.ndarray  # complex, of length one
    length: np.ndarray  # logarithm
    cost: np.ndarray  # for running askew of its cards, and for leaping over others
    outer: np.ndarray  # one more axis in front, for the two hands, and one behind: the cards on the outer side


@dataclass(frozen=True)
class _Beam:
    """Paths of equal length, one a row."""

    cards: np.ndarray
    hand: np.ndarray  # 0 for a path that bends clockwise, 1 for the other way
    heading: np.ndarray
    step: np.ndarray  # logarithm of the expected step
    cost: np.ndarray
    handicap: np.ndarray  # guides the search, and is no part of the cost
    used: np.ndarray
    passed: np.ndarray

    def best(self) -> "_Beam":
        outlook = self.cost + self.handicap + PASSED_COST * (self.passed & ~self.used).sum(axis=1)
        order = np.argsort(outlook)
        count = self.used.shape[1]
        ending = (self.cards[order, -2] * count + self.cards[order, -1]) * 2 + self.hand[order]
        keep = order[np.sort(np.unique(ending, return_index=True)[1])[:PATHS_KEPT]]
        return _Beam(*(getattr(self, field.name)[keep] for field in fields(self)))


def likeliest_path(points: np.ndarray, baselines: np.ndarray, rewards: np.ndarray, known: int = 0) -> list[int]:
    """The cards of the chain from one end to the other. Points and the letters' baselines are complex numbers.

    The first `known` cards are remembered to follow each other.
    """
    if len(points) < 2:
        return list(range(len(points)))
    links, usual = _links(points, baselines, rewards)
    source = np.arange(len(points))[:, None]
    links.cost[(abs(links.target - source) == 1) & (np.maximum(links.target, source) < known)] -= REMEMBERED_STEP
    beam = _starts(links, usual, rewards)
    lowest, path = -rewards.max(), [int(rewards.argmax())]
    while len(beam.cost):
        if beam.cost.min() < lowest:
            lowest, path = beam.cost.min(), beam.cards[beam.cost.argmin()].tolist()
        beam = _extend(beam.best(), links, rewards)
    return path


def _surprise(deviation: np.ndarray) -> np.ndarray:
    """Heavy tails: people are now and then much sloppier than usual."""
    return 4.0 * np.log1p(deviation**2 / 7.0)


def _step_cost(excess: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cost of steps by their logarithm over the expected one, and how many cards each spans."""
    cost, spans = _surprise(excess / STEP_SPREAD), np.ones(excess.shape)
    for missed in range(1, len(MISSED_COSTS)):
        other = MISSED_COSTS[missed] + _surprise((excess - np.log(missed + 1)) / STEP_SPREAD)
        spans[other < cost] = missed + 1
        cost = np.minimum(cost, other)
    return np.where(excess > np.log(len(MISSED_COSTS) + 0.6), np.inf, cost), spans


def _turn_cost(turn: np.ndarray, hand: np.ndarray) -> np.ndarray:
    inward = np.angle(turn) * (1 - 2 * hand) - USUAL_TURN
    return TURN_WEIGHT * _surprise(inward / np.where(inward > 0, INWARD_SPREAD, OUTWARD_SPREAD)) + 8 * np.maximum(
        0, abs(inward) - 1.5
    )


def _links(points: np.ndarray, baselines: np.ndarray, rewards: np.ndarray) -> tuple[_Links, np.ndarray]:
    """The possible steps, and the logarithm of the usual step around each card."""
    offsets = points[None, :] - points[:, None]
    distances = np.maximum(abs(offsets), 1e-3)
    np.fill_diagonal(distances, np.inf)
    target = np.argsort(distances, axis=1)[:, : min(NEIGHBOURS_TRIED, len(points) - 1)]
    length = np.take_along_axis(distances, target, axis=1)
    heading = np.exp(1j * np.angle(np.take_along_axis(offsets, target, axis=1)))
    usual = 1.05 * np.median(length[target[:, :8], 0], axis=1)

    seen = offsets[:, None, :] / heading[:, :, None]  # every card, as seen along every step
    reach = OUTER_REACH * usual[:, None, None]
    beside = abs(seen.real - length[:, :, None] / 2) < length[:, :, None] / 2 + 0.15 * abs(seen.imag)
    beside &= (abs(seen.imag) < reach) & (abs(seen.imag) > 0.1 * reach)
    outer = np.stack([beside & (seen.imag < 0), beside & (seen.imag > 0)])
    along = seen / length[:, :, None]
    leapt = (abs(along.real - 0.5) < LEAPT_OVER[0]) & (abs(along.imag) < LEAPT_OVER[1])
    cost = _askew(baselines, target, heading) + LEAP_SHARE * (leapt @ np.maximum(rewards - rewards.max() / 2, 0))
    return _Links(target, heading, np.log(length), cost, outer), np.log(usual)


def _askew(baselines: np.ndarray, target: np.ndarray, heading: np.ndarray) -> np.ndarray:
    """What each step pays for not running along its two cards, at a table where cards do follow the chain."""
    axes = baselines**2  # a letter that is read upside down has the same axis
    habit = np.mean(heading[:, :2] ** 2 / axes[:, None])
    trust = np.clip((abs(habit) - 0.3) / 0.3, 0, 1) * np.clip((0.9 - abs(axes.mean())) / 0.2, 0, 1)
    ends = (np.angle(heading**2 / end * np.conj(habit)) / 2 for end in (axes[:, None], axes[target]))
    return trust * sum(np.minimum(0.25 * (end / ASKEW_SPREAD) ** 2, ASKEW_LIMIT / 2) for end in ends)


def _starts(links: _Links, usual: np.ndarray, rewards: np.ndarray) -> _Beam:
    count, neighbours = links.target.shape
    hand, first, link = (axis.ravel() for axis in np.indices((2, count, neighbours)))
    second, heading, length = links.target[first, link], links.heading[first, link], links.length[first, link]
    cost, spans = _step_cost(length - usual[first])
    step = (usual[first] + length - np.log(spans)) / 2
    arriving = (
        _step_cost(links.length[first] - step[:, None])[0]
        + _turn_cost(heading[:, None] / -links.heading[first], hand[:, None])
        + links.cost[first]
    ).min(axis=1)
    alone = np.eye(count, dtype=bool)
    return _Beam(
        cards=np.stack([first, second], axis=1),
        hand=hand,
        heading=heading,
        step=step,
        cost=cost + links.cost[first, link] - rewards[first] - rewards[second],
        handicap=MIDWAY_COST * np.maximum(0, 5 - arriving),
        used=alone[first] | alone[second],
        passed=links.outer[hand, first, link],
    )


def _extend(beam: _Beam, links: _Links, rewards: np.ndarray) -> _Beam:
    last, rows = beam.cards[:, -1], np.arange(len(beam.cost))[:, None]
    target = links.target[last]
    step_cost, spans = _step_cost(links.length[last] - beam.step[:, None])
    added = step_cost + _turn_cost(links.heading[last] / beam.heading[:, None], beam.hand[:, None]) / spans**0.5
    added += links.cost[last] + RETURN_COST * beam.passed[rows, target] - rewards[target]
    row, link = np.nonzero((added < DEAREST_STEP) & ~beam.used[rows, target])
    card, source = target[row, link], last[row]
    used = beam.used[row]
    used[np.arange(len(row)), card] = True
    taken = links.length[source, link] - np.log(spans[row, link])
    return _Beam(
        cards=np.column_stack([beam.cards[row], card]),
        hand=beam.hand[row],
        heading=links.heading[source, link],
        step=STEP_MEMORY * beam.step[row] + (1 - STEP_MEMORY) * taken,
        cost=beam.cost[row] + added[row, link],
        handicap=beam.handicap[row],
        used=used,
        passed=beam.passed[row] | links.outer[beam.hand[row], source, link],
    )
