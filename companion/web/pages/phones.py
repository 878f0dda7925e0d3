"""Inviting phones, and letting in those that scan the code."""

from datetime import datetime

import segno
from flask import Blueprint, Response, abort, render_template, request, url_for
from markupsafe import Markup

from companion.camera.state import Status
from companion.web import access, fields
from companion.web.access import host_only, open_to_all
from companion.web.context import service
from companion.web.replies import go
from companion.web.server import Server

pages = Blueprint("phones", __name__)

OVERDUE_SECONDS = 20


def server() -> Server:
    return access.server() or abort(404)


@pages.get("/phones")
@host_only
def show() -> str:
    ready = server().invited and (not fields.text("camera") or service().snapshot().camera.kind == "phone")
    return render_template("phones/code.html" if ready else "phones/before.html", **_facts())


@pages.post("/phones")
@host_only
def invite() -> str:
    server().invite(fields.text("address") or None)
    if fields.text("camera"):
        service().sources.choose("browser")
    return show()


@pages.post("/phones/dismiss")
@host_only
def dismiss() -> str:
    server().dismiss_phones()
    return show()


@pages.get("/phones/qr")
@host_only
def qr() -> str:
    """Asked for again while it is shown, since the computer's address may change."""
    return render_template("phones/qr.html", **_facts())


@pages.get("/phones/arrivals")
@host_only
def arrivals() -> str:
    return render_template("phones/arrivals.html", **_facts())


@pages.get("/phones/count")
@host_only
def count() -> str:
    ours = access.server()
    return render_template("phones/count.html", count=ours and ours.visitors.present(ours.clock()))


@pages.get("/join/<secret>", defaults={"target": "home.front"})
@pages.get("/join/<secret>/camera", defaults={"target": "camera.lens"})
@open_to_all
def join(secret: str, target: str) -> Response:
    """Moves the secret from the address, where anyone can read it over a shoulder, into a cookie."""
    if not (ours := access.server()) or not ours.admits(secret):
        return access.turn_away()
    response = go(url_for(target))
    seconds = round(ours.invitation.until - ours.clock())
    response.set_cookie(access.GUEST_COOKIE, secret, max_age=seconds, httponly=True, samesite="Lax")
    return response


@pages.app_template_filter()
def qr_code(link: str) -> Markup:
    return Markup(segno.make(link, error="m").svg_inline(omitsize=True, border=3, light="#fff"))


def _facts() -> dict[str, object]:
    ours, as_camera = server(), bool(fields.text("camera"))
    now = ours.clock()
    since = request.args.get("since", now, type=float)
    return {
        "server": ours,
        "as_camera": as_camera,
        "link": ours.camera_link if as_camera else ours.phone_link,
        "count": service().snapshot().camera.status is Status.WATCHING if as_camera else ours.visitors.present(now),
        "now": now,
        "since": since,
        "overdue": now - since >= OVERDUE_SECONDS,
        "until": datetime.fromtimestamp(ours.invitation.until),
    }
