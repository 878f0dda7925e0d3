"""Correcting an entry beside its picture: one tap opens it, and one more mends it."""

from collections.abc import Callable

from flask import Blueprint, Response, abort, render_template, request

from companion.rules.catching_up import mergeable_with
from companion.rules.commands import (
    Command,
    Doubt,
    Lift,
    Merge,
    Misfit,
    NameWord,
    Remove,
    Resolve,
    Retell,
    SetCard,
    SetPlayer,
    Split,
)
from companion.rules.state import Step
from companion.web import fields
from companion.web.context import current_game, snapshot, submit, taps
from companion.web.public_game import PublicGame
from companion.web.replies import done
from vision.signs import UNREAD

pages = taps(Blueprint("corrections", __name__, url_prefix="/table/entries"))

CHANGES: dict[str, Callable[[str], Command]] = {
    "card": lambda entry: SetCard(entry, fields.number("card"), fields.text("face")),
    "player": lambda entry: SetPlayer(entry, fields.text("player")),
    "word": lambda entry: NameWord(entry, fields.text("word"), bool(fields.text("accepted")) or None),
    "resolve": lambda entry: Resolve(entry, Misfit(fields.choice("how", (Misfit.ALLOW, Misfit.SKIPPED_DREW)))),
    "right": lambda entry: Doubt(entry, doubted=False),
    "split": lambda entry: Split(entry, tuple(map(fields.as_number, fields.texts("cut")))),
    "retell": lambda entry: Retell(entry, fields.text("player"), fields.optional_number("count"), fields.text("word")),
    "merge": Merge,
    "lift": Lift,
    "remove": Remove,
}


@pages.get("")
def every_round() -> str:
    return render_template("turns/every_round.html", public=PublicGame(current_game()))


@pages.get("/unsettled")
def unsettled() -> str:
    return render_template("turns/unsettled.html", public=PublicGame(current_game()), game_id=snapshot().game_id)


@pages.get("/<entry>")
def sheet(entry: str) -> str:
    game = current_game()
    public, step = PublicGame(game), game.step(entry)
    return render_template(
        "turns/correct.html",
        public=public,
        step=step,
        following=mergeable_with(game, step),
        game_id=snapshot().game_id,
        **letter_keys(public, step),
    )


def letter_keys(public: PublicGame, step: Step) -> dict[str, object]:
    """A sheet that is opened for a `card` has keys for its character `at`, or else for its first unread one."""
    card, at = fields.optional_number("card"), fields.optional_number("at")
    if card is None or request.method == "POST":
        return {"card": None, "at": None, "keys": []}
    characters = public.view.characters(step.cards[card]) if 0 <= card < len(step.cards) else ()
    if at is None:
        at = characters.index(UNREAD) if UNREAD in characters else 0
    if not 0 <= at < len(characters):
        abort(404)
    return {"card": card, "at": at, "keys": public.view.corrections(step.cards[card], at)}


@pages.get("/<entry>/retell")
def retell_sheet(entry: str) -> str:
    game = current_game()
    return render_template("turns/retell.html", public=PublicGame(game), step=game.step(entry))


@pages.post("/<entry>/<change>")
def correct(entry: str, change: str) -> Response:
    submit((CHANGES.get(change) or abort(404))(entry))
    return done()
