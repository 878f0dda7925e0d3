import re

import pytest

from companion.rules.commands import Doubt, Enter
from companion.rules.events import Source
from companion.rules.moves import Confirm
from tests.support.phone import Phone


def test_every_screen_marks_a_doubted_score_and_a_tap_settles_it(dashboard):
    dashboard.begin("C", "AT", hand=2, rounds=1)
    play = dashboard.game.last_turn.id
    dashboard.service.submit(Doubt(play, source=Source.CAMERA))
    screens = ("/table", "/games", f"/games/{dashboard.id}")
    assert all("Provisional" in dashboard.read(screen) for screen in screens)
    assert '"total","","","","",0,"yes"' in dashboard.client.get(f"/games/{dashboard.id}/export.csv").text
    assert "This turn is right" in dashboard.read("/table/entries/unsettled")
    dashboard.post(f"/table/entries/{play}/right")
    assert not any("rovisional" in dashboard.read(screen) for screen in screens)


def test_a_round_whose_counts_are_agreed_has_no_more_badges(dashboard):
    dashboard.begin("C", "AT", hand=2).service.submit(Doubt(dashboard.game.last_turn.id, source=Source.CAMERA))
    phone = Phone(dashboard)
    assert phone.page.select("#history .doubt")
    phone.tap("That’s right")
    dashboard.service.submit(Doubt(dashboard.game.steps[-1].id, source=Source.CAMERA))
    assert not phone.look().page.select(".badge.doubt") and not dashboard.game.provisional


@pytest.mark.parametrize("secret", [False, True])
@pytest.mark.parametrize(
    ("game", "cards", "house"),
    [
        ("wordspiel", ("F", "U", "NNY"), {"rounds": 1, "hand": 3}),
        ("otto", ("AN-ED", "QQ-QQ@6", "PL-ET@-2"), {"deck": 12}),
    ],
)
def test_no_screen_crowns_or_ranks_until_the_counts_are_agreed(dashboard, game, cards, house, secret):
    dashboard.begin(*cards, game=game, secret_bluffs=secret, **house)
    phone, screens = Phone(dashboard), ("/table", "/tv", "/games", f"/games/{dashboard.id}", "/players")

    def crowning():
        return [path for path in screens if re.search("Bob wins|[Ww]inner|Won 1", dashboard.read(path))]

    assert dashboard.client.get("/api/v1/game").json["finished"]
    assert crowning() == [] and "wins" not in str(dashboard.client.get("/table/live").json["news"])
    assert [name.text for name in Phone(dashboard, "/tv").page.select(".ranking bdi")] == ["Ann", "Bob", "Cy"]
    phone.tap("That’s right")
    assert crowning() == list(screens)


@pytest.mark.parametrize("doubted", [False, True])
def test_hands_that_the_camera_counted_need_no_tap_unless_it_doubts_them(dashboard, doubted):
    dashboard.begin("C", "AT", hand=2, rounds=1, secret_bluffs=True)
    dashboard.service.submit(Enter(Confirm((("Bob", 3), ("Cy", 2))), source=Source.CAMERA, doubted=doubted))
    phone = Phone(dashboard)
    assert "The camera counted the leftover cards. Bob has 3, where the turns gave 2." in phone.says("#prompts")
    waiting = [bool(phone.controls(label)) for label in ("That’s right", "Challenge")]
    assert (phone.says("h1"), waiting) == (
        ("Time to count", [True, True]) if doubted else ("Ann wins!", [False, False])
    )
    assert not dashboard.game.closed  # the camera may yet see a further card


def test_a_play_with_an_unread_card_is_not_said_not_to_count(dashboard):
    dashboard.begin("AI-ER", "ST-_S@-2", game="otto")
    assert Phone(dashboard).says(".last-word .badge") == "The table decides"
