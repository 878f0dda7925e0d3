"""From frames to observations: decides where and when to read, and keeps the map and the hands up to date."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from vision.arms.cover import AROUND, SMALL_SIDE, STRIDE, CoverFinder
from vision.arms.touches import Hands
from vision.cards import SURE, Box, FoundCard, Image, Point
from vision.layout import Layout
from vision.observation import Observation, Polygon, Touch
from vision.reading.reader import Reader
from vision.table.centrality import likely_in_play
from vision.table.changes import Changes
from vision.table.cuts import Cuts
from vision.table.map import Look, TableMap
from vision.table.piles import Piles

# Seconds between looks
NEAR_S = 0.28  # at changes near the cards
FAR_S = 2.0  # at changes anywhere
WHOLE_S = 10.0  # at everything, changed or not
SEARCH_S = 3.0  # at everything and for letters of any size, until there are enough cards to go by
ENOUGH_CARDS = 3
WHOLE_LOOKS_A_SEARCH = 4

NEAR_THE_CARDS, TOUCHED = 3.0, 1.2  # card widths
ALONG_THE_ROW, BESIDE_THE_ROW = 3.5, 1.5  # the same
MARGIN = 1.0  # card widths around what has changed
STRIP = 1.6  # card widths: a card that bears several characters is read whole
GAP_S = 1.5  # with more between frames, something may have been missed
FEATURELESS = 4.0  # grey levels of spread, in a frame that shows nothing


class Watcher:
    def __init__(self, reader: Reader, layout: Layout) -> None:
        self._reader, self._layout = reader, layout
        self._map, self._piles = TableMap(has_marks=layout.lettering.marks), Piles()
        self._covers, self._hands = CoverFinder(), Hands()
        self._last = Observation(-math.inf, (0, 0))
        self._in_play: list[FoundCard] = []
        self._seen: float | None = None  # when the table last showed
        self._cuts = Cuts()
        self._interrupted, self._whole_looks = True, 0

    def interrupt(self) -> None:
        """Frames were missed or the view has changed, whatever their times say: the next one is read afresh."""
        self._interrupted = True

    def step(self, image: Image, time: float) -> Observation:
        last, size = self._last, (image.shape[1], image.shape[0])
        cells = [max(1, round(side / max(size) * SMALL_SIDE / STRIDE)) for side in size]
        medium = cv2.resize(image, [2 * STRIDE * count for count in cells])
        small = cv2.resize(medium, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        interval = last.interval if self._seen is None else 0.8 * last.interval + 0.2 * min(time - last.time, GAP_S)
        seen = Observation(time, size, last.cards, last.card_width, last.deck, interval=interval)
        grey = cv2.cvtColor(small[1::STRIDE, 1::STRIDE], cv2.COLOR_BGR2GRAY).astype(np.float32)
        if grey.std() < FEATURELESS and last.cards and cv2.norm(medium, cv2.blur(medium, (9, 9)), cv2.NORM_INF) < 25:
            right, bottom = size
            self._last = replace(seen, covered=(((0, 0), (right, 0), (right, bottom), (0, bottom)),), blind=True)
            return self._last
        missed = 0.0 if self._seen is None or time - self._seen <= GAP_S else time - self._seen
        afresh = bool(self._cuts.see(grey) or self._interrupted or missed or size != last.size)
        if self._interrupted and self._seen is not None:
            missed = missed or GAP_S
        self._seen, self._interrupted, self._scale = time, False, size[0] / small.shape[1]
        if afresh:
            self._covers.begin(small, time)
            self._changes, self._looked = Changes(medium), dict.fromkeys((NEAR_S, FAR_S, WHOLE_S), -math.inf)
        cover = self._covers.see(small, time)
        self._mask = cover.mask
        touches = self._hands.step(cover, time, interval, self._width / self._scale, self._deck_place)
        for touch in touches:
            cell, radius = (int(touch.x / STRIDE), int(touch.y / STRIDE)), self._in_cells(TOUCHED)
            to_deck = abs(complex(*touch.place) - (self._deck_place or math.inf))
            if touch.over and to_deck * self._scale > self._width / 2:
                cv2.circle(self._changes.touched, cell, radius, 1, cv2.FILLED)
        seen = replace(seen, touches=tuple(map(self._in_frame, touches)), missed=missed, covered=self._outlines())
        if time - self._looked[NEAR_S] >= NEAR_S:
            seen = self._look(image, medium, seen, afresh=afresh)
        tips, reach = self._hands.moving_tips(time), NEAR_THE_CARDS * self._width
        busy = any(abs(tip * self._scale - complex(*card.centre)) < reach for tip in tips for card in self._in_play)
        self._last = replace(seen, cards=self._map.cards(self._is_covered), card_width=self._width, arm_in_view=busy)
        return self._last

    @property
    def _width(self) -> float:
        return self._map.card_width or self._scale * SMALL_SIDE / 20

    @property
    def _deck_place(self) -> complex | None:
        return complex(*self._piles.deck.place) / self._scale if self._piles.deck else None

    def _in_cells(self, card_widths: float) -> int:
        return max(1, round(card_widths * self._width / self._scale / STRIDE))

    def _in_frame(self, touch: Touch) -> Touch:
        return replace(touch, x=round(touch.x * self._scale), y=round(touch.y * self._scale))

    def _is_covered(self, place: Point, radius: float) -> bool:
        cell = self._scale * STRIDE
        left, top = (max(0, int((along - radius) / cell)) for along in place)
        right, bottom = (max(0, int((along + radius) / cell) + 1) for along in place)
        return cv2.countNonZero(window) > 0 if (window := self._mask[top:bottom, left:right]).size else False

    def _outlines(self) -> tuple[Polygon, ...]:
        fine = cv2.resize(self._mask, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
        outlines, _ = cv2.findContours(fine, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        corners = (
            (cv2.approxPolyDP(outline, 1, True).reshape(-1, 2) + 0.5) * self._scale * STRIDE / 2 for outline in outlines
        )
        return tuple(tuple(map(tuple, polygon.tolist())) for polygon in corners)

    def _look(self, image: Image, medium: Image, seen: Observation, *, afresh: bool) -> Observation:
        """Reads the whole frame when that is due, and otherwise what has changed, was touched or is in doubt."""
        time, in_view = seen.time, self._mask == 0
        changed, settled = ((cells & in_view).view(np.uint8) for cells in self._changes.compare(medium))
        sure = [lying.card for lying in seen.cards if lying.card.letter and lying.card.confidence > SURE]
        is_searching = len(sure) < ENOUGH_CARDS
        whole = time - self._looked[WHOLE_S] >= (SEARCH_S if is_searching else WHOLE_S)
        anywhere = whole or time - self._looked[FAR_S] >= FAR_S
        self._looked |= {kind: time for kind, is_due in ((NEAR_S, True), (FAR_S, anywhere), (WHOLE_S, whole)) if is_due}
        if whole:
            self._whole_looks += 1
            any_size = afresh or is_searching or self._whole_looks % WHOLE_LOOKS_A_SEARCH == 0
            seen = self._read(image, seen, None, None if any_size else self._map.letter_size, afresh=afresh)
            self._changes.were_read(in_view)
        else:
            near = self._near_the_cards()
            changed |= self._around(self._map.doubtful(self._is_covered), 0)
            changed = (changed if anywhere else changed & near) | (self._changes.touched & settled & near)
            unsettled = self._around(self._map.unsettled, 0)
            changed |= unsettled & near if self._layout.lettering.in_line and not anywhere else unsettled
            for box in self._boxes(changed, in_view):
                seen = self._read(image, seen, box, self._map.letter_size)
        if not seen.read:
            return seen
        seen = replace(seen, deck=self._piles.choose(self._in_play or sure, self._width, seen.size))
        self._in_play = likely_in_play(replace(seen, cards=self._map.cards(self._is_covered), card_width=self._width))
        return seen

    def _near_the_cards(self) -> np.ndarray:
        """Where the next one may come: all around a chain, and along the line of a row."""
        places = [card.centre for card in self._in_play]
        if not self._layout.lettering.in_line:
            return self._around(places, self._in_cells(NEAR_THE_CARDS))
        steps = (cmath.rect(ALONG_THE_ROW * self._width, math.radians(card.angle)) for card in self._in_play)
        beyond = [
            (x + way * step.real, y + way * step.imag)
            for (x, y), step in zip(places, steps, strict=True)
            for way in (-1, -0.5, 0.5, 1)
        ]
        return self._around(places + beyond, self._in_cells(BESIDE_THE_ROW))

    def _around(self, places: list[Point], radius: int) -> np.ndarray:
        mask = np.zeros_like(self._mask)
        for place in places:
            cv2.circle(mask, [int(along / self._scale / STRIDE) for along in place], radius, 1, cv2.FILLED)
        return mask

    def _boxes(self, changed: np.ndarray, in_view: np.ndarray) -> Iterator[Box]:
        """Around the changed cells, which count as read from then on."""
        cell = self._scale * STRIDE
        reach = STRIP if self._layout.lettering.in_line else MARGIN / 2
        grown = cv2.dilate(changed, AROUND, iterations=self._in_cells(reach))
        for outline in cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, width, height = cv2.boundingRect(outline)
            inside = np.zeros_like(in_view)
            inside[top : top + height, left : left + width] = True
            self._changes.were_read(inside & in_view)
            yield int(left * cell), int(top * cell), int((left + width) * cell), int((top + height) * cell)

    def _read(
        self, image: Image, seen: Observation, box: Box | None, letter_size: float | None, *, afresh: bool = False
    ) -> Observation:
        lettering, margin = self._layout.lettering, round(MARGIN * self._width)
        region = box and (max(0, box[0] - margin), max(0, box[1] - margin), box[2] + margin, box[3] + margin)
        reading = self._reader.read(image, lettering, region=region, letter_size=letter_size)
        look = Look(image, seen.time, reading.cards, box or (0, 0, *seen.size), self._is_covered, afresh=afresh)
        if lettering.marks:
            row = self._layout.arrange(
                reading, None if box else partial(self._reader.reread, image, lettering=lettering)
            )
            factors = {card: factor for card, factor in zip(row.order, row.factors or (), strict=True) if card}
            look = replace(look, cards=tuple({*reading.cards, *row.cards}), factors=factors)
        if shift := self._map.shift_in(look):
            if box:  # only all the cards can tell a knock from a few that were pushed along
                return self._read(image, seen, None, letter_size)
            self._map.follow(shift)
            self._piles.follow(shift)
            seen = replace(seen, shift=shift)
        self._map.update(look)
        self._piles.update(look, reading.piles, self._width)
        return replace(seen, read=True, whole=seen.whole or box is None)
