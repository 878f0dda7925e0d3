"""The film simulator shows the game that it says it shows."""

import re
from collections import Counter
from itertools import islice

import numpy as np
import pytest

from companion.printing.decks import faces
from companion.rules.judging import judge_for
from companion.rules.moves import Challenge, Clear
from tools.simulator.films import CAMERA_FAULTS, HABITS, random_film
from tools.simulator.printed import otto_cards
from tools.simulator.sprites import Role

SMALL = (320, 180)


def lying(film, time):
    things = []
    for change in sorted(film.stage.changes, key=lambda change: change.time):
        if change.time <= time:
            assert all(thing in things for thing in change.take), "taken before it was laid"
            things = [thing for thing in things if thing not in change.take] + list(change.lay)
    return things


def face_up(film, time):
    """The characters of each card, lowest first."""
    printed = {id(sprite): face for face, sprite in otto_cards().items()} if film.deck == "printed" else {}
    found = (
        printed.get(id(thing.sprite)) or "".join(g.text for g in thing.sprite.glyphs if g.role is Role.MAIN)
        for thing in lying(film, time)
    )
    return [characters(face) for face in found if face]


def characters(face):
    return "".join(character for character in face if character not in "-23")


@pytest.mark.parametrize("game", HABITS)
def test_with_every_habit_the_table_holds_the_true_cards(game):
    seen = set()
    for seed in range(20):
        if seed >= 6 and seen >= set(HABITS[game]):  # some habits seldom have an occasion
            break
        habits = dict.fromkeys(HABITS[game], 0.3) | {"open-hand": seed % 2, "showdown": 1, "benches": seed % 3}
        film = random_film(game, seed, rounds=2, hand=8, turns=6, habits={name: habits[name] for name in HABITS[game]})
        seen |= {name for _, name in film.habits}
        assert film.game.finished
        assert not film.game.flagged
        for step in film.game.steps:
            wanted = Counter(characters(card.face) for card in step.position.table)
            assert wanted <= Counter(face_up(film, film.done[step.id])), (seed, step.move)
    assert seen >= set(HABITS[game])


@pytest.mark.parametrize("game", HABITS)
def test_habits_leave_no_card_behind_or_out_of_order(game):
    habits = {name: 0.3 for name in HABITS[game] if name not in ("open-hand", "showdown")}
    for seed in range(3):
        film = random_film(game, seed, hand=5, turns=6, habits=habits)
        assert face_up(film, film.stage.now) == [characters(card.face) for card in film.game.position.table]


def test_a_showdown_shows_no_more_than_the_hands():
    film = random_film("wordspiel", 0, hand=4, habits={"showdown": 1})
    position = film.game.position
    assert 0 < len(face_up(film, film.stage.now)) - len(position.table) <= sum(position.hands.values())


def test_the_printed_deck_has_each_card_once_and_its_pile_runs_out():
    film = random_film("otto", 0, turns=6, habits={}, printed=True)
    assert Counter(card.face for card in film.game.position.cards) <= Counter(faces("otto", "en"))
    pile = next(
        thing
        for thing in lying(film, 0)
        if thing.sprite.image.shape == otto_cards()[faces("otto", "en")[0]].image.shape
    )
    assert pile not in lying(film, film.stage.now)


def test_a_play_that_is_taken_back_is_done_when_its_cards_have_gone():
    film = random_film("wordspiel", 0, hand=4, habits={"challenge": 0.5})
    challenges = [round(film.done[step.id], 1) for step in film.game.steps if isinstance(step.move, Challenge)]
    assert challenges
    assert [turn["done"] for turn in film.labels()["turns"] if turn.get("withdrawn")] == challenges


def test_each_camera_fault_changes_the_frames_and_not_the_game():
    def filmed(*camera):
        film = random_film("wordspiel", 0, hand=2, habits={}, camera=camera, rate=2, size=SMALL)
        film.stage.roughness = 0  # so that only the fault differs
        return film.game, np.array([image for _, image in islice(film.frames(), 60)])

    game, calm = filmed()
    assert (filmed()[1] == calm).all()
    for fault in CAMERA_FAULTS:
        same_game, frames = filmed(fault)
        assert same_game == game
        assert (frames != calm).any(), fault


def test_an_unknown_habit_is_named():
    with pytest.raises(ValueError, match="Unknown: stack"):
        random_film("otto", 0, habits={"stack": 1})


def test_wordspiel_labels_follow_the_chain_and_the_hands_turn_by_turn():
    labels = random_film("wordspiel", 0, rounds=2, hand=5, habits={"challenge": 0.3}).labels()
    chains, hands = {}, {}
    for turn in labels["turns"]:
        after, kept = turn["after"], "" if turn.get("withdrawn") else turn.get("cards", "")
        if after["round"] not in chains:
            chains[after["round"]], hands = after["sequence"][0], dict.fromkeys(after["hands"], 5)
        chains[after["round"]] += kept
        hands[turn["player"]] += 1 if not kept else -len(kept) * (turn["action"] == "play")
        assert (after["sequence"], after["hands"]) == (chains[after["round"]], hands)
        assert turn["began"] < turn["done"]
    assert list(chains) == [0, 1]


def test_a_whole_game_of_otto_has_its_row_cleared_and_no_abbreviations():
    film = random_film("otto", 0, turns=53)
    labels, judge = film.labels(), judge_for(film.game.header)
    assert len(labels["turns"]) == 59 - 3 * len(labels["scores"])
    assert any(isinstance(step.move, Clear) for step in film.game.steps)
    scores = dict.fromkeys(labels["scores"], 0)
    for turn in labels["turns"][:-1]:
        scores[turn["player"]] += turn.get("points", 0)
        assert turn["after"]["scores"] == scores
        assert len(turn["after"]["marks"]) == len(turn["after"]["sequence"])
        if turn.get("valid"):
            assert judge.allows(turn["word"])
            assert turn["pattern"] in turn["after"]["sequence"]
            assert re.fullmatch(turn["pattern"].replace("?", "."), turn["word"])
    assert labels["turns"][-1]["after"]["scores"] == labels["scores"]
