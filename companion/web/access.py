"""Who may ask for what. The host sits at this computer; a guest holds the QR code's secret; others get nothing."""

import socket
from collections.abc import Callable
from enum import Enum
from ipaddress import IPv6Address, ip_address
from typing import TypeVar
from urllib.parse import urlsplit

from flask import Flask, Response, current_app, g, render_template, request

from companion.web.language import t
from companion.web.replies import fetched
from companion.web.server import FOR_GUESTS, Server

GUEST_COOKIE = "companion_guest"
NOT_INVITED = "X-Not-Invited"  # static/js/request.js then loads the page that says so
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; connect-src 'self'; "
        "img-src 'self' blob: data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(self), microphone=(), geolocation=()",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}

Route = TypeVar("Route", bound=Callable[..., object])


class Role(Enum):
    STRANGER = 0
    GUEST = 1
    HOST = 2


def host_only(view: Route) -> Route:
    view.least_role = Role.HOST  # type: ignore[attr-defined]
    return view


def open_to_all(view: Route) -> Route:
    view.least_role = Role.STRANGER  # type: ignore[attr-defined]
    return view


def is_host() -> bool:
    return g.get("role") is Role.HOST


def server() -> Server | None:
    """None where the app runs under another WSGI server, which has no guests."""
    return current_app.extensions.get("server")


def install(app: Flask) -> None:
    open_to_all(app.view_functions["static"])  # the same for everyone, and the page for the uninvited needs its style
    app.before_request(_guard)
    app.after_request(_harden)
    app.jinja_env.globals["is_host"] = is_host


def refuse(code: str, status: int = 403) -> Response:
    return Response(t(code), status, mimetype="text/plain")


def turn_away() -> Response:
    if fetched() or not request.accept_mimetypes.accept_html or request.path.startswith("/api/"):
        response = refuse("web.not-invited")
    else:
        response = Response(render_template("phones/not_invited.html"), 403)
    response.headers[NOT_INVITED] = "1"
    return response


def _guard() -> Response | None:
    if not _host_is_ours():
        return refuse("web.wrong-host", 400)
    if _from_another_site():
        return refuse("web.wrong-origin")
    g.role = _role()
    needed = getattr(current_app.view_functions.get(request.endpoint or ""), "least_role", Role.GUEST)
    if g.role.value < needed.value:
        return refuse("web.host-only") if g.role is Role.GUEST else turn_away()
    return None


def _harden(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _role() -> Role:
    if not request.environ.get(FOR_GUESTS) and _is_loopback(request.remote_addr or ""):
        return Role.HOST
    ours = server()
    if ours and any(
        ours.admits(secret) for secret in (request.cookies.get(GUEST_COOKIE), request.args.get("key")) if secret
    ):
        filming = request.endpoint == "camera.frame"
        ours.visitors.note(request.remote_addr or "", request.user_agent.string, ours.clock(), filming=filming)
        return Role.GUEST
    return Role.STRANGER


def _is_loopback(address: str) -> bool:
    try:
        ip = ip_address(address)
    except ValueError:
        return False
    return ((isinstance(ip, IPv6Address) and ip.ipv4_mapped) or ip).is_loopback


def _host_is_ours() -> bool:
    """Another site can point its own name at this computer. It cannot do so with a number or a local name."""
    try:
        name = urlsplit(f"//{request.host}").hostname or ""
    except ValueError:
        return False
    try:
        ip_address(name)
    except ValueError:
        ours = server()
        machine = socket.gethostname().lower().partition(".")[0]
        return name in ("localhost", machine, f"{machine}.local", ours and ours.host and ours.host.lower())
    return True


def _from_another_site() -> bool:
    if "Origin" in request.headers and request.headers["Origin"] != f"{request.scheme}://{request.host}":
        return True
    followed_a_link = request.method == "GET" and request.headers.get("Sec-Fetch-Mode") == "navigate"
    return request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not followed_a_link
