"""Report a misread: shows what the file would hold, then saves exactly that."""

from flask import Blueprint, Response, abort, render_template

from companion.errors import BadInput
from companion.store.misread import Misread
from companion.web.access import host_only
from companion.web.context import current_game, service
from companion.web.public_game import PublicGame
from companion.web.replies import download, jpeg

pages = Blueprint("misread", __name__, url_prefix="/misread")


@pages.get("")
@host_only
def show() -> str:
    if PublicGame(current_game()).keeps_a_secret:
        raise BadInput("web_past.secret")
    return render_template("misread.html", misread=service().games.playing.prepare_misread())


@pages.get("/<int:number>.jpg")
@host_only
def picture(number: int) -> Response:
    pictures = _previewed().pictures
    return jpeg(pictures[number] if number < len(pictures) else abort(404))


@pages.get("/file")
@host_only
def save() -> Response:
    file = _previewed().download()
    return download(file.data, file.name, file.media_type)


def _previewed() -> Misread:
    return (current.misread if (current := service().current) else None) or abort(404)
