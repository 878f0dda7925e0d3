from dataclasses import replace

from companion.camera.state import Status
from companion.referee.contract import message
from companion.rules.commands import Doubt
from companion.rules.events import Source
from companion.web.announcing import status_shown
from tests.support.phone import Phone


def test_the_scoreboard_has_nothing_to_tap_and_keeps_a_bluff_secret(dashboard):
    assert "Waiting for a game" in Phone(dashboard, "/tv").says()
    tv = Phone(dashboard.begin("F", "UN", secret_bluffs=True), "/tv")
    assert not tv.page.select("a, button, input, form") and not tv.page.select(".lit")
    assert "Bob’s turn" in tv.says("h1") and "FUN" not in tv.says("main")
    Phone(dashboard).tap("Challenge")
    live = dashboard.client.get("/tv/live").json
    assert live["challenge"] and "The word stands" in live["parts"]["verdict"]


def test_the_game_ends_on_a_ranking_that_says_when_it_is_provisional(dashboard):
    Phone(dashboard.begin("AN-ED", "QQ-QQ@6", "PL-ET@-2", game="otto", deck=12)).tap("That’s right", count=[1, 3, 3])
    tv = Phone(dashboard, "/tv")
    assert tv.says(".ranking") == "Highest wins Total 1 B Bob 3 2 A Ann -1 3 C Cy -3"
    dashboard.service.submit(Doubt(dashboard.game.last_turn.id, source=Source.CAMERA))
    assert "Provisional" in tv.look("/tv").says(".ranking") and "provisionally" in tv.says("h1")


def test_a_covered_lens_is_not_called_watching(dashboard):
    watching = replace(dashboard.begin("F").service.snapshot(), status=Status.WATCHING)
    covered = replace(watching, notices=(message("referee.cannot_see"),))
    assert [status_shown(shown) for shown in (watching, covered)] == ["watching", "blind"]
