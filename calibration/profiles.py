"""The folder of saved profiles: one JSON file each, with a format and a version."""

import json
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from vision.cards import Image
from vision.errors import VisionError
from vision.sources.files import write_whole
from vision.sources.pictures import decode_picture

VERSION = 1
CHOSEN = "chosen.txt"  # holds an id


class Profile(Protocol):
    @property
    def id(self) -> str: ...

    def to_json(self) -> dict[str, Any]: ...


P = TypeVar("P", bound=Profile)


def new_id() -> str:
    return secrets.token_hex(6)


def checked_picture(data: bytes, side: int) -> Image:
    image = decode_picture(data, "profile").image
    if image.shape[:2] != (side, side):
        raise ValueError("not a picture of the stated size")
    return image


class Shelf(Generic[P]):
    """The profiles of one kind, oldest first. With no folder they last only as long as the program."""

    def __init__(self, folder: Path | None, kind: str, parse: Callable[[str, Mapping[str, Any]], P]) -> None:
        self._folder = folder and folder / f"{kind}s"
        self._format = f"table-companion {kind} profile"
        self._parse = parse
        self.profiles: dict[str, P] = {}
        self.faults: list[VisionError] = []  # files that could not be used; they are left as they are
        for path in sorted(self._folder.glob("[!.]*.json"), key=_modified) if self._folder else ():
            try:
                self.profiles[path.stem] = self._load(path)
            except VisionError as fault:
                self.faults.append(fault)
        self._chosen = ""
        with suppress(OSError):
            self._chosen = (self._folder / CHOSEN).read_text("ascii", "replace") if self._folder else ""

    def save(self, profile: P) -> None:
        """The profile is in use even if it cannot be written; the file is replaced whole or not at all."""
        self.profiles.pop(profile.id, None)
        self.profiles[profile.id] = profile
        stored = {"format": self._format, "version": VERSION, **profile.to_json()}
        self._write(f"{profile.id}.json", json.dumps(stored, indent=1).encode())

    @property
    def chosen(self) -> P | None:
        """The profile that a person has picked."""
        return self.profiles.get(self._chosen)

    def choose(self, profile_id: str) -> None:
        self._chosen = profile_id
        self._write(CHOSEN, profile_id.encode())

    def delete(self, profile_id: str) -> None:
        if profile_id in self.profiles and self._folder is not None:
            try:
                (self._folder / f"{profile_id}.json").unlink(missing_ok=True)
            except OSError as error:
                raise VisionError("profiles.not_saved", folder=self._folder, cause=error.strerror) from None
        self.profiles.pop(profile_id, None)

    def _write(self, name: str, content: bytes) -> None:
        try:
            if self._folder:
                write_whole(self._folder / name, content)
        except OSError as error:
            raise VisionError("profiles.not_saved", folder=self._folder, cause=error.strerror) from None

    def _load(self, path: Path) -> P:
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] != self._format:
                raise ValueError("another kind of file")
            if stored["version"] <= VERSION:
                return self._parse(path.stem, stored)
        except (OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError, VisionError):
            raise VisionError("profiles.damaged", file=path) from None
        raise VisionError("profiles.newer", file=path)


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0
