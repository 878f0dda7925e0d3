"""Decks to print."""

from flask import Blueprint, Response, render_template

from companion.games import catalog
from companion.printing.paper import PAPER_SIZES
from companion.web import fields
from companion.web.replies import download
from companion.words import LANGUAGES

pages = Blueprint("printing", __name__, url_prefix="/print")


@pages.get("")
def show() -> str:
    return render_template("print.html", games=[game for game in catalog.GAMES if game.deck_name], papers=PAPER_SIZES)


@pages.get("/<game>.pdf")
def deck(game: str) -> Response:
    plugin = catalog.find(game)
    language, paper = fields.choice("language", LANGUAGES, LANGUAGES[0]), fields.choice("paper", PAPER_SIZES, "a4")
    pdf = plugin.part("deck").pdf(language, paper, backs=bool(fields.text("backs")))
    return download(pdf, f"{plugin.deck_name}-{language}-{paper}.pdf", "application/pdf")
