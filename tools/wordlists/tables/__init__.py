"""Reads the tables beside this file, which settle what the sources leave open. They are model-labelled."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from companion.words.spelling import spell

TABLES = Path(__file__).parent


def _lines(name: str) -> list[str]:
    lines = (TABLES / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def meanings(name: str) -> dict[str, tuple[str, str]]:
    """Lines of `written = meaning`, by spelling."""
    pairs = (line.split(" = ", 1) for line in _lines(name))
    return {spell(written): (written, meaning) for written, meaning in pairs}


@cache
def forms(name: str) -> dict[str, str]:
    """Written forms between spaces, by spelling."""
    return {spell(written): written for line in _lines(name) for written in line.split()}


def offensive(language: str) -> Callable[[str], bool]:
    pattern = re.compile("|".join(spelling.replace("*", ".*") for spelling in forms(f"{language}/offensive")))
    return lambda written: bool(pattern.fullmatch(spell(written)))
