"""Tesseract as a second reader of upright crops. One call takes them all, since each starts a program."""

import os
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

import cv2
import numpy as np
import pytesseract

from vision.cards import NO_LETTER, SURE, FoundCard
from vision.errors import VisionError

VOTE = 2.0  # agreeing multiplies a reading's odds by this, and another letter divides them
COPIES = 3  # Tesseract reads words, and drops many a lone letter
LINE_PIXELS = 64
TIMEOUT_S = 60
_LOOKALIKES = str.maketrans("0l1|", "OIII")


def is_installed() -> bool:
    try:
        pytesseract.get_tesseract_version()
    except (OSError, SystemExit):  # pytesseract exits on a version that it cannot use
        return False
    return True


def _ink(crop: np.ndarray) -> np.ndarray:
    """The letter in the middle of a crop, black on white and trimmed at the sides."""
    middle = len(crop) // 2
    grey = cv2.cvtColor(crop[middle - 18 : middle + 18, middle - 22 : middle + 22], cv2.COLOR_BGR2GRAY)
    grey = cv2.resize(grey, None, fx=1.5, fy=1.5, interpolation=cv2.INTER_CUBIC)
    core = grey[6:-6, 12:-12]
    dark = grey <= cv2.threshold(core, 0, 255, cv2.THRESH_OTSU)[0]
    ink = ~dark if dark[[5, -6], 14:-14].mean() > 0.5 else dark
    _, parts, boxes, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    inner = [k for k, (_, top, _, height, _) in enumerate(boxes) if k and top > 0 and 18 < height < len(ink) - top]
    ink = np.isin(parts, [k for k in inner if (parts[:, 24:-24] == k).any()])
    return np.pad(np.where(ink[:, ink.any(axis=0)], 0, 255).astype(np.uint8), ((5, 5), (3, 3)), constant_values=255)


def name_crops(crops: np.ndarray) -> list[tuple[str, float]]:
    """A letter and Tesseract's confidence for each crop; NO_LETTER where its answer is not one letter."""
    if not len(crops):
        return []
    page = np.full((LINE_PIXELS * len(crops), 80 * COPIES + 40), 255, np.uint8)
    for k, crop in enumerate(crops):
        word = np.tile(_ink(crop), COPIES)
        page[k * LINE_PIXELS : (k + 1) * LINE_PIXELS, 20 : 20 + word.shape[1]] = word
    os.environ.setdefault("OMP_THREAD_LIMIT", "1")  # its own threads slow it down many times over
    try:
        words = pytesseract.image_to_data(
            page, config="--psm 6", output_type=pytesseract.Output.DICT, timeout=TIMEOUT_S
        )
    except (OSError, RuntimeError, SystemExit) as error:
        raise VisionError("reading.no_tesseract") from error
    lines, confidences = [""] * len(crops), [0.0] * len(crops)
    for text, top, height, confidence in zip(
        *(words.get(key, []) for key in ("text", "top", "height", "conf")), strict=True
    ):
        if text := str(text).strip():
            k = min((top + height // 2) // LINE_PIXELS, len(crops) - 1)
            lines[k], confidences[k] = lines[k] + text.translate(_LOOKALIKES).upper(), max(float(confidence), 1) / 100
    return [_checked(line, confidence) for line, confidence in zip(lines, confidences, strict=True)]


def _checked(line: str, confidence: float) -> tuple[str, float]:
    letter = max(ascii_uppercase, key=line.count)
    return (letter, confidence) if 2 * line.count(letter) > len(line) else (NO_LETTER, 0.0)


def named_by_tesseract(cards: Sequence[FoundCard], crops: np.ndarray) -> list[FoundCard]:
    return [replace(card, ranked=(vote,)) for card, vote in zip(cards, name_crops(crops), strict=True)]


def with_second_opinion(cards: Sequence[FoundCard], crops: np.ndarray) -> list[FoundCard]:
    """Doubtful cards made surer or less sure by Tesseract, if it is there. It errs too often to change a letter."""
    doubtful = [k for k, card in enumerate(cards) if len(card.letter) == 1 and card.confidence < SURE]
    result = list(cards)
    try:
        votes = name_crops(crops[doubtful])
    except VisionError:
        return result
    for k, (vote, _) in zip(doubtful, votes, strict=True):
        (letter, chance), *others = cards[k].ranked
        odds = VOTE if vote == letter else 1 / VOTE if vote else 1
        total = 1 + (odds - 1) * chance
        others = [(other, share / total) for other, share in others]
        result[k] = replace(cards[k], ranked=((letter, max([odds * chance / total, *dict(others).values()])), *others))
    return result
