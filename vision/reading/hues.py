"""Letters that differ from their paper in hue alone, which the networks' three tones do not show."""

import cv2
import numpy as np

from vision.cards import Image
from vision.reading.crops import Pyramid, axes, tones
from vision.reading.finder import Spot

FACES_SAMPLED = 30
HUE_OVER_TONE = 0.75  # the ratio of contrasts from which the hue is worth a reading of its own
FAINTEST_HUE = 6.0  # levels of spread
_ACROSS_A_FACE = np.linspace(-0.8, 0.8, 16, dtype=np.float32)  # in a face's size, which is a third of its width
_FACE_MIDDLE = np.dstack(np.meshgrid(_ACROSS_A_FACE, _ACROSS_A_FACE))


def in_their_hue(pyramid: Pyramid, faces: list[Spot], needed: float) -> Image | None:
    """The picture in greys along the colour of these faces' print, if more than `needed` show best in a hue."""
    if len(faces) <= needed:
        return None
    middles = [pyramid.sample(face.centre, axes(face.size, 0), _FACE_MIDDLE) for face in faces[:FACES_SAMPLED]]
    hidden = [middle.reshape(-1, 3) for middle in middles if _shows_best_in_a_hue(middle)]
    if len(hidden) <= needed * len(middles) / len(faces):
        return None
    hue = 2 * _main_hue(np.vstack([colours - colours.mean(axis=0) for colours in hidden]))
    return cv2.transform(pyramid.image, np.tile([*hue, 128 - np.mean(hidden, axis=(0, 1)) @ hue], (3, 1)))


def _main_hue(colours: np.ndarray) -> np.ndarray:
    """Weights of the channels, which add up to 1 in size as those of a tone do, and in which greys cancel."""
    direction = np.linalg.eigh(np.cov((colours - colours.mean(axis=1, keepdims=True)).T))[1][:, -1]
    return direction / abs(direction).sum()


def _shows_best_in_a_hue(middle: Image) -> bool:
    colours = middle.reshape(-1, 3)
    by_tone = np.std(tones(middle), axis=(1, 2)).max()
    return bool((colours @ _main_hue(colours)).std() > max(HUE_OVER_TONE * by_tone, FAINTEST_HUE))
