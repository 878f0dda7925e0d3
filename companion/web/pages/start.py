"""Starting a game, and changing its house rules later."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, render_template, url_for

from companion.camera.state import Way
from companion.games import catalog
from companion.rules.commands import ChangeHouseRules
from companion.rules.header import Header
from companion.rules.rules import Rules
from companion.rules.setup import LIMITS, MOST_PLAYERS, checked_header, new_header
from companion.web import fields
from companion.web.access import is_host
from companion.web.context import current_game, service, snapshot, submit, taps
from companion.web.language import word_language
from companion.web.replies import done, go
from vision.sources.cameras import list_cameras

pages = Blueprint("start", __name__)
rules_pages = taps(Blueprint("rules", __name__, url_prefix="/table/rules"))
pages.register_blueprint(rules_pages)

NUMBERS = ("rounds", "hand", "seconds", "deck")
SWITCHES_IN_ORDER = ("hints", "no_abbreviations", "challenge_penalty", "best_mark", "scores_only")
PER_PLAYER = ("own_hands", "own_seconds")
# The others would change turns that have been played.
CHANGEABLE = ("rounds", "seconds", "languages", "secret_bluffs", "hints", "no_abbreviations")


@pages.context_processor
def house_rule_fields() -> dict[str, object]:
    return {"NUMBERS": NUMBERS, "SWITCHES": SWITCHES_IN_ORDER, "LIMITS": LIMITS}


@pages.get("/new")
def show() -> str:
    archive = service().archive
    last = archive.last_header()
    again = last if fields.text("again") else None
    if past := fields.text("rematch"):
        again = archive.open(past).game.rematch
    chosen = catalog.find(again.game if again else fields.choice("game", catalog.NAMES, catalog.NAMES[0]))
    now = snapshot()
    houses = {game.name: replace(game.rules.defaults, languages=(word_language(),)) for game in catalog.GAMES}
    return render_template(
        "start/page.html",
        games=catalog.GAMES,
        chosen=chosen,
        houses=houses | ({again.game: again.house} if again else {}),
        last=last,
        again=again,
        unfinished=now.game is not None and not now.game.settled and not now.demo,
        way=now.camera.way,
        seats=MOST_PLAYERS,
        own=archive.players.own_rules(),
    )


@pages.post("/new")
def begin() -> Response:
    plugin = catalog.find(fields.choice("game", catalog.NAMES))
    names = {key: name for key, name in zip(fields.texts("key"), fields.texts("name"), strict=False) if name}
    keys = list(names)
    first = keys.index(dealer) + 1 if (dealer := fields.text("dealer")) in keys else 0
    house = _house_rules(plugin.rules, plugin.rules.settings)
    for setting in PER_PLAYER:
        own = ((name, fields.optional_number(f"{setting}-{key}")) for key, name in names.items())
        house[setting] = tuple((name, count) for name, count in own if count is not None)
    header = new_header(plugin.name, [names[key] for key in keys[first:] + keys[:first]], **house)
    _choose_way()
    return _start(header)


@pages.post("/new/aim")
def aim() -> Response:
    """The camera turns from the game on the table, or the demo, to advice about these cards."""
    service().sources.aim_anew(fields.text("game"))
    if fields.text("way") == Way.STAND:
        _choose_way()
    return done()


@pages.post("/new/again")
def play_again() -> Response:
    if fields.text("table") not in ("", snapshot().game_id):  # somebody has just done so
        return go(url_for("table.show"))
    return _start(checked_header(service().archive.players.retold(snapshot().game_id or "", current_game()).rematch))


@rules_pages.get("")
def rules_sheet() -> str:
    game = current_game()
    settings = [setting for setting in CHANGEABLE if setting in game.rules.settings]
    return render_template("start/change_rules.html", house=game.header.house, settings=settings)


@rules_pages.post("")
def change_rules() -> Response:
    game = current_game()
    changed = _house_rules(game.rules, CHANGEABLE)
    submit(ChangeHouseRules(replace(game.header.house, **changed)))
    return done()


def _choose_way() -> None:
    """Anyone may switch the camera off, but only the host may switch one on."""
    way, now = fields.choice("way", ("", *Way), ""), service().feed.state.way
    if way in (Way.HAND, Way.NONE) and way != now:
        service().sources.choose(None, by_photos=way == Way.HAND)
    elif way == Way.STAND != now and is_host():
        service().sources.choose(next((camera.name for camera in list_cameras()), None))


def _start(header: Header) -> Response:
    service().games.start(header, fields.request_id(), by_host=is_host())
    return go(url_for("table.show"))


def _house_rules(rules: Rules, offered: tuple[str, ...]) -> dict[str, Any]:
    chosen: dict[str, Any] = {name: bool(fields.text(name)) for name in SWITCHES_IN_ORDER}
    chosen["secret_bluffs"] = not fields.text("open_bluffs")
    chosen |= {name: fields.number(name) for name in NUMBERS if fields.text(name)}
    if languages := fields.texts("languages"):
        chosen["languages"] = tuple(languages)
    return {name: value for name, value in chosen.items() if name in offered and name in rules.settings}
