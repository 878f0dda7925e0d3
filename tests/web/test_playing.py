"""What the taps of the table view do to the game."""

import io
import time

import PIL.Image

from companion.camera.state import Status
from companion.rules.commands import Enter
from companion.rules.events import Source
from companion.rules.moves import Card, Play
from tests.support.dashboard import FETCHED, words_in
from tests.support.phone import Phone
from vision.errors import VisionError


def challenge(dashboard):
    play = dashboard.game.open_play.id
    return f"/table/challenges/{play}", words_in(dashboard.post(f"/table/challenges/{play}"))


def test_the_player_on_the_dealers_left_begins_and_a_child_gets_their_own_rules(dashboard):
    seats = {"key": ["2", "0", "1", "3"], "name": ["Zoë", "Ann", " Bob ", ""]}
    dashboard.post("/new", game="wordspiel", dealer="0", rounds="2", hints="1", **seats, **{"own_hands-2": "6"})
    header = dashboard.game.header
    assert header.players == ("Bob", "Zoë", "Ann")
    assert (header.house.rounds, header.house.hints, header.house.hand_for("Zoë")) == (2, True, 6)
    assert "Same as last time: Bob, Zoë and Ann" in dashboard.read("/new")


def test_a_game_with_one_name_is_refused_in_the_screens_language(dashboard):
    fields = {"game": "otto", "key": "0", "name": "Ann"}
    response = dashboard.client.post("/new", data=fields, headers=FETCHED | {"Accept-Language": "de, nl-BE;q=0.8"})
    assert (response.status_code, dashboard.game) == (400, None)
    assert "spelers" in response.text


def test_two_phones_tapping_the_same_turn_and_a_request_sent_twice_make_one_event(dashboard):
    revision = dashboard.begin("F").game.revision
    for _ in range(2):
        dashboard.client.post("/table/moves/draw", data={"player": "Ann", "revision": revision})
    for _ in range(2):
        dashboard.client.post("/table/moves/play", data={"player": "Bob", "revision": revision + 1, "letters": "un"})
    for _ in range(2):
        dashboard.client.post("/table/moves/draw", headers={"X-Request-Id": "once"})
    assert dashboard.hands == [11, 8, 11]


def test_a_play_out_of_turn_gives_the_table_its_three_choices(dashboard):
    dashboard.begin("F").post("/table/moves/play", player="Bob", letters="UN")
    assert "The skipped player drew Let it stand Take it back" in dashboard.read("/table")
    dashboard.post(f"/table/entries/{dashboard.game.flagged[0].id}/resolve", how="skipped-drew")
    assert (dashboard.hands, dashboard.game.flagged) == ([11, 8, 10], ())


def test_seats_that_were_wrong_all_along_move_the_cameras_turns(dashboard):
    dashboard.begin("F").service.submit(Enter(Play("Ann", (Card("U"), Card("N"))), source=Source.CAMERA))
    dashboard.post("/table/moves/reseat", player=["Bob", "Cy", "Ann"])
    assert (dashboard.game.last_turn.player, dashboard.game.position.turn) == ("Bob", "Cy")


def test_a_challenge_gives_the_rule_and_the_penalty_in_one_tap(dashboard):
    _, said = challenge(dashboard.begin("D", "ONT"))
    assert "DONT does not count: it is the contraction" in said
    assert "Ann takes back O, N and T and draws one." in said
    assert (dashboard.sequence, dashboard.hands) == ("D", [11, 10, 10])


def test_the_table_can_say_which_reading_was_meant(dashboard):
    path, said = challenge(dashboard.begin("A", "LAS", "KA"))
    assert "The word stands" in said
    assert "ALASKA" in said
    assert "The word falls" in words_in(dashboard.post(f"{path}/word", word="ALASKA"))
    assert dashboard.sequence == "ALAS"


def test_an_overruled_word_can_be_kept_for_later_games(dashboard):
    path, _ = challenge(dashboard.begin("Z", "QX"))
    dashboard.post(f"{path}/word", word="ZQX", verdict="stands", keep="1")
    assert (dashboard.sequence, dashboard.hands) == ("ZQX", [8, 10, 10])
    assert dashboard.begin("Z", "QX").game.last_turn.valid


def test_two_challenges_at_once_show_one_verdict_and_cost_one_card(dashboard):
    path, first = challenge(dashboard.begin("Z", "QX"))
    assert words_in(dashboard.post(path)) == first
    assert dashboard.hands == [11, 10, 10]


def test_a_failed_challenge_costs_the_challenger_a_card_under_that_house_rule(dashboard):
    path, said = challenge(dashboard.begin("F", "UN", challenge_penalty=True))
    assert "Who challenged?" in said
    assert "Cy draws one." in words_in(dashboard.post(f"{path}/challenger", player="Cy"))
    assert dashboard.hands == [8, 10, 11]


def test_corrections_keep_later_turns_and_make_no_sound(dashboard):
    first = dashboard.begin("F", "UM", "ITE").game.rounds[0].turns[0].id
    heard = [news["serial"] for news in dashboard.client.get("/table/live").json["news"]]
    dashboard.post(f"/table/entries/{first}/card", card=1, face="N")
    dashboard.post("/table/undo")
    dashboard.post("/table/redo")
    assert [turn.word.text for turn in dashboard.game.rounds[0].turns] == ["FUN", "UNITE"]
    assert [news["serial"] for news in dashboard.client.get("/table/live").json["news"]] == heard


def test_a_missed_turn_is_put_in_and_a_wrong_one_retyped(dashboard):
    dashboard.begin("F", "UN").post("/table/moves/play", player="Cy", letters="IT")
    last = dashboard.game.last_turn.id
    dashboard.post("/table/moves/draw", before=last)
    dashboard.post("/table/moves/play", replaces=last, player="Cy", letters="ITE")
    assert (dashboard.sequence, dashboard.hands, dashboard.game.flagged) == ("FUNITE", [8, 11, 7], ())


def test_a_rounds_end_is_spoken_with_its_counts(dashboard):
    news = dashboard.begin("F", "UN", hand=2).client.get("/table/live").json["news"]
    assert news[-1]["sentence"] == "Ann plays fun. The round is over. Ann 0, Bob 2, Cy 2: right?"


def test_a_lost_camera_makes_a_sound_as_well_as_a_message(dashboard):
    dashboard.begin("F").service.sources.choose("browser")
    dashboard.service.feed.report(dashboard.service.feed.choice, Status.LOST, VisionError("sources.phone_silent"))
    live = dashboard.client.get("/table/live").json
    assert (live["alarm"]["chime"], "Camera lost" in live["parts"]["status"]) == ("trouble", True)


def test_a_misread_report_is_saved_only_after_it_was_shown(dashboard):
    play = dashboard.begin("F", "UM").game.last_turn.id
    dashboard.post(f"/table/entries/{play}/card", card=1, face="N")
    assert dashboard.client.get("/misread/file").status_code == 404
    assert "Ann play UM → Ann play UN" in dashboard.read("/misread")
    assert dashboard.client.get("/misread/file").data.startswith(b"PK")


def test_an_earlier_rounds_count_is_corrected_from_the_score_sheet(dashboard):
    dashboard.begin("F", "UN", hand=2).post("/table/moves/start", letters="S")
    second = dashboard.game.rounds[1].steps[0].id
    assert f"/table/moves/count?player=Bob&amp;before={second}" in dashboard.client.get("/table").text
    assert "Bob hold after round 1?" in dashboard.read("/table/moves/count", player="Bob", before=second)
    dashboard.post("/table/moves/counts", holder="Bob", count=3, before=second)
    assert (dashboard.game.scores, dashboard.hands) == ({"Ann": 0, "Bob": 3, "Cy": 2}, [2, 2, 2])


def test_the_table_accepts_an_otto_word_that_the_judge_does_not_know(dashboard):
    play = dashboard.begin("ZQ-KK", "XJ3-VV@-2", game="otto").game.last_turn.id
    dashboard.post("/table/moves/pass")
    dashboard.post(f"/table/entries/{play}/word", word="xjzq", accepted="1")
    assert dashboard.game.scores["Ann"] == 12


def test_an_otto_play_shows_its_sum_and_can_be_moved_a_slot(dashboard):
    dashboard.begin("ON-KA", game="otto", languages=("nl",))
    dashboard.post("/table/moves/play", left="ab", left_mark="3", right="st", right_mark="", slot="-2")
    assert "BONST Counts · rare 5 letters x3 = 15" in dashboard.read("/table")
    entry = dashboard.game.last_turn.id
    assert 'value="AB3-ST@-3"' in dashboard.client.get(f"/table/entries/{entry}?card=0&at=1").text
    dashboard.post("/table/moves/play", 400, left="a", left_mark="", right="st", right_mark="", slot="0")


def test_hints_wait_for_the_house_rule(dashboard):
    dashboard.begin("F", "UN").post("/words/hints", 400, letters="ITE")
    dashboard.post("/table/rules", hints="1", languages="en")
    assert "UNITE" in words_in(dashboard.post("/words/hints", letters="ITE"))


def test_a_word_is_checked_with_no_game(dashboard):
    assert "short for a proper noun, Tuesday" in dashboard.read("/words/verdict", word="tue")
    assert "café" in dashboard.read("/words/verdict", word="cafe", language="fr")
    assert dashboard.client.get("/api/v1/game").status_code == 404


def test_a_list_as_a_spreadsheet_saves_it_becomes_house_words(dashboard):
    saved = "Our list:\r\nAllowed;Banned\r\nzqx;fun\r\n".encode("utf-16")
    dashboard.service.house_words.add(allowed=["fun", "blarf"])
    before, phone = dashboard.service.house_words.all(), Phone(dashboard, "/words/house")
    phone.upload("/words/house/import", "list", saved, "liste é.csv")
    assert "column Banned FUN" in phone.says() and dashboard.service.house_words.all() == before
    rulings = Phone.filled_in(phone.page)
    phone.upload("/words/house/import", "list", saved, seen=1, **rulings)
    assert "1 allowed, 1 banned" in phone.says() and "Does not count" in dashboard.read("/words/verdict", word="fun")
    phone.tap("Undo the last import")
    assert dashboard.service.house_words.all() == before


def test_a_plain_list_is_imported_at_once(dashboard):
    Phone(dashboard, "/words/house").upload("/words/house/import", "list", b"qi\nza\n", change="ban")
    assert dashboard.service.house_words.all().banned == ("QI", "ZA")


def test_a_game_is_exported_deleted_and_imported(dashboard):
    dashboard.begin("F", "UN", hand=2, rounds=1)
    record = dashboard.client.get(f"/games/{dashboard.id}/export.txt")
    assert record.headers["Content-Disposition"].startswith("attachment")
    dashboard.post(f"/games/{dashboard.id}/delete")
    imported = dashboard.post("/games/import", record=(io.BytesIO(record.data), "a.txt")).headers["Location"]
    assert "Ann wins!" in dashboard.read(imported)
    dashboard.post(f"{imported}/delete")
    assert dashboard.service.archive.page().games == ()


def test_a_deck_is_one_button_away(dashboard):
    assert dashboard.client.get("/print/otto.pdf?language=nl&paper=letter").data.startswith(b"%PDF")


def test_the_usual_fixes_show_after_twenty_seconds_with_no_phone(dashboard):
    assert "Choose Allow" in dashboard.listen().read("/phones")
    dashboard.post("/phones")
    assert "Waiting" in dashboard.read("/phones/arrivals", since=time.time())
    assert "firewall" in dashboard.read("/phones/arrivals", since=time.time() - 20)
    dashboard.stranger().get(f"/join/{dashboard.server.invitation.secret}", follow_redirects=True)
    assert "1 phone has joined" in dashboard.read("/phones/arrivals", since=time.time() - 20)


def test_frames_are_taken_from_one_phone_and_only_when_the_host_chose_a_phone(dashboard):
    frame = io.BytesIO()
    PIL.Image.new("RGB", (64, 48)).save(frame, "JPEG")

    phones = {name: dashboard.app.test_client() for name in "ab"}

    def send(name):
        phones[name].get("/camera/lens")  # as after a reload
        return phones[name].post("/camera/frame", data=frame.getvalue()).status_code

    assert send("a") == 409
    assert "connection is not private" in dashboard.listen().read("/phones", camera=1)
    dashboard.post("/phones", camera="1")
    assert [send("a"), send("b"), send("a")] == [204, 423, 204]
    dashboard.service.feed.report(dashboard.service.feed.choice, Status.LOST)
    assert send("b") == 423
    Phone(dashboard, "/phones?camera=1").tap("Use another phone")
    assert [send("b"), send("a")] == [204, 423]
