"""Every page and sheet: no serious axe-core finding, and nothing wider than the screen."""

import pytest
from playwright.sync_api import expect

from companion.rules.commands import Enter, Misfit
from companion.rules.moves import Draw, Finish, Out
from tests.support.browser import accessibility_faults
from tools.browser import DESKTOP, PHONE

pytestmark = pytest.mark.needs("chromium")

SIX = ("Ann", "Bob", "Cy", "Zoë", "李雷", "Maximiliaan van der Meer")
# axe-core cannot judge contrast over a picture, and the felt's grain is one.
WITHOUT_GRAIN = "document.querySelectorAll('.felt').forEach((felt) => { felt.style.backgroundImage = 'none'; })"
TOO_WIDE = (
    "[document.documentElement, document.getElementById('sheet')].some((box) => box?.scrollWidth > box?.clientWidth)"
)


def tour(dashboard, screen):
    """Brings each page and sheet onto the screen in turn, and gives its name."""
    page, url = screen.page, dashboard.server.url

    def sheets(*paths):
        for path in paths:
            page.evaluate("(path) => import('/static/js/sheet.js').then(({ openSheet }) => openSheet(path))", path)
            expect(screen.sheet).to_be_visible()
            yield path
            page.keyboard.press("Escape")
            expect(screen.sheet).to_be_hidden()

    def pages(*paths):
        for path in paths:
            page.goto(url + path)
            yield path

    page.locator("[name=word]").fill("tue")
    page.keyboard.press("Enter")
    screen.sees("TUE", "#home-verdict")
    yield "home"
    yield from sheets("/menu", "/phones?camera=1", "/camera/webcams")
    dashboard.post("/phones", camera="1")
    yield from sheets("/phones?camera=1")
    dashboard.service.house_words.add(allowed=["yeet"], banned=["qi"])
    yield from pages("camera", "camera/lens", "print", "words/house", "setup", "no-such-page")

    dashboard.begin("D", "OG", "ONT", players=SIX, hints=True, challenge_penalty=True)
    play = dashboard.game.open_play.id
    yield from pages("table", "misread")
    page.goto(url)
    dashboard.post(f"/table/challenges/{play}")
    yield from sheets(f"/table/challenges/{play}", f"/table/entries/{play}?card=1", "/table/more", "/table/rules")
    yield from sheets(*(f"/table/moves/{action}" for action in ("play", "trade", "count", "seats", "join", "catch_up")))
    yield from sheets(f"/table/entries/{play}", "/rules/otto", "/players/me", "/players/edit?name=Ann")
    dashboard.service.submit(Enter(Draw("Ann"), misfit=Misfit.FLAG))
    dashboard.service.submit(Enter(Out("Bob")))
    yield from pages("table")
    dashboard.service.submit(Enter(Finish()))
    yield from pages(f"games/{dashboard.id}", "players", "tv")

    page.goto(url + "new?again=1")
    page.locator("form > details > summary").click()
    yield "new"
    dashboard.service.sources.choose(None)
    dashboard.begin("AI-KK", "ST2-RS@-2", "?E-NT3@4", game="otto", hints=True)
    yield from pages("games", "table")
    yield from sheets("/table/moves/play", "/words/hints")


@pytest.mark.parametrize(
    ("device", "colours", "locale"), [(DESKTOP, "light", "en"), (PHONE, "dark", "fr")], ids=["desktop", "phone"]
)
def test_every_page_is_accessible_and_fits(dashboard, screen, device, colours, locale):
    looking = screen(dashboard.listen().server.url, device, color_scheme=colours, locale=locale)
    findings = []
    for name in tour(dashboard, looking):
        looking.page.evaluate(WITHOUT_GRAIN)
        findings += [(name, fault) for fault in accessibility_faults(looking.page)]
        if looking.page.evaluate(TOO_WIDE):
            findings.append((name, "too wide"))
    assert findings == []
