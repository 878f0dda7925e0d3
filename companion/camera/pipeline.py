"""From a frame to an observation: the reader, the calibration and the watcher, which one thread uses at a time."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from calibration.calibrator import Calibrator, SetupStatus
from calibration.lens import frame_corners
from calibration.survey import survey
from companion.referee.contract import TurnCards
from vision.cards import Image
from vision.layout import Layout
from vision.observation import Observation, Polygon
from vision.reading.reader import Reader
from vision.sources.source import Frame
from vision.table.watcher import Watcher


@dataclass(frozen=True, eq=False)
class SeenFrame:
    image: Image  # straightened and turned back; all places are in its pixels
    shown: Polygon  # the part of the image that is not filler
    observation: Observation
    fresh: bool = False  # card ids and places have nothing to do with those of earlier frames


class Pipeline:
    """Loads the models when they are first needed, so that a game by taps never does."""

    def __init__(self, profiles: Path | None = None) -> None:
        self._profiles = profiles
        self._camera = ""
        self._lock = threading.RLock()
        self._calibrator: Calibrator | None = None
        self._watcher: Watcher | None = None
        self._seen: Observation | None = None

    @contextmanager
    def calibrator(self) -> Iterator[Calibrator]:
        with self._lock:
            if self._calibrator is None:
                self._calibrator = Calibrator(Reader(), self._profiles)
                self._calibrator.use_camera(self._camera)
            yield self._calibrator

    @property
    def status(self) -> SetupStatus:
        return self._calibrator.status if self._calibrator else SetupStatus()

    def use_camera(self, name: str) -> None:
        with self._lock:
            self._camera = name
            self.forget()
            if self._calibrator:
                self._calibrator.use_camera(name)

    def aim(self, frame: Frame, layout: Layout) -> SeenFrame:
        """With no game to follow: keeps the advice up to date."""
        with self.calibrator() as calibrator:
            self.forget()
            view = calibrator.prepare(frame.image, frame.time, layout)
            return SeenFrame(view.image, view.shown, Observation(frame.time, view.image.shape[1::-1]))

    def follow(self, frame: Frame, layout: Layout, *, missed: bool = False) -> SeenFrame:
        with self.calibrator() as calibrator:
            view = calibrator.prepare(frame.image, frame.time, layout, seen=self._seen)
            fresh = self._watcher is None
            self._watcher = self._watcher or Watcher(calibrator.reader, layout)
            if missed or view.changed:
                self._watcher.interrupt()
            self._seen = self._watcher.step(view.image, frame.time)
            return SeenFrame(view.image, view.shown, self._seen, fresh)

    def photograph(self, image: Image, layout: Layout) -> SeenFrame:
        """On a map of its own, so that a picture of other cards leaves the table that is followed as it is."""
        with self.calibrator() as calibrator, calibrator.deck_in(image, layout):
            view = survey(calibrator.reader, image, layout).view
            seen = Watcher(calibrator.reader, layout).step(view, 0.0)
        return SeenFrame(view, frame_corners(seen.size), seen, fresh=True)

    def read_again(self, frame: SeenFrame, layout: Layout) -> SeenFrame:
        """All of a frame, as if for the first time. The map fills in what is covered."""
        with self.calibrator() as calibrator:
            fresh, old = Watcher(calibrator.reader, layout).step(frame.image, 0.0).cards, frame.observation
        hidden = [
            lying
            for lying in old.cards
            if all(math.dist(lying.card.centre, new.card.centre) > lying.card.size / 2 for new in fresh)
        ]
        cards = tuple(replace(lying, id=number) for number, lying in enumerate((*fresh, *hidden), 1))
        return replace(frame, observation=replace(old, cards=cards), fresh=True)

    def forget(self) -> None:
        """The next frame that is followed is a first one."""
        with self._lock:
            self._watcher = self._seen = None


@dataclass(frozen=True, eq=False)
class Followed:
    """What came of a frame."""

    frame: SeenFrame
    in_play: tuple[int, ...]
    evidence: tuple[TurnCards, ...]
