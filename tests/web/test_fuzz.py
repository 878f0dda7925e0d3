"""Whatever is sent, in whatever state the game is, the answer is a page or a reason, never a crash."""

import io
import random
import re
from urllib.parse import quote

import pytest

from companion.web.pages.corrections import CHANGES
from companion.web.pages.moves import MOVES
from companion.words import LANGUAGES
from tests.support.dashboard import FETCHED, crawl
from tests.support.games import RandomTable

FIELDS = (
    *("player", "holder", "count", "letters", "left", "right", "left_mark", "right_mark", "slot", "card", "at"),
    *("face", "word", "verdict", "keep", "before", "replaces", "counting", "round", "revision", "game", "language"),
    *("languages", "name", "key", "dealer", "rounds", "hand", "seconds", "deck", "hints", "open_bluffs", "choice"),
    *("question", "how", "change", "what", "marks", "spread", "page", "source", "paper", "after", "paused", "hold"),
    *("again", "camera", "since", "theme", "owner-0", "own_hands-0", "address"),
    *("cut", "points", "cards", "count-0", "reading", "window", "first", "rematch", "new_name", "colour"),
)
SENSIBLE = (
    *("Ann", "Bob", "Cy", "0", "1", "2", "3", "-2", "A", "ST", "?E", "UN", "FUN", "AB3-ST", "e1", "e2", "e3", "e4"),
    *("wordspiel", "otto", "en", "fr", "allow", "ban", "stands", "falls", "skipped-drew", "hands"),
)
ODD = (
    *("", " ", "-1", "999999", "9" * 30, "1e9", "nan", "²", "٣", "\0", "\r\n", "é", "ß", "李", "😀", "{0}", "%s"),
    *("../..", "?", "????????", "_", "[QU]", "[", "@", "A" * 399, "A" * 5000, "<i>", "\u202e", "A?é"),
)
FILES = (b"", b"\xff\xd8\xff", b"\x00\x01", b"game otto\nplayers A, B\n", b"one\ntwo\n", b"PK\x03\x04")
# These open listeners, clear the table or make a whole PDF, and have tests of their own.
LEFT_OUT = ("phones.invite", "home.demo", "printing.deck", "past.delete", "table.put_away")
IN_PATHS = {"action": (*MOVES, "counts", "empty"), "change": tuple(CHANGES), "suffix": ("txt", "csv", "json")}


def some_request(pick, dashboard, rules):
    rule = pick.choice(rules)
    known = IN_PATHS | dict.fromkeys(("entry", "play"), tuple(step.id for step in dashboard.game.steps) or ("e1",))
    known["game_id"] = (dashboard.service.snapshot().game_id,)

    def value(choices=SENSIBLE):
        return pick.choice(ODD if pick.random() < 0.15 else choices)

    path = re.sub(r"<(?:\w+:)?(\w+)>", lambda name: quote(value(known.get(name[1], SENSIBLE)), safe=""), rule.rule)
    names = pick.sample(FIELDS, pick.randint(0, len(FIELDS)))
    fields = {name: [value() for _ in range(pick.choice((1, 1, 3)))] for name in names}
    for name in ("before", "replaces", "revision"):  # any of these ends most requests early
        if pick.random() < 0.8:
            fields.pop(name, None)
    if "POST" not in rule.methods:
        return {"path": path, "query_string": fields}
    files = {name: (io.BytesIO(pick.choice(FILES)), value()[:99].strip()) for name in ("photo", "record", "list")}
    return {"path": path, "method": "POST", "data": fields | (files if pick.random() < 0.3 else {})}


@pytest.mark.parametrize(("game", "first", "play"), [("wordspiel", "F", "UN"), ("otto", "ON-KA", "AB3-ST@-2")])
def test_no_request_crashes_a_route(dashboard, game, first, play):
    dashboard.listen().app.testing = True  # a crash comes through with its traceback
    pick = random.Random(game)
    rules = [rule for rule in dashboard.app.url_map.iter_rules() if rule.endpoint not in LEFT_OUT]
    rules += [rule for rule in rules if "<action>" in rule.rule or "<change>" in rule.rule] * 6
    statuses = []
    for number in range(900):
        if number % 150 == 0 or dashboard.game is None:
            dashboard.begin(first, play, game=game, hints=True)
        response = dashboard.client.open(**some_request(pick, dashboard, rules), headers=FETCHED, buffered=True)
        statuses.append(response.status_code)
    assert max(statuses) < 500
    assert sum(status < 300 for status in statuses) > 150  # it gets past the first checks often enough to matter


@pytest.mark.parametrize("game", ["wordspiel", "otto"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_page_shows_in_any_state_of_a_game(dashboard, game, language):
    dashboard.app.testing = True
    dashboard.client.set_cookie("companion_language", language)
    table = RandomTable(game, language)
    dashboard.service.games.start(table.first_header)
    do = table.do
    table.do = lambda command: (do(command), dashboard.service.submit(command))
    for _ in range(40):
        table.step()
        assert dashboard.client.get("/table/live").status_code == 200
    pages = crawl(dashboard.client, "/", "/home", most=110)
    assert [path for path, response in pages if response.status_code >= 400 and "challenges" not in path] == []
