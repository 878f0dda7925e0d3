"""The app factory."""

import mimetypes

from flask import Flask, url_for
from jinja2 import ChoiceLoader, FileSystemLoader, PackageLoader, PrefixLoader

from companion.games import catalog
from companion.service.service import Service
from companion.web import access, failures, fields, language
from companion.web.announcing import asking, told
from companion.web.pages import (
    camera,
    challenges,
    corrections,
    hands,
    home,
    how_to_play,
    menu,
    misread,
    moves,
    past,
    phones,
    players,
    printing,
    questions,
    setup,
    setup_decks,
    start,
    table,
    table_challenge,
    trying,
    tv,
    words,
)
from companion.web.public_game import why_multiplied, written_sum
from companion.web.replies import fetched

PLAYING = (start, table, questions, moves, corrections, challenges, table_challenge, hands, words, how_to_play, tv)
AROUND_THE_GAME = (home, menu, phones, camera, trying, past, players, printing, misread, setup, setup_decks)
# Windows' registry may call scripts plain text, which browsers then refuse to run.
MIME_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".woff2": "font/woff2"}


def create_app(service: Service) -> Flask:
    for suffix, mime_type in MIME_TYPES.items():
        mimetypes.add_type(mime_type, suffix)
    app = Flask(__name__)
    app.extensions["service"] = service
    app.config.update(MAX_CONTENT_LENGTH=fields.MOST_UPLOAD_BYTES)
    app.json.sort_keys = False  # type: ignore[attr-defined]  # scores are in seat order
    own_templates = PrefixLoader({game.name: FileSystemLoader(game.folder) for game in catalog.GAMES})
    app.jinja_loader = ChoiceLoader([PackageLoader("companion.web"), own_templates])
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(fetched=fetched, static=_static, told=told, asking=asking)
    app.jinja_env.globals.update(written_sum=written_sum, why_multiplied=why_multiplied)
    for concern in (access, language, failures):
        concern.install(app)
    for module in (*PLAYING, *AROUND_THE_GAME):
        app.register_blueprint(module.pages)
    return app


def _static(name: str) -> str:
    return url_for("static", filename=name)
