"""What a living room's lamp and a cheap video camera do to a picture, beyond `camera.light` and `camera.expose`."""

import cv2
import numpy as np

from tools.simulator import artwork
from tools.simulator.sprites import noise

_LEVELS = np.arange(256)[:, None] / 255


def shadowed(rng: np.random.Generator, picture: np.ndarray) -> np.ndarray:
    """Under the deep shadow of fingers or a head, in which only the room's light of another colour is left."""
    height, width = picture.shape[:2]
    if rng.random() < 0.5:
        mask = (noise(rng, width, height, 4, 4) > rng.uniform(-0.3, 0.6)).astype(np.uint8) * 255
    else:
        mask, palm = np.zeros((height, width), np.uint8), rng.random(2) * (width, height)
        finger = width * rng.uniform(0.03, 0.14)
        for way in artwork.ring(5, rng.uniform(0.1, 0.3), rng.uniform(0, 7)):
            artwork.line(mask, palm + np.outer((-3, rng.uniform(5, 9)), way) * finger, (255, 255, 255), finger)
    softness = int(rng.choice([2, 3, 5, 9, 17]))
    depth = 1 - np.minimum(rng.uniform(0.25, 0.65) * np.exp(rng.normal(0, 0.22, 3)), 0.95)
    soft = cv2.blur(mask, (softness, softness))
    left = cv2.merge([255 - cv2.convertScaleAbs(soft, alpha=share) for share in depth])
    return cv2.multiply(picture, left, scale=1 / 255)


def flared(rng: np.random.Generator, picture: np.ndarray) -> np.ndarray:
    """Bright things bleed into dark ones, which thins a letter; and a lamp's colour veils a part of the picture."""
    height, width = picture.shape[:2]
    glow = cv2.blur(np.maximum(picture, 140) - 140, (int(rng.choice([3, 5, 9, 21])),) * 2)
    veil = np.clip(noise(rng, width, height, 3, 3) * 25 + 15, 0, 90)
    veil = cv2.merge([cv2.convertScaleAbs(veil, alpha=share) for share in rng.uniform(0.3, 1, 3)])
    return cv2.add(cv2.addWeighted(picture, 0.9, glow, rng.uniform(0.2, 0.9), 0), veil)


def graded(rng: np.random.Generator, picture: np.ndarray) -> np.ndarray:
    """With a wrong white balance, a tone curve, lifted blacks and more or less colour."""
    cast = np.exp(rng.normal(0, 0.13, 3) + rng.normal(-0.12, 0.12))
    levels = np.minimum(_LEVELS * cast, 1) ** np.exp(rng.normal(0, 0.22))
    levels += rng.uniform(-0.2, 0.8) * (levels**2 * (3 - 2 * levels) - levels)
    black = rng.uniform(0, 0.25) * rng.uniform(0.5, 1, 3) * (rng.random() < 0.5)
    picture = cv2.LUT(picture, (255 * (black + (1 - black) * levels)).astype(np.uint8)[None])
    colourful = rng.uniform(0.7, 1.6)
    return cv2.transform(picture, colourful * np.eye(3) + (1 - colourful) * np.array([[0.114, 0.587, 0.299]] * 3))


def streamed(rng: np.random.Generator, picture: np.ndarray, coarsest: float) -> np.ndarray:
    """Through a sensor with up to `coarsest` times larger pixels, its denoising and sharpening, and a video codec."""
    size, zoom = picture.shape[1::-1], 1 / rng.uniform(1, max(1, coarsest))
    picture = cv2.resize(picture, None, fx=zoom, fy=zoom)
    if coarsest > 1.5 and rng.random() < 0.3:
        picture = cv2.medianBlur(picture, 3)
    if rng.random() < 0.5:
        amount = rng.uniform(0.5, 2)
        picture = cv2.addWeighted(
            picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.8, 2.5)), -amount, 0
        )
    if rng.random() < 0.35:  # WebP is one frame of VP8
        _, data = cv2.imencode(".webp", picture, [cv2.IMWRITE_WEBP_QUALITY, int(rng.integers(15, 70))])
    else:
        _, data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 70))])
    return cv2.resize(np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR)), size, interpolation=cv2.INTER_CUBIC)
