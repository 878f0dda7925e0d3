"""Pictures that give nothing away. They show the cards in play and hide all else, whatever it may be.

Hiding only what was recognised as a face or a hand of cards would give away whatever was not recognised.
"""

import cmath
import math
from collections.abc import Collection, Sequence

import cv2
import numpy as np

from vision.cards import FoundCard, Image, Point
from vision.observation import Observation, Polygon

LIVE_SIDE = 1280  # pixels, at most
FROST_CELLS = 28  # along the longer side: the letter of a card that fills a third of the picture spans three
OUTLINE_GROWTH = 1.12  # outlines are estimates
FADE = 21  # pixels
FELT = (58, 74, 44)
QUALITY = 80
UPRIGHT_AGREEMENT = 0.7  # the length of the mean of the letters' directions
MOST_IN_A_LINE = 8  # cards; more that point every way are a spiral, which is left as the camera sees it


def live_picture(image: Image, seen: Observation, in_play: Collection[int], shown: Polygon, room: float = 0.0) -> Image:
    """The cards in play and the deck are sharp, with `room` card widths around them, where the next ones are laid.

    The rest is frosted glass, through which an arm is a moving patch.
    """
    sharp = aiming_picture(image, shown)
    height, width = sharp.shape[:2]
    played = [lying for lying in seen.cards if lying.id in in_play]
    shapes = [outline_of(lying.card) for lying in played if not lying.covered]
    places = [lying.card.centre for lying in played]
    if seen.deck:
        shapes.append(circle(seen.deck.centre, 0.95 * seen.deck.width))
        places.append(seen.deck.centre)
    if room and places:
        reach, latest = room * seen.card_width, max((lying.since for lying in played), default=-math.inf)
        shapes += [circle(place, reach) for place in places]
        just_laid = (lying for lying in seen.cards if lying.since > latest)  # an older one is somebody's own
        near = (lying.id for lying in just_laid if any(math.dist(lying.card.centre, at) < reach for at in places))
        in_play = {*in_play, *near}
    clear = clear_part(shapes, seen, in_play, np.eye(2, 3) * width / image.shape[1], (width, height))
    if not room:
        return cv2.copyTo(sharp, clear, frosted(sharp))
    share = clear * np.clip(2 * cv2.blur(clear.astype(np.float32), (FADE, FADE)) - 1, 0, 1)  # fades inwards
    return cv2.blendLinear(sharp, frosted(sharp), share, 1 - share)


def frosted(picture: Image) -> Image:
    height, width = picture.shape[:2]
    cells = [max(1, round(FROST_CELLS * side / max(width, height))) for side in (width, height)]
    coarse = cv2.GaussianBlur(cv2.resize(picture[::4, ::4], cells, interpolation=cv2.INTER_AREA), (0, 0), 0.9)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_LINEAR)


def for_a_screen(image: Image, interpolation: int = cv2.INTER_LINEAR) -> Image:
    scale = min(1.0, LIVE_SIDE / max(image.shape[:2]))
    size = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
    return cv2.resize(image, size, interpolation=interpolation)


def aiming_picture(image: Image, shown: Polygon) -> Image:
    """All that the camera sees, for the host when no game is on."""
    picture = for_a_screen(image)
    table = np.zeros(picture.shape[:2], np.uint8)
    fill(table, [shown], np.eye(2, 3) * picture.shape[1] / image.shape[1], 1)
    return cv2.copyTo(picture, table)


def cards_alone(
    image: Image, cards: Sequence[FoundCard], seen: Observation, in_play: Collection[int], side: int, upright: int = 0
) -> Image:
    """These cards cut out and laid on felt, turned so that they read upright, at most `side` pixels either way.

    With `upright`, it is the last so many that count for the turn.
    """
    shapes = [outline_of(card) for card in cards]
    matrix: np.ndarray = cv2.getRotationMatrix2D((0, 0), reading_angle(cards[-upright:]), 1)
    corners = np.vstack(shapes) @ matrix[:, :2].T
    border = 0.4 * max(1.0, *(card.size for card in cards))
    low, high = corners.min(axis=0) - border, corners.max(axis=0) + border
    matrix[:, 2] -= low
    scale = min(1.5, side / (high - low).max())
    matrix *= scale
    width, height = (max(1, min(side, round(length * scale))) for length in high - low)
    halved = matrix.copy()
    while scale < 0.5:  # warping alone would make a large photograph grainy
        image, scale = cv2.pyrDown(image), 2 * scale
        halved[:, :2] *= 2
    cut = cv2.warpAffine(image, halved, (width, height), flags=cv2.INTER_LINEAR, borderValue=FELT)
    clear = clear_part(shapes, seen, in_play, matrix, (width, height)).astype(np.float32)
    clear *= cv2.GaussianBlur(clear, (0, 0), 1.2)  # softens the edge inwards only
    return cv2.blendLinear(cut, np.full_like(cut, FELT), clear, 1 - clear)


def reading_angle(cards: Sequence[FoundCard]) -> float:
    """As the letters stand. A turned M, I or O can spoil their agreement, and a word is then read along its line."""
    heading = sum(cmath.exp(1j * math.radians(card.angle)) for card in cards) / len(cards)
    if abs(heading) <= UPRIGHT_AGREEMENT:
        heading = complex(*cards[-1].centre) - complex(*cards[0].centre) if len(cards) <= MOST_IN_A_LINE else 1
    return math.degrees(cmath.phase(heading))


def cards_in(image: Image, cards: Sequence[FoundCard], seen: Observation, side: int, upright: int = 0) -> Image:
    """The same, where these are all the cards that may be shown."""
    return cards_alone(image, cards, seen, {lying.id for lying in seen.cards if lying.card in cards}, side, upright)


def as_jpeg(image: Image) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()


def clear_part(
    shapes: Sequence[Polygon], seen: Observation, in_play: Collection[int], matrix: np.ndarray, size: tuple[int, int]
) -> np.ndarray:
    """A mask of the shapes, less whatever hovers over them and any other card that lies close by."""
    mask = np.zeros(size[::-1], np.uint8)
    fill(mask, shapes, matrix, 1)
    fill(mask, [outline_of(lying.card) for lying in seen.cards if lying.id not in in_play], matrix, 0)
    fill(mask, seen.covered, matrix, 0)
    return mask


def fill(mask: np.ndarray, shapes: Sequence[Polygon], matrix: np.ndarray, value: int) -> None:
    for shape in filter(None, shapes):  # one at a time: a single call would leave overlaps empty
        corners = np.array(shape) @ matrix[:, :2].T + matrix[:, 2]
        cv2.fillPoly(mask, [corners.round().astype(np.int32)], value)


def outline_of(card: FoundCard) -> Polygon:
    if len(card.outline) < 3:
        return circle(card.centre, 1.1 * card.size)
    x, y = np.mean(card.outline, axis=0)
    return tuple(
        (x + OUTLINE_GROWTH * (corner[0] - x), y + OUTLINE_GROWTH * (corner[1] - y)) for corner in card.outline
    )


def circle(centre: Point, radius: float) -> Polygon:
    angles = np.linspace(0, math.tau, 24, endpoint=False)
    return tuple((centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)) for angle in angles)
