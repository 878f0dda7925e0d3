"""From frames to observations. Every frame is compared in small; the tracker reads only what has settled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.cards import Box, Image, Point
from vision.observation import Deck, Observation, Pause, Polygon, Reach, Shift, TableCard, shifted
from vision.watching.arms import Arms, Visit
from vision.watching.backdrop import SQUARE, Difference, grown, shrink
from vision.watching.blobs import Blob, find_blobs
from vision.watching.deck import DeckFinder
from vision.watching.drift import as_shift
from vision.watching.reaches import find_bearing, find_pauses, took_from
from vision.watching.tracker import Contents, Look, Region, Tracker
from vision.watching.view import View
from vision.watching.visits import Visits

NEARBY = 5.0  # card widths from the cards: a change farther off is not read, unless a hand made it
FURNITURE_S = 30.0  # what lies at the picture's edge for this long has become part of the table
IDLE_S = 4.0
BETWEEN_LOOKS_S = 0.5
SECOND_LOOKS = 2


@dataclass(frozen=True)
class Moment:
    image: Image
    small: Image
    time: float
    difference: Difference


class Watcher:
    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._view: View | None = None
        self._size = (0, 0)
        self._scale = 1.0
        self._arms, self._visits, self._finder = Arms(), Visits(), DeckFinder()
        self._contents = Contents()
        self._places: dict[int, Point] = {}  # of the cards, and of those that went since the last reach
        self._deck: Deck | None = None
        self._zone: np.ndarray | None = None
        self._centres: np.ndarray = np.empty((0, 2))
        self._read_all = True
        self._looked = -np.inf
        self._again: list[tuple[Box, ...]] = []
        self._stirred_since = -np.inf
        self._moved_before = self._stirred = np.zeros((1, 1), np.uint8)

    def interrupt(self) -> None:
        """Frames were missed: the next one is compared with the last that was seen, and read afresh."""
        self._visits.add(self._arms.drop())
        self._read_all = True

    def step(self, image: Image, time: float) -> Observation:
        small = shrink(image)
        if self._view is None or self._size != (image.shape[1], image.shape[0]):
            self._begin(image, small)
        assert self._view is not None
        sight = self._view.see(small, time)
        shift = None if sight.drift is None else self._follow(sight.drift)
        if sight.difference is None:
            right, bottom = self._size
            return self._observation(time, shift, covered=(((0, 0), (right, 0), (right, bottom), (0, bottom)),))
        if sight.afresh:
            self.interrupt()
        moment = Moment(image, small, time, sight.difference)
        blobs = find_blobs(sight.difference, self._moved_before)
        self._moved_before = sight.difference.moving
        self._visits.add(self._arms.step(blobs, small, sight.difference.moving, time, self._unit, self._zone))
        settled, covering = self._sort(blobs, moment)
        look = self._settle(moment, settled, covering)
        self._forget_idle(moment, covering)
        self._view.backdrop.adapt(small)
        observation = self._observation(time, shift, tuple(self._outline(blob) for blob in covering))
        reaches = tuple(reach for visit in self._visits.release() if (reach := self._reach(visit)))
        return replace(
            observation,
            cards=self._with_cover(covering),
            reaches=reaches,
            changed=tuple(((a, b), (c, b), (c, d), (a, d)) for a, b, c, d in look.boxes) if look else (),
            whole=bool(look and look.whole),
        )

    @property
    def _width(self) -> float:
        return self._contents.card_width or min(self._size) / 14

    @property
    def _unit(self) -> float:
        """A card's width in the small frame."""
        return max(4.0, self._width / self._scale)

    def _begin(self, image: Image, small: Image) -> None:
        size = image.shape[1], image.shape[0]
        if self._view:
            zoom = max(size) / max(self._size)
            self._take(self._tracker.follow((zoom, 0, 0, 0, zoom, 0)))
        self._view, self._size, self._scale = View(small), size, size[0] / small.shape[1]
        self._arms, self._visits, self._finder = Arms(), Visits(), DeckFinder()
        self._moved_before, self._stirred = np.zeros((2, *small.shape[:2]), np.uint8)

    def _follow(self, drift: np.ndarray) -> Shift:
        shift = as_shift(drift, self._stirred.shape[::-1], self._scale)
        self._arms.follow(drift)
        for visit in (*self._arms.visits, *self._visits.waiting):
            visit.follow(drift)
        self._finder.follow(shift)
        self._places = {key: shifted(place, shift) for key, place in self._places.items()}
        self._take(self._tracker.follow(shift))
        return shift

    def _sort(self, blobs: list[Blob], moment: Moment) -> tuple[list[Blob], list[Blob]]:
        """Into what has settled, and what covers the table or is not yet still."""
        assert self._view is not None
        busy = set()
        for arm in self._arms.arms:
            resting = arm.attached and moment.time - arm.steady_since < FURNITURE_S
            for blob in arm.blobs:
                hand = resting and len(blob.points) > self._unit**2
                if arm.visit or (
                    hand and not (blob.still and blob.is_ghost(moment.small, self._view.backdrop.expected))
                ):
                    busy.add(blob)
        busy |= {blob for blob in blobs if not blob.still or any(blob.overlap(one.swept) for one in self._arms.visits)}
        return [blob for blob in blobs if blob not in busy], [blob for blob in blobs if blob in busy]

    def _settle(self, moment: Moment, settled: list[Blob], covering: list[Blob]) -> Look | None:
        assert self._view is not None
        if not (settled or self._read_all or self._again or self._visits.waiting):
            return None
        backdrop, unit = self._view.backdrop, self._unit
        changed, covered = self._painted(settled), self._painted(covering)
        reaching = self._painted([blob for arm in self._arms.arms if arm.is_reaching(unit) for blob in arm.blobs])
        due = self._visits.due(
            moment.time, unit, self._painted([blob for blob in covering if not blob.still]), reaching
        )
        idle = moment.time - self._looked < BETWEEN_LOOKS_S or any(not one.looked for one in self._visits.waiting)
        if not (due or self._read_all) and (idle or not (settled or self._again)):
            return None

        swept = [visit.swept for visit in due]
        boxes = [blob.box for blob in settled if self._is_nearby(blob.centre) or any(map(blob.overlap, swept))]
        boxes += [(x, y, x + 1, y + 1) for one in due for x, y in one.stops(unit) if self._is_nearby(np.array([x, y]))]
        scaled = [(int(a * s), int(b * s), int(c * s), int(d * s)) for a, b, c, d in boxes for s in [self._scale]]
        second = () if not self._again else self._again.pop()
        look = Look(
            moment.image,
            moment.time,
            ((0, 0, *self._size),) if self._read_all else (*scaled, *second),
            Region(changed, self._scale),
            Region(covered & moment.difference.solid, self._scale),
            self._read_all,
            Region(moment.difference.moving | reaching, self._scale),
        )
        backdrop.absorb(moment.small, grown(changed) & ~covered)
        if look.boxes:
            self._read(look, moment.small, Region(changed | covered, self._scale))
            if scaled or look.whole:
                self._again = [self._contents.doubtful] * SECOND_LOOKS if self._contents.doubtful else []
        for visit in due:
            visit.looked = True
        return look if look.boxes else None

    def _forget_idle(self, moment: Moment, covering: Sequence[Blob]) -> None:
        """Someone who stirs all the time never settles as a whole; the place where their arm once lay must."""
        assert self._view is not None
        self._stirred |= moment.difference.moving
        if moment.time - self._stirred_since < IDLE_S:
            return
        cards = self._painted(())
        for x, y in self._centres.astype(int).tolist():
            cv2.circle(cards, (x, y), 1, 255, cv2.FILLED)
        idle = self._painted([blob for blob in covering if not blob.overlap(cards)]) & ~grown(self._stirred)
        for visit in (*self._arms.visits, *self._visits.waiting):
            idle &= ~visit.swept
        self._view.backdrop.absorb(moment.small, idle)
        self._stirred, self._stirred_since = np.zeros_like(idle), moment.time

    def _read(self, look: Look, small: Image, differs: Region) -> None:
        assert self._view is not None
        contents = self._tracker.update(look)
        self._finder.radius = contents.pile_radius
        self._finder.saw(look, contents.piles, contents.card_width or self._width)
        if contents.row is None:
            self._finder.search(
                self._view.backdrop.expected, self._scale, contents.cards, contents.card_width or self._width
            )
        self._take(contents)
        # A card that has been read is settled table, although a hand beside it is not.
        laid = np.zeros_like(self._stirred)
        for one in contents.cards:
            if one.id in contents.laid and len(one.card.outline) == 4:
                cv2.fillConvexPoly(laid, (np.array(one.card.outline) / self._scale).round().astype(np.int32), 255)
        self._view.backdrop.absorb(small, cv2.dilate(laid, SQUARE) & look.covered.mask)
        if look.whole:
            self._visits.credit_nobody(contents, differs.mask, look.time)
        else:
            self._visits.credit(
                contents, self._places, differs, self._arms.visits, self._view.backdrop.expected, look.time
            )
        self._read_all, self._looked = False, look.time

    def _take(self, contents: Contents) -> None:
        self._contents = contents
        self._places |= {one.id: one.card.centre for one in contents.cards}
        self._deck = self._finder.deck(contents.cards, self._size, self._width)
        points = [one.card.centre for one in contents.cards] + ([self._deck.centre] if self._deck else [])
        small = np.array(points, np.float32).reshape(-1, 2) / np.float32(self._scale)
        self._centres, self._zone = small[: len(contents.cards)], cv2.convexHull(small) if points else None

    def _reach(self, visit: Visit) -> Reach | None:
        pauses = () if visit.told else self._pauses(visit)
        touched = (*visit.laid, *visit.lifted, *visit.moved)
        if not touched:
            self._finder.visited(pauses, self._contents.cards, self._width)
            self._take(self._contents)
        handled = [self._places[key] for key in touched if key in self._places]
        at_deck = took_from(self._deck, pauses, handled) if self._deck else 0.0
        if not (self._visits.waiting or self._arms.visits):
            self._places = {one.id: one.card.centre for one in self._contents.cards}
        if not touched and not any(self._is_nearby(np.array(pause.place) / self._scale) for pause in pauses):
            return None
        bearing = find_bearing(visit, self._stirred.shape[::-1]) if visit.glimpses else None
        changes = tuple(visit.laid), tuple(visit.lifted), tuple(visit.moved)
        return Reach(bearing, visit.start, visit.end or visit.start, pauses, at_deck, *changes)

    def _pauses(self, visit: Visit) -> tuple[Pause, ...]:
        assert self._view is not None
        return find_pauses(visit, self._view.backdrop.expected, self._unit, self._scale)

    def _observation(self, time: float, shift: Shift | None, covered: tuple[Polygon, ...]) -> Observation:
        return Observation(
            time,
            self._size,
            self._contents.cards,
            self._deck,
            covered=covered,
            arm_in_view=bool(self._arms.visits),
            shift=shift,
            row=self._contents.row,
        )

    def _with_cover(self, covering: Sequence[Blob]) -> tuple[TableCard, ...]:
        cards = self._contents.cards
        if not covering or not cards:
            return cards
        mask = self._painted(covering)
        columns, rows = (self._centres.astype(int).clip(0, np.array(mask.shape[::-1]) - 1)).T
        hidden = set(np.flatnonzero(mask[rows, columns]).tolist())
        return tuple(TableCard(one.id, one.card, True) if k in hidden else one for k, one in enumerate(cards))

    def _is_nearby(self, place: np.ndarray) -> bool:
        return self._zone is None or cv2.pointPolygonTest(self._zone, place.tolist(), True) > -NEARBY * self._unit

    def _painted(self, blobs: Sequence[Blob]) -> np.ndarray:
        mask = np.zeros_like(self._stirred)
        for blob in blobs:
            blob.paint(mask)
        return mask

    def _outline(self, blob: Blob) -> Polygon:
        outlines, _ = cv2.findContours(blob.shape.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        corners = (cv2.approxPolyDP(outlines[0], 0.8, True).reshape(-1, 2) + blob.box[:2] + 0.5) * self._scale
        return tuple((x, y) for x, y in corners.tolist())
