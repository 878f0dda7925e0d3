"""Whole games: recorded evidence with the watcher's own mistakes in it, and frames all the way to a score."""

from pathlib import Path

import pytest
from tools.fitting.following import follow
from tools.fitting.recording import load

from companion.session.replay import replay
from tools.simulator.films import random_film
from vision.sources.source import Frame

EVIDENCE = Path(__file__).parents[2] / "fixtures" / "evidence"  # the first seeds of those that are measured


@pytest.mark.parametrize(("game", "questions_a_turn"), [("wordspiel", 0.2), ("otto", 0.3)])
def test_no_score_is_silently_wrong_and_questions_are_bounded(game, questions_a_turn):
    results = [follow(load(file)) for file in sorted(EVIDENCE.glob(f"{game}-*"))]
    assert [result.silent for result in results] == [False] * 3
    assert sum(len(result.asked) for result in results) <= questions_a_turn * sum(result.turns for result in results)


@pytest.mark.parametrize(("game", "short"), [("wordspiel", {"hand": 5}), ("otto", {"turns": 4, "printed": True})])
def test_a_calm_film_goes_from_frames_to_the_exact_score(game, short):
    film = random_film(game, 1, habits={}, camera=(), busy=False, **short)
    followed = replay((Frame(time, image) for time, image in film.frames()), film.game.header).game
    assert (followed.finished, followed.scores) == (True, film.game.scores)
    assert followed.rules.sequence(followed.position) == followed.rules.sequence(film.game.position)
