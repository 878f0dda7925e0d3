"""Opens a file that a user named, or says why not; writes one safely; and keeps a decoder quiet."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from vision.errors import VisionError

STANDARD_ERROR = 2


def open_file(path: Path) -> BufferedReader:
    try:
        if path.is_dir():
            raise VisionError("sources.folder", name=path)
        file = path.open("rb")
    except (FileNotFoundError, NotADirectoryError):
        raise VisionError("sources.missing", name=path) from None
    except (OSError, ValueError) as error:
        raise VisionError("sources.unreadable", name=path, cause=getattr(error, "strerror", error)) from None
    if not file.peek(1):
        file.close()
        raise VisionError("sources.empty", name=path)
    return file


def write_whole(path: Path, content: bytes) -> None:
    """A crash leaves the old file or the new one, which only this user can read."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(".part", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def native_warnings_dropped() -> Iterator[None]:
    """For a library that writes straight to standard error and has no switch for that, as libtiff does."""
    kept = os.dup(STANDARD_ERROR)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), STANDARD_ERROR)
        yield
    finally:
        os.dup2(kept, STANDARD_ERROR)
        os.close(kept)
