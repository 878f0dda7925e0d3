"""What is known about one camera in one place."""

import math
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from calibration.lens import Lens, size_of
from calibration.plane import Plane, Size
from calibration.profiles import checked_picture
from vision.cards import Image, Point
from vision.errors import VisionError
from vision.observation import Polygon

BACKDROP = 24  # pixels a side: far too coarse to show a face or a card
SAME_COLOUR = 0.22  # the most that a patch's logarithm may differ, once the light is evened out
LEAST_MATCHING = 0.55  # the share of patches that must match; cards and people account for the rest
SMALLEST_AREA = 0.02  # of the picture


def backdrop_of(image: Image) -> Image:
    samples = cv2.resize(image, (8 * BACKDROP, 8 * BACKDROP), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(samples, (BACKDROP, BACKDROP), interpolation=cv2.INTER_AREA)


def checked_area(corners: Sequence[Point]) -> Polygon:
    """Four corners in shares of the picture's sides, put in clockwise order."""
    points = np.array(corners, np.float32)
    if points.shape != (4, 2) or not ((points >= 0) & (points <= 1)).all():
        raise VisionError("profiles.area_outside")
    x, y = points.mean(axis=0)
    ordered = sorted(corners, key=lambda corner: math.atan2(corner[1] - y, corner[0] - x))
    contour = np.array(ordered, np.float32)
    if not cv2.isContourConvex(contour) or cv2.contourArea(contour) < SMALLEST_AREA:
        raise VisionError("profiles.area_shape")
    return tuple((float(x), float(y)) for x, y in ordered)


@dataclass(frozen=True, eq=False)
class CameraProfile:
    id: str
    camera: str
    size: Size
    backdrop: Image
    mirrored: bool = False
    plane: Plane | None = None
    area: Polygon | None = None  # in shares of the picture's sides

    def area_in(self, size: Size) -> Polygon | None:
        return self.area and tuple((x * size[0], y * size[1]) for x, y in self.area)

    def lens(self, size: Size) -> Lens | None:
        """None when the picture is good as it is."""
        if self.mirrored or self.plane or self.area:
            return Lens.over(size, self.plane, self.area_in(size), self.mirrored)
        return None

    def fits(self, image: Image) -> bool:
        """Whether the picture shows the place that this was made for, under any lamp and with any cards."""
        width, height = size_of(image)
        if not math.isclose(width / height, self.size[0] / self.size[1], rel_tol=0.02):
            return False
        change = np.log(backdrop_of(image) + 12.0) - np.log(self.backdrop + 12.0)
        change -= np.median(change, axis=(0, 1))
        return bool((np.abs(change).max(axis=2) < SAME_COLOUR).mean() >= LEAST_MATCHING)

    def to_json(self) -> dict[str, Any]:
        plane = self.plane
        return {
            "camera": self.camera,
            "width": self.size[0],
            "height": self.size[1],
            "mirrored": self.mirrored,
            "plane": plane and {"pitch": plane.pitch, "yaw": plane.yaw, "focal": plane.focal},
            "area": self.area,
            "backdrop": b64encode(cv2.imencode(".png", self.backdrop)[1].tobytes()).decode(),
        }

    @classmethod
    def from_json(cls, profile_id: str, stored: Mapping[str, Any]) -> "CameraProfile":
        size, lean = (int(stored["width"]), int(stored["height"])), stored["plane"]
        plane = Plane(float(lean["pitch"]), float(lean["yaw"]), float(lean["focal"])) if lean else None
        if min(size) < 1 or (plane and not (plane.tilt < 90 and 0.05 < plane.focal < 20)):
            raise ValueError("no camera is like that")
        area = checked_area(stored["area"]) if stored["area"] else None
        backdrop = checked_picture(b64decode(stored["backdrop"]), BACKDROP)
        return cls(profile_id, str(stored["camera"]), size, backdrop, bool(stored["mirrored"]), plane, area)
