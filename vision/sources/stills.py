"""Pictures shown one after another, as if a camera had filmed each for a while."""

from collections.abc import Sequence
from pathlib import Path

from vision.cards import Image
from vision.sources.pictures import load_picture
from vision.sources.source import DECODES_A_SECOND, Frame


class Stills:
    live = False
    needs_main_thread = False

    def __init__(self, paths: Sequence[Path], seconds_each: float = 3.0) -> None:
        self.name = str(paths[0])
        self.ended = False
        self._paths = paths
        self._frames_each = max(1, round(seconds_each * DECODES_A_SECOND))
        self._index = -1
        self._loaded: dict[Path, Image] = {}

    def open(self) -> None:
        self._index, self.ended = -1, False
        self._load(self._paths[0])

    def grab(self, now: float) -> float | None:
        self.ended = self._index + 1 == len(self._paths) * self._frames_each
        if self.ended:
            return None
        self._index += 1
        return self._index / DECODES_A_SECOND

    def decode(self) -> Frame:
        return Frame(self._index / DECODES_A_SECOND, self._load(self._paths[self._index // self._frames_each]))

    def close(self) -> None:
        self._loaded = {}

    def _load(self, path: Path) -> Image:
        if path not in self._loaded:
            self._loaded = {path: load_picture(path)}
        return self._loaded[path]
