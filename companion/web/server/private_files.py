"""Writes secrets so that only this user can read them, and so that a crash leaves the old one whole."""

import os
import tempfile
from pathlib import Path

from companion.errors import BadInput


def write_private(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=path.parent)
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    except OSError as error:
        raise BadInput("web.cannot-write", path=path, cause=error.strerror) from error
