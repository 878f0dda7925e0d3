"""Entering by taps whatever can happen at the table.

The same forms put in a turn that was missed (`before` an entry) and retype one that was misread (`replaces` it).
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from flask import Blueprint, Response, abort, render_template

from companion.errors import BadInput
from companion.rules import moves
from companion.rules.commands import Amend, CatchUp, Enter, Misfit, Recount, Reseat, Tally
from companion.rules.decide import decide
from companion.rules.errors import IllegalMove
from companion.rules.fold import fold
from companion.rules.moves import Card, Move
from companion.rules.state import Game
from companion.web import fields
from companion.web.access import is_host
from companion.web.context import current_game, service, snapshot, submit, taps
from companion.web.game_view import Board, TypedPlay, view_of
from companion.web.public_game import PublicGame
from companion.web.replies import done
from vision.signs import UNREAD
from vision.sources.pictures import decode_picture

pages = taps(Blueprint("moves", __name__, url_prefix="/table/moves"))

MOST_MISSED = 12  # turns that one sheet takes the points of
SHEETS = {"start": "cards", "play": "cards", "flip": "cards"} | {
    name: name for name in ("trade", "count", "out", "pile", "join", "leave", "seats", "finish", "empty", "catch_up")
}


def _cards() -> tuple[Card, ...]:
    game = current_game()
    typed = view_of(game.header.game).typed_cards()
    if not typed:
        raise BadInput("web_turns.no-cards")
    return game.rules.parse_cards(typed)


def _whole_cards() -> tuple[Card, ...]:
    cards = _cards()
    if any(UNREAD in card.face for card in cards):
        raise BadInput("web_turns.half-a-card")
    return cards


def _typed_play() -> TypedPlay:
    game = _game_then()
    return view_of(game.header.game).typed_play(game)


def _play() -> Move:
    _whole_cards()
    if not (typed := _typed_play()).clear:
        raise BadInput("web_turns.which-reading")
    return replace(typed.readings[0], player=_player())


def _player() -> str:
    return fields.text("player")


MOVES: dict[str, Callable[[], Move]] = {
    "start": lambda: moves.Start(_whole_cards(), _player()),
    "play": _play,
    "flip": lambda: moves.Flip(_player(), _whole_cards()),
    "draw": lambda: moves.Draw(_player()),
    "pass": lambda: moves.Pass(_player()),
    "earn": lambda: moves.Earn(_player(), points) if (points := fields.number("points")) else moves.Pass(_player()),
    "trade": lambda: moves.Trade(_player(), fields.number("count")),
    "clear": moves.Clear,
    "count": lambda: moves.Count(fields.counts()),
    "pile": lambda: moves.Pile(fields.number("count")),
    "out": lambda: moves.Out(_player()),
    "join": lambda: moves.Join(_player(), fields.text("after")),
    "leave": lambda: moves.Leave(_player()),
    "seats": lambda: moves.Seats(tuple(fields.texts("player"))),
    "finish": moves.Finish,
}


@pages.get("/<action>")
def sheet(action: str) -> str:
    game = current_game()
    if action in ("flip", "trade", "out") and action not in PublicGame(game).own_actions:
        abort(404)
    position = _game_then().position
    replaced = game.find(fields.text("replaces"))
    expected = position.next_first if action == "start" else position.turn
    return render_template(
        f"turns/{SHEETS.get(action) or abort(404)}.html",
        action=action,
        public=PublicGame(game),
        position=position,
        most_missed=MOST_MISSED,
        board=Board() if action == "start" else Board(position.table, position.cleared),
        player=(replaced and replaced.player) or fields.text("player") or expected,
        where={name: fields.text(name) or None for name in ("before", "replaces")},
    )


@pages.post("/<action>")
def enter(action: str) -> Response:
    move = (MOVES.get(action) or abort(404))()
    if replaced := fields.text("replaces"):
        submit(Amend(replaced, move))
    elif before := fields.text("before"):
        submit(Enter(move, before=before, misfit=Misfit.FLAG))
    else:
        _enter_at_end(move)
    if isinstance(move, moves.Join) and not snapshot().demo:
        service().archive.players.meet(snapshot().game_id or "", current_game().position.seats, listed=is_host())
    return done()


@pages.post("/counts")
def recount() -> Response:
    """A round's leftover cards. With `counting` they are still being counted; otherwise the table agrees on them."""
    submit(Recount(fields.counts(), agreed=not fields.text("counting"), before=fields.text("before")))
    return done()


@pages.post("/catch-up")
def catch_up() -> Response:
    counts = ((player, fields.optional_number(f"count-{index}")) for index, player in enumerate(fields.texts("holder")))
    hands = tuple((player, count) for player, count in counts if count is not None)
    missed = (fields.text(f"typed-{turn}") or fields.text(f"points-{turn}") for turn in range(MOST_MISSED))
    points = tuple(map(fields.as_number, takewhile(bool, missed)))
    typed = fields.text("cards")
    submit(CatchUp(_player(), hands, current_game().rules.parse_cards(typed) if typed else (), points))
    return done()


@pages.post("/tally")
def tally() -> Response:
    submit(Tally(fields.counts()))
    return done()


@pages.get("/<action>/preview")
def preview(action: str) -> str:
    """The table as these cards would leave it. It is worked out like any turn, and then thrown away."""
    game = _game_then()
    judge = service().judge(game)
    try:
        typed = _typed_play() if action == "play" else None
        laid = replace(typed.readings[0] if typed else moves.Play("", _cards()), player=_player())
        move = moves.Start(laid.cards) if action == "start" else laid
        trial = PublicGame(fold(game, decide(game, Enter(move, misfit=Misfit.FLAG), judge)))
    except BadInput:
        board = Board(game.position.table, game.position.cleared) if action != "start" else Board()
        return render_template("turns/preview.html", public=PublicGame(game), board=board)
    play = trial.latest_play if typed else None
    board = trial.board() if play else replace(trial.board(), word=None)
    return render_template("turns/preview.html", public=trial, board=board, play=play, typed=typed, judge=judge)


@pages.post("/from-photo")
def from_photo() -> Response:
    current_game()  # refuse before the slow part
    service().games.playing.enter_photo(decode_picture(*fields.upload("photo")).image, fields.request_id())
    return done()


@pages.post("/reseat")
def reseat() -> Response:
    submit(Reseat(tuple(fields.texts("player"))))
    return done()


def _enter_at_end(move: Move) -> None:
    try:
        submit(Enter(move))
    except IllegalMove as refusal:
        if refusal.code != "games.out_of_turn":  # that is for the table to settle
            raise
        submit(Enter(move, misfit=Misfit.FLAG))


def _game_then() -> Game:
    """Up to where the move goes in."""
    game, entry = current_game(), fields.text("before") or fields.text("replaces")
    return replace(game, steps=game.steps[: game.index(entry)]) if entry else game
