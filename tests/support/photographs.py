"""Simulated photographs of our printed decks, and what the map makes of one with no picture at all."""

import math
from functools import cache

import cv2
import numpy as np

from companion.games import catalog
from companion.games.otto.printed_card import SLOT
from companion.games.otto.row import parse_cards, showing
from companion.games.wordspiel.deck import CARD_HEIGHT, CARD_WIDTH
from companion.rules.judging import judge_for
from tests.support.calibration import deck, surface
from tools.simulator.canvas import Canvas
from tools.simulator.layouts import spiral_places
from tools.simulator.printed import letter_cards, otto_cards
from tools.simulator.scenes import fitting_camera
from vision.cards import FoundCard
from vision.observation import Observation, TableCard

SIZE, STEP = (1600, 900), 50


def in_line(signs, marks=None):
    """Across the middle; a full stop is a gap, and an underscore a card that cannot be read."""
    left = SIZE[0] / 2 - STEP * len(signs) / 2
    cards = (
        TableCard(
            slot + 1,
            FoundCard(((sign.strip("_"), 0.99),), left + STEP * slot, SIZE[1] / 2, 30, 0),
            marks=((0.0, marks[slot]),) if marks else (),
        )
        for slot, sign in enumerate(signs)
        if sign != "."
    )
    return Observation(0.0, SIZE, tuple(cards), card_width=0.9 * STEP)


def row_of(text):
    row = showing(parse_cards(text))
    slots = range(min(row), max(row) + 1)
    signs = "".join(row[slot].character if slot in row else "." for slot in slots)
    return in_line(signs, [row[slot].mark if slot in row else 1 for slot in slots])


def turn_in(game, seen):
    return catalog.find(game.header.game).part("photo").turn_in(game, seen, judge_for(game.header))


def jpeg_of(things, pan=0, tilt=15):
    canvas = Canvas(fitting_camera(things, (1280, 960), tilt, pan), surface(0), 700)
    for thing in things:
        canvas.lay(*thing)
    return cv2.imencode(".jpg", cv2.GaussianBlur(canvas.picture, (0, 0), 0.6))[1].tobytes()


def spiral(chain, apart=0.0):
    """Around its deck, with the last card so many steps too far on."""
    style = {"shape": "round", "facing": "out", "clockwise": True, "spacing": 1.05, "sloppy": 0.5}
    places = np.array(spiral_places(np.random.default_rng(1), 40, CARD_WIDTH, CARD_HEIGHT, **style))[: len(chain)]
    if apart:
        places[-1, :2] += apart * (places[-1, :2] - places[-2, :2])
    cards = [(letter_cards()[letter], *place) for letter, place in zip(chain, places, strict=True)]
    return [(deck().back(), 0.0, 0.0, 0.0), *cards] if chain else []


@cache
def table_photo(chain="", hands=(), *, apart=0.0, pan=0):
    """`hands` has each one's letters, and its bearing in degrees clockwise from the top."""
    things = spiral(chain, apart)
    reach = max((math.hypot(x, y) for _, x, y, _ in things), default=100) + 1.25 * CARD_HEIGHT
    for letters, bearing in hands:
        out = complex(math.sin(math.radians(bearing)), -math.cos(math.radians(bearing)))
        for index, letter in enumerate(letters):
            place = reach * out - 1j * out * 1.1 * CARD_WIDTH * (index - (len(letters) - 1) / 2)
            things.append((letter_cards()[letter], place.real, place.imag, bearing + 180))
    corners = [(deck().back(), side * 1.2 * reach, side * 1.2 * reach, 0.0) for side in (-1, 1)]  # to leave a margin
    return jpeg_of(things + corners * bool(hands), pan)


@cache
def row_photo(text, pan=0, tilt=15):
    cards = parse_cards(text)
    middle = np.mean([card.slot for card in cards])
    return jpeg_of([(otto_cards()[card.face], (card.slot - middle) * SLOT, 0.0, 0.0) for card in cards], pan, tilt)
