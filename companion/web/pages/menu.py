"""The menu, with this screen's own language and colours."""

from flask import Blueprint, Response, abort, make_response, render_template, request

from companion.messages import screen_languages
from companion.web import language
from companion.web.access import host_only, server
from companion.web.replies import go

pages = Blueprint("menu", __name__)

THEME_COOKIE = "companion_theme"
THEMES = ("auto", "light", "dark")
A_YEAR = 365 * 24 * 3600


@pages.app_template_global()
def theme() -> str:
    picked = request.cookies.get(THEME_COOKIE)
    return picked if picked in THEMES else THEMES[0]


@pages.get("/menu")
def show() -> str:
    return render_template(
        "menu.html",
        languages=language.language_names(screen_languages()),
        themes={name: language.t(f"web_home.theme-{name}") for name in THEMES},
    )


@pages.post("/menu")
def choose() -> Response:
    came_from = request.referrer or ""
    response = go(came_from if came_from.startswith(request.host_url) and came_from.isprintable() else "/")
    for field, cookie, choices in (
        ("language", language.LANGUAGE_COOKIE, screen_languages()),
        ("theme", THEME_COOKIE, THEMES),
    ):
        if request.form.get(field) in choices:
            response.set_cookie(cookie, request.form[field], max_age=A_YEAR, samesite="Lax", httponly=True)
    return response


@pages.post("/quit")
@host_only
def quit_program() -> Response:
    """The app has no window of its own to close."""
    response = make_response(render_template("stopped.html"))
    response.call_on_close((server() or abort(404)).quit)
    return response
