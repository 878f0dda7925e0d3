"""Choosing the camera, its live picture, and the page that makes a phone the camera."""

import secrets

from flask import Blueprint, Response, abort, make_response, render_template, request, url_for

from companion.camera.state import SourceKind, Way
from companion.web import fields
from companion.web.access import host_only, is_host, server
from companion.web.context import service
from companion.web.replies import done, jpeg
from vision.sources.cameras import list_cameras

pages = Blueprint("camera", __name__)

MOST_PUSHED_BYTES = 16 * 1024 * 1024
LENS_COOKIE = "companion_lens"
NOT_WANTED, TAKEN = 409, 423  # static/js/lens.js tells these apart


@pages.get("/picture.jpg")
def picture() -> Response:
    return jpeg(service().camera.picture(for_host=is_host()))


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
    name = fields.choice("source", [camera.name for camera in list_cameras()]) if fields.text("source") else None
    service().sources.choose(name, by_photos=fields.text("way") == Way.HAND)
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
    if not service().feed.push(content, _this_phone()):
        abort(TAKEN)
    return done()


@pages.app_template_global()
def way_back_to_filming() -> str | None:
    """For the phone that is the camera. Browsers give a camera only to a secure page."""
    if not service().feed.is_filming(_this_phone()):
        return None
    ours = server()
    return ours.camera_link if ours and not (request.is_secure or is_host()) else url_for("camera.lens")


def _this_phone() -> str:
    return request.cookies.get(LENS_COOKIE) or request.remote_addr or ""
