"""Whether a place still shows the very same print.

A card can hide a letter with the same letter. Reading cannot tell that, but no card lands exactly on another.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards import Image
from vision.observation import Shift, shifted

SLOT_PIXELS = 20  # to a slot
PATCH_WIDTH, PATCH_HEIGHT, SEARCH = 18, 28, 5
LEAST_CORRELATION = 0.8  # correlation
IDENTICAL = 0.96  # above this correlation, another reading is a misreading
MOVED = 0.05  # slots, against the characters around it


@dataclass(frozen=True)
class Patch:
    """A small picture of a letter, upright. Places are complex numbers."""

    centre: complex
    across: complex  # from one side of its slot to the other
    pixels: np.ndarray

    @classmethod
    def cut(cls, image: Image, centre: complex, across: complex) -> "Patch":
        return cls(centre, across, _sample(image, centre, across, 0))

    def carried(self, shift: Shift) -> "Patch":
        centre, beside = (
            complex(*shifted((at.real, at.imag), shift)) for at in (self.centre, self.centre + self.across)
        )
        return Patch(centre, beside - centre, self.pixels)

    def find(self, image: Image) -> tuple[float, complex]:
        """The best correlation near its place, and how many slots away that is."""
        scores = cv2.matchTemplate(_sample(image, self.centre, self.across, SEARCH), self.pixels, cv2.TM_CCOEFF_NORMED)
        y, x = (int(along) for along in np.unravel_index(scores.argmax(), scores.shape))
        return float(scores[y, x]), complex(_peak(scores[y], x) - SEARCH, _peak(scores[:, x], y) - SEARCH) / SLOT_PIXELS


def unmoved(patches: Mapping[int, Patch], image: Image) -> dict[int, float]:
    """The slots whose print has stayed, with its correlation. A shift that neighbours share is the camera's."""
    found = {slot: patch.find(image) for slot, patch in patches.items()}
    alike = {slot: shift for slot, (score, shift) in found.items() if score > LEAST_CORRELATION}
    stayed = {}
    for slot, shift in alike.items():
        around = np.array([alike[other] for other in sorted(alike, key=lambda other: abs(other - slot))[:11]])
        if min(abs(shift), abs(shift - complex(np.median(around.real), np.median(around.imag)))) < MOVED:
            stayed[slot] = found[slot][0]
    return stayed


def _sample(image: Image, centre: complex, across: complex, margin: int) -> np.ndarray:
    fine = max(1, round(abs(across) / SLOT_PIXELS))  # sampled finer and then shrunk, which averages the noise away
    size, step = (PATCH_WIDTH + 2 * margin, PATCH_HEIGHT + 2 * margin), across / SLOT_PIXELS / fine
    corner = centre - step * complex(size[0] * fine - 1, size[1] * fine - 1) / 2
    to_image = np.array([[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]])
    flags, large = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (size[0] * fine, size[1] * fine)
    colour = cv2.warpAffine(image, to_image, large, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    grey = cv2.resize(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), size, interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(grey.astype(np.float32), (3, 3), 0.7)


def _peak(scores: np.ndarray, at: int) -> float:
    if not 0 < at < len(scores) - 1:
        return at
    before, top, after = scores[at - 1 : at + 2]
    return at + float(0.5 * (before - after) / min(before - 2 * top + after, -1e-6))
