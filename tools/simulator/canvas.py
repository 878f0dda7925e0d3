"""Lays sprites on a table in front of a camera, and knows what still shows."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.lens import project
from tools.simulator.camera import Camera, shift, turn
from tools.simulator.sprites import Role, Sprite, blend, mixed

SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2


@dataclass(frozen=True)
class Truth:
    """A glyph as the picture shows it."""

    text: str
    role: Role
    x: float
    y: float
    size: float
    angle: float
    showing: float  # the share of its ink that is in view
    outline: np.ndarray  # of its card


class Canvas:
    """`surface` is a square picture of `span` millimetres of table, repeated by mirroring."""

    def __init__(
        self, camera: Camera, surface: np.ndarray, span: float, shadow: tuple[float, float, float] = (0.4, 0.6, 0.3)
    ) -> None:
        self.camera, self._shadow = camera, shadow  # a card's shadow: millimetres across and down, and darkness
        placing = camera.homography() @ shift(-span / 2, -span / 2, span / len(surface))
        self.picture = cv2.warpPerspective(
            surface, placing, (camera.width, camera.height), borderMode=cv2.BORDER_REFLECT
        )
        self._owners = np.zeros(self.picture.shape[:2], np.int16)
        self._laid: list[tuple[Sprite, np.ndarray]] = []

    def lay(self, sprite: Sprite, x: float, y: float, angle: float = 0) -> None:
        """Puts a sprite on top, with its centre at that place on the table."""
        height, width = sprite.image.shape[:2]
        on_table = (
            shift(x, y) @ turn(angle) @ shift(0, 0, 1 / sprite.scale) @ shift(-(width - 1) / 2, -(height - 1) / 2)
        )
        top = self.camera.homography(sprite.thickness) @ on_table
        if not self._is_in_view(top, sprite.image):
            return
        self._laid.append((sprite, top))
        reach = 1 + sprite.thickness / 3
        fall = self.camera.homography() @ shift(self._shadow[0] * reach, self._shadow[1] * reach) @ on_table
        mask, left, upper = self._warped(sprite.image[..., 3], fall)
        softened = cv2.GaussianBlur(mask, (0, 0), min(2.5, 0.4 + self.camera.zoom * reach * 0.3))
        blend(self.picture, (0, 0, 0), cv2.convertScaleAbs(softened, alpha=self._shadow[2]), left, upper)
        if sprite.thickness > 1:
            self._raise_sides(sprite, on_table)
        self._paste(sprite.image, top)

    def truths(self) -> list[Truth]:
        truths = []
        for owner, (sprite, homography) in enumerate(self._laid, start=1):
            outline = project(homography, _corners(sprite.image))
            for whole in sprite.glyphs:
                glyph = whole
                if whole.part and self._showing(project(homography, whole.ink), owner) < 0.75:
                    glyph = whole.part
                axes = turn(glyph.angle)[:2, :2].T
                centre, right, down = project(homography, np.vstack([(0, 0), axes]) + np.array([glyph.x, glyph.y]))
                (a, c), (b, d) = right - centre, down - centre
                size, angle = glyph.size * abs(a * d - b * c) ** 0.5, np.degrees(np.arctan2(c - b, a + d))
                showing = self._showing(project(homography, glyph.ink), owner)
                truths.append(Truth(glyph.text, glyph.role, centre[0], centre[1], size, angle % 360, showing, outline))
        return truths

    def _is_in_view(self, homography: np.ndarray, image: np.ndarray) -> bool:
        corners = _corners(image)
        if (corners @ homography[2, :2] + homography[2, 2]).min() < 0.2 * self.camera.homography()[2, 2]:
            return False
        seen = project(homography, corners)
        return bool((seen.max(axis=0) > 0).all() and (seen.min(axis=0) < (self.camera.width, self.camera.height)).all())

    def _showing(self, points: np.ndarray, owner: int) -> float:
        columns, rows = np.round(points).astype(int).T
        inside = (columns >= 0) & (columns < self.camera.width) & (rows >= 0) & (rows < self.camera.height)
        return float((self._owners[rows[inside], columns[inside]] == owner).sum() / len(points))

    def _raise_sides(self, sprite: Sprite, on_table: np.ndarray) -> None:
        edge = tuple(sprite.image[len(sprite.image) // 2, 2, :3].tolist())
        for level in np.linspace(0, 0.8, 5):
            mask, left, top = self._warped(
                sprite.image[..., 3], self.camera.homography(sprite.thickness * level) @ on_table
            )
            blend(self.picture, mixed(edge, (0, 0, 0), 0.35 - 0.25 * level), mask, left, top)
            self._claim(mask, left, top)
        if sprite.flank is None:
            return
        high, low = (
            project(self.camera.homography(z) @ on_table, _corners(sprite.image)) for z in (sprite.thickness, 0)
        )
        dimmed = cv2.multiply(sprite.flank, (0.75, 0.75, 0.75, 1))
        for k in range(4):
            side = np.array([high[(k + 1) % 4], high[k], low[k], low[(k + 1) % 4]], np.float32)
            if cv2.contourArea(side, oriented=True) > 8:
                self._paste(dimmed, cv2.getPerspectiveTransform(_corners(dimmed).astype(np.float32), side))

    def _paste(self, image: np.ndarray, homography: np.ndarray) -> None:
        warped, left, top = self._warped(image, homography)
        blend(self.picture, cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), warped[..., 3], left, top)
        self._claim(warped[..., 3], left, top)

    def _claim(self, mask: np.ndarray, left: int, top: int) -> None:
        window = self._owners[top : top + mask.shape[0], left : left + mask.shape[1]]
        window[mask[: window.shape[0], : window.shape[1]] > 127] = len(self._laid)

    def _warped(self, image: np.ndarray, homography: np.ndarray) -> tuple[np.ndarray, int, int]:
        seen = project(homography, _corners(image))
        zoom = 1.2 * (abs(cv2.contourArea(seen.astype(np.float32))) / (image.shape[0] * image.shape[1])) ** 0.5
        if zoom < 0.7:  # shrink first, or thin strokes break up
            size = np.maximum(2, np.round(np.array(image.shape[1::-1]) * zoom)).astype(int)
            across, down = np.array(image.shape[1::-1]) / size
            image = cv2.resize(image, tuple(size.tolist()), interpolation=cv2.INTER_AREA)
            homography = homography @ np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])
        limit = (self.camera.width, self.camera.height)
        left, top = np.clip(seen.min(axis=0) - 5, 0, limit).astype(int).tolist()
        right, bottom = np.clip(seen.max(axis=0) + 6, 0, limit).astype(int).tolist()
        box = (max(1, right - left), max(1, bottom - top))
        if image.ndim == 3:  # a clear rim in the edge's own colour, so that edges are not darkened
            image = cv2.copyMakeBorder(image, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
            image[[0, -1], :, 3] = image[:, [0, -1], 3] = 0
            homography = homography @ shift(-1, -1)
        return cv2.warpPerspective(image, shift(-left, -top) @ homography, box), left, top


def _corners(image: np.ndarray) -> np.ndarray:
    return (SQUARE + 0.5) * image.shape[1::-1] - 0.5
