"""Recordings of untidy films with the watcher's own mistakes in them, and frames all the way to a score."""

from collections import Counter
from pathlib import Path

import pytest

from companion.referee.contract import Ask
from companion.session.replay import replay
from tools.following.grading import answered, unanswered
from tools.following.recording import load
from tools.simulator.films import random_film
from vision.sources.source import Frame

EVIDENCE = Path(__file__).parents[2] / "fixtures" / "evidence"  # the first seeds from 501, as they came


def totals(game, grade):
    return sum((grade(load(file)) for file in sorted(EVIDENCE.glob(f"{game}-*"))), Counter())


@pytest.mark.parametrize(("game", "turns", "exact", "doubted"), [("wordspiel", 0.85, 2, 2), ("otto", 0.95, 3, 2)])
def test_with_nobody_to_ask_most_turns_are_right_and_no_score_is_silently_wrong(game, turns, exact, doubted):
    figures = totals(game, unanswered)
    assert figures["silent"] == 0
    assert figures["right"] >= turns * figures["turns"]
    assert figures["exact"] >= exact
    assert figures["doubted"] <= doubted


@pytest.mark.parametrize(("game", "table", "tally", "taps"), [("wordspiel", 0.95, 0.7, 0.5), ("otto", 1, 0.95, 0.45)])
def test_with_a_table_that_answers_every_score_is_exact_at_a_few_taps(game, table, tally, taps):
    figures = totals(game, answered)
    assert (figures["exact"], figures["false_ends"]) == (figures["games"], 0)
    assert figures["table"] >= table * figures["turns"]
    assert figures["tally"] >= tally * figures["turns"]
    assert figures["taps"] <= taps * figures["turns"]


def allow_rare_words(session, _):
    if (question := session.question) and question.ask is Ask.WORD:
        session.answer(question.id, True)


@pytest.mark.parametrize(("game", "short"), [("wordspiel", {"hand": 5}), ("otto", {"turns": 4, "printed": True})])
def test_a_calm_film_goes_from_frames_to_the_exact_score(game, short):
    film = random_film(game, 1, habits={}, camera=(), busy=False, **short)
    frames = (Frame(time, image) for time, image in film.frames())
    followed = replay(frames, film.game.header, onlooker=allow_rare_words).game
    assert (followed.finished, followed.scores, followed.provisional) == (True, film.game.scores, False)
    assert followed.rules.sequence(followed.position) == followed.rules.sequence(film.game.position)
