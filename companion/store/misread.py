"""The file that "Report a misread" saves and `companion replay` takes: a zip of frames, the log and the corrections."""

import io
import json
import lzma
import time
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from itertools import groupby, pairwise
from pathlib import Path

from companion.errors import BadInput
from companion.rules.encoding import decode, encode
from companion.rules.events import Amended, Entered, Event, Removed, Source, Undone
from companion.rules.fold import fold
from companion.rules.header import Header
from companion.rules.record.writing import write_record
from companion.rules.setup import checked_header
from companion.rules.state import Game, Step
from companion.store.export import Download, file_stem
from vision.sources.pictures import decode_picture
from vision.sources.source import Frame

KIND = "table-companion-misread"
MISREAD_FORMAT = 1
MANIFEST = "misread.json"
MOST_MANIFEST_BYTES = 8_000_000  # unpacked; five minutes of frames and a long game are a tenth of this
MOST_FRAME_BYTES = 64_000_000
MOST_ITEMS = 100_000  # frames, or events and their moves
ZIP_DAMAGE = (KeyError, OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


@dataclass(frozen=True)
class Shot:
    time: float
    jpeg: bytes  # while nothing moves, the very same object as in the shot before
    revision: int  # of the game, before this frame was followed
    calm: bool


@dataclass(frozen=True)
class Correction:
    entry: str
    before: str  # as a line of a record, near enough; empty for an entry that the camera missed
    after: str  # empty for an entry that was struck


@dataclass(frozen=True)
class Misread:
    """All that the file will hold, so that it can be shown before it is saved."""

    header: Header
    events: tuple[Event, ...]
    shots: tuple[Shot, ...]

    @property
    def pictures(self) -> list[bytes]:
        """As the camera took them: faces and hands of cards are not hidden."""
        return [jpeg for jpeg, _ in groupby(shot.jpeg for shot in self.shots)]

    @property
    def seconds(self) -> float:
        return self.shots[-1].time - self.shots[0].time if self.shots else 0.0

    @property
    def size(self) -> int:
        """In bytes, roughly."""
        return sum(map(len, self.pictures)) + 100 * len(self.events)

    @property
    def record(self) -> str:
        return write_record(fold(Game(self.header), self.events))

    @property
    def corrections(self) -> list[Correction]:
        game, found = Game(self.header), []
        for event in self.events:
            before, game = game, fold(game, (event,))
            if event.source is Source.PERSON and (entry := corrected_entry(event, before)):
                found.append(Correction(entry, as_line(before, before.find(entry)), as_line(game, game.find(entry))))
        return [correction for correction in found if correction.before != correction.after]

    def download(self) -> Download:
        numbers = {jpeg: number for number, jpeg in enumerate(dict.fromkeys(self.pictures))}
        manifest = {
            "kind": KIND,
            "format": MISREAD_FORMAT,
            "version": version("table-companion"),
            "header": encode(self.header),
            "events": [encode(event) for event in self.events],
            "events_before_frames": self.shots[0].revision if self.shots else len(self.events),
            "corrections": encode(self.corrections),
            "frames": [{"at": round(shot.time, 3), "file": frame_name(numbers[shot.jpeg])} for shot in self.shots],
        }
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as file:
            file.writestr(MANIFEST, json.dumps(manifest, indent=1), zipfile.ZIP_DEFLATED)
            file.writestr("record.txt", self.record, zipfile.ZIP_DEFLATED)
            for jpeg, number in numbers.items():
                file.writestr(frame_name(number), jpeg)
        return Download(f"misread-{file_stem(Game(self.header), time.time())}.zip", "application/zip", data.getvalue())


def corrected_entry(event: Event, before: Game) -> str:
    if isinstance(event, Amended) or (isinstance(event, Entered) and event.before):
        return event.entry.id
    if isinstance(event, Undone) and before.undo:
        return before.undo[-1].subject
    return event.id if isinstance(event, Removed) else ""


def as_line(game: Game, step: Step | None) -> str:
    return " ".join(filter(None, (step.player, step.action, game.rules.write_cards(step.cards)))) if step else ""


def frame_name(number: int) -> str:
    return f"frames/{number:05}.jpg"


def is_misread_file(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(4) == b"PK\x03\x04"
    except (OSError, ValueError):
        return False


class MisreadFile:
    """A saved report: the game as it stood at the first frame, and the frames."""

    def __init__(self, path: Path) -> None:
        self._path = path
        text = self._read(MANIFEST, MOST_MANIFEST_BYTES)
        if max(text.count(b'"file"'), text.count(b'"type"')) > MOST_ITEMS:
            raise BadInput("session.long_misread", file=path, most=MOST_ITEMS)
        try:
            manifest = json.loads(text)
            if manifest["kind"] != KIND:
                raise ValueError(manifest["kind"])
            found = manifest["format"]
            if found <= MISREAD_FORMAT:
                self.header = decode(manifest["header"], Header)
                self.events = decode(manifest["events"][: manifest["events_before_frames"]], list[Event])
                checked_header(self.header)
                fold(Game(self.header), self.events)
                self._frames = [(float(frame["at"]), str(frame["file"])) for frame in manifest["frames"]]
                if not all(earlier <= later for (earlier, _), (later, _) in pairwise([(0, ""), *self._frames])):
                    raise ValueError("time goes back")
        except (LookupError, TypeError, OverflowError, ValueError, RecursionError, BadInput) as error:
            raise BadInput("session.not_a_misread", file=path) from error
        if found > MISREAD_FORMAT:
            raise BadInput("store.newer", file=path, found=found, known=MISREAD_FORMAT)

    def frames(self) -> Iterator[Frame]:
        for name, group in groupby(self._frames, key=lambda frame: frame[1]):
            image = decode_picture(self._read(name, MOST_FRAME_BYTES), f"{self._path}: {name}").image
            yield from (Frame(at, image) for at, _ in group)

    def _read(self, name: str, most: int) -> bytes:
        try:
            with zipfile.ZipFile(self._path) as file, file.open(name) as member:
                if file.getinfo(name).file_size > most:
                    raise BadInput("session.large_misread", file=self._path, part=name, megabytes=most // 10**6)
                return member.read(most)
        except ZIP_DAMAGE as error:
            raise BadInput("session.not_a_misread", file=self._path) from error
