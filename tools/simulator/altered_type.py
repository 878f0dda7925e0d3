"""More typefaces, made from the installed ones: bent, slanted, cut with a broad nib, stencilled or inlined."""

import zlib
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from tools.simulator import artwork
from tools.simulator.sprites import noise
from tools.simulator.typefaces import Families, Font, stroke, trimmed

PADDING = 20


@dataclass(frozen=True)
class AlteredFont(Font):
    seed: int

    def ink(self, text: str) -> np.ndarray:
        return _altered(Font(self.path), self.seed, text)


def with_altered(rng: np.random.Generator, families: Families, share: float) -> Families:
    """The families, and an altered font of that share of them."""
    fonts = [family[rng.integers(len(family))] for family in families if rng.random() < share]
    return families + tuple(
        (AlteredFont(font.path, int(rng.integers(2**31))),) for font in fonts if isinstance(font, Font)
    )


@lru_cache(maxsize=4096)
def _altered(font: Font, seed: int, text: str) -> np.ndarray:
    style, own = np.random.default_rng(seed), np.random.default_rng([seed, zlib.crc32(text.encode())])
    ink, is_bold = np.pad(font.ink(text), PADDING), stroke(font) > 0.16
    height, width = ink.shape
    match style.choice(["plain", "nib", "nib", "stencil", "inline", "worn"]):
        case "nib" if not is_bold:
            nib = np.zeros((13, 13), np.uint8)
            artwork.line(
                nib, 6 + artwork.ring(2, phase=style.uniform(-1, 0.2)) * style.uniform(2, 6), (255, 255, 255), 1
            )
            ink = cv2.dilate(ink, nib // 128)
        case "stencil" if is_bold:
            ink[:, (gap := width // 2 + int(own.integers(-6, 4))) : gap + 3] = 0
        case "inline" if is_bold:
            depth = cv2.distanceTransform(ink // 128, cv2.DIST_L2, 3)
            ink[depth > max(3, style.uniform(0.5, 0.75) * depth.max())] = 0
        case "worn":
            ink[noise(own, width, height, width // 4, height // 4) > style.uniform(0.9, 1.6)] = 0
    ys, xs = np.mgrid[:height, :width].astype(np.float32)
    slant, wobble = style.uniform(-0.05, 0.25) * (style.random() < 0.3), style.uniform(0.8, 2.6)
    xs += wobble * noise(own, width, height, max(4, width // 25), 4) + slant * (ys - height / 2)
    ys += wobble * noise(own, width, height, max(4, width // 25), 4)
    ink = trimmed(cv2.remap(ink, xs, ys, cv2.INTER_LINEAR))
    zoom = font.ink(text).shape[0] / ink.shape[0]
    return cv2.resize(ink, (max(2, round(ink.shape[1] * zoom * style.uniform(0.8, 1.2))), font.ink(text).shape[0]))
