import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.errors import BadInput
from companion.messages import explain
from companion.rules.judging import judge_for
from companion.rules.record.writing import write_record
from companion.rules.report import report
from companion.textfiles import decode_text
from companion.words import LANGUAGES
from tests.support.games import Table, typed

FORMATS = Path(__file__).parents[2] / "fixtures" / "formats"
SAMPLES = sorted(FORMATS.glob("record-*.txt"))

WORDSPIEL = "game wordspiel / players Ida, Jo / "
OTTO = "game otto / players Ida, Jo / "
CLEAN = """game wordspiel
players Anna Lee, Léa, Kim
rounds 2
rule challenge-penalty
start C
Anna Lee play AR
Léa play E ARE
Kim challenge
Anna Lee trade 2
Kim flip K
Anna Lee draw
"""

RETYPED = {
    "lower case": str.lower,
    "upper case": str.upper,
    "tabs": lambda text: text.replace(", ", "\t").replace(" ", "\t").replace("Anna\tLee", "Anna Lee"),
    "tabs for every space": lambda text: text.replace(" ", "\t"),
    "semicolons": lambda text: text.replace(",", ";"),
    "semicolons for every space": lambda text: text.replace(" ", ";"),
    "empty cells": lambda text: text.replace("\n", ";;\n;;;\n"),
    "quoted lines": lambda text: "".join(f'"{line}"\n' for line in text.splitlines()),
    "blank lines and indents": lambda text: text.replace("\n", "  \n\n   "),
    "a title": lambda text: "Game night, 3 May\nPlayers who came: three\n\n" + text,
    "the game as title": lambda text: "Game: WordSpiel\n" + text,
    "comments": lambda text: text.replace("\n", ' # it\'s "fine", really\n'),
    "colons": lambda text: text.replace("players", "players:").replace("Kim ", "Kim: "),
    "verbs with s": lambda text: text.replace("play ", "plays ").replace("draw", "draws"),
    "no accent": lambda text: text.replace("Léa play", "Lea play"),
    "spelled out": lambda text: text.replace("play AR", "play A-R"),
    "players first": lambda text: text.replace("game wordspiel\n", "").replace("start", "game wordspiel\nstart"),
}


def folded(text):
    return json.dumps(report(typed(text)), ensure_ascii=False).lower()


@pytest.mark.parametrize("way", RETYPED)
def test_a_record_gives_the_same_result_however_it_is_typed(way):
    assert folded(RETYPED[way](CLEAN)) == folded(CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_record_gives_the_same_result_however_it_is_saved(encoding):
    mark = "\ufeff" if encoding == "utf-16-be" else ""  # Python adds it to the others that have one
    assert folded(decode_text((mark + CLEAN).replace("\n", "\r\n").encode(encoding), "game.txt")) == folded(CLEAN)


def test_otto_cards_are_read_as_keyboards_write_them():
    clean = OTTO + "start AN3-XQ / Ida play PL2-TS@-2 QQ-QQ@4"
    assert folded(OTTO + "start an×3–xq / ida play plx2-ts @ −2, qq-qq@+4") == folded(clean)


@pytest.mark.parametrize(
    ("text", "line", "code"),
    [
        (WORDSPIEL + "start C / Jo draw", 4, "out_of_turn"),
        (WORDSPIEL + "hand 2 / start C / Ida play ART", 5, "too_many_cards"),
        (WORDSPIEL + "start C / Jo trade 3 /  / # a remark / Jo trade 1", 7, "too_many_trades"),
        (WORDSPIEL + "start C / Ida draw / Jo trade 1", 5, "trade_on_own_turn"),
        (WORDSPIEL + "start C / Ida play AT COT", 4, "not_in_chain"),
        (WORDSPIEL + "start C / Ida draw / Jo challenge", 5, "nothing_to_challenge"),
        (WORDSPIEL + "start C / Ida play AT / Ida challenge", 5, "own_challenge"),
        (WORDSPIEL + "start C / Ida play AT / Jo challenge maybe", 5, "malformed"),
        (WORDSPIEL + "start C / start B", 4, "round_unfinished"),
        (WORDSPIEL + "hand 2 / start C / Ida play AT / Jo draw", 6, "round_over"),
        (WORDSPIEL + "hand 2 / rounds 1 / start C / Ida play AT / start B", 7, "game_over"),
        (WORDSPIEL + "Ida draw", 3, "no_round"),
        (WORDSPIEL + "start CA", 3, "start_one"),
        (WORDSPIEL + "start", 3, "start_one"),
        (WORDSPIEL + "start C / Ida flip AT", 4, "flip_one"),
        (WORDSPIEL + "start C / Ida play", 4, "no_cards"),
        (WORDSPIEL + "start C / Ida play A7", 4, "bad_letters"),
        (WORDSPIEL + "start C / Ida draw 2", 4, "malformed"),
        (WORDSPIEL + "start C / Jo trade 0", 4, "out_of_range"),
        (WORDSPIEL + "start C / Ida pass", 4, "not_in_this_game"),
        (WORDSPIEL + "start C / Max draw", 4, "unknown_player"),
        (WORDSPIEL + "start C / Ida dances", 4, "not_understood"),
        (WORDSPIEL + "start C / rounds 2", 4, "too_late"),
        (WORDSPIEL + "start C / Ida play OW = CAT", 4, "stale_verdict"),
        (WORDSPIEL + "rounds 2 / rounds 3", 4, "repeated"),
        (WORDSPIEL + "rounds two", 3, "malformed"),
        (WORDSPIEL + "rule no-vowels", 3, "unknown_rule"),
        (WORDSPIEL + "language xx", 3, "unknown_language"),
        (WORDSPIEL + "hand Max 7 / start C", 3, "unknown_player"),
        (WORDSPIEL + "format 3", 3, "newer"),
        ("game chess / players Ida, Jo", 1, "unknown_game"),
        ("game otto / players Ida", 2, "player_count"),
        ("game otto / players Ida, ida", 2, "same_name"),
        ("game otto / players Anna Lee Jo", 2, "no_commas"),
        (OTTO + "deck 6 / language nl", 3, "deck_too_small"),
        (OTTO + "start AN-XQ / Ida play PL-TS@7", 4, "apart"),
        (OTTO + "start AN-XQ / Ida play PL-TS@-2 AB-CD", 4, "no_slot"),
        (OTTO + "start AN-XQ / Ida play PL4-TS@-2", 4, "bad_strip"),
        (OTTO + "start AN-XQ / Ida play PL-TS@-2 PLANKS", 4, "not_in_row"),
        (OTTO + "start AN-XQ / Ida play AB-CD@1 AB-CD@1 AB-CD@1 AB-CD@1 AB-CD@1", 4, "too_many_cards"),
        (OTTO + "deck 8 / start AN-XQ / Ida pass / Jo pass", 6, "game_over"),
    ],
)
def test_an_illegal_line_is_named_with_its_rule(text, line, code):
    with pytest.raises(BadInput) as caught:
        typed(text)
    assert explain(caught.value).startswith(f"line {line}: ")
    assert caught.value.values["cause"].code.split(".")[1] == code


@pytest.mark.parametrize(
    "name", ["Start", "Game", "Deck", "Play", "Jo Draw", "Count Jo", "O'Neil", "Αλίκη", "Player 1"]
)
def test_a_typed_name_may_look_like_the_records_own_words(name):
    game = typed(f"game wordspiel / players {name}, Jo / {name} trade 1 / start C / {name.upper()} play AT / Jo draw")
    assert game.position.hands == {name: 8, "Jo": 11}


def test_a_reshuffle_is_always_accepted():
    game = typed(WORDSPIEL + "hand 2 / rounds 1 / reshuffle / start C / reshuffle / Ida play AT / reshuffle")
    assert game.winners == ("Ida",)


def test_an_export_gives_the_same_result_under_another_word_list():
    table = Table("otto")
    table.start("AN-XQ")
    table.play("PL-TS@-2")
    table.play("ZZ-ZZ@-2")
    exported = write_record(table.game)
    again = typed(exported, judge_of=lambda header: judge_for(header, allowed=["ZZAN"], banned=["PLANTS"]))
    assert (report(again), again.scores["Ida"]) == (report(table.game), 6)


@pytest.mark.parametrize(
    "name", ["start", "underway", "game", "Jo play", "Jo, Jr.", '"Q"', "#1", "=", "!flagged", "5", "李雷"]
)
def test_any_name_survives_an_export(name):
    table = Table(players=(name, "Jo"), own_hands=((name, 7),))
    table.start("C")
    table.play("PLAY")
    table.play("PASS")
    assert report(typed(write_record(table.game))) == report(table.game)


@pytest.mark.parametrize("name", ["record-1-wordspiel", "record-1-otto", "record-2-wordspiel"])
def test_the_kept_samples_still_open(name):
    game = typed((FORMATS / f"{name}.txt").read_text(encoding="utf-8"))
    kept = json.loads((FORMATS / f"{name}.json").read_text(encoding="utf-8"))
    assert report(game) == {"provisional": False} | kept


PIECES = sorted({word for path in SAMPLES for word in path.read_text(encoding="utf-8").split()}) + list('",;:#\t\n²')


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(SAMPLES), st.data())
def test_a_damaged_record_is_read_or_refused_in_one_line(sample, data):
    lines = [line.split(" ") for line in sample.read_text(encoding="utf-8").splitlines()]
    for _ in range(data.draw(st.integers(1, 3))):
        line = data.draw(st.sampled_from(lines))
        start = data.draw(st.integers(0, len(line)))
        pieces = data.draw(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=3))
        line[start : start + data.draw(st.integers(0, 3))] = pieces
    try:
        game = typed("\n".join(map(" ".join, lines)))
    except BadInput as error:
        assert all("\n" not in explain(error, language) for language in LANGUAGES)
    else:
        assert report(typed(write_record(game))) == report(game)


def test_a_game_of_the_first_edition_keeps_its_result():
    record = "game wordspiel / format {} / players Ida, Jo, Kim / rounds 1 / start C / Ida play AT"
    first, now = (typed(record.format(edition) + " / Ida leave / Ida join / confirm Jo 2, Kim 3") for edition in (1, 2))
    assert (first.scores["Ida"], first.winners, typed(write_record(first)).winners) == (10, ("Jo",), ("Jo",))
    assert (now.scores["Ida"], now.winners, now.questions[0].fault.code) == (8, (), "games.who_went_out")


@pytest.mark.parametrize("quote", ["", '"'])
def test_a_newcomer_may_differ_from_a_player_by_an_accent(quote):
    game = typed(f"game wordspiel / players Rene, Bob / start C / {quote}René{quote} join / Rene draw / Rene leave")
    assert report(typed(write_record(game))) == report(game)
    assert game.position.hands == {"Bob": 10, "René": 10}


def test_a_title_may_begin_with_the_word_format():
    assert typed("Format notes / game wordspiel / players Ida, Jo / start C / Ida play AT").last_turn.valid
