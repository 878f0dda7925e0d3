"""Visits that are over wait here until their traces have been read, and then leave as reaches, in order."""

import math
from collections.abc import Sequence

import numpy as np

from vision.cards import Image, Point
from vision.watching.arms import Visit
from vision.watching.reaches import find_pauses
from vision.watching.tracker import Contents, Region

PATIENCE_S = 0.8  # for the table to settle
PATIENCE_UNDER_ARM_S = 6.0  # for another arm to get out of the way
WITHIN_GRASP = 3.5  # card widths


class Visits:
    def __init__(self) -> None:
        self.waiting: list[Visit] = []
        self._rested: list[Visit] = []  # their hands may still hide something

    def add(self, visits: Sequence[Visit]) -> None:
        self.waiting += visits
        self._rested = (self._rested + [visit for visit in visits if visit.rests])[-3:]

    def due(self, time: float, unit: float, restless: np.ndarray, reaching: np.ndarray) -> list[Visit]:
        """Those whose traces can be read now. The masks show what has not settled, and the arms still under way."""
        due = []
        for visit in self.waiting:
            waited, stops = time - (visit.end or time), [(float(x), float(y)) for x, y in visit.stops(unit)]
            hidden = any(Region(reaching, 1).share(stop, 0.4 * unit) > 0.1 for stop in stops)
            unsettled = any(Region(restless, 1).share(stop, 0.7 * unit) > 0 for stop in stops) and not visit.rests
            if not visit.looked and waited >= max(hidden * PATIENCE_UNDER_ARM_S, unsettled * PATIENCE_S):
                due.append(visit)
        return due

    def release(self) -> list[Visit]:
        ready = []
        while self.waiting and self.waiting[0].looked:
            ready.append(self.waiting.pop(0))
        return ready

    def credit_nobody(self, contents: Contents, mask: np.ndarray, time: float) -> None:
        """What changed while the table was out of sight is no sign of the arm that happens to be there now."""
        changes = list(contents.laid), list(contents.lifted), list(contents.moved)
        if any(changes):
            self.waiting.insert(0, Visit(time, np.zeros_like(mask), [], time, False, *changes, looked=True))

    def credit(
        self,
        contents: Contents,
        places: dict[int, Point],
        changed: Region,
        under_way: Sequence[Visit],
        settled: Image,
        time: float,
    ) -> None:
        """Gives each change to the hand that paused nearest to it."""
        width = contents.card_width or 1.0
        unseen = Visit(time, np.zeros_like(changed.mask), end=time, looked=True)
        overlooked = Visit(time, unseen.swept, end=time, looked=True, told=True)
        current = [visit for visit in (*self.waiting, *under_way) if visit.glimpses]
        stops = (
            {visit: find_pauses(visit, settled, width / changed.scale, changed.scale) for visit in current}
            if len(current) > 1
            else {}
        )

        def gap(visit: Visit, place: Point) -> float:
            if not Region(visit.swept, changed.scale).share(place, width):
                return math.inf
            nearest = min([WITHIN_GRASP * width, *(math.dist(place, pause.place) for pause in stops.get(visit, ()))])
            too_late = visit in stops and _looks_the_same(visit.glimpses[0].small, settled, place, width, changed.scale)
            passed = Region(visit.swept, changed.scale).share(place, width / 2)
            return nearest + WITHIN_GRASP * width * (too_late + 1 - passed)

        def author(key: int) -> Visit:
            if key not in places:  # a tracker that gives no places
                return current[0] if current else unseen
            if key in contents.laid and not changed.share(places[key], width / 3):
                return overlooked
            nearest = min(reversed(current), key=lambda visit: gap(visit, places[key]), default=None)
            if nearest and gap(nearest, places[key]) < math.inf:
                return nearest
            rested = next((one for one in reversed(self._rested) if gap(one, places[key]) < math.inf), None)
            if rested:
                unseen.glimpses, unseen.told = rested.glimpses, True
            return current[-1] if current and not rested else unseen

        for key in contents.laid:
            _note(key, (visit := author(key)).laid, visit.lifted)
        for key in contents.lifted:
            _note(key, (visit := author(key)).lifted, visit.laid)
        for key in contents.moved:
            author(key).moved.append(key)
        self.waiting[:0] = [visit for visit in (overlooked, unseen) if visit.laid or visit.lifted or visit.moved]


def _note(key: int, changes: list[int], opposite: list[int]) -> None:
    """A card that went and came back within one visit has not changed."""
    if key in opposite:
        opposite.remove(key)
    else:
        changes.append(key)


def _looks_the_same(one: Image, other: Image, place: Point, width: float, scale: float) -> bool:
    left, top, right, bottom = (
        max(0, round((along + side * width / 3) / scale)) for side in (-1, 1) for along in place
    )
    first, second = (picture[top : bottom + 1, left : right + 1].astype(np.float32) for picture in (one, other))
    if not first.size:
        return False
    shade = np.clip(second.mean() / (first.mean() + 1), 0.75, 1.3)
    return bool(np.abs(first * shade - second).mean() < 0.3 * second.std() + 2)
