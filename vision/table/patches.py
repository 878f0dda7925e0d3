"""Whether a place still shows the very same print. That is cheaper than reading, and survives blur and shade."""

import cmath
import math

import cv2
import numpy as np

from vision.cards import FoundCard, Image

LETTER_PX, SIDE_PX, SEARCH_PX = 16, 20, 4  # in a patch


def patch_of(image: Image, card: FoundCard, margin: int = 0) -> np.ndarray:
    """A small grey picture of the card's letter, upright."""
    fine = max(1, round(card.size / LETTER_PX))  # sampled finer and then shrunk, which averages the noise away
    side, step = SIDE_PX + 2 * margin, cmath.rect(max(card.size, 1) / LETTER_PX / fine, math.radians(card.angle))
    corner = complex(card.x, card.y) - step * (1 + 1j) * (side * fine - 1) / 2
    to_image = np.array([[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    colour = cv2.warpAffine(image, to_image, (side * fine,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    grey = cv2.resize(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), (side, side), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(grey.astype(np.float32), (3, 3), 0.7)


def likeness(patch: np.ndarray, image: Image, card: FoundCard) -> float:
    """The best correlation with the patch, near the place where the card lay."""
    return float(cv2.matchTemplate(patch_of(image, card, SEARCH_PX), patch, cv2.TM_CCOEFF_NORMED).max())
