"""Input past a limit is refused with that limit, before it is read or played."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from companion.errors import BadInput
from companion.messages import explain
from companion.rules.commands import Misfit, SetCard
from companion.rules.corrections import set_card
from companion.rules.judging import WORD_LENGTHS
from tests.support.dashboard import FETCHED
from tests.support.games import Table, typed
from tests.support.phone import Phone

HEADING = "game wordspiel\nplayers Ann, Bob\n"


class Unread(io.BytesIO):
    def read(self, *_):
        raise AssertionError("the upload was read")

    readinto = read


@pytest.mark.parametrize(
    ("path", "megabytes"),
    [
        ("/games/import", 2),
        ("/words/house/import", 20),
        *((path, 200) for path in ("/try", "/challenge", "/table/hands/photo")),
        ("/table/moves/from-photo", 200),
    ],
)
def test_an_upload_past_its_limit_is_refused_unread(dashboard, path, megabytes):
    size = {"CONTENT_LENGTH": str((megabytes + 1) * 10**6), "wsgi.input": Unread()}
    form = "multipart/form-data; boundary=x"
    response = dashboard.begin("F").client.post(path, content_type=form, environ_overrides=size, headers=FETCHED)
    assert (response.status_code, response.text) == (
        413,
        f"That file is too large: it may hold {megabytes} MB at most.",
    )


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("".join(f"hand P{n} 5\n" for n in range(3000)), "line 33: At most 30 people"),
        ("".join(f"P{n} join\nP{n} leave\n" for n in range(1000)), "line 59: At most 30 people"),
        ("rounds 2\n" * 3000, "line 202: A record has 200 lines at most above its first move"),
        ("Ann makes no sense\n" * 10_001, "line 10003: A game holds 10000 moves at most"),
        ("start A\n" + f"Ann play {'E' * 500} !allowed\n" * 21, "line 23: A round holds 10000 cards at most"),
    ],
    ids=["hands", "people", "heading", "moves", "cards"],
)
def test_a_record_past_a_limit_is_refused(lines, cause):
    with pytest.raises(BadInput) as caught:
        typed(HEADING + lines)
    assert explain(caught.value).startswith(cause)


def test_blank_lines_count_against_no_limit(dashboard):
    phone = Phone(dashboard, "/games").upload(
        "/games/import", "record", (HEADING + "\r" * 100_000 + "start F").encode()
    )
    assert "Not finished yet" in phone.says()


def test_a_long_round_keeps_its_words_and_its_cards_and_shares_the_older_ones():
    table = Table(players=("Ann", "Bob"))
    table.start("A")
    for _ in range(150):
        table.play("TEB", misfit=Misfit.ALLOW)
    table.play("ATH", misfit=Misfit.ALLOW)
    first, last = table.game.steps[-2].position, table.game.position
    assert (table.sequence, table.game.last_turn.word.text) == ("A" + "TEB" * 150 + "ATH", "BATH")
    assert first.older is last.older
    assert max(WORD_LENGTHS) < len(last.recent) < 140


def test_a_phrase_is_no_house_word(dashboard):
    phone = Phone(dashboard, "/words/house")
    assert "“ice cream” has a space" in phone.tap("Ban", word="ice cream").refusal
    assert dashboard.service.house_words.all().banned == ()
    phone.tap("Ban", word="ice, cream")
    assert dashboard.service.house_words.all().banned == ("CREAM", "ICE")


def test_best_play_refuses_more_cards_than_a_hand_can_hold_and_says_when_it_has_not_tried_everything(dashboard):
    hand = {"left": "ST", "left_mark": "", "right": "RS", "right_mark": "", "slot": "0"}
    fields = {name: [value] * 41 for name, value in hand.items()}
    assert "from 1 to 40" in dashboard.begin("AI-KK", game="otto", hints=True).post("/words/hints", 400, **fields).text
    few, many = (dashboard.post("/words/hints", **{name: [value] * n for name, value in hand.items()}) for n in (1, 5))
    assert ("too many ways" in few.text, "too many ways" in many.text) == (False, True)


def test_a_screen_does_not_wait_while_the_game_is_being_changed(dashboard):
    with ThreadPoolExecutor(1) as other, dashboard.begin("F").service.current.session.lock:
        assert other.submit(dashboard.client.get, "/table/live").result(timeout=20).json["parts"]
        assert "Ann’s turn" in other.submit(dashboard.read, "/table").result(timeout=20)


def test_a_tap_overtakes_a_slow_correction_and_both_count(dashboard, monkeypatch):
    phone, play = Phone(dashboard.begin("F", "UN")), dashboard.game.last_turn.id
    begun, overtaken = threading.Event(), threading.Event()

    def slowly(*arguments):
        begun.set()
        assert overtaken.wait(20)
        set_card(*arguments)

    monkeypatch.setattr("companion.rules.corrections.set_card", slowly)
    with ThreadPoolExecutor(1) as other:
        correction = other.submit(dashboard.service.submit, SetCard(play, 0, "I"))
        assert begun.wait(20)
        assert phone.lay("E").says("h1").endswith("Cy’s turn") and dashboard.sequence == "FUNE"
        overtaken.set()
        correction.result()
    assert (dashboard.sequence, dashboard.game.last_turn.word.text) == ("FINE", "FINE")
