"""Finds the same print again: turns, scales and shears one upright crop onto another, and compares their strokes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards import Image

# In pixels of the reader's plain crops.
MIDDLE, LETTER = 59.5, 24
HEART, PATCH = 40, 60  # sides of the part that is aligned, and of the part that is compared

TURNS = 48
SHORTLIST = 3
_RADII = np.arange(1.5, 20, 2.0)
_WEIGHTS = np.sqrt(_RADII / _RADII.sum() / TURNS)[:, None].astype(np.float32)
_RINGS = _RADII[:, None] * np.exp(2j * np.pi * np.arange(TURNS) / TURNS)
_SHIFTS = [0j, *(3 * np.exp(2j * np.pi * np.arange(6) / 6)), *(5.5 * np.exp(2j * np.pi * (np.arange(6) + 0.5) / 6))]
# The finder may take a letter on busy artwork for twice its size.
_POSES = [(shift * zoom, zoom) for zoom in np.geomspace(0.5, 1.65, 8) for shift in _SHIFTS]
_WINDOW = np.exp(-((np.hypot(*(np.mgrid[:PATCH, :PATCH] - (PATCH - 1) / 2)) / 20) ** 4) / 2).astype(np.float32)
_ALIGNING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 1e-3)


@dataclass(frozen=True, eq=False)
class Match:
    likeness: float  # above 0.9 for the same print; other letters of its typeface seldom reach that
    frame: np.ndarray  # from the example's axes to the crop's
    offset: np.ndarray  # of the example's centre in the crop, in letter heights


class Prints:
    def __init__(self, examples: Sequence[Image]) -> None:
        self._spectra = np.vstack([_spectra(crop, _UPRIGHT) for crop in examples]).conj().transpose(2, 0, 1).copy()
        self._hearts = [_middle(_relief(crop, 1, 5), HEART).copy() for crop in examples]
        self._strokes = [_strokes(_middle(crop, PATCH)) for crop in examples]
        self._tints = [_tint(_middle(crop, PATCH)) for crop in examples]

    def matches(self, crop: Image, also: Iterable[int] = ()) -> dict[int, Match]:
        """By the example's number: for those that look likeliest at a glance, and for those in `also`."""
        products = self._spectra @ _spectra(crop, _POSED).transpose(2, 1, 0)
        glances = np.fft.irfft(products, axis=0).transpose(1, 0, 2).reshape(len(self._hearts), -1)
        relief, found = _relief(crop, 1, 5), {}
        for example in {*np.argsort(-glances.max(axis=1))[:SHORTLIST].tolist(), *also}:
            turn, pose = divmod(int(glances[example].argmax()), len(_POSES))
            shift, zoom = _POSES[pose]
            if match := self._aligned(example, crop, relief, shift, zoom * np.exp(2j * np.pi * turn / TURNS)):
                found[example] = match
        return found

    def _aligned(self, example: int, crop: Image, relief: np.ndarray, shift: complex, axis: complex) -> Match | None:
        corner = shift + (MIDDLE - axis * (HEART - 1) / 2) * (1 + 1j)
        guess = np.array([[axis.real, -axis.imag, corner.real], [axis.imag, axis.real, corner.imag]], np.float32)
        try:
            _, warp = cv2.findTransformECC(self._hearts[example], relief, guess, cv2.MOTION_AFFINE, _ALIGNING, None, 1)  # type: ignore[call-overload]
        except cv2.error:  # they have nothing in common
            return None
        frame, centre = warp[:, :2], warp @ ((HEART - 1) / 2, (HEART - 1) / 2, 1)
        wider = np.column_stack([frame, centre - frame.sum(axis=1) * (PATCH - 1) / 2])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        patch = cv2.warpAffine(crop, wider, (PATCH, PATCH), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        longest, shortest = np.linalg.svd(frame, compute_uv=False)
        # Perspective stretches a card a little and lamps tint it a little; more is a sign of something else.
        stretch, tint = longest / max(shortest, 1e-3), np.linalg.norm(_tint(patch) - self._tints[example])
        likeness = _strokes(patch) @ self._strokes[example] - 0.4 * max(0, stretch - 1.15) - 0.3 * max(0, tint - 0.3)
        return Match(float(likeness), frame, (centre - MIDDLE) / LETTER)


def _places(poses: Sequence[tuple[complex, float]]) -> np.ndarray:
    places = np.vstack([_RINGS * zoom + shift for shift, zoom in poses])
    return (np.array([places.real, places.imag]) + MIDDLE).astype(np.float32)


_UPRIGHT, _POSED = _places([(0, 1)]), _places(_POSES)


def _middle(crop: np.ndarray, side: int) -> np.ndarray:
    margin = (len(crop) - side) // 2
    return crop[margin:-margin, margin:-margin]


def _relief(crop: Image, fine: float, coarse: float) -> np.ndarray:
    """The detail between two scales, which leaves out both noise and uneven light."""
    grey = cv2.transform(np.sqrt(crop + np.float32(10)), np.full((1, 3), 1 / 3))
    return cv2.GaussianBlur(grey, (0, 0), fine) - cv2.GaussianBlur(grey, (0, 0), coarse)


def _spectra(crop: Image, places: np.ndarray) -> np.ndarray:
    """Of rings around the middle, so that one product compares two crops at every turn."""
    rings = cv2.remap(_relief(crop, 1.6, 6), places[0], places[1], cv2.INTER_LINEAR).reshape(-1, *_RINGS.shape)
    rings = (rings - (rings * _WEIGHTS**2).sum(axis=(1, 2), keepdims=True)) * _WEIGHTS
    return np.fft.rfft(rings / (np.linalg.norm(rings, axis=(1, 2), keepdims=True) + 1e-6))


def _strokes(patch: Image) -> np.ndarray:
    """A unit vector in which a faint stroke counts nearly as much as a bold one."""
    relief = _relief(patch, 1, 2.5)
    usual = (relief**2 * _WINDOW).sum() / _WINDOW.sum()
    strokes = relief / np.sqrt(cv2.GaussianBlur(relief**2, (0, 0), 4) + 0.3 * usual + 1e-6) * _WINDOW
    return strokes.ravel() / (np.linalg.norm(strokes) + 1e-6)


def _tint(patch: Image) -> np.ndarray:
    colour = np.log(np.array(cv2.mean(_middle(patch, 28))[:3]) + 10)
    return colour - colour.mean()
