"""Opens a file that a user named, or says why not; and keeps its decoder quiet."""

import os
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
