"""Past games: their results, turns and pictures; taking one away, bringing one in, and deleting one."""

from dataclasses import replace
from datetime import datetime

from babel.dates import format_datetime
from flask import Blueprint, Response, abort, render_template, url_for

from companion.errors import BadInput
from companion.games import catalog
from companion.rules.record.reading import MOST_RECORD_BYTES
from companion.store.archive import LikelyTwin
from companion.web import fields
from companion.web.access import host_only
from companion.web.chart import best_words, chart_of
from companion.web.context import service
from companion.web.language import language
from companion.web.public_game import PublicGame
from companion.web.replies import download, go, jpeg

pages = Blueprint("past", __name__, url_prefix="/games")


@pages.app_template_filter()
def when(moment: float) -> str:
    return format_datetime(datetime.fromtimestamp(moment), "d MMMM y, HH:mm", locale=language())


@pages.app_template_global()
def turn_picture(game_id: str, entry: str) -> str | None:
    known = service().archive.has_turn_picture(game_id, entry)
    return url_for("past.picture", game_id=game_id, entry=entry) if known else None


@pages.get("")
def listing() -> str:
    snapshot = service().snapshot()
    return render_template(
        "past/list.html",
        page=service().archive.page(fields.optional_number("page") or 1),
        titles={game.name: game.title for game in catalog.GAMES},
        name_now=service().archive.players.name_now,
        current=snapshot.game_id,
        hidden=snapshot.game_id if snapshot.game and PublicGame(snapshot.game).withholds_result else None,
    )


@pages.get("/<game_id>")
def show(game_id: str) -> str:
    past = service().archive.open(game_id)
    game, current = past.game, game_id == service().snapshot().game_id
    if not current:  # nobody can challenge its last play any more
        game = replace(game, header=replace(game.header, house=replace(game.header.house, secret_bluffs=False)))
    public = PublicGame(game, on_the_table=current)
    return render_template(
        "past/game.html",
        past=past,
        current=current,
        public=public,
        chart=chart_of(public),
        best=best_words(public),
        photographed=[n for n in range(1, len(game.rounds) + 1) if service().archive.has_round_picture(game_id, n)],
    )


@pages.get("/<game_id>/turns/<entry>.jpg")
def picture(game_id: str, entry: str) -> Response:
    return jpeg(service().archive.turn_picture(game_id, entry) or abort(404))


@pages.get("/<game_id>/rounds/<int:number>.jpg")
def round_picture(game_id: str, number: int) -> Response:
    return jpeg(service().archive.round_picture(game_id, number) or abort(404))


@pages.get("/<game_id>/export.<suffix>")
def export(game_id: str, suffix: str) -> Response:
    snapshot = service().snapshot()
    if game_id == snapshot.game_id and snapshot.game and PublicGame(snapshot.game).keeps_a_secret:
        raise BadInput("web_past.secret")
    file = service().archive.export(game_id, suffix)
    return download(file.data, file.name, file.media_type)


@pages.post("/import")
@host_only
def import_record() -> str | Response:
    content, name = fields.upload("record", MOST_RECORD_BYTES)
    try:
        game_id = service().archive.import_record(content, name, fields.request_id(), twin=bool(fields.text("twin")))
    except LikelyTwin as twin:
        return render_template("past/twin.html", stored=twin.stored)
    return go(url_for("past.show", game_id=game_id))


@pages.post("/<game_id>/resume")
@host_only
def resume(game_id: str) -> Response:
    service().games.resume(game_id)
    return go(url_for("table.show"))


@pages.get("/<game_id>/delete")
@host_only
def ask_delete(game_id: str) -> str:
    return render_template("past/delete.html", game_id=game_id)


@pages.post("/<game_id>/delete")
@host_only
def delete(game_id: str) -> Response:
    service().games.delete(game_id)
    return go(url_for("past.listing"))
