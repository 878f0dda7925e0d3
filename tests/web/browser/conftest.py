from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import PATIENCE_MS, Screen
from tools.browser import DESKTOP, launch
from tools.simulator import tables
from tools.simulator.decks import Deck
from tools.simulator.films.calm import act_out
from tools.simulator.films.plans import Round, Turn
from tools.simulator.films.projector import RATE, Projector
from tools.simulator.films.stage import Stage
from tools.simulator.layouts import spiral_places
from tools.simulator.scenes import fitting_camera

FILM_SIZE = (960, 540)
BASKET_TEA_ANIMAL = Round("B", (Turn(0, "play", "ASKET"), Turn(1, "play", "EA"), Turn(0, "play", "NIMAL")), (0, 8))


class ShortFilm(NamedTuple):
    path: Path

    def frames(self):
        capture = cv2.VideoCapture(str(self.path))
        while (frame := capture.read()[1]) is not None:
            yield frame


@pytest.fixture(scope="module")
def playwright():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def browser(playwright):
    with launch(playwright) as browser:
        yield browser


@pytest.fixture
def screen(browser):
    """Opens screens, and fails the test if a script failed on any of them."""
    screens = []

    def open_screen(url, device=DESKTOP, **options):
        screens.append(Screen(browser, device, **options))
        return screens[-1].open(url)

    yield open_screen
    for opened in screens:
        opened.context.close()
    assert [fault for opened in screens for fault in opened.faults] == []


@pytest.fixture(scope="session")
def short_film(tmp_path_factory):
    """A whole round for two in three turns, at a calm simulated table. It ends 0 to 8."""
    rng = np.random.default_rng(7)
    deck = Deck(rng)
    while deck.letter_size < 0.5 * deck.width:
        deck = Deck(rng)
    places = spiral_places(rng, 18, deck.width, deck.height, spacing=1.1)
    room = [(deck.back(), x, y + 60 * np.sign(y), 0.0) for x, y, _ in places]
    stage = Stage(rng, fitting_camera(room, FILM_SIZE, 8), tables.wood(rng, 768), 2, 0.0)
    act_out(stage, deck, BASKET_TEA_ANIMAL, places)
    path = tmp_path_factory.mktemp("film") / "round.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), RATE, FILM_SIZE)
    for _, frame in Projector(stage).frames():
        writer.write(frame)
    writer.release()
    return ShortFilm(path)
