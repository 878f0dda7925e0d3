"""A second look where the table changed beside the cards, and the finder gave nothing to explain it."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vision.cards import FoundCard, Point
from vision.layout.arrangement import Reread
from vision.layout.probing import card_at, second_look
from vision.watching.surface import looks_like_a_card
from vision.watching.tracker import Look, Region

LEAST_RADIUS = 0.25  # card widths: the radius that an unexplained patch must have
NEAR_A_CARD = 2.0  # card widths from a known card
MOST = 3
LIKE_ITS_NEIGHBOUR = (0.7, 1.4)  # in size
SMALLEST_LETTER = 0.25  # card widths


def overlooked(
    look: Look, cards: Sequence[FoundCard], vacated: Sequence[Point], width: float, reread: Reread
) -> tuple[list[FoundCard], list[Point]]:
    """The cards found, unread ones among them, and the places that stay unexplained."""
    changed = look.changed
    if not cards or not changed.mask.any():
        return [], []
    found: list[FoundCard] = []
    unexplained = []
    places = [card.centre for card in cards]
    for x, y in _unexplained(changed, [*places, *vacated], width / changed.scale):
        place = x * changed.scale, y * changed.scale
        neighbour = min(cards, key=lambda card: math.dist(card.centre, place))
        if math.dist(neighbour.centre, place) < NEAR_A_CARD * width:
            guess = card_at(complex(*place), neighbour)
            seen = second_look(guess, reread, [*cards, *found])
            if seen and LIKE_ITS_NEIGHBOUR[0] < seen.size / neighbour.size < LIKE_ITS_NEIGHBOUR[1]:
                found.append(seen)
            elif changed.share(place, width / 3) > 0.5 and looks_like_a_card(look.image, place, places, width):
                found.append(guess)
            else:
                unexplained.append(place)
    return found, unexplained


def _unexplained(changed: Region, places: Sequence[Point], unit: float) -> Iterator[tuple[float, float]]:
    """The middles of patches with room for a card, and of lone ones: a white card on white shows only its letter."""
    whole = np.pad(changed.mask, 1)
    rest = whole.copy()
    for x, y in places:
        _clear(rest, x / changed.scale, y / changed.scale, 0.65 * unit)
    _, labels, stats, middles = cv2.connectedComponentsWithStats(whole)
    touched = set(np.unique(labels[whole != rest]).tolist())
    sizes = stats[:, 2:4].max(axis=1) / unit
    for label in [
        label for label in range(1, len(sizes)) if label not in touched and SMALLEST_LETTER < sizes[label] < 1
    ][:MOST]:
        rest[labels == label] = 0
        yield middles[label, 0] - 0.5, middles[label, 1] - 0.5
    for _ in range(MOST):
        room = cv2.distanceTransform(rest, cv2.DIST_L2, 3)
        _, radius, _, peak = cv2.minMaxLoc(room)
        if radius < LEAST_RADIUS * unit:
            return
        roomy = np.argwhere(room > 0.8 * radius)[:, ::-1]
        x, y = roomy[np.hypot(*(roomy - peak).T) < 0.6 * unit].mean(axis=0) - 0.5
        _clear(rest, x, y, 0.8 * unit)
        yield x, y


def _clear(mask: np.ndarray, x: float, y: float, radius: float) -> None:
    cv2.circle(mask, (round(x + 0.5), round(y + 0.5)), round(radius), 0, cv2.FILLED)
