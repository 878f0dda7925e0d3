"""Each screen speaks its own language: the one picked on it, or else its browser's."""

from flask import Flask, g, request

from companion.errors import BadInput
from companion.messages import LANGUAGES, explain, say
from vision.errors import VisionError

LANGUAGE_COOKIE = "companion_language"
NAMES = {"en": "English", "nl": "Nederlands", "fr": "Français"}


def language() -> str:
    if "language" not in g:
        picked = request.cookies.get(LANGUAGE_COOKIE)
        asked = (tag.lower()[:2] for tag in request.accept_languages.values())
        g.language = next((tag for tag in (picked, *asked) if tag in LANGUAGES), LANGUAGES[0])
    return str(g.language)


def t(code: str, /, **values: object) -> str:
    return say(code, language(), **values)


def counted(code: str, count: int, /, **values: object) -> str:
    """Uses the message `code-one` where the language wants a singular; French does so for zero too."""
    singular = abs(count) == 1 or (count == 0 and language() == "fr")
    return t(f"{code}-one" if singular else code, count=count, **values)


def listed(items: list[str] | tuple[str, ...]) -> str:
    if len(items) < 2:
        return "".join(items)
    return t("web.and", first=", ".join(items[:-1]), last=items[-1])


def explained(error: BadInput | VisionError) -> str:
    return explain(error, language())


def install(app: Flask) -> None:
    app.jinja_env.globals.update(t=t, counted=counted, listed=listed, language=language, LANGUAGE_NAMES=NAMES)
