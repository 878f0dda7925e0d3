"""Tells by its colour whether a place without a letter shows the table, a card, or something put down there."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.cards import Image, Point

SAMPLES = 8  # to a card's width
RING = (1.8, 3.5)  # card widths from the place: beyond the rim of whatever lies on it
GLARE = 235  # grey levels
ALIKE = 0.06  # the share of the free table in that ring which must have the place's colour
ON_A_CARD = 0.6  # card widths from its middle
PLACE_RADIUS = 0.3  # card widths
TABLE_SHADE = 0.35  # the logarithm by which the table's light may differ from place to place
TABLE_HUE = 0.12  # and any one of its colours
PAPER_HUE = 0.18  # the same from card to card
FEWEST_SAMPLES = 50


def shows_table(image: Image, place: Point, cards: Sequence[Point], width: float) -> bool:
    """`cards` are the places of those still lying there. In doubt, it is table."""
    half, step = round(RING[1] * SAMPLES), width / SAMPLES
    cut = np.array([[step, 0, place[0] - half * step], [0, step, place[1] - half * step]])
    size, flags = (2 * half + 1,) * 2, cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    around = cv2.blur(cv2.warpAffine(image, cut, size, flags=flags, borderMode=cv2.BORDER_REFLECT), (3, 3))
    distance = np.hypot(*(np.indices(size) - half)) / SAMPLES
    free = ((distance > RING[0]) & (distance < RING[1])).astype(np.uint8)
    for x, y in (np.array(cards).reshape(-1, 2) - place) / step + half:
        if np.hypot(x - half, y - half) < ON_A_CARD * SAMPLES:
            return True
        cv2.circle(free, (round(x), round(y)), round(0.8 * SAMPLES), 0, cv2.FILLED)
    colours = np.log(around.astype(np.float32) + 25)
    gaps = colours[free > 0][:, None] - colours[distance < PLACE_RADIUS][None, ::3]
    shade = gaps.mean(axis=2, keepdims=True)
    alike = (np.abs(shade[..., 0]) < TABLE_SHADE) & (np.abs(gaps - shade).max(axis=2) < TABLE_HUE)
    return len(gaps) < FEWEST_SAMPLES or bool(alike.mean() > ALIKE)


def looks_like_a_card(image: Image, place: Point, cards: Sequence[Point], width: float) -> bool:
    """It has the colour of a card near it, or is all glare."""
    size = (max(2, round(0.7 * width)),) * 2
    nearest = sorted(cards, key=lambda card: math.dist(card, place))[:8]
    own, *others = (np.median(cv2.getRectSubPix(image, size, at)[::3, ::3], axis=(0, 1)) for at in (place, *nearest))
    return bool(own.min() > GLARE) or any(
        np.abs(np.log((own + 25) / (other + 25))).max() < PAPER_HUE for other in others
    )
