"""From frames to observations. Every frame is compared in small; the tracker reads only what has settled."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import reduce

import cv2
import numpy as np

from vision.cards import Box, Image, Point
from vision.observation import Deck, Observation, Polygon, Reach, Shift, TableCard, bearing_of
from vision.watching.arms import Arms, Visit
from vision.watching.backdrop import SQUARE, grown, shrink, stirring
from vision.watching.deck import DeckFinder
from vision.watching.drift import as_shift
from vision.watching.foreground import Foreground
from vision.watching.play_area import ZONE, PlayArea, Sitters
from vision.watching.reaches import author_of, summed_up, with_deck
from vision.watching.resting import Resting, is_ghost
from vision.watching.sides import Sides
from vision.watching.timing import FrameTiming
from vision.watching.tracker import Contents, Look, Region, Tracker
from vision.watching.view import Aligned, Viewpoint

WITHOUT_A_DECK = 1.7  # times as far from the cards are hands followed, so that they show where it lies
UNKNOWN_DECK = 0.6  # the chance that a pause clear of the cards was at a deck that has not been found
BETWEEN_LOOKS_S = 0.6
PATIENCE_S = 0.8  # for what a hand has left to settle
PATIENCE_UNDER_ARM_S = 6.0  # for another arm to get out of the way
IDLE_S = 1.5  # what is still for this long away from the cards has become part of the table
SHORTEST_CHANGE = 0.25  # card widths
LEAST_STIR = 0.2  # card widths squared, as are the next three
LEAST_TRAIL = 0.1
LEAST_COVER = 0.2
LEAST_LEFT_BEHIND = 0.3


class Watcher:
    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._view: Viewpoint | None = None
        self._contents = Contents()
        self._last = Observation(0.0, (0, 0))
        self._timing = FrameTiming()
        self._missed = self._back = 0.0  # of a gap that has not been reported: its seconds, and when it ended
        self._focus: tuple[frozenset[int], bool] = frozenset(), False

    def interrupt(self) -> None:
        """Frames were missed, whatever their times say: the next one is read afresh."""
        self._timing.interrupted = True

    def step(self, image: Image, time: float, in_play: Collection[int] = (), *, wide: bool = False) -> Observation:
        """Hands are followed around the cards `in_play`, or around all. With `wide`, changes are read anywhere."""
        moved = self._view is not None and self._last.size != image.shape[1::-1]
        if self._view is None or moved:
            self._begin(image)
        assert self._view is not None
        if self._focus != (frozenset(in_play), wide):
            self._read_all |= wide and not self._focus[1]
            self._focus = frozenset(in_play), wide
            self._take(self._contents)
        timing, last = self._timing, self._last
        if timing.is_too_soon(time):
            return replace(last, time=time, reaches=(), read=False, whole=False, shift=None, moved=False, missed=0)
        missed = timing.gap_before(time, was_blind=last.blind)
        quiet = Observation(time, last.size, last.cards, self._deck, interval=timing.interval)
        left, top, width, height = (round(length * self._scale) for length in cv2.boundingRect(self._area.zone))
        near, step = image[top : top + height, left : left + width], max(2, round(1.5 * self._scale))
        is_busy = bool(missed or self._missed or self._busy or self._read_all)
        if timing.dozes(near, time, step, LEAST_STIR * self._width**2, may=not is_busy):
            return replace(quiet, covered=last.covered)
        aligned = self._view.see(shrink(image), time)
        shift = None if aligned.drift is None else self._follow(aligned.drift)
        if aligned.difference is None:
            right, bottom = self._last.size
            everything = ((0, 0), (right, 0), (right, bottom), (0, bottom))
            self._last = replace(quiet, covered=(everything,), shift=shift, blind=True)
            return self._last
        if missed or aligned.afresh:
            self._waiting += self._arms.drop()
            self._read_all |= aligned.afresh or timing.interrupted or missed > PATIENCE_UNDER_ARM_S
        moved |= aligned.afresh and timing.seen is not None
        timing.compared(time)
        seen = self._watch(image, aligned, replace(quiet, shift=shift, moved=moved))
        # All that was laid in a gap is reported with it, although some shows only once an arm that is there has gone.
        self._missed, self._back = self._missed + missed, time if missed else self._back
        if self._missed and (seen.reaches or not (time < self._back + PATIENCE_S or self._reaching or self._waiting)):
            seen, self._missed = replace(seen, missed=self._missed, read=True), 0.0
        self._last = replace(seen, cards=quiet.cards, read=False) if self._missed else seen
        return self._last

    @property
    def _width(self) -> float:
        return self._contents.card_width or min(self._last.size) / 14

    @property
    def _unit(self) -> float:
        """A card's width in the small frame."""
        return max(4.0, self._width / self._scale)

    @property
    def _reaching(self) -> list[Visit]:
        return [visit for visit in self._arms.visits if visit.engaged]

    @property
    def _swept(self) -> np.ndarray:
        return reduce(np.bitwise_or, (visit.swept for visit in self._reaching), np.zeros_like(self._stirred))

    def _begin(self, image: Image) -> None:
        small, size = shrink(image), (image.shape[1], image.shape[0])
        if self._view:
            zoom = max(size) / max(self._last.size)
            self._contents = self._tracker.follow((zoom, 0, 0, 0, zoom, 0))
        self._view, self._scale, self._last = Viewpoint(small), size[0] / small.shape[1], Observation(0.0, size)
        self._arms, self._sitters, self._finder = Arms(), Sitters(small.shape), DeckFinder(self._tracker.pile_radius)
        self._waiting: list[Visit] = []  # over, until their traces have been read
        self._before = small
        self._stirred = np.zeros(small.shape[:2], np.uint8)
        self._read_all, self._busy = True, True
        self._looked = self._idled = -math.inf
        self._resting, self._sides, self._unread = Resting(small), Sides(small.shape), list[Box]()
        self._take(self._contents)

    def _follow(self, drift: np.ndarray) -> Shift:
        shift = as_shift(drift, self._area.zone.shape[::-1], self._scale)
        for visit in (*self._arms.visits, *self._waiting):
            visit.follow(drift)
        self._finder.follow(shift)
        self._take(self._tracker.follow(shift))
        return shift

    def _watch(self, image: Image, aligned: Aligned, seen: Observation) -> Observation:
        assert self._view is not None and aligned.difference is not None
        small, time = aligned.small, seen.time
        difference = self._resting.taken_from(aligned.difference, small)
        things = Foreground(difference, stirring(small, self._before) & difference.linked)
        self._before = small
        self._sides.see(things.moving & things.solid, time)
        area = self._sitters.left_out_of(self._area, things.solid, self._timing.interval)
        over = self._arms.step(things, area, small, time, self._unit)
        self._waiting += [visit for visit in over if visit.engaged]
        gone = self._put_to_rest(over, things, small, time)
        loose = [label for label in things.things if label not in things.attached]
        unsettled = self._swept | grown(self._resting.mask)
        settled = [label for label in loose if not things.is_moving(label) and not things.count(label, unsettled)]
        if len(settled) < len(loose) and any(
            things.is_moving(one) and things.count(one, self._area.core) for one in loose
        ):
            self._looked = time  # it may be a hand under a sleeve of the table's colour, and about to pause
        changed = things.mask(settled)
        covered = things.linked & ~changed & ~gone & ~self._resting.mask
        due = self._due(time, covered, things)
        look = self._look(image, small, time, things, settled, due, changed, covered)
        reaches = tuple(filter(None, map(self._reach, due)))
        self._forget_idle(image, small, time, things)
        self._view.adapt(small, things.mask(things.things) | self._resting.mask, time)
        covered |= self._resting.mask
        self._busy = bool(
            self._arms.visits or self._waiting or any(things.count(one, self._area.zone) for one in loose)
        )
        return replace(
            seen,
            cards=self._with_cover(covered),
            deck=self._deck,
            reaches=reaches,
            read=look is not None,
            covered=self._outlines(covered),
            arm_in_view=bool(self._reaching),
            whole=bool(look and look.whole),
        )

    def _put_to_rest(self, over: Sequence[Visit], things: Foreground, small: Image, time: float) -> np.ndarray:
        """Arms that lie still become a layer of their own. Returns the mask of those that were only ghosts."""
        assert self._view is not None
        gone = np.zeros_like(things.solid)
        for visit in over:
            if visit.rests and visit.root is not None:
                x, y = visit.hands[-1].points.T
                lying = things.mask(np.unique(things.labels[y, x]).tolist())
                for other in self._arms.visits:
                    lying &= ~grown(other.swept)
                if is_ghost(lying & things.solid, small, self._view.backdrop.expected):
                    self._view.backdrop.absorb(small, grown(lying))
                    self._unread += self._boxes(lying & self._area.core)
                    gone |= lying
                else:
                    self._resting.add(lying, small, time)
        return gone

    def _due(self, time: float, covered: np.ndarray, things: Foreground) -> list[Visit]:
        """The visits whose traces can be read now, in the order in which they ended."""
        others = self._swept
        due: list[Visit] = []
        for visit in self._waiting:
            trail = np.zeros_like(covered)
            for hand in visit.hands:
                cv2.circle(trail, hand.tip.astype(int).tolist(), round(0.8 * self._unit), 255, cv2.FILLED)
            trail &= covered & self._area.zone
            hidden = cv2.countNonZero(trail & others) > LEAST_TRAIL * self._unit**2
            unsettled = cv2.countNonZero(trail) > LEAST_TRAIL * self._unit**2 and not visit.rests
            if time - visit.end < max(hidden * PATIENCE_UNDER_ARM_S, unsettled * (PATIENCE_S + self._timing.interval)):
                break
            due.append(visit)
        self._waiting = self._waiting[len(due) :]
        return due

    def _look(
        self,
        image: Image,
        small: Image,
        time: float,
        things: Foreground,
        settled: list[int],
        due: list[Visit],
        changed: np.ndarray,
        covered: np.ndarray,
    ) -> Look | None:
        assert self._view is not None
        idle = time - self._looked >= BETWEEN_LOOKS_S and not (self._waiting or self._reaching)
        if not (due or self._read_all or (idle and (settled or self._unread or self._contents.doubtful))):
            return None
        resting = self._resting.mask
        wanted = (changed if self._focus[1] else changed & self._area.nearby) & things.solid
        if any(visit.rests for visit in due):
            wanted |= resting & self._area.zone
        touched = [(x, y) for visit in due for hand in visit.hands[::3] for x, y in [(hand.tip * self._scale).tolist()]]
        look = Look(
            self._view.steadied(image, self._scale),
            (*self._boxes(wanted), *self._unread, *self._contents.doubtful),
            Region(changed, self._scale),
            Region(covered, self._scale),
            Region(resting, self._scale),
            tuple(touched),
            self._read_all,
            self._focus[0],
        )
        self._unread = []
        if settled:
            self._view.backdrop.absorb(small, grown(changed) & ~covered & ~resting)
        if not (look.boxes or look.touched or look.whole):
            return None
        self._read(look, small, time, due)
        return look

    def _read(self, look: Look, small: Image, time: float, due: Sequence[Visit]) -> None:
        assert self._view is not None
        known, backdrop = {one.id: one.looks for one in self._contents.cards}, self._view.backdrop
        contents = self._tracker.update(look)
        new = [one for one in contents.cards if one.id not in known]
        self._finder.saw(look, contents, backdrop.expected, self._scale, contents.card_width or self._width)
        self._take(contents)
        # A card that has been read is settled table, although a hand beside it is not.
        lying = np.zeros_like(self._stirred)
        for one in contents.cards if look.resting.mask.any() else ():
            if len(one.card.outline) == 4 and one.looks > known.get(one.id, 0) and one.card.letter:
                cv2.fillConvexPoly(lying, (np.array(one.card.outline) / self._scale).round().astype(np.int32), 255)
        if (lying := cv2.dilate(lying, SQUARE) & look.resting.mask).any():
            backdrop.absorb(small, lying)
            self._resting.mask = self._resting.mask & ~lying
        visits = [*due, *self._waiting, *self._reaching]
        for one in new if visits else ():
            author_of(visits, np.array(one.card.centre) / self._scale, small, self._unit).laid.append(one.id)
        self._read_all, self._looked = False, time

    def _forget_idle(self, image: Image, small: Image, time: float, things: Foreground) -> None:
        """People sit in the picture and shift about. Where they have been still, they become part of the table."""
        assert self._view is not None
        self._stirred |= things.moving
        if time - self._idled < IDLE_S:
            return
        idle = [label for label in things.attached if not things.count(label, self._area.core & things.solid)]
        mask = things.mask(idle) & ~grown(self._stirred)
        for visit in self._arms.visits:
            mask &= ~things.mask([one for one in idle if things.count(one, visit.swept)])
        if cv2.countNonZero(mask & things.solid) > LEAST_LEFT_BEHIND * self._unit**2:
            near = mask & things.solid & (255 if self._focus[1] else self._area.core)
            if cv2.countNonZero(near) > LEAST_LEFT_BEHIND * self._unit**2:
                self._unread += self._boxes(near)
        self._view.backdrop.absorb(small, mask)
        if not self._reaching and (furniture := self._resting.furniture(time)) is not None:
            self._view.backdrop.absorb(small, furniture)
            self._unread += self._boxes(furniture & self._area.core)
        self._stirred, self._idled = np.zeros_like(mask), time

    def _take(self, contents: Contents) -> None:
        self._contents = contents
        in_play = [one for one in contents.cards if one.id in self._focus[0]] or contents.cards
        self._deck: Deck | None = self._finder.deck(in_play, self._last.size, self._width)
        points = [one.card.centre for one in in_play]
        # Cards that lie beside them may be on their way into play.
        others = (one.card.centre for one in contents.cards if one.id not in self._focus[0] and self._focus[0])
        points += [place for place in others if any(math.dist(place, one) < ZONE * self._width for one in points)]
        points += [self._deck.centre] if self._deck else []
        if not points:
            points = [(x * self._last.size[0], y * self._last.size[1]) for x in (0.3, 0.7) for y in (0.3, 0.7)]
        places = [(x / self._scale, y / self._scale) for x, y in points]
        self._area = PlayArea.around(places, self._stirred.shape, self._unit * (1 if self._deck else WITHOUT_A_DECK))

    def _reach(self, visit: Visit) -> Reach | None:
        assert self._view is not None
        reach, hands = summed_up(visit, self._view.backdrop.expected, self._unit, self._scale, self._timing.interval)
        if not hands:
            return None
        laid = [one.card.centre for one in self._contents.cards if one.id in visit.laid]
        if not laid:
            self._finder.visited(reach.pauses, self._contents.cards, self._width)
            self._take(self._contents)
        if self._deck:
            reach = with_deck(reach, hands, self._deck, self._finder.radius, self._finder.colour, laid, self._scale)
        elif any(self._finder.is_clear(pause, self._contents.cards, self._width) for pause in reach.pauses):
            reach = replace(reach, at_deck=UNKNOWN_DECK)
        stirred = self._sides.stirred(reach.start, reach.end, self._unit)
        # A hand that goes on past the cards is giving someone a card, or taking one from them.
        root = visit.root
        x, y = max((hand.tip for hand in hands), key=lambda tip: 0 if root is None else math.dist(tip, root))
        beyond = (bearing_of((x, y), self._stirred.shape[::-1]),) * (not self._area.zone[int(y), int(x)])
        return replace(reach, stirred=(*beyond, *stirred))

    def _boxes(self, mask: np.ndarray) -> list[Box]:
        outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        boxes = [
            box for outline in outlines if max((box := cv2.boundingRect(outline))[2:]) > SHORTEST_CHANGE * self._unit
        ]
        s = self._scale
        return [(int(x * s), int(y * s), int((x + wide) * s), int((y + tall) * s)) for x, y, wide, tall in boxes]

    def _with_cover(self, covered: np.ndarray) -> tuple[TableCard, ...]:
        """Cards that an arm has laid are kept back until its reach is reported."""
        untold = {key for visit in (*self._waiting, *self._arms.visits) for key in visit.laid}
        cards, (height, width) = [one for one in self._contents.cards if one.id not in untold], covered.shape
        places = ((int(one.card.x / self._scale), int(one.card.y / self._scale)) for one in cards)
        hidden = (0 <= x < width and 0 <= y < height and covered[y, x] > 0 for x, y in places)
        return tuple(replace(one, covered=True) if under else one for one, under in zip(cards, hidden, strict=True))

    def _outlines(self, covered: np.ndarray) -> tuple[Polygon, ...]:
        outlines, _ = cv2.findContours(covered, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        large = (outline for outline in outlines if cv2.contourArea(outline) > LEAST_COVER * self._unit**2)
        corners = ((cv2.approxPolyDP(outline, 0.8, True).reshape(-1, 2) + 0.5) * self._scale for outline in large)
        polygons = [tuple(map(tuple, one.tolist())) for one in corners]
        return (*polygons, *(_square(place, 0.4 * self._width) for place in self._contents.hidden))


def _square(place: Point, half: float) -> Polygon:
    x, y = place
    return (x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)
