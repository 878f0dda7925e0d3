"""Observations made straight from a script, with a watcher's kinds of error and without drawing a frame."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from calibration.lens import project
from tools.simulator.films.stage import Stage, Thing
from tools.simulator.sprites import Role
from vision.cards import Card, Point
from vision.observation import Deck, Observation, Pause, Reach, TableCard

# Shares of the reaches.
WRONG_SIDE = 0.005
VAGUE_AT_DECK = 0.03
MISSED_AT_DECK = 0.005
SEEMS_AT_DECK = 0.01


def imagine(stage: Stage, seed: int, faults: float = 1.0) -> Iterator[Observation]:
    """One observation for each reach, and one a second in between. Letters are never misread."""
    rng, size = np.random.default_rng(seed), (stage.camera.width, stage.camera.height)
    view, ids = stage.camera.homography(), dict[int, int]()

    def seen(x: float, y: float) -> Point:
        across, down = project(view, np.array([x, y]))[0].tolist()
        return across, down

    def cards(things: Sequence[Thing]) -> dict[int, TableCard]:
        found = {}
        for thing in things:
            for glyph in (glyph for glyph in thing.sprite.glyphs if glyph.role is Role.MAIN):
                key, height = ids.setdefault(id(thing.sprite), len(ids)), glyph.size / thing.sprite.scale
                card = Card(((glyph.text, 0.99),), *seen(thing.x, thing.y), height * stage.camera.zoom, thing.angle)
                found[key] = TableCard(key, card)
        return found

    table, time = cards(stage.changes[0].lay), 0.0
    deck = Deck(*seen(0, 0), 57 * stage.camera.zoom)
    yield Observation(time, size, tuple(table.values()), deck, whole=True)
    for motion in stage.motions:
        start, end = motion.path[0].time, motion.path[-1].time
        while time + 1 < end:
            time += 1
            yield Observation(time, size, tuple(table.values()), deck)
        laid, lifted = (
            cards([thing for stop in motion.stops for thing in getattr(stop, side)]) for side in ("lay", "take")
        )
        table = {key: one for key, one in table.items() if key not in lifted} | laid
        x, y = stage.seats[motion.seat].shoulder
        bearing = math.degrees(math.atan2(x, -y)) + rng.normal(0, 6)
        bearing = rng.uniform(0, 360) if rng.random() < WRONG_SIDE * faults else bearing % 360
        luck = rng.random() / faults if faults else 1.0
        if any(stop.at_deck for stop in motion.stops):
            at_deck = 0.0 if luck < MISSED_AT_DECK else rng.uniform(0.2, 0.8) if luck < VAGUE_AT_DECK else 0.98
        else:
            at_deck = rng.uniform(0.1, 0.7) if luck < SEEMS_AT_DECK else 0.0
        pauses = tuple(Pause(*seen(stop.x, stop.y), start, 0.4) for stop in motion.stops)
        moved = laid.keys() & lifted.keys()
        changes = (tuple(keys) for keys in (laid.keys() - moved, lifted.keys() - moved, moved))
        time = max(time, end)
        reach = Reach(bearing, start, end, pauses, at_deck, *changes)
        yield Observation(time, size, tuple(sorted(table.values(), key=lambda one: one.id)), deck, (reach,))
    yield Observation(stage.now, size, tuple(table.values()), deck)
