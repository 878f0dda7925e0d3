"""How many cards will fit in view, if they are laid as people lay them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards import FoundCard, Point, Reading

GAPS = 1.9  # the table that a card takes up in a spiral, over its own area
MIDDLE_PLACES = 4  # places taken by the deck and the bare table around it
LONGEST_OVAL = 1.25  # people will stretch a spiral this much to stay in view
SURE_PILE = 0.5
SLOT_PITCH = 1.3  # of a row, in heights of its letters
CARD_IN_LETTERS = (2.0, 2.8)  # a card's usual width and height, for when its outline was not seen


@dataclass(frozen=True)
class Room:
    here: int  # cards around the deck where it lies; in a row, characters
    best: int  # the same with the deck in the best place


def room_for_spiral(reading: Reading, shown: Sequence[Point]) -> Room:
    """`reading` is of a straightened view, of which `shown` is table."""
    area = float(np.median([_card_area(card) for card in reading.cards]))
    corners = np.array(shown)
    steps = np.linspace(corners.min(axis=0), corners.max(axis=0), 15)
    places = np.dstack(np.meshgrid(steps[:, 0], steps[:, 1])).reshape(-1, 2)
    # Traded cards and players' hands lie face down too; the deck is the pile nearest to the cards that show.
    middle = np.median([card.centre for card in reading.cards], axis=0)
    piles = [(pile.x, pile.y) for pile in reading.piles if pile.confidence >= SURE_PILE]
    if piles:
        places = np.vstack([places, min(piles, key=lambda pile: math.dist(pile, middle))])
    counts = np.maximum(0, _largest_ovals(places, corners) / (area * GAPS) - MIDDLE_PLACES).astype(int)
    return Room(int(counts[-1] if piles else counts.max()), int(counts.max()))


def room_for_row(reading: Reading, shown: Sequence[Point]) -> Room:
    length = max(cv2.minAreaRect(np.array(shown, np.float32))[1])
    count = int(length / (SLOT_PITCH * np.median([card.size for card in reading.cards])))
    return Room(count, count)


def _card_area(card: FoundCard) -> float:
    if card.outline:
        return max(card.size**2, cv2.contourArea(np.array(card.outline, np.float32)))
    return CARD_IN_LETTERS[0] * CARD_IN_LETTERS[1] * card.size**2


def _largest_ovals(centres: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """The area of the largest upright oval around each centre that stays within a convex polygon."""
    sides = np.roll(corners, -1, axis=0) - corners
    normals = sides[:, ::-1] * (1, -1)
    normals *= np.sign(((corners.mean(axis=0) - corners) * normals).sum(axis=1))[:, None]
    clearances = np.maximum(0, centres @ normals.T - (corners * normals).sum(axis=1))
    areas = []
    for stretch in np.geomspace(1 / LONGEST_OVAL, LONGEST_OVAL, 5):
        radii = (clearances / (np.hypot(*(normals * (stretch, 1)).T) + 1e-9)).min(axis=1)
        areas.append(np.pi * stretch * radii**2)
    return np.max(areas, axis=0)
