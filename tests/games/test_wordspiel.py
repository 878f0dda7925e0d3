import pytest

from companion.games.wordspiel.rules import trades_left
from companion.rules.commands import Enter
from companion.rules.errors import IllegalMove
from companion.rules.judging import choices, readings
from companion.rules.moves import Challenge, Clear, Confirm, Count, Draw, Flip, Out, Start, Trade
from companion.rules.report import report
from tests.support.games import Table, typed


def started(card="C", **house):
    table = Table(**house)
    table.start(card)
    return table


def refusal(table, move):
    with pytest.raises(IllegalMove) as caught:
        table.enter(move)
    return caught.value.code.partition(".")[2]


def test_a_play_lowers_the_hand_a_draw_raises_it_and_a_flip_leaves_it():
    table = started()
    table.play("AT")
    table.enter(Draw())
    table.enter(Flip("", table.cards("K")))
    assert (table.sequence, table.hands, table.game.position.turn) == ("CATK", [8, 11, 10], "Ida")


def test_the_longest_word_is_shown_and_the_others_are_listed():
    table = started("S")
    table.play("CAR")
    play = table.find(table.play("E"))
    assert [(choice.word.text, choice.span.start) for choice in choices(table.game, play)][:3] == [
        ("SCARE", 0),
        ("CARE", 1),
        ("ARE", 2),
    ]
    assert [span.pattern for span in readings(table.game, play)] == ["SCARE", "CARE", "ARE", "RE"]


def test_a_word_has_to_start_on_a_card_that_was_there():
    table = started("Q")
    assert table.find(table.play("DOG")).word is None
    with pytest.raises(IllegalMove, match="not_in_chain"):
        table.play("CAT", named="CAT")


def test_a_named_word_is_the_one_judged_though_another_start_would_do():
    table = started("T")
    table.play("EXA")
    play = table.find(table.play("S", named="Texas"))
    assert (play.word.text, play.word.reason, play.valid) == ("TEXAS", "proper-noun", False)
    assert "AS" in [word.text for word in play.entry.ruling.others]


def test_an_unread_card_is_never_guessed_by_the_dictionary():
    table = started()
    assert table.find(table.play("_T")).word is None


def test_an_invalid_word_counts_unless_it_is_challenged():
    table = started(hand=2, rounds=1)
    table.play("ZX")
    assert table.game.winners == ("Ida",)


def test_a_fallen_play_goes_back_with_a_penalty_and_the_turn_stays_with_the_next_player():
    table = started()
    play = table.play("ZX")
    table.enter(Challenge("Kim"))
    assert (table.sequence, table.hands, table.game.position.turn) == ("C", [11, 10, 10], "Jo")
    assert table.game.withdrawn(table.find(play))
    assert table.find(table.play("AT")).word.text == "CAT"


@pytest.mark.parametrize(("penalty", "held"), [(False, 10), (True, 11)])
def test_a_failed_challenge_costs_a_card_only_under_the_house_rule(penalty, held):
    table = started(challenge_penalty=penalty)
    table.play("AT")
    table.enter(Challenge("Kim"))
    assert (table.sequence, table.hands) == ("CAT", [8, 10, held])


@pytest.mark.parametrize(("cards", "stands", "sequence"), [("AT", False, "C"), ("ZX", True, "CZX")])
def test_the_table_overrules_the_judge(cards, stands, sequence):
    table = started()
    table.play(cards)
    table.enter(Challenge("Jo", stands))
    assert (table.sequence, table.game.last_turn.valid) == (sequence, stands)


def test_a_challenge_judges_the_reading_that_the_table_names():
    table = started("C")
    table.play("UB")
    table.play("A")
    table.enter(Challenge("Ida", named="Cuba"))
    assert (table.sequence, table.game.last_turn.word.text) == ("CUB", "CUBA")


def test_only_the_latest_play_can_be_challenged_once_by_someone_else():
    table = started()
    assert refusal(table, Challenge("Jo")) == "nothing_to_challenge"
    first = table.play("AT")
    assert refusal(table, Challenge("Ida")) == "own_challenge"
    table.play("S")
    assert refusal(table, Challenge("Kim", play=first)) == "nothing_to_challenge"
    table.enter(Trade("Ida"))
    table.enter(Challenge("Kim"))
    table.game = table.restarted()
    assert refusal(table, Challenge("Ida")) == "nothing_to_challenge"
    table.play("O")
    table.enter(Draw())
    assert refusal(table, Challenge("Jo")) == "nothing_to_challenge"


def test_the_round_goes_on_if_the_play_that_ended_it_falls():
    table = started(hand=2, rounds=1)
    table.play("ZX")
    table.enter(Challenge("Jo"))
    assert (table.game.finished, table.hands, table.game.scores["Jo"]) == (False, [3, 2, 2], 0)


def test_three_cards_a_round_may_be_traded_but_not_on_ones_own_turn():
    table = Table()
    table.enter(Trade("Kim", 2))
    table.start("C")
    table.enter(Trade("Ida", 3))
    assert refusal(table, Trade("Kim", 2)) == "too_many_trades"
    table.play("AT")
    assert refusal(table, Trade("Jo")) == "trade_on_own_turn"
    table.enter(Trade("Kim"))
    assert (table.hands, table.game.position.turn) == ([8, 10, 10], "Jo")
    table.enter(Out("Ida"))
    table.enter(Trade("Kim"))
    table.start("B")
    assert [trades_left(table.game.position, player) for player in ("Ida", "Kim")] == [3, 2]


def test_nobody_lays_or_trades_more_cards_than_they_hold():
    table = started(hand=2)
    assert refusal(table, Trade("Jo", 3)) == "too_many_cards"
    with pytest.raises(IllegalMove, match="too_many_cards"):
        table.play("ART")


def test_a_reshuffle_keeps_the_last_two_words_and_later_flips():
    table = started("M")
    table.play("AP")
    table.play("IG")
    table.play("UN")
    table.enter(Flip("", table.cards("K")))
    table.enter(Clear())
    assert "".join(card.face for card in table.game.position.table) == "PIGUNK"
    assert table.sequence == "MAPIGUNK"


def test_a_word_cannot_start_on_a_card_that_was_reshuffled():
    table = started("S")
    table.enter(Flip("", table.cards("T")))
    table.play("O")
    table.play("N", named="TON")
    table.enter(Clear())
    assert table.find(table.play("E")).word.text == "TONE"


def test_a_fallen_play_is_not_one_of_the_last_two_words():
    table = started("M")
    for cards in ("AP", "IG", "UN", "ZX"):
        table.play(cards)
    table.enter(Challenge("Kim"))
    table.enter(Clear())
    assert table.game.position.cleared == 2


def test_the_deal_moves_on_and_equal_totals_share_the_win():
    table = started(hand=2, rounds=2)
    assert refusal(table, Start(table.cards("B"))) == "round_unfinished"
    table.play("AT")
    assert refusal(table, Draw("Jo")) == "round_over"
    assert (table.game.scores, table.game.winners) == ({"Ida": 0, "Jo": 2, "Kim": 2}, ())
    table.start("B")
    assert (table.game.position.dealer, table.game.position.turn) == ("Ida", "Jo")
    table.play("AT")
    assert table.game.winners == ("Ida", "Jo")
    assert refusal(table, Start(table.cards("B"))) == "game_over"


def test_cards_and_seconds_can_differ_by_player():
    table = started(own_hands=(("Jo", 6),), own_seconds=(("Jo", 0),))
    assert table.hands == [10, 6, 10]
    assert [table.game.header.house.seconds_for(player) for player in ("Ida", "Jo")] == [60, 0]


@pytest.mark.parametrize(("languages", "valid"), [(("en",), False), (("en", "nl"), True)])
def test_a_word_of_any_chosen_language_counts(languages, valid):
    table = started("F", languages=languages)
    assert table.find(table.play("IETS")).valid is valid


def test_counts_can_be_set_and_confirmed():
    table = started()
    table.enter(Count((("Jo", 4),)))
    table.enter(Out("Kim"))
    assert table.game.scores == {"Ida": 10, "Jo": 4, "Kim": 0}
    table.enter(Confirm((("Ida", 9),)))
    assert (table.game.scores, table.game.position.confirmed) == ({"Ida": 9, "Jo": 4, "Kim": 0}, True)


def test_a_round_is_scored_from_the_leftover_hands_alone():
    table = Table(rounds=1)
    table.enter(Start())
    table.enter(Confirm((("Ida", 3), ("Jo", 0), ("Kim", 5))))
    assert (table.game.scores, table.game.winners) == ({"Ida": 3, "Jo": 0, "Kim": 5}, ("Jo",))


def test_a_round_can_be_joined_when_it_is_under_way():
    table = Table()
    table.do(Enter(Start(table.cards("MAPIG"), first="Kim")))
    table.enter(Count((("Ida", 8), ("Jo", 8))))
    assert table.find(table.play("S")).word.text == "PIGS"
    assert (table.hands, table.game.position.next_first) == ([8, 8, 9], "Jo")


def test_a_secret_bluff_looks_like_a_good_word_until_it_can_no_longer_be_challenged():
    shown = []
    for cards in ("AT", "ZX"):
        table = started(secret_bluffs=True)
        table.play(cards)
        shown.append(report(table.game, secrets=True)["rounds"][0]["turns"][0] | {"cards": ""})
    assert shown[0] == shown[1]
    table.enter(Draw())
    assert report(table.game, secrets=True)["rounds"][0]["turns"][0]["valid"] is False


def test_hints_are_plays_that_the_hand_can_make():
    table = started()
    game = table.game
    hints = game.rules.hints(game.position, "t a x", game.header.house, table.judge)
    assert ("CAT", table.cards("AT")) in [(hint.word, hint.cards) for hint in hints]


def test_a_word_in_a_very_long_chain_lies_on_its_cards_and_stops_at_a_reshuffle():
    table = Table(players=["Ida", "Jo", "Kim", "Lou"], hand=50, deck=500)
    table.start("X")
    for _ in range(14):
        table.play("X" * 10)
    table.play("CA")
    play = table.find(table.play("T"))
    assert (play.word.text, play.span.start, play.span.stop) == ("CAT", 141, 144)
    table.enter(Clear(keep=2))
    assert table.find(table.play("E")).word.text == "ATE"
    assert table.find(table.play("R")).word.text == "ER"  # CATER has lost its C


def test_a_round_begins_with_no_last_turn_and_nobody_to_challenge():
    table = Table(players=["Ida", "Jo"])
    table.start("C")
    assert (table.game.last_turn, table.game.position.only_challenger) == (None, "")
    play = table.play("AT")
    assert (table.game.last_turn.id, table.game.position.only_challenger) == (play, "Jo")


def test_a_play_that_falls_after_a_reshuffle_leaves_a_card_to_go_on_from():
    table = started()
    table.play("AT")
    table.play("ZXQ")
    table.enter(Clear(keep=1))
    table.enter(Challenge("Kim"))
    assert [card.face for card in table.game.position.table] == ["T"]
    assert sum(table.hands) + 1 + table.game.position.pile == table.game.header.house.deck


@pytest.mark.parametrize(
    ("lines", "held"),
    [
        ("Ida play OLMA DOLMA / Jo challenge", 6),
        ("Ida play OLMA DOLMA / Jo challenge falls", 11),
        ("Ida play OLMA DOLMA = DOLMA invalid unknown rare / Jo challenge falls", 11),
    ],
)
def test_a_rare_word_stands_unless_the_table_or_a_stored_verdict_says_otherwise(lines, held):
    assert typed(f"game wordspiel / players Ida, Jo / start D / {lines}").position.hands["Ida"] == held
