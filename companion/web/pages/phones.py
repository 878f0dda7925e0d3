"""Inviting phones, and letting in those that scan the code."""

import time

import segno
from flask import Blueprint, Response, abort, render_template, request, url_for
from markupsafe import Markup

from companion.session.snapshot import Status
from companion.web import access, fields
from companion.web.access import host_only, open_to_all
from companion.web.context import host
from companion.web.replies import go
from companion.web.server import Server

pages = Blueprint("phones", __name__)

PATIENCE_SECONDS = 20
RECENT_SECONDS = 10
A_YEAR = 365 * 24 * 3600


def server() -> Server:
    return access.server() or abort(404)


@pages.get("/phones")
@host_only
def show() -> str:
    as_camera = bool(fields.text("camera"))
    link = server().camera_link if as_camera else server().phone_link
    ready = link is not None and (not as_camera or host().snapshot().camera.kind == "phone")
    return render_template(
        "phones/code.html" if ready else "phones/before.html",
        as_camera=as_camera,
        link=link,
        code=link and Markup(segno.make(link, error="m").svg_inline(omitsize=True, border=3, light="#fff")),
        server=server(),
        since=time.monotonic(),
    )


@pages.post("/phones")
@host_only
def invite() -> str:
    server().invite(fields.text("address") or None)
    if fields.text("camera"):
        host().choose_source("browser")
    return show()


@pages.post("/phones/dismiss")
@host_only
def dismiss() -> str:
    server().dismiss_phones()
    return show()


@pages.get("/phones/arrivals")
@host_only
def arrivals() -> str:
    now = time.monotonic()
    since = request.args.get("since", now, type=float)
    as_camera = bool(fields.text("camera"))
    if as_camera:
        count = int(host().snapshot().camera.status is Status.WATCHING)
    else:
        count = sum(heard > since - RECENT_SECONDS for heard in list(server().visitors.values()))
    overdue = now - since >= PATIENCE_SECONDS
    return render_template("phones/arrivals.html", count=count, overdue=overdue, as_camera=as_camera)


@pages.get("/join/<secret>", defaults={"target": "home.front"})
@pages.get("/join/<secret>/camera", defaults={"target": "camera.lens"})
@open_to_all
def join(secret: str, target: str) -> Response:
    """Moves the secret from the address, where anyone can read it over a shoulder, into a cookie."""
    if not (ours := access.server()) or not ours.admits(secret):
        return access.refuse("web.not-invited")
    response = go(url_for(target))
    response.set_cookie(access.COOKIE, secret, max_age=A_YEAR, httponly=True, samesite="Lax")
    return response
