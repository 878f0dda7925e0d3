"""The film simulator shows the game that it says it shows."""

import math
import re
from collections import Counter
from itertools import islice, pairwise

import numpy as np
import pytest

from companion.printing.decks import faces
from companion.rules.judging import judge_for
from companion.rules.moves import Challenge, Clear
from companion.words import Judge
from tools.simulator.films import CAMERA_FAULTS, HABITS, random_film
from tools.simulator.films.plans import plan_round
from tools.simulator.films.projector import Projector
from tools.simulator.printed import otto_cards
from tools.simulator.sprites import Role

SMALL = (640, 360)


def lying(film, time):
    things = []
    for change in sorted(film.stage.changes, key=lambda change: change.time):
        if change.time <= time:
            assert all(thing in things for thing in change.take), "taken before it was laid"
            things = [thing for thing in things if thing not in change.take] + list(change.lay)
    return things


def face_up(film, time):
    """The characters of each card, lowest first."""
    printed = {id(sprite.image): face for face, sprite in otto_cards().items()} if film.deck == "printed" else {}
    found = (
        printed.get(id(thing.sprite.image)) or "".join(g.text for g in thing.sprite.glyphs if g.role is Role.MAIN)
        for thing in lying(film, time)
    )
    return [characters(face) for face in found if face]


def faces_in_overview(film, time):
    return [thing.face for thing in film.overview.table(time) if thing.kind == "face-up"]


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
        assert faces_in_overview(film, film.stage.now) == [card.face for card in film.game.position.table]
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
        film = random_film("wordspiel", 0, hand=6, habits={}, camera=camera, rate=2, size=SMALL)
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


def test_the_overview_has_cards_where_the_frames_have_them():
    film = random_film("wordspiel", 0, hand=4, habits={}, camera=(), rate=0.5)
    projector = Projector(film.stage, rate=film.rate)
    *_, (time, _) = projector.frames()
    drawn = [truth for truth in projector.truths() if truth.role is Role.MAIN]
    table = film.overview.table(time)
    cards = [thing for thing in table if thing.kind == "face-up"]
    assert len(cards) > 4
    assert [thing.kind for thing in table].count("deck") == 1
    for card, truth in zip(cards, drawn, strict=True):
        assert card.face == truth.text
        assert np.abs(truth.outline - card.outline).max() < 2
        assert abs((card.angle - truth.angle + 180) % 360 - 180) < 10


def test_in_otto_each_turn_has_one_stop_at_the_deck_by_its_player():
    film = random_film("otto", 0, habits={"lingering": 0.5, "squaring": 0.5})
    draws = [stop for stop in film.overview.hand_stops() if stop.draws]
    assert [film.game.header.players[stop.seat] for stop in draws] == [step.player for step in film.game.steps[1:]]
    for stop in draws:
        deck = next(thing for thing in film.overview.table(stop.start) if thing.kind == "deck")
        assert math.dist((stop.x, stop.y), (deck.x, deck.y)) < 35 * deck.zoom


def test_a_lingering_hand_goes_to_its_next_task_without_leaving_or_jumping():
    stage = random_film("otto", 0, habits={"lingering": 1}).stage
    for seat in range(stage.players):
        paths = [motion.path for motion in (*stage.motions, *stage.lingering) if motion.seat == seat]
        for earlier, later in pairwise(sorted(paths, key=lambda path: path[0].time)):
            assert earlier[-1].time <= later[0].time
            assert (earlier[-1].x, earlier[-1].y) == (later[0].x, later[0].y)
    assert any((motion.path[0].x, motion.path[0].y) != stage.seats[motion.seat].home for motion in stage.motions)


@pytest.mark.parametrize("game", HABITS)
def test_each_photograph_has_the_whole_table_after_its_turn_from_a_new_place(game):
    film = random_film(game, 0, hand=5, turns=5, habits={"eager": 1}, photographs=True, size=SMALL, rate=1)
    for step in film.game.steps:
        assert faces_in_overview(film, film.done[step.id]) == [card.face for card in step.position.table]
        for card in (thing for thing in film.overview.table(film.done[step.id]) if thing.face):
            assert 0 < card.x < SMALL[0]
            assert 0 < card.y < SMALL[1]
    assert len({image.tobytes() for _, image in film.frames()}) == len(film.game.steps)
    assert len({camera.pan for _, camera in film.stage.photographs}) == len(film.game.steps)


def test_a_planned_round_begins_at_the_given_seat_and_ends_with_an_empty_hand():
    plan = plan_round(np.random.default_rng(0), Judge("en"), players=3, first=2, hand=6)
    assert [turn.seat for turn in plan.turns] == [(2 + number) % 3 for number in range(len(plan.turns))]
    assert plan.hands[plan.turns[-1].seat] == 0
