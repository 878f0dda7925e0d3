"""Check a word, house words, and hints."""

import re
from bisect import bisect_left
from dataclasses import replace

from flask import Blueprint, Response, render_template, url_for

from companion.errors import BadInput
from companion.games import Plugin, catalog
from companion.textfiles import LIMIT, decode_text
from companion.web import fields
from companion.web.access import host_only
from companion.web.context import current_game, service
from companion.web.game_view import Board
from companion.web.language import word_language
from companion.web.pages.players import has_own_phone, owner
from companion.web.public_game import PublicGame
from companion.web.replies import go
from companion.web.verdicts import explain_word
from companion.words import LANGUAGES, Judge, spell
from companion.words.importing import ALLOW, BAN, sort_word_list

pages = Blueprint("words", __name__, url_prefix="/words")

MOST_LISTED = 300  # an imported list may be a whole dictionary
MOST_HINTS = 6


def judge_of(plugin: Plugin, language: str = "") -> Judge:
    """Under the house rules of the game on the table, if it is that game."""
    game = service().snapshot().game
    playing = game and game.header.game == plugin.name
    house = game.header.house if game and playing else replace(plugin.rules.defaults, languages=(word_language(),))
    languages = [language] if language else house.languages
    return service().house_words.judge(languages, plugin.abbreviations and not house.no_abbreviations)


@pages.get("")
def check() -> str:
    return render_template("words/check.html", games=catalog.GAMES, playing=service().snapshot().game is not None)


@pages.get("/verdict")
def verdict() -> str:
    word, game = fields.text("word"), service().snapshot().game
    plugin = catalog.find(fields.choice("game", catalog.NAMES, game.header.game if game else catalog.NAMES[0]))
    judge = judge_of(plugin, fields.choice("language", ("", *LANGUAGES), ""))
    return render_template("words/verdict.html", explained=word and explain_word(judge, word, plugin))


@pages.get("/house")
def house() -> str:
    """A long list is shown a page at a time, from any word on."""
    words, first = service().house_words.all(), spell(fields.text("first"))
    lists = {kind: listed[bisect_left(listed, first) :] for kind, listed in vars(words).items()}
    return render_template(
        "words/house.html",
        words=words,
        imported=service().house_words.last_import(),
        lists=lists,
        first=first,
        most=MOST_LISTED,
    )


@pages.post("/house")
@host_only
def change_house() -> Response:
    words = [word.strip() for word in re.split("[,;]", fields.text("word")) if word.strip()]
    if phrase := next((word for word in words if len(word.split()) > 1), None):
        raise BadInput(
            "web_words.phrase", text=phrase, joined="".join(phrase.split()), listed=", ".join(phrase.split())
        )
    change = fields.choice("change", ("allow", "ban", "forget"))
    if change == "forget":
        service().house_words.remove(words)
    else:
        service().house_words.add(**{"allowed" if change == "allow" else "banned": words})
    return go(url_for("words.house", first=fields.text("first") or None))


@pages.post("/house/import")
@host_only
def import_house() -> str | Response:
    """The file comes a second time, with a ruling on each part, once its preview has been seen."""
    content, name = fields.upload("list", LIMIT)
    usual = fields.choice("change", (ALLOW, BAN), ALLOW)
    found = sort_word_list(decode_text(content, name), name, usual)
    if not (found.is_plain or fields.text("seen")):
        return render_template("words/preview.html", found=found)
    service().house_words.import_list(*found.ruled([usual] if found.is_plain else fields.texts("ruling")))
    return go(url_for("words.house"))


@pages.post("/house/undo")
@host_only
def undo_import() -> Response:
    service().house_words.undo_import()
    return go(url_for("words.house"))


@pages.post("/house/clear")
@host_only
def clear_house() -> Response:
    words = service().house_words.all()
    service().house_words.remove(words.allowed + words.banned)
    return go(url_for("words.house"))


@pages.get("/hints")
def hint_sheet() -> str:
    return render_template("words/hint_form.html", public=_hinted_game())


@pages.post("/hints")
def hints() -> str:
    """Posted, so that nobody's cards end up in an address. Only the screen that asks sees the answer."""
    public = _hinted_game()
    game, position = public.game, public.position
    if not (hand := public.view.typed_cards()):
        raise BadInput("web_turns.no-cards")
    found = game.rules.hints(position, hand, public.house, service().judge(game))
    del found[MOST_HINTS:]
    boards = [Board(position.table + hint.cards, position.cleared, len(hint.cards), hint.span) for hint in found]
    return render_template(
        "words/hints.html", public=public, hints=list(zip(found, boards, strict=True)), complete=found.complete
    )


def _hinted_game() -> PublicGame:
    public = PublicGame(current_game())
    if not public.house.hints:
        raise BadInput("web_words.hints-off")
    if not owner() and has_own_phone(public.position.turn):
        raise BadInput("web_words.hints-elsewhere", player=public.position.turn)
    return public
