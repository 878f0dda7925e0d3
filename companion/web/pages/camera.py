"""Choosing the camera, its live picture, and the page that makes a phone the camera."""

import secrets

from flask import Blueprint, Response, abort, make_response, render_template, request

from companion.camera.state import SourceKind
from companion.web import fields
from companion.web.access import host_only, is_host
from companion.web.context import service
from companion.web.replies import done, jpeg
from vision.sources.cameras import list_cameras

pages = Blueprint("camera", __name__)

MOST_PUSHED_BYTES = 16 * 1024 * 1024
LENS_COOKIE = "companion_lens"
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
def lens() -> Response:
    """The cookie tells this phone from others, also after it has reloaded the page."""
    response = make_response(render_template("camera/lens.html"))
    response.set_cookie(
        LENS_COOKIE, request.cookies.get(LENS_COOKIE) or secrets.token_hex(8), httponly=True, samesite="Lax"
    )
    return response


@pages.post("/camera/frame")
def frame() -> Response:
    request.max_content_length = MOST_PUSHED_BYTES
    content = request.get_data()
    if service().snapshot().camera.kind is not SourceKind.PHONE:
        abort(NOT_WANTED)
    if not service().feed.push(content, request.cookies.get(LENS_COOKIE) or request.remote_addr or ""):
        abort(TAKEN)
    return done()
