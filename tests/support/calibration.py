"""Plainly lit tables whose every flaw is one that a test puts there."""

from functools import cache

import cv2
import numpy as np

from calibration.calibrator import AIMING_SECONDS
from companion.camera.state import Status
from tools.simulator.camera import Camera
from tools.simulator.canvas import Canvas
from tools.simulator.decks import Deck
from tools.simulator.sprites import Role
from vision.cards import FoundCard
from vision.sources.source import Frame

LETTERS = "FGJPRSAKE"
SIZE = (960, 540)


@cache
def deck(seed=1):
    return Deck(np.random.default_rng(seed))


@cache
def sprites(seed, letters):
    return [deck(seed).face(letter) for letter in letters]


@cache
def surface(seed):
    rng = np.random.default_rng(seed)
    grain = cv2.resize(rng.normal(1, 0.12, (40, 6)), (384, 384), interpolation=cv2.INTER_CUBIC)
    return (grain[..., None] * rng.uniform(0.7, 1.2) * (55, 85, 125)).astype(np.uint8)


def table(letters=LETTERS, *, zoom=0.8, tilt=0, roll=0, size=SIZE, deck_seed=1, table_seed=0, at=(0, 0), ring=None):
    """Cards in a ring around their deck, which lies `at` millimetres from the middle. Gives the picture and them."""
    canvas = Canvas(Camera(*size, zoom, tilt, roll=roll), surface(table_seed), 700)
    canvas.lay(deck(deck_seed).back(), *at)
    for index, sprite in enumerate(sprites(deck_seed, letters)):
        turn, radius = 2 * np.pi * index / (ring or len(letters)), max(110, 14 * len(letters))
        canvas.lay(sprite, at[0] + radius * np.sin(turn), at[1] - radius * np.cos(turn), np.degrees(turn))
    cards = [
        FoundCard(((truth.text, 1.0),), truth.x, truth.y, truth.size, truth.angle, tuple(map(tuple, truth.outline)))
        for truth in canvas.truths()
        if truth.role is Role.MAIN
    ]
    return cv2.GaussianBlur(canvas.picture, (0, 0), 0.6), cards


def show(service, image):
    """Gives a host one frame from a phone, late enough after the last to be surveyed."""
    if service.feed.choice is None or service.snapshot().camera.kind != "phone":
        service.sources.choose("browser")
    later = service.clock() + 2 * AIMING_SECONDS
    service.clock = lambda: later
    service.camera.step(Frame(later, image), service.feed.choice)
    service.feed.report(service.feed.choice, Status.WATCHING)


def with_glare(image, x, y, radius=70):
    rows, columns = np.ogrid[: image.shape[0], : image.shape[1]]
    glow = 330 * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / radius**2)
    return np.clip(image + glow[..., None], 0, 255).astype(np.uint8)
