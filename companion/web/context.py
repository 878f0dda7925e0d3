"""What a route works with."""

from dataclasses import replace
from typing import Any
from urllib.parse import quote

from flask import Blueprint, Response, after_this_request, current_app, g, request

from companion.errors import BadInput
from companion.rules.commands import Command, Redo, Reseat, Undo
from companion.rules.moves import Turn
from companion.rules.state import Game
from companion.service.service import Service
from companion.session.snapshot import Snapshot
from companion.web import fields
from companion.web.language import t


def service() -> Service:
    return current_app.extensions["service"]


def snapshot() -> Snapshot:
    """The table as this request sees it: one moment for the whole page, until the request changes something."""
    if "snapshot" not in g:
        g.snapshot = service().snapshot()
    return g.snapshot


def current_game() -> Game:
    if (game := snapshot().game) is None:
        raise BadInput("session.no_game")
    return game


def taps(pages: Blueprint) -> Blueprint:
    """Whatever is posted to these pages acts on the game and the turn that its screen showed, or is refused.

    `url_for` writes both into the address, so no form can leave them out.
    """

    @pages.url_defaults
    def note_what_is_shown(endpoint: str, values: dict[str, Any]) -> None:
        now = snapshot()
        if now.game and "POST" in (next(current_app.url_map.iter_rules(endpoint)).methods or ()):
            values.update(table=now.game_id, revision=now.game.revision)

    @pages.before_request
    def refuse_another_game() -> None:
        if (shown := request.args.get("table")) and shown != snapshot().game_id:
            raise BadInput("games.stale")

    return pages


def submit(command: Command, *then: Command) -> None:
    """Only the first command is checked against what the screen showed."""
    before = g.pop("snapshot", None) or service().snapshot()
    command = replace(command, request=fields.request_id(), revision=fields.optional_number("revision"))
    service().submit(command, fields.text("table"))
    for number, further in enumerate(then):
        service().submit(replace(further, request=command.request and f"{command.request}+{number}"))
    if before.game and (after := snapshot().game) and not isinstance(command, Undo | Redo | Reseat):
        _tell_of_moved_turns(before.game, after, getattr(command, "id", ""))


def _tell_of_moved_turns(before: Game, after: Game, corrected: str) -> None:
    """A correction may hand later turns to other players, which nobody would notice. static/js/page.js shows this."""
    players = {step.id: step.player for step in before.steps if step.id != corrected and isinstance(step.move, Turn)}
    if count := sum(players.get(step.id, step.player) != step.player for step in after.steps):

        @after_this_request
        def tell(response: Response) -> Response:
            response.headers["X-Note"] = quote(t("web_turns.moved", count=count))
            return response
