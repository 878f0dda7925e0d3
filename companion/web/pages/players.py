"""The people who play here: their wins and best words, their names and colours, and whose phone is whose."""

import time
from urllib.parse import quote, unquote

from flask import Blueprint, Response, abort, current_app, render_template, request, url_for

from companion.errors import BadInput
from companion.games import catalog
from companion.rules.setup import clean_name
from companion.store.players import COLOURS, Person
from companion.store.standings import Standing, standings
from companion.web import fields
from companion.web.access import host_only, is_host
from companion.web.context import service, snapshot
from companion.web.looks import PlayerLook, badges
from companion.web.pages.menu import A_YEAR
from companion.web.public_game import PublicGame
from companion.web.replies import go

pages = Blueprint("players", __name__, url_prefix="/players")

OWNER_COOKIE = "companion_owner"
PHONE_GONE_SECONDS = 120


@pages.app_template_global()
def remembered() -> dict[str, PlayerLook]:
    players = service().archive.players.all()
    everyone = badges(player.name for player in players)
    return {player.name: PlayerLook(player.colour, everyone[player.name]) for player in players}


@pages.app_template_global()
def owner() -> str:
    """The player at the table who has said that this screen is theirs, if any."""
    game, said = snapshot().game, unquote(request.cookies.get(OWNER_COOKIE, ""))
    return next((name for name in game.position.players if said in (name, _identity(name))), "") if game else ""


def note_owner() -> None:
    if name := owner():
        current_app.extensions.setdefault("own_phones", {})[_identity(name)] = service().clock()


def has_own_phone(name: str) -> bool:
    seen = current_app.extensions.get("own_phones", {}).get(_identity(name))
    return seen is not None and service().clock() - seen < PHONE_GONE_SECONDS


@pages.get("")
def show() -> str:
    archive, now = service().archive, snapshot()
    secret = now.game_id if now.game and PublicGame(now.game).withholds_result else None
    found = standings((game for game in archive.played() if game.id != secret), archive.players.name_now, time.time())
    everyone = {name: found.get(name, Standing()) for name in remembered()}
    return render_template(
        "players/list.html",
        standings=dict(sorted(everyone.items(), key=lambda row: (-row[1].won, -row[1].played))),
        unlisted=archive.players.all(listed=False) if is_host() else (),
        games=catalog.GAMES,
        own=archive.players.own_rules(),
    )


@pages.get("/edit")
@host_only
def edit() -> str:
    person = _person()
    merged, badge = service().archive.players.merged_into(person), badges([*remembered(), person.name])[person.name]
    return render_template("players/edit.html", person=person, badge=badge, merged=merged, colours=COLOURS)


@pages.post("/edit")
@host_only
def change() -> str | Response:
    """Another player's name makes the two one person, once the host has said so."""
    players, person, name = service().archive.players, _person(), clean_name(fields.text("new_name"))
    other = players.find(name)
    if other is None or other == person:
        players.change(person, name, fields.number("colour"), listed=not fields.text("remove"))
    elif fields.text("merge"):
        players.merge(person, other)
    else:
        players.check_merge(person, other)
        return render_template("players/merge.html", person=person, other=other)
    return _changed()


@pages.post("/separate")
@host_only
def separate() -> Response:
    players = service().archive.players
    for merged in players.merged_into(_person()):
        if merged.number == fields.number("merged"):
            players.change(merged, merged.name, merged.colour)
    return _changed()


@pages.get("/me")
def ask_owner() -> str:
    game = snapshot().game
    return render_template("players/me.html", public=PublicGame(game or abort(404)))


@pages.post("/me")
def say_owner() -> Response:
    current_app.extensions.get("own_phones", {}).pop(_identity(owner()), None)
    response = go(url_for("table.show"))
    identity = quote(_identity(fields.text("player")))
    response.set_cookie(OWNER_COOKIE, identity, max_age=A_YEAR, samesite="Lax", httponly=True)
    return response


def _identity(name: str) -> str:
    """What a phone remembers of its owner, which outlasts a change of name."""
    person = service().archive.players.at(snapshot().game_id or "", name)
    return f"person {person.number}" if person else name


def _person() -> Person:
    if person := service().archive.players.find(fields.text("name")):
        return person
    raise BadInput("store.no_such_player")


def _changed() -> Response:
    service().games.follow_names()
    current_app.extensions.pop("drawn", None)
    return go(url_for("players.show"))
