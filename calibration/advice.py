"""What to change about the camera, the light or the table, from one surveyed picture."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from calibration import quality
from calibration.lens import Lens, is_within, project, size_of
from calibration.survey import Survey
from vision.cards import SURE, FoundCard, Image, Reading
from vision.layout import SPIRAL, Layout
from vision.layout.room import Room
from vision.observation import Polygon

DARKEST = 70.0  # of 255
MOST_BLUR = 0.055  # letter heights as measured, which is about 0.7 of the true blur
STEEPEST = 62.0  # degrees
OFF_CENTRE = 0.8  # of the room that the deck's best place would leave
MOST_UNSURE = 0.25  # of the cards
MEASURED_CARDS = 12


@dataclass(frozen=True)
class Advice:
    code: str
    values: Mapping[str, object] = field(default_factory=dict)
    spots: tuple[quality.Circle, ...] = ()  # where, in the picture as it is shown
    is_fault: bool = True  # otherwise it only tells what was put right


@dataclass(frozen=True)
class Aim:
    advice: tuple[Advice, ...] = ()  # the most pressing first
    cards: int = 0  # that were read
    room: int | None = None  # how many cards fit in view; in a row, characters
    layout: Layout = SPIRAL


def advise_on_picture(image: Image, seen: Survey, layout: Layout = SPIRAL, area: Polygon | None = None) -> list[Advice]:
    """`area` is the play area in the picture's pixels; what lies outside it is of no concern."""
    lying = [card for card in seen.cards if is_within(area, card.centre)]
    cards = [card for card in lying if card.letter]
    sample = cards[:: len(cards) // MEASURED_CARDS + 1]
    advice = []
    if quality.brightness(image, sample) < DARKEST:
        advice.append(Advice("advice.dark"))
    elif not cards:
        advice.append(Advice("advice.no_cards"))
    if cards and np.percentile([card.size for card in cards], 25) < layout.smallest_letter_px:
        advice.append(Advice("advice.small"))
    elif quality.blur(image, sample) > MOST_BLUR:
        advice.append(Advice("advice.blurred"))
    width, height = size_of(image)
    if spots := [spot for spot in quality.glare(image, cards) if is_within(area, (spot[0] * width, spot[1] * height))]:
        advice.append(Advice("advice.glare", spots=tuple(spots)))
    if (seen.plane or seen.lean).tilt > STEEPEST:
        advice.append(Advice("advice.steep"))
    unsure = sum(not card.letter or card.confidence < SURE for card in lying)
    if not advice and unsure > max(1, MOST_UNSURE * len(lying)):
        advice.append(Advice("advice.hard_to_read"))
    return advice


def advise(image: Image, seen: Survey, layout: Layout = SPIRAL, area: Polygon | None = None) -> Aim:
    """For a camera that stays where it is, and so needs room for a whole round."""
    advice, lean = advise_on_picture(image, seen, layout, area), seen.plane or seen.lean
    cards = [card for card in seen.cards if card.letter and is_within(area, card.centre)]
    room = _room(seen, cards, Lens.over(seen.size, lean, area), layout) if cards else None
    if room and room.here < layout.usual_length:
        if room.best >= layout.usual_length and room.here < OFF_CENTRE * room.best:
            advice.append(Advice("advice.off_centre"))
        elif area and _room(seen, cards, Lens.over(seen.size, lean), layout).here * OFF_CENTRE > room.here:
            advice.append(Advice("advice.tight_area"))
        else:
            advice.append(Advice(f"advice.no_room_{layout.name}"))
    if seen.plane and lean.tilt <= STEEPEST:
        advice.append(Advice("advice.straightened", is_fault=False))
    if seen.mirrored:
        advice.append(Advice("advice.mirrored", is_fault=False))
    return Aim(tuple(advice), len(cards), room.here if room else None, layout)


def _room(seen: Survey, cards: list[FoundCard], overhead: Lens, layout: Layout) -> Room:
    matrix = overhead.matrix @ np.linalg.inv(seen.lens.matrix) if seen.lens else overhead.matrix
    piles = []
    for pile in seen.reading.piles:
        x, y = project(matrix, [(pile.x, pile.y)])[0]
        piles.append(replace(pile, x=x, y=y))
    return layout.room(Reading(tuple(map(overhead.to_view, cards)), piles=tuple(piles)), overhead.shown)
