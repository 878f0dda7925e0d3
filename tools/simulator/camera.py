"""A camera over the table, and what lamps, lenses and sensors do to its picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from tools.simulator.sprites import noise


def turn(degrees: float) -> np.ndarray:
    """A clockwise turn of the plane (y points down), as a 3 x 3 matrix."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])


def shift(x: float, y: float, zoom: float = 1) -> np.ndarray:
    return np.array([[zoom, 0, x], [0, zoom, y], [0, 0, 1]])


@dataclass(frozen=True)
class Camera:
    """Looks at the table's origin, where a millimetre is `zoom` pixels. Angles are in degrees."""

    width: int
    height: int
    zoom: float
    tilt: float = 0  # from straight down
    pan: float = 0  # turns the table
    roll: float = 0  # turns the picture
    focal: float | None = None  # in pixels; by default a webcam's

    def homography(self, elevation: float = 0) -> np.ndarray:
        """From millimetres on a plane that far above the table, to pixels."""
        focal = self.focal or 0.85 * self.width
        cosine, sine = np.cos(np.radians(self.tilt)), np.sin(np.radians(self.tilt))
        view = np.array([[1, 0, 0], [0, cosine, -elevation * sine], [0, -sine, focal / self.zoom - elevation * cosine]])
        return shift(self.width / 2, self.height / 2) @ turn(self.roll) @ shift(0, 0, focal) @ view @ turn(self.pan)


def light(rng: np.random.Generator, picture: np.ndarray, harshness: float = 1) -> np.ndarray:
    """The picture under a lamp of some colour, with shadows, glare and a camera's idea of exposure."""
    height, width = picture.shape[:2]
    small = (max(2, width // 4), max(2, height // 4))
    gain = 1 + noise(rng, *small, 3, 3) * np.float32(rng.uniform(0, 0.2) * harshness)
    if rng.random() < 0.35 * harshness:
        edge = np.clip((noise(rng, *small, 4, 4) - 0.3) * np.float32(rng.uniform(2, 14)), 0, 1)
        gain *= 1 - edge * np.float32(rng.uniform(0.15, 0.6))
    gain *= np.float32(np.exp(np.clip(rng.normal(-0.15, 0.36), -1.2, 0.3) * harshness))
    veil = np.full_like(gain, rng.uniform(0, 70) * harshness * (rng.random() < 0.25))
    if rng.random() < 0.3 * harshness:
        ys, xs = np.ogrid[: small[1], : small[0]]
        distance = np.hypot(xs - rng.uniform(0, small[0]), ys - rng.uniform(0, small[1])) / small[1]
        glare = (np.exp(-((distance / rng.uniform(0.08, 0.35)) ** 2)) * rng.uniform(0.3, 0.82)).astype(np.float32)
        gain, veil = gain * (1 - glare * np.float32(rng.random())), veil + glare * 190
    tint = np.exp(rng.normal(0, 0.04, 3) + np.array([-1, 0, 0.6]) * rng.normal(0.04, 0.11) * harshness)
    gains = cv2.resize(cv2.merge([np.maximum(gain, 0.08) * np.float32(t) for t in tint]), (width, height))
    lit = cv2.multiply(picture, gains, dtype=cv2.CV_32F) + cv2.resize(cv2.merge([veil] * 3), (width, height))
    return cv2.convertScaleAbs(lit)


def expose(rng: np.random.Generator, picture: np.ndarray, blur: float) -> np.ndarray:
    """The picture through a lens that blurs by that many pixels, a noisy sensor and JPEG."""
    if rng.random() < 0.12:
        streak = np.zeros((9, 9), np.float32)
        dx, dy = np.clip(rng.normal(0, blur * 1.3, 2), -4, 4).round().astype(int).tolist()
        cv2.line(streak, (4 - dx, 4 - dy), (4 + dx, 4 + dy), 1)
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    picture = cv2.GaussianBlur(picture, (0, 0), max(blur, 0.3))
    if rng.random() < 0.25:
        sharpening = rng.uniform(0.4, 1.4)
        picture = cv2.addWeighted(picture, 1 + sharpening, cv2.GaussianBlur(picture, (0, 0), 1.6), -sharpening, 0)
    grain = rng.integers(-128, 128, picture.shape, np.int8)
    picture = cv2.addWeighted(picture, 1, grain, rng.uniform(0.05, 0.3) ** 2, 0, dtype=cv2.CV_8U)
    if rng.random() < 0.06:
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    _, data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 96))])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
