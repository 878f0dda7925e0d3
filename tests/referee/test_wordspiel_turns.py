from dataclasses import replace

import pytest

from tests.support.spiral_table import SpiralTable, after_a_lap
from vision.cards import Card
from vision.observation import Reach


@pytest.fixture
def table():
    return after_a_lap()


def test_plays_draws_and_flips_are_logged_as_they_happen(table):
    table.draw("Ann")
    table.flip("Bob", "O")
    table.play("Cy", "N")
    assert table.turns == ["Ann play UN", "Bob play ITE", "Cy play ST", "Ann draw", "Bob flip O", "Cy play N"]
    assert (table.sequence, table.hands, table.asked) == ("FUNITESTON", [9, 7, 7], [])


def test_further_cards_from_the_same_seat_extend_the_turn_and_its_picture(table):
    table.play("Ann", "R")
    table.play("Ann", "AND")
    assert table.turns[3:] == ["Ann play RAND"]
    assert table.evidence[table.game.last_turn.id] == tuple(table.chain[-4:])


def test_a_flip_in_two_reaches_is_no_draw(table):
    table.draw("Ann")
    table.play("Ann", "K", seconds=2)
    assert (table.turns[3:], table.hands[0]) == (["Ann flip K"], 8)


def test_plays_with_no_pause_between_them_are_split_by_seat(table):
    table.play("Ann", "OP")
    table.play("Bob", "S", seconds=0.1)
    assert table.turns[3:] == ["Ann play OP", "Bob play S"]


def test_turn_order_decides_when_no_arm_was_seen(table):
    table.play(None, "ICK")
    table.play(None, "ING")
    table.play("Cy", "O")
    assert table.turns[3:] == ["Ann play ICK", "Bob play ING", "Cy play O"]


def test_the_deck_out_of_turn_is_a_trade(table):
    table.draw("Bob")
    table.play("Ann", "OP")
    assert (table.turns[3:], table.hands, table.game.position.traded) == (["Ann play OP"], [6, 7, 8], {"Bob": 1})


def test_a_trade_before_seats_are_known_is_put_right_by_the_next_turns():
    table = SpiralTable()
    table.play("Ann", "UN")
    table.draw("Cy")
    for player, letters in (("Bob", "ITE"), ("Cy", "ST"), ("Ann", "OP")):
        table.play(player, letters)
    assert table.turns == ["Ann play UN", "Bob play ITE", "Cy play ST", "Ann play OP"]


def test_an_arm_that_passes_the_deck_or_tidies_a_card_is_no_turn(table):
    table.reach("Ann", at_deck=0.02)
    table.reach("Ann", at_deck=0.05, moved=(table.chain[1],))
    table.wait(30)
    assert (table.turns[3:], table.asked) == ([], [])


@pytest.mark.parametrize(("next_player", "turns"), [("Ann", []), ("Bob", ["Ann draw"])])
@pytest.mark.parametrize("at_deck", [0.2, 0.5, 0.8])
def test_the_next_turn_settles_a_doubtful_draw_without_a_question(table, at_deck, next_player, turns):
    table.reach("Ann", at_deck=at_deck)
    table.play(next_player, "OP")
    assert (table.turns[3:], table.asked) == ([*turns, f"{next_player} play OP"], [])


@pytest.mark.parametrize("in_one_reach", [True, False])
def test_cards_lifted_and_a_card_drawn_is_a_challenge_settled_aloud(table, in_one_reach):
    table.play("Ann", "ZQ")
    table.lift("Ann", 2, at_deck=0.99 * in_one_reach)
    if not in_one_reach:
        table.wait(12)
        table.draw("Ann")
    table.play("Bob", "OP")
    assert (table.turns[3:], table.hands, table.sequence) == (["Ann play ZQ!", "Bob play OP"], [9, 5, 8], "FUNITESTOP")


def test_play_goes_on_from_the_first_card_when_the_first_play_falls():
    table = SpiralTable()
    table.play("Ann", "ZQ")
    table.lift("Ann", 2, at_deck=0.99)
    table.play("Bob", "UN")
    assert (table.turns, table.sequence) == (["Ann play ZQ!", "Bob play UN"], "FUN")


@pytest.mark.parametrize(("lifted", "cards"), [(2, "AR"), (1, "OAR")])
def test_a_player_who_lifts_cards_and_lays_others_has_had_one_turn(table, lifted, cards):
    table.play("Ann", "OP")
    table.lift("Ann", lifted)
    table.play("Ann", "AR")
    assert (table.turns[3:], table.hands[0]) == ([f"Ann play {cards}"], 8 - len(cards))


def test_cards_exchanged_within_one_reach_are_one_turn(table):
    table.play("Ann", "OP")
    table.reach("Ann", lifted=table.take(2), laid=table.put("AR"))
    assert table.turns[3:] == ["Ann play AR"]


def test_cards_swapped_around_change_the_play(table):
    table.play("Ann", "PO")
    first, second = table.chain[-2:]
    one, other = table.cards[first], table.cards[second]
    table.cards |= {first: replace(one, x=other.x, y=other.y), second: replace(other, x=one.x, y=one.y)}
    table.reach("Ann", moved=(first, second))
    assert table.turns[3:] == ["Ann play OP"]


@pytest.mark.parametrize("then", [lambda table: table.wait(10), lambda table: table.finish()])
def test_cards_lifted_for_free_leave_no_turn(table, then):
    table.play("Ann", "OP")
    table.lift("Ann", 2)
    then(table)
    assert (table.turns[3:], table.game.position.turn, table.hands[0]) == ([], "Ann", 8)


def test_a_play_out_of_turn_that_is_taken_back_leaves_nothing(table):
    table.play("Bob", "OP")
    table.lift("Bob", 2)
    table.play("Ann", "AR")
    assert table.turns[2:] == ["Cy play ST", "Ann play AR"]


def test_cards_that_are_out_of_sight_for_a_while_were_not_taken_back(table):
    hidden = {key: table.cards[key] for key in table.chain[-3:]}
    table.reach("Bob", lifted=table.remove(hidden))
    table.cards |= hidden
    table.reach("Bob", laid=tuple(hidden))
    table.play("Ann", "OP")
    assert (table.sequence, table.hands) == ("FUNITESTOP", [6, 7, 8])


def test_cards_held_in_view_are_neither_a_turn_nor_shown(table):
    table.cards |= {900 + k: Card(((letter, 0.99),), 150 + 40 * k, 1000, 30, 0) for k, letter in enumerate("OP")}
    table.reach("Ann", laid=(900, 901))
    assert (table.turns[3:], table.in_play) == ([], tuple(table.chain))


def test_a_chain_may_go_on_after_a_gap_to_stay_on_the_table(table):
    table.chain += [None] * 3
    table.play("Ann", "OP")
    assert table.turns[3:] == ["Ann play OP"]


def test_a_card_that_was_overlooked_joins_its_play(table):
    first, middle, last = table.put("ONE")
    card = table.cards.pop(middle)
    table.reach("Ann", laid=(first, last))
    table.cards[middle] = card
    table.see(reaches=(Reach(None, table.time, table.time, laid=(middle,)),))
    assert (table.turns[3:], table.hands[0]) == (["Ann play ONE"], 5)


def test_a_knocked_camera_makes_no_turn(table):
    shift = (1, 0, 9, 0, 1, -7)
    table.slide(shift)
    table.see(shift=shift)
    table.play("Ann", "OP")
    assert table.turns[3:] == ["Ann play OP"]


def test_a_warning_comes_before_the_chain_leaves_the_picture(table):
    assert table.warnings == []
    shift = (1, 0, 0, 0, 1, 100 - table.cards[table.chain[-1]].y)
    table.slide(shift)
    table.see(shift=shift)
    assert table.warnings == ["referee.near_the_edge"]


def test_the_edge_of_a_marked_play_area_counts_too(table):
    right = table.cards[table.chain[-1]].x + 80
    table.see(whole=True, shown=((0, 0), (right, 0), (right, 1080), (0, 1080)))
    assert table.warnings == ["referee.near_the_edge"]
