"""Measures of a picture's light and focus."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.cards import FoundCard, Image

Circle = tuple[float, float, float]  # x, y and radius, in shares of the picture's width, height and width

THUMBNAIL_WIDTH = 240  # pixels across
WASHED_OUT = 238
SMALLEST_GLARE = 0.0015  # of the picture
SOFT_EDGE = 0.5  # glare fades gradually: the ring around it keeps this much of its extra light. Paper's does not
GLARE_REACH = 1.5  # how far glare reaches, in radii of its washed-out heart
LARGEST_GLARE = 0.4  # of the picture; more than that is a white table
ABOVE_THE_TABLE = 25  # grey levels by which glare must be lighter than the picture's median
SOFTENING = 0.06  # of a letter's height


def _small(image: Image) -> Image:
    height = max(1, round(THUMBNAIL_WIDTH * image.shape[0] / image.shape[1]))
    samples = cv2.resize(image, (2 * THUMBNAIL_WIDTH, 2 * height), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(samples, (THUMBNAIL_WIDTH, height), interpolation=cv2.INTER_AREA)


def brightness(image: Image, cards: Sequence[FoundCard]) -> float:
    """Of the lighter of paper and ink, from 0 to 255; with no cards, of the picture's lightest parts."""
    patches = [_patch(image, card).max(axis=2) for card in cards]
    if patches:
        return float(np.median([np.percentile(patch, 95) for patch in patches]))
    return float(np.percentile(_small(image).max(axis=2), 99))


def blur(image: Image, cards: Sequence[FoundCard]) -> float:
    """The width of the letters' edges, in heights of a letter, from how little a further blur softens them."""
    widths = []
    for card in cards:
        grey = cv2.cvtColor(_patch(image, card), cv2.COLOR_BGR2GRAY).astype(np.float32)
        first, second = SOFTENING / 2, SOFTENING * 1.5  # the first only quiets the sensor's noise
        ratio = (_steepness(grey, first * card.size) + 1e-6) / (_steepness(grey, second * card.size) + 1e-6)
        # An edge's slope falls as 1 / hypot(its own width, the added blur).
        squared = (second**2 - ratio**2 * first**2) / max(ratio**2 - 1, 1e-3)
        widths.append(max(squared, 0.0) ** 0.5)
    return float(np.median(widths)) if widths else 0.0


def glare(image: Image, cards: Sequence[FoundCard]) -> tuple[Circle, ...]:
    """Washed-out places that are not cards, largest first."""
    light = cv2.cvtColor(_small(image), cv2.COLOR_BGR2GRAY)
    height, zoom = len(light), THUMBNAIL_WIDTH / image.shape[1]
    table = np.ones_like(light)
    for card in cards:
        if card.outline:
            cv2.fillConvexPoly(table, (np.array(card.outline) * zoom).astype(np.int32), (0,))
        cv2.circle(table, (round(card.x * zoom), round(card.y * zoom)), round(card.size * zoom), (0,), -1)
    washed = cv2.morphologyEx((light >= WASHED_OUT).astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    _, labels, stats, centres = cv2.connectedComponentsWithStats(washed)
    usual, spots = float(np.median(light)), []
    for label in 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA])[:12]:
        patch = (labels == label).astype(np.uint8)
        near, far = (cv2.dilate(patch, np.ones((side, side), np.uint8)) for side in (3, 7))
        ring = light[far > near]
        if (patch & table).sum() < SMALLEST_GLARE * light.size or not ring.size or patch.mean() > LARGEST_GLARE:
            continue
        if usual < WASHED_OUT - ABOVE_THE_TABLE and np.median(ring) - usual > SOFT_EDGE * (255 - usual):
            x, y = centres[label]
            spots.append(
                (
                    float(x / THUMBNAIL_WIDTH),
                    float(y / height),
                    float(GLARE_REACH * np.sqrt(far.sum() / np.pi) / THUMBNAIL_WIDTH),
                )
            )
    return tuple(spots[:3])


def _patch(image: Image, card: FoundCard) -> Image:
    side = max(4, round(1.5 * card.size))
    return cv2.getRectSubPix(image, (side, side), card.centre)


def _steepness(grey: np.ndarray, sigma: float) -> float:
    soft = cv2.GaussianBlur(grey, (0, 0), max(sigma, 0.1))
    return float(np.percentile(np.hypot(*np.gradient(soft)), 98))
