"""What hands do at a WordSpiel table, and what the log makes of it."""

from dataclasses import replace

import pytest

from tests.support.watched import SpiralTable, after_a_lap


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
    assert table.pictures[table.game.last_turn.id] == tuple(table.chain[-4:])


def test_a_flip_in_two_reaches_is_no_draw(table):
    table.draw("Ann")
    table.play("Ann", "K", seconds=2)
    assert (table.turns[3:], table.hands[0]) == (["Ann flip K"], 8)


def test_a_card_laid_long_after_the_deck_was_touched_is_a_play(table):
    table.square("Ann")
    table.play("Ann", "S", seconds=8)
    table.play("Bob", "O")
    assert table.turns[3:] == ["Ann play S", "Bob play O"]


def test_plays_with_no_pause_between_them_are_split_by_seat(table):
    table.play("Ann", "OP")
    table.play("Bob", "S", seconds=0.1)
    assert table.turns[3:] == ["Ann play OP", "Bob play S"]


def test_cards_laid_by_a_neighbour_are_their_owners(table):
    table.play("Bob", "OP", partner="Ann")
    table.play("Bob", "EN", seconds=8)
    table.play("Cy", "D")
    assert (table.turns[3:], table.hands) == (["Ann play OP", "Bob play EN", "Cy play D"], [6, 5, 7])


def test_a_card_that_is_handed_over_is_its_owners_draw(table):
    table.draw("Cy", partner="Ann")
    table.play("Bob", "OP")
    assert (table.turns[3:], table.game.position.traded) == (["Ann draw", "Bob play OP"], {})


def test_a_trade_before_seats_are_known_is_put_right_by_the_next_turns():
    table = SpiralTable()
    table.play("Ann", "UN")
    table.draw("Cy")
    for player, letters in (("Bob", "ITE"), ("Cy", "ST"), ("Ann", "OP")):
        table.play(player, letters)
    assert table.turns == ["Ann play UN", "Bob play ITE", "Cy play ST", "Ann play OP"]


@pytest.mark.parametrize("player", ["Ann", "Bob", "Cy"])
def test_squaring_the_deck_is_no_turn(table, player):
    table.square(player)
    table.play("Ann", "OP")
    table.play("Bob", "EN")
    assert (table.turns[3:], table.asked, table.game.provisional) == (["Ann play OP", "Bob play EN"], [], False)


@pytest.mark.parametrize(("next_player", "turns"), [("Ann", []), ("Bob", ["Ann draw"])])
@pytest.mark.parametrize("at_deck", [0.3, 0.6, 0.9])
def test_the_next_turns_settle_a_doubtful_draw(table, at_deck, next_player, turns):
    table.reach("Ann", at_deck=at_deck)
    table.play(next_player, "OP")
    table.play(table.game.position.after(next_player), "EN")
    assert table.turns[3:-1] == [*turns, f"{next_player} play OP"]


def test_play_goes_on_from_the_first_card_when_the_first_play_falls():
    table = SpiralTable()
    table.play("Ann", "ZQ")
    table.lift("Ann", 2, seconds=12)
    table.draw("Ann", seconds=1)
    table.play("Bob", "UN")
    assert (table.turns, table.sequence) == (["Ann play ZQ!", "Bob play UN"], "FUN")


@pytest.mark.parametrize(("lifted", "cards"), [(2, "AR"), (1, "OAT")])
def test_a_player_who_lifts_cards_and_lays_others_has_had_one_turn(table, lifted, cards):
    table.play("Ann", "OP")
    table.lift("Ann", lifted)
    table.play("Ann", cards[-2:])
    assert (table.turns[3:], table.hands[0]) == ([f"Ann play {cards}"], 8 - len(cards))


@pytest.mark.parametrize(("first", "then"), [("OP", "AR"), ("PO", "OP"), ("D", "RAND")])
def test_cards_exchanged_swapped_or_spread_within_one_reach_are_one_turn(table, first, then):
    table.play("Ann", first)
    table.take(len(first))
    table.play("Ann", then)
    assert table.turns[3:] == [f"Ann play {then}"]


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


@pytest.mark.parametrize(
    ("number", "shift"), [(4, (1, 0, 9, 0, 1, 6)), (8, (1, 0, -70, 0, 1, 40)), (8, (1, 0, 350, 0, 1, 0))]
)
def test_cards_that_are_tidied_or_slid_and_come_back_under_new_ids_are_no_play(table, number, shift):
    table.reach("Bob", table.renew(table.chain[-number:], shift))
    table.reach("Ann", table.renew(table.put("OP"), shift))
    assert (table.turns[3:], table.hands, table.asked) == (["Ann play OP"], [6, 7, 8], [])


def test_cards_that_are_out_of_sight_for_a_while_were_not_taken_back(table):
    hidden = {key: table.cards.pop(key) for key in table.chain[-3:]}
    table.reach("Bob")
    table.cards |= hidden
    table.reach("Bob", table.renew(hidden), seconds=2)
    table.play("Ann", "OP")
    assert (table.sequence, table.hands) == ("FUNITESTOP", [6, 7, 8])


def test_cards_that_lie_before_a_player_are_neither_a_turn_nor_shown(table):
    table.reach("Ann", tuple(table.lying(letter, (150 + 65 * k, 1000)) for k, letter in enumerate("OP")))
    assert (table.turns[3:], table.call.in_play) == ([], tuple(table.chain))


def test_a_childs_open_hand_is_not_taken_for_a_round_under_way():
    table = SpiralTable("")
    for k, letter in enumerate("STONEHARDY"):
        table.lying(letter, (650 + 65 * k, 900))
    table.put("F")
    table.wait(1, read=True)
    table.play("Ann", "UN")
    assert (table.sequence, table.turns, table.asked) == ("FUN", ["Ann play UN"], [])


@pytest.mark.parametrize("middle", ["_", " "])
def test_a_card_that_cannot_be_read_or_is_not_found_still_counts(table, middle):
    table.play("Ann", f"O{middle}M")
    table.wait(7, read=True)
    assert (table.turns[3:], table.hands[0], table.question) == (
        ["Ann play O_M"],
        5,
        ("table", {"sequence": "ITESTO_M"}),
    )
    table.answer({"sequence": "ITESTORM"})
    assert (table.turns[3:], table.question) == (["Ann play ORM"], None)


def test_a_card_that_was_overlooked_joins_its_play(table):
    table.play("Ann", "O E")
    table.play("Bob", "W")
    table.lying("N", table.place(9))
    table.wait(2, read=True)
    assert (table.turns[3:], table.hands[0]) == (["Ann play ONE", "Bob play W"], 5)


def test_a_letter_that_later_looks_make_out_is_put_right(table):
    table.reach("Ann", table.put("OB", confidence=0.6))
    last = table.cards[table.chain[-1]]
    table.cards[last.id] = replace(last, card=replace(last.card, ranked=(("P", 0.9),)))
    table.wait(1, read=True)
    assert table.turns[3:] == ["Ann play OP"]


def test_a_knocked_camera_makes_no_turn_and_a_warning_comes_near_the_edge(table):
    assert table.warnings == []
    down = 40 - table.cards[table.chain[-1]].card.y
    table.cards = {
        key: replace(lying, card=replace(lying.card, y=lying.card.y + down)) for key, lying in table.cards.items()
    }
    table.wait(1, shift=(1, 0, 0, 0, 1, down, 0, 0, 1), read=True)
    assert (table.turns[3:], table.warnings) == ([], ["wordspiel.near_the_edge"])


def test_a_picture_that_is_mirrored_in_mid_round_is_the_same_chain(table):
    mirror = (-1, 0, 1920, 0, 1, 0)
    table.renew(list(table.chain), mirror)
    table.bearings = {name: -bearing % 360 for name, bearing in table.bearings.items()}
    table.wait(1, read=True)
    table.reach("Ann", table.renew(table.put("OP"), mirror))
    assert (table.turns[3:], table.sequence) == (["Ann play OP"], "FUNITESTOP")


def test_people_on_one_bench_are_told_apart_by_their_sleeves():
    table = SpiralTable()
    table.bearings |= {"Ann": 170, "Bob": 190}
    red, blue = (((0.1, 0.2, 0.5),) * 3, ((0.4, -0.1, -0.6),) * 3)
    table.play("Ann", "U", colours=red)
    table.play("Ann", "N", colours=red)
    table.play("Bob", "D", colours=blue)
    table.play("Cy", "ER")
    table.play("Ann", "A", colours=red)
    table.play("Bob", "T", colours=blue)
    assert table.turns == ["Ann play UN", "Bob play D", "Cy play ER", "Ann play A", "Bob play T"]


def test_two_cards_swapped_in_the_middle_of_a_play_change_its_word(table):
    table.play("Ann", "ARND")
    first, second = table.chain[-4:-2]
    places = [table.cards.pop(key).card.centre for key in (first, second)]
    table.reach("Ann", tuple(map(table.lying, "RA", places)))
    table.wait(10)
    assert (table.turns[-1], table.game.last_turn.word.text) == ("Ann play RAND", "STRAND")


def test_whoever_hands_their_first_cards_to_a_neighbour_has_played_them():
    table = SpiralTable()
    table.play("Bob", "UN", partner="Ann")
    table.play("Bob", "ITE", seconds=9)
    table.play("Cy", "ST")
    assert table.turns == ["Ann play UN", "Bob play ITE", "Cy play ST"]


@pytest.mark.parametrize("letters", ["RAND", "RUC"])
def test_a_word_and_a_bluff_show_at_the_same_moment_and_raise_no_question(table, letters):
    table.play("Ann", letters)
    assert (table.turns[3:], table.game.provisional) == ([f"Ann play {letters}"], False)
    table.wait(10)
    assert table.asked == []


def test_a_trade_changes_no_hand_and_is_not_logged(table):
    table.draw("Cy")
    table.play("Ann", "OP")
    assert (table.turns[3:], table.hands, len(table.game.steps)) == (["Ann play OP"], [6, 7, 8], 5)


def test_cards_lifted_after_a_while_and_a_card_drawn_is_a_challenge_settled_aloud(table):
    table.play("Ann", "ZQ")
    table.lift("Ann", 2, seconds=12)
    table.draw("Ann", seconds=2)
    table.play("Bob", "OP")
    assert (table.turns[3:], table.hands, table.sequence) == (["Ann play ZQ!", "Bob play OP"], [9, 5, 8], "FUNITESTOP")


def test_a_card_that_is_misread_under_a_finger_is_itself_again_afterwards(table):
    card = table.cards.pop(table.chain[2])
    misread = table.lying("M", card.card.centre)
    table.wait(1, read=True)
    del table.cards[misread]
    table.cards[card.id] = card
    table.wait(1, read=True)
    assert table.sequence == "FUNITEST"


def test_a_chain_that_was_begun_at_the_wrong_end_is_turned_round_when_play_goes_on():
    table = SpiralTable(start=" ")
    table.chain.append(None)
    table.play("Ann", "N")
    table.chain[1] = table.lying("U", table.place(1))
    table.chain[0] = table.lying("F", table.place(0))
    table.wait(3, read=True)
    assert table.sequence == "NUF"
    table.play("Bob", "ITE")
    table.wait(3, read=True)
    assert table.sequence == "FUNITE"


def test_a_hand_that_has_lain_face_up_from_the_start_is_no_part_of_a_young_chain():
    table = SpiralTable()
    x, y = table.place(5)
    for index, letter in enumerate("NYTSRRS"):
        table.lying(letter, (x + 65 * index, y + 20))
    table.see(read=True)
    table.play("Ann", "UN")
    table.play("Bob", "I", seconds=1)
    table.wait(30, read=True)
    assert table.sequence == "FUNI"


def test_the_print_on_the_deck_is_no_first_card():
    table = SpiralTable(start=" ")
    table.lying("I", table.deck.centre, confidence=0.8)
    table.put("F")
    table.see(read=True)
    table.play("Ann", "UN")
    assert table.sequence == "FUN"


def test_leftover_cards_in_line_with_the_chain_do_not_join_it():
    table = after_a_lap(hand=4, rounds=1)
    table.play("Ann", "OP")
    table.play("Bob", " AXE")
    table.wait(10, read=True)
    assert (table.sequence, table.hands[0]) == ("FUNITESTOP", 0)
