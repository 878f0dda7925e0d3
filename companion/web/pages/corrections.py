"""Correcting an entry beside its picture: one tap opens it, and one more mends it."""

from collections.abc import Callable

from flask import Blueprint, Response, abort, render_template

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
    SetCard,
    SetPlayer,
    Split,
)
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
    """With a `card`, it has keys for that card's character `at`, or else for its first unread one."""
    game, card, at = current_game(), fields.optional_number("card"), fields.optional_number("at")
    public, step = PublicGame(game), game.step(entry)
    keys = []
    if card is not None:
        characters = public.view.characters(step.cards[card]) if 0 <= card < len(step.cards) else ()
        if at is None:
            at = characters.index(UNREAD) if UNREAD in characters else 0
        if not 0 <= at < len(characters):
            abort(404)
        keys = public.view.corrections(step.cards[card], at)
    return render_template(
        "turns/correct.html",
        public=public,
        step=step,
        card=card,
        at=at,
        keys=keys,
        following=mergeable_with(game, step),
        game_id=snapshot().game_id,
    )


@pages.post("/<entry>/<change>")
def correct(entry: str, change: str) -> Response:
    submit((CHANGES.get(change) or abort(404))(entry))
    return done()
