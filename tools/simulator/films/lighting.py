"""Light through an evening: dusk, lamps, shadows, a camera that hunts for its exposure, flare and grain."""

import cv2
import numpy as np

from tools.simulator.films.stage import Stage
from tools.simulator.sprites import hsv, noise
from vision.cards import Image

SMALL = (64, 36)
SHADOW_S = 4.0
UNITY = 128
COARSE = 4  # pixels to one of a hard shadow's
NIGHTFALL = np.array([0.22, 0.18, 0.15])  # what dusk leaves of the blue, the green and the red
FULL_FLARE = 0.03  # the share of the picture that arms fill, at which black is lifted most


def saturated_cloth(rng: np.random.Generator, side: int) -> np.ndarray:
    """So pure a red, green or blue that the camera sees none of another colour in it."""
    colour = hsv(rng.choice([0, 0, 0.37, 0.62]) + rng.normal(0, 0.005), rng.uniform(0.97, 1), rng.uniform(0.45, 0.75))
    weave = 1 + 0.02 * noise(rng, side, side, side // 3, side // 3) + 0.03 * noise(rng, side, side, 6, 6)
    return np.asarray(weave[..., None] * colour).clip(0, 255).astype(np.uint8)


class Lighting:
    def __init__(self, rng: np.random.Generator, stage: Stage, grain: float) -> None:
        self._rng, self._stage = rng, stage
        self._size = stage.camera.width, stage.camera.height
        self._lamps = [self._lamp() for _ in range(len(stage.lamps) + 1)]
        self._exposure = 1.0
        self._across, self._down = np.meshgrid(np.linspace(-1, 1, SMALL[0]), np.linspace(-0.6, 0.6, SMALL[1]))
        shape = self._size[1] + 16, self._size[0], 3
        specks = (rng.standard_normal(shape, np.float32) * grain).round() if grain else None
        # Kept as what it adds and what it takes away, which is far quicker than one signed picture.
        self._grain = None if specks is None else [(sign * specks).clip(0).astype(np.uint8) for sign in (1, -1)]
        style = np.random.default_rng([len(stage.motions), 2])
        self._fall, self._shade = style.normal(0, 45, 2) * stage.camera.zoom, np.full(3, style.uniform(0.5, 0.75))
        self._hum, self._zeal = style.uniform(0.7, 4.3), style.uniform(0.8, 1.8)
        self._flare = style.uniform(10, 24)
        if "deep-shadows" in stage.faults:  # of one low lamp: only light from warm walls gets in
            self._fall *= 1.5
            self._shade = style.uniform(0.35, 0.5) * np.array([style.uniform(0.05, 0.6), style.uniform(0.75, 0.9), 1])
        self._bare, self._following, self._time = 0.0, 1.0, 0.0
        self._gain: tuple[bytes, np.ndarray] = b"", np.empty(0)

    def shine(self, picture: Image, time: float, reaching: float) -> Image:
        """Changes the picture that it is given. `reaching` is the share of it that moving arms fill."""
        stage, passed, self._time = self._stage, time - self._time, time
        gain = self._lamps[sum(lamp <= time for lamp in stage.lamps)]
        if "dusk" in stage.faults:
            gain = gain * NIGHTFALL ** (time / stage.now)
        for start in stage.shadows:
            if 0 <= (gone := (time - start) / SHADOW_S) <= 1:
                distance = np.hypot(self._across - (3.4 * gone - 1.7), (self._down - np.sin(start) / 2) / 2)
                gain = gain * (1 - 0.42 * ((0.55 - distance) / 0.2).clip(0, 1))[..., None]
        if stage.roughness:
            wanted = (0.9 / gain.mean()) ** 0.6 * (1 + 0.06 * stage.roughness * np.sin(time * 0.7))
            self._exposure += (1 - 0.2**passed) * (wanted - self._exposure)
        if "exposure" in stage.faults:
            seen = float(picture[::24, ::24].mean()) + 20
            self._bare = self._bare or seen
            self._following += (1 - 0.1**passed) * (
                np.clip((self._bare / seen) ** self._zeal, 0.65, 1.4) - self._following
            )
        if "flicker" in stage.faults:  # bands that roll through the picture
            gain = gain * (1 + 0.05 * np.sin(self._down * 9 + time * self._hum * 2 * np.pi))[..., None]
        small = (gain * UNITY).clip(0, 255).astype(np.uint8)
        if small.tobytes() != self._gain[0]:
            self._gain = small.tobytes(), cv2.resize(small, self._size)
        lit = cv2.multiply(picture, self._gain[1], picture, scale=self._exposure * self._following / UNITY)
        if "flare" in stage.faults and reaching:
            black = self._flare * min(1, reaching / FULL_FLARE)
            cv2.convertScaleAbs(lit, lit, 1 - black / 255, black)
        if self._grain is None:
            return lit
        rows = np.s_[(top := self._rng.integers(16)) : top + self._size[1]]
        return cv2.subtract(cv2.add(lit, self._grain[0][rows], lit), self._grain[1][rows], lit)

    def cast_shadow(self, picture: Image, points: np.ndarray) -> None:
        """The hard shadow of someone whose fingertips, shoulder and head are at these pixels."""
        zoom = self._stage.camera.zoom / COARSE
        tip, shoulder, head = ((points + self._fall * [[1], [2.5], [2.5]]) / COARSE).round().astype(int).tolist()
        mask = np.zeros((self._size[1] // COARSE, self._size[0] // COARSE), np.uint8)
        for start, width in ((tip, 75), (head, 190)):
            cv2.line(mask, start, shoulder, 255, max(1, round(width * zoom)), cv2.LINE_AA)
        left, top, width, height = cv2.boundingRect(mask)
        if width:
            shaded = mask[top : top + height, left : left + width]
            light = cv2.merge([cv2.convertScaleAbs(shaded, alpha=left_over - 1, beta=255) for left_over in self._shade])
            window = picture[top * COARSE : (top + height) * COARSE, left * COARSE : (left + width) * COARSE]
            cv2.multiply(window, cv2.resize(light, window.shape[1::-1]), window, 1 / 255)

    def _lamp(self) -> np.ndarray:
        rng, roughness = self._rng, self._stage.roughness
        uneven = 1 + noise(rng, *SMALL, 3, 2).clip(-2, 1.2) * (0.03 + 0.1 * roughness)
        tint = np.exp(np.array([-1, 0, 0.5]) * rng.normal(0.03, 0.1 * roughness))
        return uneven[..., None] * tint * rng.uniform(0.95 - 0.5 * roughness, 0.95 + 0.15 * roughness)
