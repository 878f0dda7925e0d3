"""Reads the fields of a form or a query. What no page of ours would send is a bad request."""

import re
from collections.abc import Collection

from flask import abort, request

LONGEST_FIELD = 400
MOST_UPLOAD_BYTES = 200_000_000  # a 200-megapixel photograph is about a third of this
ENVELOPE_BYTES = 100_000  # a form's fields, and the wrapping of its file
WHOLE_NUMBER = re.compile(r"-?[0-9]{1,6}")


def text(name: str) -> str:
    return _checked(request.values.get(name, ""))


def texts(name: str) -> list[str]:
    return [_checked(value) for value in request.values.getlist(name)]


def number(name: str) -> int:
    return as_number(text(name))


def optional_number(name: str) -> int | None:
    return number(name) if text(name) else None


def as_number(value: str) -> int:
    return int(value) if WHOLE_NUMBER.fullmatch(value) else abort(400)


def counts() -> tuple[tuple[str, int], ...]:
    """A number for each of some players."""
    return tuple(zip(texts("holder"), map(as_number, texts("count")), strict=False))


def choice(name: str, choices: Collection[str], default: str | None = None) -> str:
    value = text(name) or default
    return value if value is not None and value in choices else abort(400)


def upload(name: str, most: int = MOST_UPLOAD_BYTES) -> tuple[bytes, str]:
    """The bytes of a file that was sent, and its name. Call it first: a larger one is then refused unread."""
    request.max_content_length = min(most + ENVELOPE_BYTES, MOST_UPLOAD_BYTES)
    file = request.files[name]
    return file.read(), (file.filename or name)[-LONGEST_FIELD:]


def request_id() -> str:
    """The same for a request that is sent again, so that it counts once."""
    return _checked(request.headers.get("X-Request-Id", ""))[:64]


def _checked(value: str) -> str:
    return value.strip() if len(value) <= LONGEST_FIELD else abort(413)
