"""Headers and events as JSON.

The names below and the dataclasses' field names are the stored format, which tests/rules/test_encoding.py holds
against a kept sample. A new field needs a default; a field at its default is left out. Whatever
holds these, such as the database, carries the version.
"""

import math
from dataclasses import MISSING, fields, is_dataclass
from enum import StrEnum
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from companion.errors import BadInput
from companion.rules import events
from companion.rules.header import Header
from companion.rules.moves import ACTIONS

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
_NAMES: dict[type, str] = {kind: name for table in (STORED_EVENTS, STORED_MOVES) for name, kind in table.items()}


def encode(value: Any) -> Any:
    if is_dataclass(value):
        data = {"type": _NAMES[type(value)]} if type(value) in _NAMES else {}
        values = ((field, getattr(value, field.name)) for field in fields(value))
        return data | {field.name: encode(item) for field, item in values if item != field.default}
    if isinstance(value, tuple):
        return [encode(item) for item in value]
    if isinstance(value, StrEnum):
        return value.value
    return value if value is None or isinstance(value, str | int) else float(value)  # also NumPy's floats


def decode_header(data: object) -> Header:
    return _decode(Header, data, "header")


def decode_event(data: object) -> events.Event:
    return _decode_named(STORED_EVENTS, data, "event")


def _decode_named(table: dict[str, Any], data: object, where: str) -> Any:
    if not isinstance(data, dict) or not isinstance(data.get("type"), str) or data["type"] not in table:
        raise BadInput("games.bad_json", where=where)
    return _decode(table[data["type"]], {name: item for name, item in data.items() if name != "type"}, where)


def _decode(kind: Any, data: Any, where: str) -> Any:
    arguments = get_args(kind)
    if isinstance(kind, UnionType):
        if NoneType not in arguments:
            return _decode_named(STORED_MOVES, data, where)
        return None if data is None else _decode(arguments[0], data, where)
    if get_origin(kind) is tuple:
        kinds = arguments[:1] * len(data) if arguments[-1] is ... and isinstance(data, list) else arguments
        if isinstance(data, list) and len(data) == len(kinds):
            return tuple(_decode(one, item, where) for one, item in zip(kinds, data, strict=True))
    elif isinstance(kind, type) and is_dataclass(kind):
        hints, required = _fields_of(kind)
        if isinstance(data, dict) and required <= data.keys() <= hints.keys():
            return kind(**{name: _decode(hints[name], item, name) for name, item in data.items()})
    elif issubclass(kind, StrEnum):
        if data in list(kind):
            return kind(data)
    elif kind is float:
        if (type(data) is float and math.isfinite(data)) or (type(data) is int and abs(data) < 2**53):
            return float(data)
    elif type(data) is kind:
        return data
    raise BadInput("games.bad_json", where=where)


@cache
def _fields_of(kind: Any) -> tuple[dict[str, Any], set[str]]:
    return get_type_hints(kind), {field.name for field in fields(kind) if field.default is MISSING}
