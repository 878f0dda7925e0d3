import re
from pathlib import Path

import cv2
import numpy as np
import pytest

import companion.web
from companion.camera.state import Status
from tests.support.dashboard import FETCHED, crawl
from vision.sources.source import Frame


def every_route(dashboard):
    for rule in dashboard.app.url_map.iter_rules():
        path = re.sub(r"<int:\w+>", "1", rule.rule).replace("<game_id>", dashboard.id)
        path = re.sub(r"<[^>]*>", "x", path.replace("<path:filename>", "js/page.js"))
        for method in rule.methods:
            yield method, path


def test_without_the_secret_no_route_but_healthz_and_static_files_gives_anything(dashboard):
    dashboard.begin("F", "UN").guest()
    stranger = dashboard.stranger()
    stranger.set_cookie("companion_guest", "wrong-é")
    for method, path in (*every_route(dashboard), ("GET", "/no/such/page")):
        response = stranger.open(path, method=method, query_string={"key": ""}, buffered=True)
        if path in ("/healthz", "/static/js/page.js"):
            assert response.status_code == 200
        elif (method, path[:6]) != ("OPTIONS", "/join/"):
            assert (response.status_code, response.mimetype) == (403, "text/plain"), (method, path)
    assert dashboard.sequence == "FUN"


def test_a_script_on_another_machine_can_pass_the_secret_as_a_key(dashboard):
    dashboard.begin("F", "UN").guest()
    response = dashboard.stranger().get("/api/v1/game", query_string={"key": dashboard.server.invitation.secret})
    assert response.json["rounds"][0]["sequence"] == "FUN"


def test_a_guest_can_play_but_not_choose_the_camera_read_files_or_delete(dashboard):
    guest = dashboard.begin("F").guest()
    assert guest.post("/table/moves/draw").status_code == 204
    refused = (
        *("/camera", "/phones", "/phones/dismiss", "/demo", "/games/import", f"/games/{dashboard.id}/delete"),
        *("/words/house/import", "/words/house/undo", "/words/house/clear"),
    )
    assert {guest.post(path).status_code for path in refused} == {403}
    assert {guest.get(path).status_code for path in ("/misread", "/misread/0.jpg", "/misread/file", "/phones")} == {403}
    assert guest.get("/static/../app.py").status_code == 404


def test_no_route_lets_a_guest_change_what_outlives_the_game(dashboard):
    past, before = dashboard.begin("F", "UN").id, dashboard.game
    dashboard.service.house_words.add(allowed=["BLERG"])
    guest, play = dashboard.begin("F", "ZQ").guest(), dashboard.game.open_play.id
    assert guest.post(f"/table/challenges/{play}").status_code == 200
    assert 'name="keep"' not in guest.get(f"/table/challenges/{play}").text
    fields = {"word": "FZQ", "change": "allow", "verdict": "stands", "keep": "1"}
    dashboard.id = past
    routes = [path for method, path in every_route(dashboard) if method == "POST"]
    for path in (*(path.replace("/x", f"/{play}") for path in routes if "/challenges/" in path), *routes):
        guest.post(path, data=fields, headers=FETCHED)
        assert dashboard.service.snapshot().game_id != past, path
    assert list(dashboard.service.house_words.all().allowed) == ["BLERG"]
    assert dashboard.service.archive.open(past).game.revision == before.revision
    assert 'name="word"' not in guest.get("/words/house").text
    assert "/resume" not in guest.get(f"/games/{past}").text


def test_a_guest_who_puts_the_game_away_still_cannot_see_the_room(dashboard):
    service, guest = dashboard.service, dashboard.begin("F").guest()
    service.sources.choose("browser")
    service.feed.report(service.feed.choice, Status.WATCHING)
    service.games.put_away()
    room = np.kron(np.indices((45, 80)).sum(axis=0) % 2 * 255, np.ones((8, 8))).astype(np.uint8)
    service.camera.step(Frame(0, cv2.cvtColor(room, cv2.COLOR_GRAY2BGR)), service.feed.choice)

    def detail(client):
        picture = cv2.imdecode(np.frombuffer(client.get("/picture.jpg").data, np.uint8), cv2.IMREAD_GRAYSCALE)
        return np.abs(np.diff(picture.astype(int))).max()

    assert [detail(client) > 30 for client in (dashboard.client, guest, dashboard.client)] == [True, False, True]


def test_a_guest_is_shown_no_link_that_would_be_refused(dashboard):
    guest = dashboard.begin("F", "UN").guest()
    assert [path for path, response in crawl(guest, "/", "/home") if response.status_code >= 400] == []


def test_not_even_the_host_can_make_a_file_or_an_address_the_source_from_a_page(dashboard, tmp_path):
    (tmp_path / "film.mp4").touch()
    dashboard.post("/camera", 400, source=str(tmp_path / "film.mp4"))
    assert dashboard.service.snapshot().camera.kind == "none"


@pytest.mark.parametrize("name", ["elsewhere.example", "localhost.elsewhere.example:8642", "127.0.0.1.example", "[::1"])
def test_another_sites_name_for_this_computer_is_refused(dashboard, name):
    assert dashboard.client.get("/home", headers={"Host": name}).status_code == 400


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:9"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "no-cors"},
    ],
)
def test_another_site_can_neither_tap_nor_look(dashboard, headers):
    dashboard.begin("F")
    assert dashboard.client.post("/table/moves/draw", headers=headers).status_code == 403
    assert dashboard.client.get("/picture.jpg", headers=headers).status_code == 403
    assert dashboard.hands == [10, 10, 10]


def test_every_answer_carries_the_policy_and_none_is_kept(dashboard):
    for response in (dashboard.client.get("/"), dashboard.client.get("/nothing"), dashboard.stranger().get("/")):
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        assert response.headers["Cache-Control"] == "no-store"


def test_no_page_or_script_names_another_site():
    folder = Path(companion.web.__file__).parent
    for path in (path for suffix in ("html", "js", "css") for path in folder.rglob(f"*.{suffix}")):
        assert not re.search(r"https?://(?!www\.w3\.org/2000/svg)", path.read_text(encoding="utf-8")), path


def test_names_stay_text_on_every_page(dashboard):
    names = ("<img src=x onerror=f()>", '"><b id=odd>{player}', "'; DROP TABLE games;--")
    dashboard.begin("F", "UN", "ZQ", players=names, challenge_penalty=True)
    dashboard.post(f"/table/challenges/{dashboard.game.open_play.id}")
    dashboard.post("/table/moves/out", player=names[0])
    pages = dict(crawl(dashboard.client, "/", "/new?again=1", "/games"))
    assert {response.status_code for response in pages.values()} <= {200, 204}
    assert "&lt;img src=x" in pages["/"].text
    for path, response in pages.items():
        if response.mimetype == "text/html":
            assert "<img src=x" not in response.text, path
            assert "<b id=odd" not in response.text, path
    refusal = dashboard.client.post("/table/moves/out", data={"player": "<i>"}, headers=FETCHED)
    assert (refusal.status_code, refusal.mimetype) == (400, "text/plain")
