"""The chart of a game's scores, and its best words."""

import math
from dataclasses import dataclass

from companion.web.public_game import PublicGame, PublicPlay

LEFT, RIGHT, TOP, BOTTOM = 40, 430, 16, 220  # of the plot, in past/chart.html
LABEL_HEIGHT = 26
MOST_TICKS = 5
BEST_WORDS = 5


@dataclass(frozen=True)
class ScoreLine:
    player: str
    points: list[tuple[float, float]]
    label_y: float


@dataclass(frozen=True)
class Chart:
    lines: list[ScoreLine]
    levels: list[tuple[int, float]]  # a score and its height
    stages: list[tuple[int, float]]  # a round or turn number and its place
    by_turn: bool


def running_scores(public: PublicGame) -> list[dict[str, int]]:
    """Everyone's total at the start and after each round; where turns are scored, after each turn."""
    game = public.game
    totals = [dict.fromkeys(public.scores, 0)]
    if scored := [step for step in game.steps if step.is_scored]:
        for step in scored:
            points = 0 if game.is_secret(step) else step.points
            totals.append({**totals[-1], step.player: totals[-1][step.player] + points})
        return [*totals[:-1], public.scores]
    for result in game.results:
        totals.append({player: total + result.scores.get(player, 0) for player, total in totals[-1].items()})
    return totals


def chart_of(public: PublicGame) -> Chart | None:
    totals = running_scores(public)
    if len(totals) < 2:
        return None
    scores = [score for total in totals for score in total.values()]
    step = _round_step(max(scores) - min(scores))
    low, high = step * (min(scores) // step), step * max(1, math.ceil(max(scores) / step))

    def x(stage: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * stage / (len(totals) - 1), 1)

    def y(score: int) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (score - low) / (high - low), 1)

    order = sorted(totals[-1], key=lambda player: -totals[-1][player])
    heights = _spread([y(totals[-1][player]) for player in order])
    return Chart(
        [
            ScoreLine(player, [(x(stage), y(total[player])) for stage, total in enumerate(totals)], height)
            for player, height in zip(order, heights, strict=True)
        ],
        [(score, y(score)) for score in range(low, high + 1, step)],
        [(stage, x(stage)) for stage in range(0, len(totals), _round_step(len(totals) - 1))],
        any(step.is_scored for step in public.game.steps),
    )


def best_words(public: PublicGame) -> list[PublicPlay]:
    return [public.play(step) for step in public.game.best_plays[:BEST_WORDS]]


def _round_step(span: int) -> int:
    steps = (digit * 10**power for power in range(20) for digit in (1, 2, 5))
    return next((step for step in steps if span <= step * MOST_TICKS), span)


def _spread(heights: list[float]) -> list[float]:
    """Moves labels, given from the top down, until none overlaps another."""
    spread: list[float] = []
    for index, height in enumerate(heights):
        lowest = BOTTOM - LABEL_HEIGHT * (len(heights) - 1 - index)
        spread.append(min(lowest, max([height, *(above + LABEL_HEIGHT for above in spread[-1:])])))
    return spread
