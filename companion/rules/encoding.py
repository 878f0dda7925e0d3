"""Headers and events as JSON.

The names below and the dataclasses' field names are the stored format, which tests/rules/test_encoding.py holds
against a kept sample. A new field needs a default; a field at its default is left out. Whatever
holds these, such as the database, carries the version.
"""

import math
from typing import Any, TypeVar

from cattrs import Converter

from companion.errors import BadInput
from companion.rules import events
from companion.rules.moves import ACTIONS, Move

T = TypeVar("T")

STORED_EVENTS = {
    "entered": events.Entered,
    "amended": events.Amended,
    "removed": events.Removed,
    "header-changed": events.HeaderChanged,
    "reworked": events.Reworked,
    "undone": events.Undone,
    "redone": events.Redone,
}
STORED_MOVES = {name: move for move, name in ACTIONS.items()}

_converter = Converter(omit_if_default=True, forbid_extra_keys=True, detailed_validation=False)


def encode(value: object) -> Any:
    return _converter.unstructure(value, events.Event if isinstance(value, events.Event) else None)


def decode(data: object, kind: type[T]) -> T:
    try:
        return _converter.structure(data, kind)
    except Exception as error:  # cattrs lets through whatever the wrong shape happens to raise
        raise BadInput("games.bad_json", where=kind.__name__.lower()) from error


def _tell_apart(family: object, kinds: dict[str, Any]) -> None:
    """By a `type`, which is written first. The fields follow in the order of their class."""
    names = {kind: name for name, kind in kinds.items()}

    def write(value: Any) -> dict[str, Any]:
        data = _converter.unstructure(value)
        return {"type": names[type(value)]} | {name: data[name] for name in vars(value) if name in data}

    def read(data: dict[str, Any], _: object) -> Any:
        return _converter.structure({key: data[key] for key in data if key != "type"}, kinds[data["type"]])

    _converter.register_unstructure_hook_func(lambda kind: kind == family, write)
    _converter.register_structure_hook_func(lambda kind: kind == family, read)


def _unconverted(value: Any, kind: type) -> Any:
    """By itself, cattrs would take 3 for "3", and any text for True."""
    stored_as = (int, float) if kind is float else (str,) if issubclass(kind, str) else (kind,)
    if type(value) not in stored_as or (kind is float and not math.isfinite(value)):
        raise TypeError(f"{value!r} is no {kind.__name__}")
    return kind(value)


_tell_apart(Move, STORED_MOVES)
_tell_apart(events.Event, STORED_EVENTS)
for _plain in (str, int, bool, float):
    _converter.register_structure_hook(_plain, _unconverted)
# The camera's numbers and flags may be NumPy's, which JSON does not take.
_converter.register_unstructure_hook(float, lambda number: number if type(number) is int else float(number))
_converter.register_unstructure_hook(bool, bool)
