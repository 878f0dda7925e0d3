"""What to change about the camera, the light or the table, from one surveyed picture."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from calibration import quality
from calibration.lens import Lens, Polygon, project, size_of
from calibration.room import Room, room_for_row, room_for_spiral
from calibration.survey import Survey
from vision.cards import Card, Image, Reading

SMALLEST_LETTER = 16.0  # pixels; 14 are read, and this leaves a margin
SMALLEST_IN_A_ROW = 21.0  # its marks are less than half as tall, and a missed one changes the score
DARKEST = 70.0
MOST_BLUR = 0.055  # as measured, which is about 0.7 of the true blur
STEEPEST = 62.0
SPIRAL_CARDS = 35  # a round between four players lays about this many
ROW_CHARACTERS = 24
OFF_CENTRE = 0.8  # of the room that the deck's best place would leave
MEASURED_CARDS = 12


@dataclass(frozen=True)
class Advice:
    code: str
    values: Mapping[str, object] = field(default_factory=dict)
    spots: tuple[quality.Spot, ...] = ()  # where, in the picture as it is shown
    is_fault: bool = True  # otherwise it only tells what was put right


@dataclass(frozen=True)
class Aim:
    advice: tuple[Advice, ...] = ()  # the most pressing first
    cards: int = 0  # that were read
    room: int | None = None  # how many cards fit in view; in a row, characters
    row: bool = False


def advise(image: Image, seen: Survey, *, row: bool = False, area: Polygon | None = None) -> Aim:
    """`area` is the play area in the picture's pixels; what lies outside it is of no concern."""
    cards = [card for card in seen.cards if card.letter and _within(area, card.x, card.y)]
    sample = cards[:: len(cards) // MEASURED_CARDS + 1]
    lean = seen.plane or seen.lean(row=row)
    advice = []
    if quality.brightness(image, sample) < DARKEST:
        advice.append(Advice("advice.dark"))
    elif not cards:
        advice.append(Advice("advice.no_cards"))
    if cards and np.percentile([card.size for card in cards], 25) < (SMALLEST_IN_A_ROW if row else SMALLEST_LETTER):
        advice.append(Advice("advice.small"))
    elif quality.blur(image, sample) > MOST_BLUR:
        advice.append(Advice("advice.blurred"))
    width, height = size_of(image)
    if spots := [spot for spot in quality.glare(image, cards) if _within(area, spot[0] * width, spot[1] * height)]:
        advice.append(Advice("advice.glare", spots=tuple(spots)))
    if lean.tilt > STEEPEST:
        advice.append(Advice("advice.steep"))
    room = _room(seen, cards, Lens.over(size_of(image), lean, area), row) if cards else None
    if room and room.here < (ROW_CHARACTERS if row else SPIRAL_CARDS):
        off_centre = room.best >= SPIRAL_CARDS and room.here < OFF_CENTRE * room.best
        advice.append(Advice("advice.off_centre" if off_centre else "advice.no_room_row" if row else "advice.no_room"))
    if seen.plane and lean.tilt <= STEEPEST:
        advice.append(Advice("advice.straightened", is_fault=False))
    if seen.mirrored:
        advice.append(Advice("advice.mirrored", is_fault=False))
    return Aim(tuple(advice), len(cards), room.here if room else None, row)


def _within(area: Polygon | None, x: float, y: float) -> bool:
    return area is None or cv2.pointPolygonTest(np.array(area, np.float32), (x, y), False) >= 0


def _room(seen: Survey, cards: list[Card], overhead: Lens, row: bool) -> Room:
    straight = tuple(map(overhead.to_view, cards))
    if row:
        return room_for_row(straight, overhead.shown)
    matrix = overhead.matrix @ np.linalg.inv(seen.lens.matrix) if seen.lens else overhead.matrix
    piles = []
    for pile in seen.reading.piles:
        x, y = project(matrix, [(pile.x, pile.y)])[0]
        piles.append(replace(pile, x=x, y=y))
    return room_for_spiral(Reading(straight, piles=tuple(piles)), overhead.shown)
