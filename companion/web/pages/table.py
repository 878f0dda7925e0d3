"""The table view, and the small things that can be done from it without changing a turn."""

from collections.abc import Callable
from dataclasses import asdict

from flask import Blueprint, Response, current_app, jsonify, render_template, url_for

from companion.camera.state import Way
from companion.rules.commands import Redo, Undo
from companion.rules.judging import Choice
from companion.session.snapshot import Snapshot
from companion.web import context, fields
from companion.web.announcing import alarm, announcements, status_shown
from companion.web.context import current_game, service, submit, taps
from companion.web.game_view import DrawnCharacter
from companion.web.language import language
from companion.web.pages.players import note_owner
from companion.web.public_game import PublicGame
from companion.web.replies import done, go
from companion.web.verdicts import explain_play
from companion.words import Judge

pages = taps(Blueprint("table", __name__, url_prefix="/table"))

MOST_OTHER_WORDS = 5
PARTS = (
    "status",
    "prompts",
    "headline",
    "closeup",
    "verdict",
    "actions",
    "tips",
    "scores",
    "overlay",
    "drawing",
    "history",
)


@pages.get("")
def show() -> str | Response:
    snapshot = context.snapshot()
    if snapshot.game is None:
        return go(url_for("home.show"))
    public = PublicGame(snapshot.game)
    return render_template(
        "table/page.html",
        snapshot=snapshot,
        public=public,
        parts=_parts(snapshot, public),
        heard=max((news.serial for news in snapshot.news), default=0),
        alarm=alarm(snapshot, public),
    )


@pages.get("/live")
def live() -> Response:
    note_owner()
    return news_for("table", _changes)


def news_for(view: str, draw: Callable[[Snapshot, PublicGame], dict[str, object]]) -> Response:
    """The timer always; the rest only when the asker's revision is not the latest."""
    snapshot = context.snapshot()
    revision = str(snapshot.revision)
    always = {"revision": revision, "game": snapshot.game_id, "timer": snapshot.timer and asdict(snapshot.timer)}
    if snapshot.game is None or fields.text("revision") == revision:
        return jsonify(always)
    drawn = current_app.extensions.setdefault("drawn", {})  # once for all the screens that speak one language
    drawn_for, changes = drawn.get((view, language()), (None, {}))
    if drawn_for != revision:
        changes = draw(snapshot, PublicGame(snapshot.game))
        drawn[view, language()] = revision, changes
    return jsonify(always | changes)


@pages.get("/more")
def more() -> str:
    return render_template("table/more.html", public=PublicGame(current_game()), snapshot=context.snapshot())


@pages.post("/undo", defaults={"command": Undo()})
@pages.post("/redo", defaults={"command": Redo()}, endpoint="redo")
def undo(command: Undo | Redo) -> Response:
    """It tells the revision that it led to, so that a quick further tap can build on it."""
    submit(command)
    response = done()
    response.headers["X-Revision"] = str(current_game().revision)
    return response


@pages.post("/pause")
def pause() -> Response:
    service().games.pause(paused=bool(fields.text("paused")))
    return done()


@pages.post("/hold")
def hold() -> Response:
    """A sheet holds the timer in the turn that it was opened in, and in no later one."""
    current, shown = service().current, fields.optional_number("revision")
    this_turn = current is not None and (shown is None or shown >= current.session.keeper.turn_since)
    if current:
        current.hold_timer(fields.text("holder"), held=this_turn and bool(fields.text("hold")))
    return done()


@pages.post("/timer")
def restart_timer() -> Response:
    service().games.playing.restart_timer()
    return done()


@pages.post("/clear")
def put_away() -> Response:
    service().games.put_away()
    return go(url_for("start.show" if fields.text("then") else "home.show"))


def _changes(snapshot: Snapshot, public: PublicGame) -> dict[str, object]:
    return {
        "parts": _parts(snapshot, public),
        "news": announcements(snapshot, public),
        "alarm": alarm(snapshot, public),
        "turn": public.position.turn if public.position.playing else "",
    }


def _parts(snapshot: Snapshot, public: PublicGame) -> dict[str, str]:
    game, play, judge = public.game, public.latest_play, service().judge(public.game)
    values = {
        "snapshot": snapshot,
        "public": public,
        "game": game,
        "position": public.position,
        "board": public.board(correctable=True),
        "others": _other_words(public, judge),
        "status": status_shown(snapshot),
        "explained": play and explain_play(judge, game, play),
        "by_photos": snapshot.camera.way is Way.HAND and public.plugin.has("photo") and not public.house.scores_only,
        "by_sight": _judges_by_sight(snapshot, public),
        "challenge_url": _challenge_url(snapshot, public),
        "labels": _labels(snapshot, public),
    }
    return {part: render_template(f"table/{part}.html", **values).strip() for part in PARTS}


def _judges_by_sight(snapshot: Snapshot, public: PublicGame) -> bool:
    """What the camera read is looked at again before a word falls on it."""
    play = public.game.open_play
    return public.view.judges_chain and bool(snapshot.view.cards or (play and any(card.read for card in play.cards)))


def _challenge_url(snapshot: Snapshot, public: PublicGame) -> str | None:
    if _judges_by_sight(snapshot, public):
        return url_for("table_challenge.begin")
    return url_for("challenges.challenge", play=play.id) if (play := public.game.open_play) else None


def _other_words(public: PublicGame, judge: Judge) -> list[Choice]:
    """What else the latest play spells. A rude word that nobody meant is not put on the family's screen."""
    play = public.latest_play
    if play is None or play.withdrawn:
        return []
    others = (choice for choice in public.choices(play.step) if choice.word.text != play.word)
    return [choice for choice in others if not judge.is_offensive(choice.word.text)][:MOST_OTHER_WORDS]


def _labels(snapshot: Snapshot, public: PublicGame) -> list[DrawnCharacter]:
    """The map's letters. The latest word is lit only while the log has the very same ones."""
    logged, seen = public.view.glyphs(public.board()), [card.letter for card in snapshot.view.cards]
    in_step = [glyph.text for glyph in logged] == seen
    return logged if in_step else [DrawnCharacter(letter) for letter in seen]
