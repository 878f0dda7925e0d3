"""What a faultless watcher would find in a simulated film."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from companion.games.otto.row import CHARACTER_OFFSETS, WIDTH, strip_of
from tools.simulator.films.film import Film
from tools.simulator.films.overview import Lying
from vision.cards import FoundCard, Point
from vision.observation import bearing_of

ONE_REACH_S = 2.0  # between stops of one hand


@dataclass(frozen=True)
class TrueCard:
    """A letter, for as long as it shows in one place."""

    card: FoundCard
    mark: int
    since: float
    until: float = math.inf


@dataclass(frozen=True)
class TrueTouch:
    kind: str  # draw, flip, lay, linger or other
    seat: int
    hand: int
    place: Point
    start: float
    until: float
    bearing: float


def true_cards(film: Film) -> list[TrueCard]:
    overview, ended, showing = film.overview, list[TrueCard](), dict[tuple[object, int], TrueCard]()
    scale = film.letter_height / film.stage.camera.zoom
    letters: dict[object, list[TrueCard]] = {}
    for time in sorted(set(overview.times)):
        table, now = overview.table(time), dict[tuple[object, int], TrueCard]()
        for index, lying in enumerate(table):
            if lying.kind == "face-up" and lying.thing not in letters:
                letters[lying.thing] = _letters(lying, scale * lying.zoom)
            for number, letter in enumerate(letters.get(lying.thing, ())):
                if not any(_covers(above, letter.card.centre) for above in table[index + 1 :]):
                    now[lying.thing, number] = showing.get((lying.thing, number)) or replace(letter, since=max(time, 0))
        ended += [replace(card, until=time) for key, card in showing.items() if key not in now]
        showing = now
    return sorted([*ended, *showing.values()], key=lambda card: card.since)


def true_touches(film: Film) -> list[TrueTouch]:
    size, stops = (film.stage.camera.width, film.stage.camera.height), film.overview.hand_stops()
    touches, latest = list[TrueTouch](), dict[tuple[int, Point], TrueTouch]()
    for index, stop in enumerate(stops):
        before = latest.get((stop.seat, stop.shoulder))
        hand = before.hand if before and stop.start < before.until + ONE_REACH_S else index + 1
        onward = next((later for later in stops[index + 1 :] if later.seat == stop.seat), None)
        flips = stop.draws and onward and onward.lays and onward.start < stop.until + ONE_REACH_S
        kind = (
            "flip" if flips else "draw" if stop.draws else "lay" if stop.lays else "linger" if stop.lingers else "other"
        )
        bearing = bearing_of(_at_edge((stop.x, stop.y), stop.shoulder, size), size)
        touches.append(TrueTouch(kind, stop.seat, hand, (stop.x, stop.y), stop.start, stop.until, bearing))
        latest[stop.seat, stop.shoulder] = touches[-1]
    return touches


def _letters(lying: Lying, size: float) -> list[TrueCard]:
    if "-" not in lying.face:
        return [TrueCard(FoundCard(((lying.face, 1.0),), lying.x, lying.y, size, lying.angle, lying.outline), 1, 0.0)]
    strip, (top_left, top_right, bottom_right, bottom_left) = strip_of(lying.face), np.array(lying.outline)
    left, right = (top_left + bottom_left) / 2, (top_right + bottom_right) / 2
    characters = [(character, pair.mark) for pair in (strip.left, strip.right) for character in pair.characters]
    return [
        TrueCard(FoundCard(((character, 1.0),), x, y, size, lying.angle), mark, 0.0)
        for offset, (character, mark) in zip(CHARACTER_OFFSETS, characters, strict=True)
        for x, y in [(left + (right - left) * (offset + 0.5) / WIDTH).tolist()]
    ]


def _covers(lying: Lying, place: Point) -> bool:
    if math.dist(place, (lying.x, lying.y)) > math.dist(lying.outline[0], (lying.x, lying.y)) * 1.2:
        return False
    in_window = "-" in lying.face and math.dist(place, (lying.x, lying.y)) < math.dist(*lying.outline[:2]) / WIDTH
    return not in_window and cv2.pointPolygonTest(np.array(lying.outline, np.float32), place, False) > 0


def _at_edge(inside: Point, towards: Point, size: tuple[int, int]) -> Point:
    way = np.subtract(towards, inside)
    share = min(
        ((side if step > 0 else 0) - start) / step for start, step, side in zip(inside, way, size, strict=True) if step
    )
    return inside[0] + share * way[0], inside[1] + share * way[1]
