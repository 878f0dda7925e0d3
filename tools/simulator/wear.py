"""What comes between a card's print and the camera: sleeves, glare, smears, and a lens that is not still."""

from dataclasses import replace

import cv2
import numpy as np

from tools.simulator import artwork
from tools.simulator.sprites import Role, Sprite, any_colour, blend, noise, pale_colour


def _coated(card: Sprite, colour: tuple[float, float, float], share: np.ndarray) -> Sprite:
    paper = np.ascontiguousarray(card.image[..., :3])
    blend(paper, colour, cv2.convertScaleAbs(np.clip(share, 0, 1).astype(np.float32), alpha=255), 0, 0)
    return replace(card, image=np.dstack([paper, card.image[..., 3]]))


def sleeved(rng: np.random.Generator, card: Sprite) -> Sprite:
    """Behind plastic, which veils the print and mirrors the lamp in streaks. The letter can still be read."""
    height, width = card.image.shape[:2]
    streaks = noise(rng, width, height, *rng.permutation([2, int(rng.integers(3, 8))]).tolist())
    shine = np.clip((streaks - rng.uniform(0, 1)) * rng.uniform(0.3, 2), 0, 1) * rng.uniform(0.2, 0.6)
    return _coated(card, (255, 255, 255), shine + rng.uniform(0, 0.2))


def illegible(rng: np.random.Generator, card: Sprite) -> Sprite:
    """With its letter and indexes lost in glare or under blots. Its main glyph stays, with no text."""
    main = next(glyph for glyph in card.glyphs if glyph.role is Role.MAIN)
    height, width = card.image.shape[:2]
    ys, xs = np.ogrid[:height, :width]
    spots = [(main.x, main.y, max(main.size, 0.4 * width))]
    spots += [(glyph.x, glyph.y, 1.2 * glyph.size) for glyph in card.glyphs if glyph.role is Role.INDEX]
    distance = np.min([np.hypot(xs - x, ys - y) / radius for x, y, radius in spots], axis=0)
    if rng.random() < 0.85:
        reach = rng.choice([rng.uniform(0.7, 1.3), 9])
        colour = (255, 255, 255) if rng.random() < 0.7 else pale_colour(rng)
        card = _coated(card, colour, 1 + (reach - distance) * rng.uniform(0.4, 2.5))
    else:
        blot = np.zeros((height, width), np.uint8)
        rim = artwork.ring(10) * rng.uniform(0.7, 1, (10, 1))
        for x, y, radius in spots:
            artwork.patch(blot, rim * radius + np.array([x, y]), (1, 1, 1))
        card = _coated(card, any_colour(rng), blot)
    return replace(card, glyphs=(replace(main, text=""),))


def smeared(rng: np.random.Generator, picture: np.ndarray, reach: float) -> np.ndarray:
    """Through a lens that moves, or hunts for its focus, by that many pixels each way."""
    middle = int(reach) + 2
    spread, centre = np.zeros((2 * middle + 1,) * 2, np.uint8), np.full(2, middle)
    if rng.random() < 0.5:
        artwork.line(spread, centre + artwork.ring(2, phase=rng.uniform(0, 6)) * reach, (255, 255, 255), 1)
    else:
        artwork.patch(spread, centre + artwork.ring(12) * reach * 0.7, (255, 255, 255))
    return cv2.filter2D(picture, -1, spread / spread.sum())
