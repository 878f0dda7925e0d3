"""Turns codes into sentences, by gettext catalogs. docs/contributors/extending.md says how to add to them.

A code is a message's context. `messages.pot` holds the English; a game has its own, for the codes with its name.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from gettext import c2py
from pathlib import Path
from typing import cast

from babel.messages import Catalog, Message
from babel.messages.pofile import read_po

from companion.games import catalog
from vision.errors import CodedError

ENGLISH = "en"
LOCALES = Path(__file__).with_name("locales")
PLACEHOLDER = re.compile(r"\{[^}]*\}?|\}")


def screen_languages() -> list[str]:
    """Those that the pages speak. Which languages have a word list is another matter."""
    return [ENGLISH, *sorted(path.parts[-3] for path in LOCALES.glob("*/LC_MESSAGES/messages.po"))]


def say(code: str, language: str = ENGLISH, /, **values: object) -> str:
    """A message with plural forms takes the one for the value `count`."""
    area = code.partition(".")[0]
    folder = catalog.find(area).folder / "locales" if area in catalog.NAMES else LOCALES
    wording, plural_rule = _wording(folder, code, language)
    if not isinstance(wording, str):
        wording = wording[plural_rule(abs(cast(int, values["count"])))]
    return wording.format_map(values)


def explain(error: CodedError, language: str = ENGLISH) -> str:
    """One line that names the cause. A value that is itself an error is explained in place."""
    values = {
        name: explain(value, language) if isinstance(value, CodedError) else value
        for name, value in error.values.items()
    }
    return " ".join(say(error.code, language, **values).splitlines())


@cache
def english(folder: Path) -> dict[str, Message]:
    """By code."""
    return {message.context: message for message in _read(folder / "messages.pot") if message.context}


@cache
def _wording(folder: Path, code: str, language: str) -> tuple[str | Sequence[str], Callable[[int], int]]:
    """English stands in for a translation that is missing, out of date, or has a placeholder of its own."""
    source, translations = english(folder)[code], _read(folder / language / "LC_MESSAGES" / "messages.po")
    found = translations.get(source.id, code)
    if found and found.string and all(found.string) and not found.fuzzy:
        used, known = (set(PLACEHOLDER.findall("".join(forms))) for forms in (found.string, source.id))
        if used <= known:
            return found.string, c2py(translations.plural_expr)
    return source.id, lambda count: count != 1


@cache
def _read(path: Path) -> Catalog:
    if not path.exists():
        return Catalog()
    with path.open("rb") as file:
        return read_po(file)
