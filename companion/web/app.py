"""The app factory."""

import mimetypes
from typing import TYPE_CHECKING

from flask import Flask, url_for

from companion.web import access, failures, language
from companion.web.pages import menu, setup, setup_decks
from companion.web.replies import fetched

if TYPE_CHECKING:
    from companion.session.host import Host

BLUEPRINTS = (menu.pages, setup.pages, setup_decks.pages)
MAX_UPLOAD_BYTES = 200 * 1024 * 1024  # a 200-megapixel photograph is about a third of this
# Windows' registry may call scripts plain text, which browsers then refuse to run.
MIME_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".woff2": "font/woff2"}


def create_app(host: "Host") -> Flask:
    for suffix, mime_type in MIME_TYPES.items():
        mimetypes.add_type(mime_type, suffix)
    app = Flask(__name__)
    app.extensions["host"] = host
    app.config.update(MAX_CONTENT_LENGTH=MAX_UPLOAD_BYTES)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(fetched=fetched, static=lambda name: url_for("static", filename=name))
    for concern in (access, language, failures):
        concern.install(app)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    return app
