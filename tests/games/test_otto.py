from itertools import permutations, product

import pytest

from companion.errors import BadInput
from companion.games.otto.best_play import best_plays
from companion.games.otto.row import parse_cards, showing, spelled, touching_slots
from companion.games.otto.scoring import spans
from companion.rules.commands import Amend, Misfit, NameWord, SetCard
from companion.rules.errors import IllegalMove
from companion.rules.judging import WORD_LENGTHS, choices, rare_word_choices
from companion.rules.moves import Card, Challenge, Clear, Draw, Finish, Pass, Pile, Play
from companion.rules.report import report
from companion.words import Judge
from tests.support.games import Table


def started(card, **house):
    table = Table("otto", ("Ida", "Jo"), **house)
    table.start(card)
    return table


def scored(table, cards, named=""):
    play = table.find(table.play(cards, named=named))
    return play.word and play.word.text, play.points


@pytest.mark.parametrize(
    ("cards", "row"),
    [
        ("AB-CD", "AB..CD"),
        ("AB-CD EF-GH@-2", "EFABGHCD"),
        ("AB-CD EF-GH@1", "AEF.CGH"),
        ("AB-CD EF-GH@0", "EF..GH"),
        ("AB-CD EF-GH@6", "AB..CDEF..GH"),
    ],
)
def test_a_slot_shows_the_topmost_card_that_is_not_open_there(cards, row):
    assert spelled(showing(parse_cards(cards))) == row


@pytest.mark.parametrize(("slot", "touches"), [(-7, False), (-6, True), (6, True), (7, False)])
def test_a_card_must_overlap_or_touch_the_row(slot, touches):
    table = started("AB-CD")
    if touches:
        table.play(f"EF-GH@{slot}")
    else:
        with pytest.raises(IllegalMove, match="apart"):
            table.play(f"EF-GH@{slot}")


@pytest.mark.parametrize(
    ("start", "cards", "house", "points"),
    [
        ("AN-XQ", "PL-TS@-2", {}, 6),
        ("AN-XQ3", "PL-TS@-2", {}, 6),
        ("AN3-XQ", "PL-TS@-2", {}, 18),
        ("AN3-XQ", "PL2-TS2@-2", {}, 72),
        ("AN3-XQ", "PL2-TS2@-2", {"best_mark": True}, 18),
        ("AN-XQ", "ZZ-PL@-6 TS-ZZ@2", {}, 12),
        ("AN-XQ", "ZZ-PL3@-6 TS2-ZZ@2", {"best_mark": True}, 36),
    ],
)
def test_marks_in_the_word_multiply_and_more_than_two_cards_double(start, cards, house, points):
    assert scored(started(start, **house), cards) == ("PLANTS", points)


def test_one_character_of_a_marked_pair_is_enough_and_the_sum_is_given():
    table = started("AT-QQ")
    assert scored(table, "QC3-QQ@-2") == ("CAT", 9)
    total = table.game.last_turn.span.sum
    assert (total.letters, total.factors) == (3, (3,))


def test_two_characters_must_come_from_one_older_card_adjacent_or_not():
    assert scored(started("QQ-QC"), "AT-QQ@6") == (None, 0)
    assert scored(started("QC-TQ"), "AR-QQ@2 ", named="CART") == ("CART", 4)
    table = started("QQ-QC")
    table.play("AQ-QQ@6")
    with pytest.raises(IllegalMove, match="not_in_row"):
        table.play("TQ-QQ@7", named="CAT")


def test_every_card_laid_must_show_in_the_word():
    assert scored(started("AN-XQ"), "PL-TS@-2 QQ-QQ@6") == (None, 0)


def test_a_gap_breaks_a_word():
    assert scored(started("CA-QQ"), "TS-QQ@3") == (None, 0)


def test_the_best_word_is_the_highest_then_the_longest_then_the_leftmost():
    assert scored(started("AT-QQ"), "QC-EQ@-2")[1] == 4
    assert scored(started("AR-QQ"), "QJ-MQ@-2")[0] == "JAR"
    assert scored(started("AR-QQ"), "QJ-MQ2@-2") == ("ARM", 6)


def test_one_tap_picks_the_word_that_was_meant():
    table = started("AR-QQ")
    play = table.play("QJ-MQ2@-2")
    assert [(choice.word.text, choice.span.points) for choice in choices(table.game, table.find(play))] == [
        ("ARM", 6),
        ("JAR", 3),
    ]
    table.do(NameWord(play, "jar"))
    assert table.game.scores["Ida"] == 3


def test_a_butterfly_is_never_fixed():
    table = started("A?-QQ")
    assert scored(table, "QC-QQ@-2", named="CAT") == ("CAT", 3)
    assert scored(table, "QJ-QQ@-2", named="JAM") == ("JAM", 3)


def test_abbreviations_do_not_count():
    assert scored(started("EP-QQ"), "QD-TQ@-2", named="DEPT") == ("DEPT", 0)


def test_accents_are_dropped_and_ij_takes_two_slots():
    assert scored(started("TE-QQ", languages=("fr",)), "QE-QQ@-2", named="été") == ("ETE", 3)
    assert scored(started("IJ-QQ", languages=("nl",)), "QT-DQ@-2", named="tĳd") == ("TIJD", 4)


def test_the_table_is_asked_about_a_rare_word_with_the_best_common_one_first():
    table = started("AR-QQ")
    play = table.play("QJ-LQ@-2")
    assert [choice.word.text for choice in rare_word_choices(table.game, table.find(play))] == ["JAR", "JARL"]
    table.do(NameWord(play, "JARL"))
    assert rare_word_choices(table.game, table.find(play)) == []


def test_no_word_scores_nothing_until_the_table_accepts_one_or_the_player_passes():
    table = started("XO-QQ")
    play = table.play("ZZ2-QQ@-2")
    assert (table.game.scores["Ida"], table.game.last_turn.valid) == (0, False)
    table.do(NameWord(play, "ZZXO", accepted=True))
    assert table.game.scores["Ida"] == 8
    table.do(Amend(play, Pass()))
    assert (table.game.scores["Ida"], table.hands, table.sequence) == (0, [4, 3], "XO..QQ")


def test_a_challenge_settles_the_word_and_costs_nobody_a_card():
    table = started("AN-XQ")
    table.play("PL-TS@-2")
    table.enter(Challenge("Jo", stands=False))
    assert (table.game.scores["Ida"], table.hands) == (0, [3, 3])


def test_whoever_takes_the_last_card_has_that_turn_and_unplayed_cards_cost_a_point():
    table = started("AN-XQ", deck=9)
    table.enter(Pass())
    assert (table.game.finished, table.game.scores) == (False, {"Ida": 0, "Jo": 0})
    table.play("PL-TS@-2")
    assert (table.game.scores, table.game.winners) == ({"Ida": -4, "Jo": 3}, ("Jo",))
    with pytest.raises(IllegalMove, match="game_over"):
        table.enter(Pass())


@pytest.mark.parametrize("ending", [Pile(0), Finish()])
def test_the_table_can_end_the_game(ending):
    table = started("AN-XQ")
    table.play("PL-TS@-2")
    table.enter(ending)
    assert (table.game.scores, table.game.winners) == ({"Ida": 3, "Jo": -3}, ("Ida",))


def test_a_hand_holds_the_card_just_drawn():
    table = started("AN-XQ", hand=1)
    with pytest.raises(IllegalMove, match="too_many_cards"):
        table.play("AB-CD@1 AB-CD@2 AB-CD@3")
    table.play("AB-CD@1 AB-CD@2")
    assert (table.hands, table.game.finished) == ([0, 1], False)


def test_a_cleared_row_keeps_the_card_laid_last():
    table = started("AN-XQ")
    table.play("PL-TS@-2")
    table.enter(Clear())
    assert table.sequence == "PL..TS"
    assert scored(table, "OT-QQ@0")[0] == "PLOT"


def test_wordspiels_moves_are_refused():
    with pytest.raises(BadInput, match="not_in_this_game"):
        started("AN-XQ").enter(Draw())


def test_a_secret_play_adds_nothing_to_the_scores_yet():
    table = started("AN-XQ", secret_bluffs=True)
    table.play("PL-TS@-2")
    assert report(table.game, secrets=True)["scores"] == {"Ida": 0, "Jo": 0}
    assert report(table.game)["scores"] == {"Ida": 6, "Jo": 0}


def most_points_by_trying_everything(table, hand, judge):
    best = 0
    for count in (1, 2):
        for faces, slots in product(permutations(hand, count), product(range(-14, 17), repeat=count)):
            cards = tuple(Card(card.face, slot) for card, slot in zip(faces, slots, strict=True))
            if all(card.slot in touching_slots(table + cards[:index]) for index, card in enumerate(cards)):
                for span in spans(table, cards, WORD_LENGTHS[:10], best_mark=False):
                    word = span.points > best and judge.best_match(span.pattern)
                    best = span.points if word and not judge.is_offensive(word) else best
    return best


@pytest.mark.parametrize(
    ("row", "hand"),
    [("AN-ER TE-ON@2", "PL2-RS ST-D?"), ("RE-IN3", "TA-GS AD2-LO"), ("QU-ZZ IC-KE2@-3", "TR-ET SH-ED")],
)
def test_the_best_play_is_as_good_as_any_and_can_be_played(row, hand):
    judge, table = Judge(abbreviations=False), Table("otto")
    best = best_plays(parse_cards(row), parse_cards(hand), judge)[0]
    assert best.span.points == most_points_by_trying_everything(parse_cards(row), parse_cards(hand), judge)
    table.start(row)
    assert scored(table, table.game.rules.write_cards(best.cards), best.word) == (best.word, best.span.points)


def test_the_best_play_is_never_offensive():
    judge = Judge(abbreviations=False)
    words = [hint.word for hint in best_plays(parse_cards("HI-QQ"), parse_cards("QS-TQ"), judge)]
    assert "HIT" not in words  # it would be laid and scored with the S before it
    assert "HIT" in [hint.word for hint in best_plays(parse_cards("HI-QQ"), parse_cards("QQ-TQ"), judge)]
    assert not any(map(judge.is_offensive, words))


@pytest.mark.parametrize(("cards", "asked"), [("PL2-ET@-2", []), ("QX-XQ@-2", ["games.which_word"])])
def test_the_table_is_asked_which_word_it_accepted_only_when_the_judge_found_none(cards, asked):
    table = Table("otto")
    table.start("AN-ED")
    table.enter(Play("", table.cards(cards), accepted=True))
    assert [step.fault.code for step in table.game.questions] == asked


@pytest.mark.parametrize(("typed", "card"), [("PL-ET", Card("PL-ET", -2)), ("PL2-ET@0", Card("PL2-ET", 0))])
def test_a_corrected_card_moves_only_when_it_is_given_a_slot(typed, card):
    table = Table("otto")
    table.start("AN-ED")
    table.do(SetCard(play := table.play("PL2-ET@-2"), 0, typed))
    assert table.find(play).cards == (card,)


@pytest.mark.parametrize(("slot", "flagged"), [(-7, True), (-6, False), (6, False), (7, True)])
def test_a_card_may_lie_edge_to_edge_with_the_row_and_no_further(slot, flagged):
    table = started("AN-XQ")
    assert bool(table.find(table.play(f"PL-TS@{slot}", misfit=Misfit.FLAG)).fault) == flagged


def test_a_first_card_has_one_place():
    assert list(touching_slots(())) == [0]


def test_nobody_wins_a_game_that_was_ended_before_its_first_card():
    table = Table("otto", ("Ida", "Jo"))
    table.enter(Finish())
    assert (table.game.finished, table.game.winners, table.game.results) == (True, (), ())


@pytest.mark.parametrize("cards", ["PL-TS@6 ER-ON@12", "PL-TS@-6 ER-ON@-12"])
def test_a_second_card_may_touch_only_the_first(cards):
    table = started("AN-XQ")
    assert table.find(table.play(cards)).fault is None
