"""The people who play here: their wins and best words, their names and colours, and whose phone is whose."""

import time
from urllib.parse import quote, unquote

from flask import Blueprint, Response, abort, current_app, render_template, request, url_for

from companion.games import catalog
from companion.store.players import COLOURS
from companion.store.standings import Standing, standings
from companion.web import fields
from companion.web.access import host_only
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
    game, name_now = snapshot().game, service().archive.players.name_now
    return next((name for name in game.position.players if name_now(name) == _said()), "") if game else ""


def note_owner() -> None:
    if service().archive.players.find(name := _said()):
        current_app.extensions.setdefault("own_phones", {})[name] = service().clock()


def has_own_phone(name: str) -> bool:
    seen = current_app.extensions.get("own_phones", {}).get(service().archive.players.name_now(name))
    return seen is not None and service().clock() - seen < PHONE_GONE_SECONDS


@pages.get("")
def show() -> str:
    archive, now = service().archive, snapshot()
    secret = now.game_id if now.game and PublicGame(now.game).withholds_result else None
    found = standings((game for game in archive.played() if game.id != secret), archive.players.name_now, time.time())
    everyone = {name: found.get(name, Standing()) for name in remembered()}
    return render_template(
        "players/list.html",
        standings=dict(sorted(everyone.items(), key=lambda one: (-one[1].won, -one[1].played))),
        games=catalog.GAMES,
        own=archive.players.own_rules(),
    )


@pages.get("/edit")
@host_only
def edit() -> str:
    name = fields.text("name")
    return render_template("players/edit.html", name=name, look=remembered().get(name) or abort(404), colours=COLOURS)


@pages.post("/edit")
@host_only
def change() -> Response:
    name, new_name = fields.text("name"), fields.text("new_name")
    service().archive.players.change(name, new_name, fields.number("colour"), listed=not fields.text("remove"))
    current_app.extensions.pop("drawn", None)
    return go(url_for("players.show"))


@pages.get("/me")
def ask_owner() -> str:
    game = snapshot().game
    return render_template("players/me.html", public=PublicGame(game or abort(404)))


@pages.post("/me")
def say_owner() -> Response:
    current_app.extensions.get("own_phones", {}).pop(_said(), None)
    response = go(url_for("table.show"))
    response.set_cookie(OWNER_COOKIE, quote(fields.text("player")), max_age=A_YEAR, samesite="Lax", httponly=True)
    return response


def _said() -> str:
    return service().archive.players.name_now(unquote(request.cookies.get(OWNER_COOKIE, "")))
