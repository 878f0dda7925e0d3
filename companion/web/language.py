"""Each screen speaks its own language: the one picked on it, or else its browser's."""

from collections.abc import Iterable

from babel import Locale
from babel.lists import format_list
from flask import Flask, g, request

from companion.messages import ENGLISH, say, screen_languages
from companion.words import LANGUAGES

LANGUAGE_COOKIE = "companion_language"


def language() -> str:
    if "language" not in g:
        known = {name.lower().replace("_", "-"): name for name in screen_languages()}
        tags = (request.cookies.get(LANGUAGE_COOKIE, ""), *request.accept_languages.values())
        asked = (part for tag in tags for part in (tag.lower().replace("_", "-"), tag.lower().partition("-")[0]))
        g.language = next((known[tag] for tag in asked if tag in known), ENGLISH)
    return str(g.language)


def word_language() -> str:
    """The word list that this screen is offered first."""
    return language() if language() in LANGUAGES else ENGLISH


def language_names(languages: Iterable[str] = LANGUAGES) -> dict[str, str]:
    """As each language calls itself."""
    names = {code: Locale.parse(code).display_name or code for code in languages}
    return {code: name[0].upper() + name[1:] for code, name in names.items()}


def t(code: str, /, **values: object) -> str:
    return say(code, language(), **values)


def listed(items: list[str] | tuple[str, ...]) -> str:
    return format_list(items, locale="en_GB" if language() == ENGLISH else language())  # no comma before "and"


def install(app: Flask) -> None:
    app.jinja_env.globals.update(t=t, listed=listed, language=language)
    app.jinja_env.globals.update(word_language=word_language, language_names=language_names)
