"""Draws what was read on the picture that it was read from."""

from itertools import pairwise

import cv2
import numpy as np

from vision.cards import SURE, FoundCard, Image, Point
from vision.layout import Arrangement
from vision.signs import UNREAD

GREEN_BGR, AMBER_BGR, GREY_BGR, WHITE_BGR = (70, 140, 20), (0, 120, 230), (110, 110, 110), (255, 255, 255)
FONT = cv2.FONT_HERSHEY_DUPLEX


def _pixel(point: Point) -> tuple[int, int]:
    return round(point[0]), round(point[1])


def _badge(picture: Image, card: FoundCard, text: str, colour: tuple[int, int, int]) -> None:
    size = max(card.size * 0.42, len(picture) / 90)
    scale, weight = size / 22, max(1, round(size / 12))
    (width, height), _ = cv2.getTextSize(text, FONT, scale, weight)
    x, y = _pixel((card.x - width / 2, card.y - card.size * 0.75))
    pad = round(size / 5)
    cv2.rectangle(picture, (x - pad, y - height - pad), (x + width + pad, y + pad), colour, -1)
    cv2.putText(picture, text, (x, y), FONT, scale, WHITE_BGR, weight, cv2.LINE_AA)


def annotated(image: Image, found: Arrangement) -> Image:
    """Green is sure, amber doubtful, and grey lies outside the chain. A number is the card's place in it."""
    picture = image.copy()
    weight = max(1, round(len(picture) / 500))
    chain = [card for card in found.order if card]
    for before, after in pairwise(chain):
        start, end = np.array(before.centre), np.array(after.centre)
        tail, tip = (start + (end - start) * share for share in (0.35, 0.65))
        cv2.arrowedLine(picture, _pixel(tuple(tail)), _pixel(tuple(tip)), AMBER_BGR, weight, cv2.LINE_AA, tipLength=0.4)
    for card in found.cards:
        if card.outline:
            cv2.polylines(picture, [np.array(list(map(_pixel, card.outline)))], True, GREEN_BGR, weight, cv2.LINE_AA)
    for card in found.cards:
        text = card.letter or UNREAD
        if card not in chain:
            _badge(picture, card, text, GREY_BGR)
            continue
        factor = found.factors[found.order.index(card)] if found.factors else 1
        text = f"{text} x{factor}" if factor > 1 else text if found.factors else f"{chain.index(card) + 1} {text}"
        _badge(picture, card, text, GREEN_BGR if card.confidence >= SURE else AMBER_BGR)
    return picture
