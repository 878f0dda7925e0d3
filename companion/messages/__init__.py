"""Turns codes into sentences.

The code `area.name` is the table `[name]` of `catalogs/area.toml`, which has a `str.format` template for each language.
"""

import tomllib
from functools import cache
from pathlib import Path

from companion.errors import BadInput
from vision.errors import VisionError

LANGUAGES = ("en", "nl", "fr")
CATALOGS = Path(__file__).parent / "catalogs"


@cache
def catalog(area: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((CATALOGS / f"{area}.toml").read_text(encoding="utf-8"))


def say(code: str, language: str = "en", /, **values: object) -> str:
    area, name = code.split(".", 1)
    return catalog(area)[name][language].format_map(values)


def explain(error: BadInput | VisionError, language: str = "en") -> str:
    """One line that names the cause. A value that is itself an error is explained in place."""
    values = {
        name: explain(value, language) if isinstance(value, BadInput | VisionError) else value
        for name, value in error.values.items()
    }
    return " ".join(say(error.code, language, **values).splitlines())
