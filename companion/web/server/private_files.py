"""Writes secrets so that only this user can read them, and so that a crash leaves the old one whole."""

from pathlib import Path

from companion.errors import BadInput
from vision.sources.files import write_whole


def write_private(path: Path, content: bytes) -> None:
    try:
        write_whole(path, content)
    except OSError as error:
        raise BadInput("web.cannot-write", path=path, cause=error.strerror) from error
