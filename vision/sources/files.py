"""Opens a file that a user named, or says why not."""

from io import BufferedReader
from pathlib import Path

from vision.errors import VisionError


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
