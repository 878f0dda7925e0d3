"""The scoreboard for a television: nothing to tap, and nothing to scroll."""

from flask import Blueprint, Response, render_template

from companion.session.snapshot import Snapshot
from companion.web.announcing import alarm, status_shown
from companion.web.context import service, snapshot
from companion.web.pages.table import news_for
from companion.web.public_game import PublicGame
from companion.web.verdicts import explain_play

pages = Blueprint("tv", __name__, url_prefix="/tv")


@pages.get("")
def show() -> str:
    now = snapshot()
    return render_template(
        "tv/page.html", game_id=now.game_id, **_changes(now, PublicGame(now.game)) if now.game else {}
    )


@pages.get("/live")
def live() -> Response:
    return news_for("tv", _changes)


def _changes(now: Snapshot, public: PublicGame) -> dict[str, object]:
    game, play = public.game, public.latest_play
    fresh = play if play and play.challenge and game.last_turn == play.step else None
    values = {
        "public": public,
        "play": play,
        "challenged": fresh,
        "explained": play and explain_play(service().judge(game), game, play),
        "alarm": alarm(now, public),
        "status": status_shown(now),
    }
    return {
        "parts": {part: render_template(f"tv/{part}.html", **values).strip() for part in ("turn", "board", "verdict")},
        "challenge": f"{fresh.challenge.id} {fresh.word} {fresh.valid}" if fresh and fresh.challenge else "",
    }
