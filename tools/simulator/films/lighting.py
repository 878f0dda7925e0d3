"""Light through an evening: lamps switched, shadows that pass, a camera that hunts for its exposure, and grain."""

import cv2
import numpy as np

from tools.simulator.films.stage import Stage
from tools.simulator.sprites import noise
from vision.cards import Image

SMALL = (64, 36)
SHADOW_S = 4.0
UNITY = 128


class Lighting:
    def __init__(self, rng: np.random.Generator, stage: Stage, grain: float) -> None:
        self._rng, self._stage = rng, stage
        self._size = stage.camera.width, stage.camera.height
        self._lamps = [self._lamp() for _ in range(len(stage.lamps) + 1)]
        self._exposure = 1.0
        self._across, self._down = np.meshgrid(np.linspace(-1, 1, SMALL[0]), np.linspace(-0.6, 0.6, SMALL[1]))
        shape = self._size[1] + 16, self._size[0], 3
        self._grain = (rng.standard_normal(shape, np.float32) * grain).round().astype(np.int8) if grain else None
        self._gain: tuple[bytes, np.ndarray] = b"", np.empty(0)

    def shine(self, picture: Image, time: float) -> Image:
        stage = self._stage
        gain = self._lamps[sum(lamp <= time for lamp in stage.lamps)]
        for start in stage.shadows:
            if 0 <= (gone := (time - start) / SHADOW_S) <= 1:
                distance = np.hypot(self._across - (3.4 * gone - 1.7), (self._down - np.sin(start) / 2) / 2)
                gain = gain * (1 - 0.42 * ((0.55 - distance) / 0.2).clip(0, 1))[..., None]
        if stage.roughness:
            wanted = (0.9 / gain.mean()) ** 0.6 * (1 + 0.06 * stage.roughness * np.sin(time * 0.7))
            self._exposure += 0.15 * (wanted - self._exposure)
        small = (gain * self._exposure * UNITY).clip(0, 255).astype(np.uint8)
        if small.tobytes() != self._gain[0]:
            self._gain = small.tobytes(), cv2.resize(small, self._size)
        lit = cv2.multiply(picture, self._gain[1], scale=1 / UNITY)
        if self._grain is None:
            return lit
        return cv2.add(lit, self._grain[self._rng.integers(16) :][: self._size[1]], dtype=cv2.CV_8U)

    def _lamp(self) -> np.ndarray:
        rng, roughness = self._rng, self._stage.roughness
        uneven = 1 + noise(rng, *SMALL, 3, 2).clip(-2, 1.2) * (0.03 + 0.1 * roughness)
        tint = np.exp(np.array([-1, 0, 0.5]) * rng.normal(0.03, 0.1 * roughness))
        return uneven[..., None] * tint * rng.uniform(0.95 - 0.5 * roughness, 0.95 + 0.15 * roughness)
