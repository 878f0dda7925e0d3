"""A challenge settled from what lies on the table. It needs no log, and enters nothing until a word is chosen."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

from flask import Blueprint, Response, abort, current_app, render_template, request

from companion.camera.pipeline import SeenFrame
from companion.camera.privacy import as_jpeg, cards_in
from companion.camera.turn_pictures import TURN_SIDE
from companion.errors import BadInput
from companion.games import Plugin, catalog
from companion.rules.commands import SetCard
from companion.rules.state import Game
from companion.web import fields
from companion.web.chain_end import CARDS_SHOWN, NO_CARD, ChainEnd, EndCard
from companion.web.context import service, snapshot
from companion.web.game_view import view_of
from companion.web.pages import challenges
from companion.web.pages.words import judge_of
from companion.web.public_game import PublicGame
from companion.web.replies import jpeg
from companion.web.verdicts import explain_word
from companion.words import LANGUAGES
from vision.cards import FoundCard
from vision.sources.pictures import decode_picture

pages = Blueprint("table_challenge", __name__, url_prefix="/challenge")

CARDS_UPRIGHT = 5  # the picture is turned so that this many last cards stand upright, and an M looks like one
SHEETS_KEPT = 8  # in memory only


@pages.post("")
def begin() -> str:
    """From a photograph, or else the camera's latest frame, or else the log."""
    game, current, pipeline = _game(), service().current, service().pipeline
    layout = _plugin().part("camera").LAYOUT
    if "photo" in request.files:
        end = _end_in(pipeline.photograph(decode_picture(*fields.upload("photo")).image, layout), game)
    elif game and current and (followed := current.followed) and snapshot().view.cards and not current.session.paused:
        end = _end_in(pipeline.read_again(followed.frame, layout), game)
    elif game and current and (play := game.open_play):
        cards = [EndCard.read_as(card.face) for card in game.position.table[-CARDS_SHOWN:]]
        end = ChainEnd(cards, service().archive.turn_picture(current.id, play.id))
    else:
        raise BadInput("games.nothing_to_challenge")
    if game and (play := game.open_play) and not game.counts_stand and end.is_end_of(game.position.table):
        end.play, end.new, end.other = play.id, len(play.cards), None
        end.merge_logged(game.position.table)
    return sheet(_keep(end))


@pages.get("/<key>")
def sheet(key: str) -> str:
    """With `at`, it has the keys for that card."""
    end, at = _kept(key), fields.optional_number("at")
    judge = judge_of(_plugin(), end.language)
    return render_template(
        "challenge/cards.html",
        key=key,
        end=end,
        at=at,
        asked=end.doubted(judge) if at is None else None,
        words=end.words(judge),
        spoken=None if _game() else judge.languages[0],
    )


@pages.post("/<key>/language")
def choose_language(key: str) -> str:
    """Between games, nothing else says which language the table plays in."""
    end = _kept(key)
    for either in filter(None, (end, end.other)):
        either.language = fields.choice("language", LANGUAGES)
    return sheet(key)


@pages.get("/<key>/picture")
def picture(key: str) -> Response:
    return jpeg(_kept(key).picture)


@pages.post("/<key>/letter")
def correct(key: str) -> str:
    end, index = _kept(key), fields.number("card")
    card = end.cards[index] if 0 <= index < len(end.cards) else abort(400)
    end.correct(index, fields.choice("face", {*ascii_uppercase, *card.rivals, card.face, NO_CARD}, NO_CARD))
    return sheet(key)


@pages.post("/<key>/other-end")
def turn_round(key: str) -> str:
    return sheet(_keep(_kept(key).other or abort(404)))


@pages.post("/<key>/word")
def settle(key: str) -> str:
    """With no word, none of those offered was meant."""
    end, game = _kept(key), _game()
    judge = judge_of(_plugin(), end.language)
    if end.doubted(judge) is not None:
        return sheet(key)
    word = fields.choice("word", ["", *(verdict.word for verdict in end.words(judge))], "")
    if game and (play := game.find(end.play)) and game.challenge_of(play):  # another phone was first
        return challenges.sheet(end.play)
    is_that_play = not 0 < len(word) <= end.new  # or else the log has two turns as one, or the word begins too late
    if game and is_that_play and game.position.can_challenge(end.play) and end.is_end_of(game.position.table):
        _mend_log(game, end)
        return challenges.challenge(end.play, word, None if word else False)
    return render_template("challenge/verdict.html", key=key, end=end, explained=word and explain_word(judge, word))


def _game() -> Game | None:
    """The game on the table, if it has a chain."""
    game = snapshot().game
    return game if game and view_of(game.header.game).judges_chain else None


def _plugin() -> Plugin:
    if game := _game():
        return catalog.find(game.header.game)
    return next(plugin for plugin in catalog.GAMES if view_of(plugin.name).judges_chain)


def _end_in(frame: SeenFrame, game: Game | None) -> ChainEnd:
    def end_of(cards: Sequence[FoundCard]) -> ChainEnd:
        picture = as_jpeg(cards_in(frame.image, cards, frame.observation, TURN_SIDE, CARDS_UPRIGHT))
        return ChainEnd([EndCard.read_as(card.letter, card.ranked) for card in cards], picture)

    if not (chain := _plugin().part("photo").chain_of(game and game.position, frame.observation)):
        raise BadInput("session.photo_empty")
    end, other = end_of(chain[-CARDS_SHOWN:]), end_of(chain[::-1][-CARDS_SHOWN:])
    end.other, other.other = other, end
    return end


def _mend_log(game: Game, end: ChainEnd) -> None:
    """The verdict is about the letters that the sheet showed."""
    board = PublicGame(game).board(correctable=True)
    for logged, (entry, index), card in zip(board.cards[::-1], board.origins[::-1], end.cards[::-1], strict=False):
        if logged.face != card.face:
            service().submit(SetCard(entry, index, game.rules.write_cards((replace(logged, face=card.face),))))


def _keep(end: ChainEnd) -> str:
    kept, key = current_app.extensions.setdefault("chain_ends", {}), secrets.token_hex(8)
    kept[key] = end
    for old in list(kept)[:-SHEETS_KEPT]:
        kept.pop(old, None)
    return key


def _kept(key: str) -> ChainEnd:
    return current_app.extensions.get("chain_ends", {}).get(key) or abort(404)
