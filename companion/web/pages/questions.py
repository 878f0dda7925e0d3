"""The five things that the table is asked, and the answers."""

from collections.abc import Mapping
from string import ascii_uppercase

from flask import Blueprint, Response, render_template

from companion.errors import BadInput
from companion.referee.contract import Answer, Ask, Question
from companion.web import fields
from companion.web.context import service, snapshot, taps
from companion.web.replies import done
from vision.signs import BUTTERFLY, GAP

pages = taps(Blueprint("questions", __name__, url_prefix="/table/questions"))


@pages.post("")
def answer() -> Response:
    """An answer that comes after another screen's is dropped."""
    if (asked := snapshot().question) and asked.id == fields.text("question"):
        service().games.playing.session.answer(asked.id, _answer(asked))
    return done()


@pages.get("/held")
def held() -> str:
    """For a player who is still playing."""
    return render_template("questions/held.html", question=_open(Ask.HANDS), player=fields.text("player"))


@pages.get("/letter")
def letter() -> str:
    """Each key answers with the table as it was shown, but for the character `at`."""
    asked, at = _open(Ask.TABLE), fields.number("at")
    assert isinstance(asked.shown, Mapping)
    shown = {name: str(text) for name, text in asked.shown.items()}
    signs = ascii_uppercase + BUTTERFLY + GAP if "marks" in shown else ascii_uppercase
    return render_template("questions/letter.html", question=asked, shown=shown, at=at, signs=signs)


def _open(ask: Ask) -> Question:
    asked = snapshot().question
    if asked is None or (asked.id, asked.ask) != (fields.text("question"), ask):
        raise BadInput("games.stale")
    return asked


def _answer(asked: Question) -> Answer:
    if asked.ask is Ask.WORD:
        return bool(fields.text("counts"))
    if asked.ask is Ask.HANDS:
        return dict(fields.counts())
    if asked.ask is not Ask.TABLE:
        return fields.text("player")
    assert isinstance(asked.shown, Mapping)
    table, at = {name: fields.text(name) for name in asked.shown}, fields.optional_number("at") or 0
    keys = {"sequence": fields.text("sign"), "marks": fields.text("mark")}
    return {name: text[:at] + keys[name] + text[at + 1 :] if keys[name] else text for name, text in table.items()}
