"""Choosing the camera, its live picture, and the page that makes a phone the camera."""

import time

from flask import Blueprint, Response, abort, current_app, render_template, request

from companion.camera.state import SourceKind
from companion.web import fields
from companion.web.access import host_only, is_host
from companion.web.context import service
from companion.web.replies import done, jpeg
from vision.sources.cameras import list_cameras

pages = Blueprint("camera", __name__)

MOST_PUSHED_BYTES = 16 * 1024 * 1024
HANDOVER_SECONDS = 3.0
NOT_WANTED, TAKEN = 409, 423  # static/js/lens.js tells these apart


@pages.get("/picture.jpg")
def picture() -> Response:
    return jpeg(service().picture(whole=is_host()))


@pages.get("/camera")
def show() -> str:
    return render_template("camera/page.html")


@pages.get("/camera/state")
def state() -> str:
    return render_template("camera/state.html", camera=service().snapshot().camera)


@pages.get("/camera/webcams")
@host_only
def webcams() -> str:
    return render_template("camera/webcams.html", cameras=list_cameras())


@pages.post("/camera")
@host_only
def choose() -> Response:
    """Only a camera by its name, or none. Files and addresses are for the command line."""
    name = fields.text("source")
    service().choose_source(fields.choice("source", [camera.name for camera in list_cameras()]) if name else None)
    return done()


@pages.get("/camera/lens")
def lens() -> str:
    return render_template("camera/lens.html")


@pages.post("/camera/frame")
def frame() -> Response:
    request.max_content_length = MOST_PUSHED_BYTES
    content = request.get_data()
    if service().snapshot().camera.kind is not SourceKind.PHONE:
        abort(NOT_WANTED)
    # Frames of two phones in turn would look like a table that never lies still.
    sender, now = fields.text("sender"), time.monotonic()
    holder, heard = current_app.extensions.get("lens", (sender, now))
    if holder != sender and now - heard < HANDOVER_SECONDS:
        abort(TAKEN)
    service().push_frame(content)
    current_app.extensions["lens"] = sender, now
    return done()
