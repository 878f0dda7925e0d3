"""The front door, and the two public routes."""

from flask import Blueprint, Response, jsonify, render_template, url_for

from companion.games import catalog
from companion.rules.report import report
from companion.web import fields
from companion.web.access import host_only, open_to_all
from companion.web.context import service
from companion.web.pages import table
from companion.web.public_game import PublicGame
from companion.web.replies import done, go

pages = Blueprint("home", __name__)


@pages.get("/")
def front() -> str | Response:
    return table.show() if service().snapshot().game else show()


@pages.get("/home")
def show() -> str:
    snapshot = service().snapshot()
    return render_template(
        "home.html", snapshot=snapshot, public=snapshot.game and PublicGame(snapshot.game), games=catalog.GAMES
    )


@pages.get("/home/news")
def news() -> Response:
    """Takes a waiting screen to the table when somebody starts a game."""
    return (
        go(url_for("table.show")) if (service().snapshot().game_id or "") not in ("", fields.text("game")) else done()
    )


@pages.post("/demo")
@host_only
def demo() -> Response:
    service().games.start_demo()
    return go(url_for("table.show"))


@pages.get("/healthz")
@open_to_all
def health() -> Response:
    return Response("ok\n", mimetype="text/plain")


@pages.get("/api/v1/game")
def game_report() -> Response | tuple[Response, int]:
    game = service().snapshot().game
    return jsonify(report(game, secrets=True)) if game else (jsonify(error="no game"), 404)
