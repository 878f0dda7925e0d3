"""A picture as a camera straight above the table would have taken it, and the way back."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from calibration.plane import Plane, Size
from vision.cards import FoundCard, Image, Point
from vision.observation import Polygon

FLATTEST_VIEW = 72.0  # degrees from vertical; beyond it the table is too foreshortened to read
BEYOND_MIDDLE, HORIZON = 15.0, 84.0  # but the game lies around the picture's middle, and the tilt may be overestimated
MOST_GROWTH = 1.5  # of the number of pixels


def size_of(image: Image) -> Size:
    return image.shape[1], image.shape[0]


def frame_corners(size: Size) -> Polygon:
    return (0.0, 0.0), (size[0], 0.0), (size[0], size[1]), (0.0, size[1])


def is_within(area: Polygon | None, place: Point) -> bool:
    return area is None or cv2.pointPolygonTest(np.array(area, np.float32), place, False) >= 0


def project(matrix: np.ndarray, points: Sequence[Point] | np.ndarray) -> np.ndarray:
    return cv2.perspectiveTransform(np.array(points, float).reshape(-1, 1, 2), matrix).reshape(-1, 2)


def project_card(matrix: np.ndarray, card: FoundCard) -> FoundCard:
    step = cmath.exp(1j * math.radians(card.angle))
    beside = [(card.x + way.real, card.y + way.imag) for way in (step, 1j * step)]
    centre, right, below, *outline = (complex(x, y) for x, y in project(matrix, [card.centre, *beside, *card.outline]))
    across, down = right - centre, below - centre
    growth = (across.conjugate() * down).imag
    if growth < 0:  # a mirror
        across, outline = -across, outline[1::-1] + outline[:1:-1]
    return replace(
        card,
        x=centre.real,
        y=centre.imag,
        size=card.size * math.sqrt(abs(growth)),
        angle=math.degrees(cmath.phase(across - 1j * down)) % 360,
        outline=tuple((corner.real, corner.imag) for corner in outline),
    )


def readable_part(polygon: Sequence[Point], plane: Plane, size: Size) -> np.ndarray:
    """What is left of a convex part of the picture without the horizon and the far distance."""
    nearness = plane.homography(size)[2]
    corners = np.array(polygon, float)
    flattest = min(HORIZON, max(FLATTEST_VIEW, plane.tilt + BEYOND_MIDDLE))
    margins = corners @ nearness[:2] + nearness[2] - math.cos(math.radians(flattest))
    kept = []
    for k, (corner, margin) in enumerate(zip(corners, margins, strict=True)):
        if margin * margins[k - 1] < 0:
            kept.append(corner + (corners[k - 1] - corner) * margin / (margin - margins[k - 1]))
        if margin >= 0:
            kept.append(corner)
    return np.array(kept).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Lens:
    matrix: np.ndarray  # from the picture's pixels to the view's
    size: Size  # of the view
    shown: Polygon  # the part of the view that the picture fills

    @classmethod
    def over(
        cls, size: Size, plane: Plane | None = None, area: Sequence[Point] | None = None, mirrored: bool = False
    ) -> "Lens":
        """Shows `area`, or all of the table, about as large as the middle of it is in the picture."""
        part = readable_part(area or frame_corners(size), plane or Plane(), size)
        if len(part) < 3:
            return cls.over(size, None, area, mirrored)
        matrix = np.eye(3)
        if plane is not None:
            matrix, middle = plane.homography(size), part.mean(axis=0)
            steps = np.diff(project(matrix, middle + np.array([[1, 0], [0, 0], [0, 1]])), axis=0)
            width, height = np.ptp(project(matrix, part), axis=0)
            most = math.sqrt(MOST_GROWTH * size[0] * size[1] / (width * height))
            zoom = min(most, 1 / np.linalg.svd(steps, compute_uv=False).min())
            matrix = np.diag([zoom, zoom, 1]) @ matrix
        if mirrored:
            matrix = np.diag([-1.0, 1, 1]) @ matrix
        left, top = project(matrix, part).min(axis=0).round()
        matrix = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ matrix
        shown = project(matrix, part)
        width, height = (max(2, round(side)) for side in shown.max(axis=0))
        return cls(matrix, (width, height), tuple((float(x), float(y)) for x, y in shown))

    def view(self, image: Image) -> Image:
        """For one picture. What the picture does not show is grey."""
        shift = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])  # OpenCV counts from the middle of the first pixel
        matrix = np.linalg.inv(shift) @ self.matrix @ shift
        return cv2.warpPerspective(image, matrix, self.size, flags=cv2.INTER_CUBIC, borderValue=(128, 128, 128))

    def live_view(self, image: Image) -> Image:
        """For frame after frame. The edge of what is shown is drawn out, so that an arm still comes from the border."""
        return cv2.remap(image, *self._sources, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def to_view(self, card: FoundCard) -> FoundCard:
        return project_card(self.matrix, card)

    def to_picture(self, card: FoundCard) -> FoundCard:
        return project_card(np.linalg.inv(self.matrix), card)

    @cached_property
    def _sources(self) -> tuple[np.ndarray, np.ndarray]:
        places = np.dstack(np.meshgrid(*(np.arange(side, dtype=np.float32) + 0.5 for side in self.size)))
        corners = np.array(self.shown, np.float32)
        middle = corners.mean(axis=0)
        places -= middle
        reach = np.ones(places.shape[:2], np.float32)  # how many times further out than the edge each place lies
        for start, end in zip(corners - middle, np.roll(corners, 1, axis=0) - middle, strict=True):
            normal = np.array([end[1] - start[1], start[0] - end[0]])
            if abs(distance := normal @ start) > 1e-3:
                np.maximum(reach, places @ (normal / distance), out=reach)
        sources = cv2.perspectiveTransform(places / reach[..., None] + middle, np.linalg.inv(self.matrix)) - 0.5
        return cv2.convertMaps(sources[..., 0], sources[..., 1], cv2.CV_16SC2)
