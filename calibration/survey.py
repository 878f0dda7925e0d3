"""Reads a whole picture; and reads it again, straightened or turned back, when it is steep or mirrored."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.lens import Lens, size_of
from calibration.plane import Estimate, Plane, Size, plane_of_cards
from vision.cards import FoundCard, Image, Reading
from vision.layout import SPIRAL, Arrangement, Layout
from vision.observation import Polygon
from vision.reading.reader import Reader

STEEP = 30.0  # degrees; a gentler lean is read as well without straightening
LEAST_REVISION = 4.0  # degrees; a plane that would change by less is good enough
MOST_LOOKS = 3
LEAST_WORTH_KEPT = 0.9  # the share of its worth that a look must keep under a new plane
TILT_GAIN = 1.06  # the reader draws outlines a little squarer than they are, so an estimate falls this much short
UNSURE_DOUBT, STEEPEST_UNSURE = 2.5, 56.0  # degrees of doubt and of tilt: one or two cards may just be of an odd shape
LEAST_TO_CROP = 6  # cards; fewer do not show where the game lies


@dataclass(frozen=True, eq=False)
class Survey:
    reading: Reading  # of `view`
    view: Image
    size: Size  # of the picture
    lens: Lens | None = None  # None when the view is the picture itself
    plane: Plane | None = None  # that the lens straightens by
    mirrored: bool = False  # the lens turns the picture back

    def to_picture(self, card: FoundCard) -> FoundCard:
        return self.lens.to_picture(card) if self.lens else card

    @property
    def cards(self) -> tuple[FoundCard, ...]:
        """In the picture's own pixels."""
        return tuple(map(self.to_picture, self.reading.cards))

    @property
    def lean(self) -> Plane:
        """The table's plane, however gently it leans; level where the cards leave it in doubt."""
        estimate = plane_of_cards(self.cards, self.size)
        return estimate.plane if estimate and is_steep(estimate, estimate.doubt) else Plane()


def is_steep(estimate: Estimate | None, limit: float = STEEP) -> bool:
    return estimate is not None and estimate.plane.tilt - estimate.doubt > limit


def revised(
    plane: Plane | None, estimate: Estimate | None, by: float = LEAST_REVISION, steep: float = STEEP
) -> Plane | None:
    """The plane to straighten by: `plane` itself, unless the estimate shows it wrong `by` that many degrees."""
    if estimate is None or estimate.plane.differs_by(plane or Plane()) < by + estimate.doubt:
        return plane
    if not is_steep(estimate, steep):
        return None
    old, new = plane or Plane(), estimate.plane
    step = TILT_GAIN - estimate.doubt / new.differs_by(old)  # too little straightening harms less than too much
    pitch, yaw = old.pitch + step * (new.pitch - old.pitch), old.yaw + step * (new.yaw - old.yaw)
    share = min(1.0, STEEPEST_UNSURE / math.hypot(pitch, yaw)) if estimate.doubt > UNSURE_DOUBT else 1.0
    better = Plane(share * pitch, share * yaw, new.focal)
    return plane if better.differs_by(old) < by else better


def around(cards: Sequence[FoundCard], size: Size) -> Polygon | None:
    """The part of a picture with these cards and any that were missed beside them, to be shown in more detail."""
    if len(cards) < LEAST_TO_CROP:
        return None
    places = np.array([card.centre for card in cards])
    margin = 0.3 * np.ptp(places, axis=0) + 5 * np.median([card.size for card in cards])
    (left, top), (right, bottom) = np.clip([places.min(axis=0) - margin, places.max(axis=0) + margin], 0, size)
    return (left, top), (right, top), (right, bottom), (left, bottom)


def look(
    reader: Reader, image: Image, plane: Plane | None, mirrored: bool, layout: Layout, area: Polygon | None = None
) -> Survey:
    lens = Lens.over(size_of(image), plane, area, mirrored) if plane or mirrored else None
    view = lens.view(image) if lens else image
    return Survey(reader.read(view, layout.lettering), view, size_of(image), lens, plane, mirrored)


def survey(
    reader: Reader, image: Image, layout: Layout = SPIRAL, *, plane: Plane | None = None, mirrored: bool = False
) -> Survey:
    """`plane` and `mirrored` are what to try first. When they are right, the picture is read once."""
    best = look(reader, image, plane, mirrored, layout)
    mirrored ^= best.reading.mirrored
    for _ in range(MOST_LOOKS):
        estimate = plane_of_cards(best.cards, best.size)
        plane = revised(best.plane, estimate)
        if (plane, mirrored) == (best.plane, best.mirrored):
            break
        again = look(reader, image, plane, mirrored, layout, around(best.cards, best.size) if plane else None)
        if again.reading.mirrored or again.reading.worth < LEAST_WORTH_KEPT * best.reading.worth:
            break
        best = again
    return best


def read_picture(reader: Reader, image: Image, layout: Layout) -> Arrangement:
    """Orders the cards as they lie on the table, and gives their places in the picture's pixels."""
    seen = survey(reader, image, layout)
    found = layout.arrange(seen.reading, lambda cards: reader.reread(seen.view, cards, layout.lettering))
    order = tuple(card and seen.to_picture(card) for card in found.order)
    return replace(found, cards=tuple(map(seen.to_picture, found.cards)), order=order)
