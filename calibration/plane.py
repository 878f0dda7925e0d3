"""How the table lies before the camera, from the cards on it: they are rectangles, and all of one size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.cards import FoundCard, Point

Size = tuple[int, int]  # width and height, in pixels

USUAL_FOCAL = 0.8  # in long sides of the picture; webcams and phones lie between 0.55 and 1.1
FOCAL_SPREAD = 0.25  # this and the other spreads are standard deviations of logarithms
SIDE_SPREAD = 0.08
SKEW_SPREAD = 0.08
USUAL_ELONGATION, ELONGATION_SPREAD = 1.35, 0.25  # tiles are square; playing cards reach 1.6
LEAST_CONFIDENCE = 0.5
FITTING_STEPS = 8
WORST_RECTANGLE = 4.0  # the cost of its fit, in squared standard errors
STEEPEST_RECTANGLE = 70.0  # degrees of tilt


@dataclass(frozen=True)
class Plane:
    """The turn, in degrees about the picture's own axes, that would make the camera look straight down."""

    pitch: float = 0.0  # positive when the top of the picture is further away
    yaw: float = 0.0  # positive when the right is
    focal: float = USUAL_FOCAL

    @property
    def tilt(self) -> float:
        """Degrees from vertical."""
        return math.hypot(self.pitch, self.yaw)

    def differs_by(self, other: "Plane") -> float:
        return math.hypot(self.pitch - other.pitch, self.yaw - other.yaw)

    def homography(self, size: Size) -> np.ndarray:
        """From pixels to the table, measured in heights of the camera. Above the horizon the last row is negative."""
        return _homographies(np.array([[self.pitch, self.yaw, math.log(self.focal)]]), size)[0]


@dataclass(frozen=True)
class Estimate:
    plane: Plane
    doubt: float  # the standard error of its angles, in degrees


def plane_of_cards(cards: Sequence[FoundCard], size: Size) -> Estimate | None:
    outlines = [card.outline for card in cards if len(card.outline) == 4 and card.confidence >= LEAST_CONFIDENCE]
    if not outlines:
        return None
    return _fit(np.array(outlines), size, aspect_spread=ELONGATION_SPREAD, precision=1.0)[0]


def plane_of_rectangle(corners: Sequence[Point], size: Size) -> Plane | None:
    """None where no usual camera could see a rectangle in that shape."""
    estimate, cost = _fit(np.array([corners]), size, aspect_spread=10.0, precision=3.0)
    return estimate.plane if cost < WORST_RECTANGLE and estimate.plane.tilt < STEEPEST_RECTANGLE else None


def _fit(outlines: np.ndarray, size: Size, aspect_spread: float, precision: float) -> tuple[Estimate, float]:
    """Robust least squares, from the best of a coarse grid of leans."""

    def misfits(guesses: np.ndarray) -> np.ndarray:
        return _misfits(guesses, outlines, size, aspect_spread, precision)

    def costs(guesses: np.ndarray) -> np.ndarray:
        return 4 * np.log1p(misfits(guesses) ** 2 / 4).sum(axis=1)

    leans = [(0.0, 0.0)] + [(t * math.cos(a), t * math.sin(a)) for t in (25, 45, 60) for a in np.arange(8) * np.pi / 4]
    grid = np.array([(*lean, math.log(USUAL_FOCAL)) for lean in leans])
    guess = grid[costs(grid).argmin()]
    nudges = np.diag([0.5, 0.5, 0.01])
    for _ in range(FITTING_STEPS):
        here, *nudged = misfits(np.vstack([guess, guess + nudges]))
        weights = 1 / np.sqrt(1 + here**2 / 4)
        slopes = ((nudged - here) / nudges.diagonal()[:, None] * weights).T
        covariance = np.linalg.inv(slopes.T @ slopes + 1e-5 * np.eye(3))
        trials = guess - np.outer([0, 0.2, 0.5, 1, 1.5], covariance @ slopes.T @ (here * weights))
        guess = trials[costs(trials).argmin()]
    plane = Plane(float(guess[0]), float(guess[1]), math.exp(guess[2]))
    doubt = math.sqrt(np.linalg.eigvalsh(covariance[:2, :2]).max())
    return Estimate(plane, doubt), float(costs(guess[None])[0])


def _misfits(guesses: np.ndarray, outlines: np.ndarray, size: Size, aspect_spread: float, gain: float) -> np.ndarray:
    """For each guess, how far the outlines are from equal rectangles on its table, in standard deviations."""
    lifted = np.concatenate([outlines, np.ones((*outlines.shape[:2], 1))], axis=2)
    rays = np.einsum("gij,ncj->gnci", _homographies(guesses, size), lifted)
    depth = np.maximum(rays[..., 2], 0.02)
    corners = (rays[..., 0] + 1j * rays[..., 1]) / depth
    top, right, bottom, left = (corners[..., b] - corners[..., a] for a, b in ((0, 1), (1, 2), (3, 2), (0, 3)))
    across, down = top + bottom + 1e-9, left + right + 1e-9
    widths, heights = np.log(np.abs(across)), np.log(np.abs(down))
    width, height = np.median(widths, axis=1, keepdims=True), np.median(heights, axis=1, keepdims=True)
    # Opposite sides tell much in a large rectangle and next to nothing in a card.
    tapers = [np.angle(top * np.conj(bottom)), np.angle(left * np.conj(right))]
    return np.hstack(
        [
            (widths - width) / SIDE_SPREAD,
            (heights - height) / SIDE_SPREAD,
            gain * np.cos(np.angle(down * np.conj(across))) / SKEW_SPREAD,
            *(gain**2 * taper / (4 * SKEW_SPREAD) for taper in tapers),
            (height - width - math.log(USUAL_ELONGATION)) / aspect_spread,
            (guesses[:, 2:] - math.log(USUAL_FOCAL)) / FOCAL_SPREAD,
            100 * (depth - rays[..., 2]).max(axis=2),  # nothing on a table lies above its horizon
        ]
    )


def _homographies(guesses: np.ndarray, size: Size) -> np.ndarray:
    about_x, about_y = np.radians(guesses[:, 0]), np.radians(guesses[:, 1])
    angle = np.hypot(about_x, about_y)[:, None, None]
    cross = np.zeros((len(guesses), 3, 3))
    cross[:, 2, 1], cross[:, 1, 2], cross[:, 0, 2], cross[:, 2, 0] = about_x, -about_x, about_y, -about_y
    rotations = np.eye(3) + np.sinc(angle / np.pi) * cross + 0.5 * np.sinc(angle / (2 * np.pi)) ** 2 * cross @ cross
    rays = np.tile(np.array([[1, 0, -size[0] / 2], [0, 1, -size[1] / 2], [0, 0, 1.0]]), (len(guesses), 1, 1))
    rays[:, :2] /= (np.exp(guesses[:, 2]) * max(size))[:, None, None]
    return rotations @ rays
