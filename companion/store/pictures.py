"""The pictures kept with each game. When they outgrow their bound, the oldest go."""

import hashlib
import shutil
import threading
from pathlib import Path

from companion.store.faults import explained

MOST_BYTES = 300_000_000
ROOM_TO_SPARE = 50_000_000  # bytes that pictures leave free on the disk, for the log
END_OF_JPEG = b"\xff\xd9"


def turn_picture(turn: str) -> str:
    return f"turn {turn}"


def round_picture(number: int) -> str:
    return f"round {number}"


class Pictures:
    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        self._folder = folder
        self._most_bytes = most_bytes
        self._lock = threading.Lock()
        self._bytes: int | None = None  # never less than the truth; counted when first needed

    def save(self, game: str, name: str, jpeg: bytes) -> None:
        """Replaces any picture of that name. On a nearly full disk it keeps nothing."""
        file = self._file(game, name)
        with self._lock, explained(self._folder.parent):
            if shutil.disk_usage(self._folder.parent).free < ROOM_TO_SPARE:
                return
            if self._bytes is None or self._bytes + len(jpeg) > self._most_bytes:
                self._bytes = self._make_room(len(jpeg))
            file.parent.mkdir(parents=True, exist_ok=True)
            unfinished = file.with_suffix(".part")
            unfinished.write_bytes(jpeg)
            unfinished.replace(file)
            self._bytes += len(jpeg)

    def load(self, game: str, name: str) -> bytes | None:
        try:
            jpeg = self._file(game, name).read_bytes()
        except OSError:
            return None
        return jpeg if jpeg.endswith(END_OF_JPEG) else None  # a power cut can leave half a file

    def has(self, game: str, name: str) -> bool:
        return self._file(game, name).is_file()

    def delete(self, game: str) -> None:
        folder = self._folder / plain(game)
        with self._lock, explained(self._folder.parent):
            if folder.exists():
                shutil.rmtree(folder)

    def _file(self, game: str, name: str) -> Path:
        return self._folder / plain(game) / f"{plain(name)}.jpg"

    def _make_room(self, needed: int) -> int:
        """Returns the bytes still kept. It frees a tenth more than it must, so that it runs seldom."""
        files = [(file.stat(), file) for file in self._folder.glob("*/*")]
        kept = sum(status.st_size for status, _ in files)
        if kept + needed > self._most_bytes:
            for status, file in sorted(files, key=lambda entry: entry[0].st_mtime_ns):
                if kept + needed <= 0.9 * self._most_bytes:
                    break
                file.unlink()
                kept -= status.st_size
                if not any(file.parent.iterdir()):
                    file.parent.rmdir()
        return kept


def plain(name: str) -> str:
    """A file name for any text, so that nothing a browser sends becomes a path."""
    return hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()[:20]
