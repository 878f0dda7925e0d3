"""How a reading lies against the map, by its cards. A knock, a slid cloth and a phone in the hand are one case."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.cards import FoundCard, Point
from vision.observation import Homography, shifted

IN_PLACE = 0.5  # letter heights
FEWEST_AGREEING = 3  # cards
FOR_PERSPECTIVE = 8  # cards that it takes to measure it
RANSAC_TRIES = 3000


def register(known: Sequence[FoundCard], read: Sequence[FoundCard]) -> Homography | None:
    """None if the cards lie where they did, or if no motion of the whole table explains them."""
    pairs = [(old, new) for old in known for new in read if old.letter and old.letter == new.letter]
    staying = _agreeing(pairs, (1, 0, 0, 0, 1, 0, 0, 0, 1))
    if len(pairs) < FEWEST_AGREEING or 2 * staying >= min(len(known), len(read)):
        return None
    # Each card gives its top too, since cards in a row alone leave the rest of the plane open.
    sources, targets = (
        np.array([point for pair in pairs for point in (pair[side].centre, _top(pair[side]))], np.float32)
        for side in (0, 1)
    )
    slack = float(np.median([card.size for card in read]))
    affine, _ = cv2.estimateAffine2D(sources, targets, ransacReprojThreshold=IN_PLACE * slack, maxIters=RANSAC_TRIES)
    if affine is None or not 0.1 < abs(np.linalg.det(affine[:, :2])) < 10:
        return None
    fits = [np.vstack([affine, (0, 0, 1)])]
    near = np.linalg.norm(cv2.transform(sources[None], affine)[0] - targets, axis=1) < 2 * slack
    if near.sum() >= 2 * FOR_PERSPECTIVE:
        fits.append(cv2.findHomography(sources[near], targets[near], cv2.RANSAC, IN_PLACE * slack)[0])
    best = max((tuple(fit.ravel().tolist()) for fit in fits if fit is not None), key=lambda fit: _agreeing(pairs, fit))
    needed = max(FEWEST_AGREEING, 2 * staying + 1, 0.4 * min(len(known), len(read)))
    return best if _agreeing(pairs, best) >= needed else None


def carried(card: FoundCard, shift: Homography) -> FoundCard:
    x, y = shifted(card.centre, shift)
    upwards = complex(*shifted(_top(card), shift)) - complex(x, y)
    angle, outline = math.degrees(cmath.phase(upwards * 1j)) % 360, tuple(shifted(at, shift) for at in card.outline)
    return replace(card, x=x, y=y, size=abs(upwards), angle=angle, outline=outline)


def _top(card: FoundCard) -> Point:
    """One letter height above the letter's centre."""
    turn = math.radians(card.angle)
    return card.x + card.size * math.sin(turn), card.y - card.size * math.cos(turn)


def _agreeing(pairs: Sequence[tuple[FoundCard, FoundCard]], shift: Homography) -> int:
    return len(
        {new.centre for old, new in pairs if math.dist(shifted(old.centre, shift), new.centre) < IN_PLACE * new.size}
    )
