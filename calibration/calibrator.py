"""Stands between a source and the watcher: gives it the table from above, and finds out how as it goes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from calibration.advice import Advice, Aim, advise
from calibration.camera_profile import CameraProfile
from calibration.cameras import PATIENCE, Cameras
from calibration.decks import Decks
from calibration.lens import Lens, frame_corners, project, size_of
from calibration.lesson import Lesson
from calibration.plane import Plane, Size, plane_of_cards
from calibration.survey import look, revised, survey
from calibration.turning import Steadier
from vision.cards import FoundCard, Image
from vision.errors import VisionError
from vision.layout import SPIRAL, Layout
from vision.observation import Observation, Polygon
from vision.reading.reader import Reader

AIMING_SECONDS = 1.0  # between surveys while no game is followed
# A new view makes the referee find its place again, so in a game it has to be worth more.
WRONG_IN_PLAY, STEEP_IN_PLAY = 7.0, 38.0
CARDS_FOR_PLANE, CARDS_FOR_MIRROR = 4, 8


@dataclass(frozen=True, eq=False)
class TopView:
    image: Image
    shown: Polygon  # the part of it that is table; the rest is filler
    changed: bool = False  # places in earlier views do not compare with places in this one


@dataclass(frozen=True)
class SetupStatus:
    aim: Aim | None = None  # None during a game, and until a picture has come
    notices: tuple[Advice, ...] = ()

    @property
    def advice(self) -> tuple[Advice, ...]:
        return self.aim.advice if self.aim else ()


class Calibrator:
    """For one thread at a time, but for `status`. With no folder, no profile is read or saved."""

    def __init__(self, reader: Reader, folder: Path | None = None) -> None:
        self.reader = reader
        self.cameras, self.decks = Cameras(folder), Decks(reader, folder)
        self.lesson = Lesson()
        self.use_camera("")

    def use_camera(self, name: str) -> None:
        self.cameras.switch(name)
        self.picture: Image | None = None  # the latest, before straightening
        self._steadier = Steadier()
        self._lens: Lens | None = None
        self._optics: tuple[Size, bool, Plane | None, Polygon | None] | None = None
        self._aim: Aim | None = None
        self._fault: VisionError | None = None
        self._surveyed: float | None = None
        self._cards_checked = 0
        self.status = SetupStatus(None, self._notices())

    def prepare(
        self, image: Image, time: float, layout: Layout = SPIRAL, *, seen: Observation | None = None
    ) -> TopView:
        """`seen` is what the watcher made of the previous view; None while no game is followed."""
        image = self._steadier.steady(image)
        if self.picture is not None and image.shape != self.picture.shape:
            self.cameras.recognise(image, time, patience=0)
            self._surveyed = None
        self.picture = image
        try:
            if self._surveyed is None or (seen is None and not 0 <= time - self._surveyed < AIMING_SECONDS):
                self._survey(image, time, layout)
            elif seen is not None:
                self._aim = None
                if self.cameras.in_use is None and time - self._surveyed < 2 * PATIENCE:  # the first frame was dark
                    self.cameras.recognise(image, time)
                self._check_in_play(image, seen, layout)
        except VisionError as fault:  # a profile that cannot be saved must not stop the game
            self._fault = fault
        changed = self._focus(size_of(image), self.cameras.in_use)
        self.status = SetupStatus(self._aim, self._notices())
        if self._lens is None:
            return TopView(image, frame_corners(size_of(image)), changed)
        return TopView(self._lens.live_view(image), self._lens.shown, changed)

    @contextmanager
    def deck_in(self, photograph: Image, layout: Layout) -> Iterator[None]:
        """Reads with the taught deck that its cards belong to, and afterwards with the table's again."""
        with self.decks.restored():
            if self.decks.shelf.profiles:
                self.decks.recognise(photograph, self.reader.read(photograph, layout.lettering).cards)
            yield

    def _survey(self, image: Image, time: float, layout: Layout) -> None:
        self._surveyed, self._cards_checked = time, 0
        self.cameras.recognise(image, time)
        plane, mirrored = self.cameras.plane, self.cameras.mirrored
        seen = survey(self.reader, image, layout, plane=plane, mirrored=mirrored)
        if self.decks.recognise(seen.view, seen.reading.cards):
            seen = survey(self.reader, image, layout, plane=plane, mirrored=mirrored)
        aim = advise(image, seen, layout, self.cameras.area_in(size_of(image)))
        self._aim = replace(aim, advice=tuple(self._as_shown(advice, size_of(image)) for advice in aim.advice))
        if (seen.plane, seen.mirrored) != (plane, mirrored):
            self.cameras.learn(image, seen.plane, seen.mirrored)

    def _check_in_play(self, image: Image, seen: Observation, layout: Layout) -> None:
        """Costs little: it uses the watcher's cards, each time that their number has doubled."""
        cards = [lying.card for lying in seen.cards if not lying.covered]
        if seen.whole or seen.shift or len(seen.cards) < self._cards_checked / 2:
            self._cards_checked = 0
        if seen.arm_in_view or len(cards) < max(1, 2 * self._cards_checked):
            return
        self._cards_checked = len(cards)
        view = self._lens.live_view(image) if self._lens else image
        self.decks.recognise(view, cards)
        plane, mirrored = self.cameras.plane, self.cameras.mirrored
        in_picture = [self._lens.to_picture(card) for card in cards] if self._lens else cards
        estimate = plane_of_cards(in_picture, size_of(image)) if len(cards) >= CARDS_FOR_PLANE else None
        better = revised(plane, estimate, WRONG_IN_PLAY, STEEP_IN_PLAY)
        if better != plane:  # artwork and cards that overlap can mislead the estimate, so it has to prove itself
            old, new = (look(self.reader, image, way, mirrored, layout).reading.worth for way in (plane, better))
            better = better if new > old else plane
        flipped = self._is_mirrored(view, cards, layout)
        if flipped or better != plane:
            self.cameras.learn(image, better, mirrored ^ flipped)

    def _is_mirrored(self, view: Image, cards: list[FoundCard], layout: Layout) -> bool:
        """Looks again at the newest few cards, since the watcher passes on their letters only."""
        newest = cards[-CARDS_FOR_MIRROR:]
        size, places = float(np.median([card.size for card in newest])), np.array([card.centre for card in newest])
        left, top, right, bottom = map(int, (*places.min(axis=0) - 2 * size, *places.max(axis=0) + 2 * size))
        return self.reader.read(view, layout.lettering, region=(left, top, right, bottom), letter_size=size).mirrored

    def _focus(self, size: Size, profile: CameraProfile | None) -> bool:
        """Builds the lens anew if it has to change, and says whether it did."""
        optics = (size, profile.mirrored, profile.plane, profile.area) if profile else (size, False, None, None)
        before, self._optics = self._optics, optics
        if optics != before:
            self._lens = profile.lens(size) if profile else None
        return before not in (None, optics)

    def _as_shown(self, advice: Advice, size: Size) -> Advice:
        if self._lens is None:
            return advice
        spots, (width, height) = [], self._lens.size
        for x, y, radius in advice.spots:
            centre, rim = project(
                self._lens.matrix, [(x * size[0], y * size[1]), ((x + radius) * size[0], y * size[1])]
            )
            spots.append((float(centre[0] / width), float(centre[1] / height), float(abs(rim - centre).max() / width)))
        return replace(advice, spots=tuple(spots))

    def _notices(self) -> tuple[Advice, ...]:
        faults = [*self.cameras.shelf.faults, *self.decks.shelf.faults, *([self._fault] if self._fault else [])]
        notices = [Advice(fault.code, fault.values) for fault in faults]
        if self.cameras.set_aside:
            notices.append(Advice("profiles.camera_set_aside"))
        if self.decks.set_aside:
            notices.append(Advice("profiles.deck_set_aside"))
        return tuple(notices)
