import io

import cv2
import numpy as np

from tests.support.calibration import show, table
from tests.support.phone import Phone
from tests.support.sources import jpeg


def sharpness(response):
    return cv2.Laplacian(cv2.imdecode(np.frombuffer(response.data, np.uint8), cv2.IMREAD_GRAYSCALE), cv2.CV_32F).max()


def test_guests_get_advice_for_their_camera_and_nothing_else(dashboard):
    show(dashboard.service, table()[0] // 6)
    guest = dashboard.guest()
    assert "Too dark" in guest.get("/setup/advice").json["parts"]["aiming-advice"]
    for rule in dashboard.app.url_map.iter_rules():
        if rule.rule.startswith("/setup") and rule.rule != "/setup/advice":
            method = "POST" if "POST" in rule.methods else "GET"
            assert guest.open(rule.rule, method=method).status_code == 403, rule


def test_during_a_game_no_page_shows_what_the_camera_sees(dashboard):
    show(dashboard.service, table()[0])
    sharp = sharpness(dashboard.client.get("/setup/picture.jpg"))
    dashboard.begin("F")
    assert sharpness(dashboard.client.get("/setup/picture.jpg")) < sharp / 8
    assert "A game is on" in dashboard.post("/setup/decks/new/look", 400).text


def test_with_no_camera_the_pages_say_so_and_a_photo_still_teaches(dashboard):
    assert "No camera is giving a picture" in dashboard.read("/setup/area")
    assert "No camera is giving a picture" in dashboard.post("/setup/decks/new/look", 400).text
    assert "no letter to learn" in dashboard.post("/setup/decks/new", 400, name="Ours").text
    assert "not a picture" in dashboard.post("/setup/decks/new/look", 400, photo=(io.BytesIO(b"no"), "a.jpg")).text
    dashboard.post("/setup/decks/new/look", photo=(io.BytesIO(jpeg(table()[0])), "a.jpg"))
    assert "a name" in dashboard.post("/setup/decks/new", 400, name=" ").text
    dashboard.post("/setup/decks/new", name="<b>Zoë</b> ../x")
    assert "<b>Zoë</b> ../x In use A E F G J K P R S" in dashboard.read("/setup")


def test_the_last_frame_of_a_camera_that_has_gone_is_not_taught(dashboard):
    show(dashboard.service, table()[0])
    dashboard.post("/setup/decks/new/look")
    dashboard.service.sources.choose(None)
    assert "No camera is giving a picture" in dashboard.post("/setup/decks/new/look", 400).text


def test_a_page_below_set_up_has_the_menu_and_the_way_back(dashboard):
    for path in ("/setup/area", "/setup/decks/new"):
        page = dashboard.client.get(path).text
        assert 'href="/menu"' in page and 'href="/setup"' in page, path


def test_cards_laid_out_to_aim_for_a_new_game_are_no_turns_of_the_old_one(dashboard):
    show(dashboard.service, table()[0])
    before = dashboard.begin("F", "UN").game
    dashboard.post("/new/aim", game="wordspiel")
    show(dashboard.service, table()[0])
    show(dashboard.service, table()[0] // 6)
    assert "Too dark" in dashboard.client.get("/setup/advice").json["parts"]["aiming-advice"]
    assert dashboard.game is before and dashboard.service.snapshot().status == "paused"
    Phone(dashboard, "/new").tap("Put it away")
    assert dashboard.game is None and dashboard.service.archive.open(dashboard.id).game == before


def test_the_table_is_looked_at_after_a_photo_and_a_second_deck_is_a_second_deck(dashboard):
    show(dashboard.service, table("BDT")[0])
    for button in ({}, {"camera": 1}):
        lesson = Phone(dashboard, "/setup").upload("/setup/decks/new/look", "photo", jpeg(table()[0]), **button)
        dashboard.post("/setup/decks/new", **Phone.filled_in(lesson.page))
    with dashboard.service.pipeline.calibrator() as calibrator:
        assert ["".join(deck.letters) for deck in calibrator.decks.shelf.profiles.values()] == ["AEFGJKPRS", "BDT"]
