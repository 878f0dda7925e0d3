"""Which card lies where. A card that can be read is on the map, whatever is beside it; one that is covered stays."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from statistics import median

import numpy as np

from vision.cards import NO_LETTER, SURE, Box, FoundCard, Image, Point
from vision.observation import Homography, TableCard
from vision.table.patches import likeness, patch_of
from vision.table.registration import IN_PLACE, carried, register

# Correlations with a card's patch
STILL_THERE = 0.75
SAME_PRINT = 0.93  # above this, another letter is a misreading and not another card

SETTLING_S, SETTLING_BESIDE_A_HAND_S = 0.2, 1.1  # for which a new card must lie still; a hand may only be holding it
AT_REST = 0.15  # letter heights
MISSES = 3  # looks at the open place, after which a card has gone
REVIVAL_S = 90.0  # for which a card that was only hidden gets its id back
PLAYED_OVER = 3.0  # card widths around a new card
LOOKS_WHEN_UNSURE, LOOKS_AT_MARKS = 4, 3
MOST_WEIGHT = 4.0  # of the earlier looks together, so that later ones can always change a letter
MARKS_KEPT = 6
CONTRADICTS = 0.7  # the confidence from which another letter may be another card
SIZE_GIVERS = 7  # the newest cards, since print that has always been there may be of another size
WIDTH_IN_LETTERS = 3.2  # where cards have no outline

IsCovered = Callable[[Point, float], bool]  # anywhere within that many pixels of the place


@dataclass(frozen=True)
class Look:
    """One reading of a part of a frame."""

    image: Image
    time: float
    cards: Sequence[FoundCard]
    box: Box  # in which no card can have been cut off
    is_covered: IsCovered
    factors: Mapping[FoundCard, int] = field(default_factory=dict)
    afresh: bool = False  # there is no frame before or after to compare it with, as with a photograph

    def holds(self, place: Point) -> bool:
        return self.box[0] <= place[0] < self.box[2] and self.box[1] <= place[1] < self.box[3]


@dataclass(eq=False)
class Track:
    """All the looks at one print in one place."""

    id: int
    card: FoundCard
    patch: np.ndarray
    since: float
    seen: float  # when it was last there
    settled: bool = False  # it has lain still for long enough to be on the map
    weight: float = 0.0  # of the looks so far
    looks: int = 0
    misses: int = 0
    marks: tuple[tuple[float, int], ...] = ()

    def add(self, card: FoundCard, look: Look) -> None:
        beside_a_hand = look.is_covered(card.centre, card.size)
        weight = (card.confidence**2 if card.letter else 0.05) * (0.3 if beside_a_hand else 1)
        share = weight / (weight + self.weight)
        chances = {letter: chance * (1 - share) for letter, chance in self.card.ranked}
        for letter, chance in card.ranked:
            chances[letter] = chances.get(letter, 0) + chance * share
        ranked = tuple(sorted(chances.items(), key=lambda pair: -pair[1])[:5])
        if card.letter == ranked[0][0] and (share > 0.1 or not self.settled):
            self.card, self.patch = card, patch_of(look.image, card)
        self.card = replace(self.card, ranked=ranked)
        self.weight, self.seen, self.misses = min(self.weight + weight, MOST_WEIGHT), look.time, 0
        self.looks += 1
        if card in look.factors and look.holds(card.centre) and not look.is_covered(card.centre, 1.6 * card.size):
            self.marks = (*self.marks, (look.time, look.factors[card]))[-MARKS_KEPT:]


class TableMap:
    def __init__(self, *, has_marks: bool = False) -> None:
        self._has_marks = has_marks
        self._tracks: list[Track] = []
        self._gone: list[Track] = []
        self._ids = count(1)
        self._first: Look | None = None  # since the table was last seen afresh
        self.letter_size: float | None = None
        self.card_width: float | None = None

    def cards(self, is_covered: IsCovered) -> tuple[TableCard, ...]:
        return tuple(
            TableCard(track.id, track.card, is_covered(track.card.centre, 0), track.since, track.seen, track.marks)
            for track in self._tracks
            if track.settled
        )

    @property
    def unsettled(self) -> list[Point]:
        return [track.card.centre for track in self._tracks if not track.settled]

    def doubtful(self, is_covered: IsCovered) -> list[Point]:
        """The places that are worth another look."""
        cards = (track.card for track in self._tracks if track.settled and self._is_doubtful(track))
        return [card.centre for card in cards if not is_covered(card.centre, card.size)]

    def shift_in(self, look: Look) -> Homography | None:
        """How the cards in this look have moved, if they all have."""
        known = [track.card for track in self._tracks if track.settled and look.holds(track.card.centre)]
        return register(known, [card for card in look.cards if card.confidence > CONTRADICTS])

    def follow(self, shift: Homography) -> None:
        for track in (*self._tracks, *self._gone):
            track.card = carried(track.card, shift)

    def update(self, look: Look) -> None:
        first, self._first = (None, look) if look.afresh else (self._first, self._first)
        unseen, new = self._assign(look)
        for card in new:
            track = Track(next(self._ids), card, patch_of(look.image, card), look.time, look.time)
            track.add(card, look)
            self._tracks.append(track)
        for track in unseen:
            if look.holds(track.card.centre):
                self._check(track, look)
        for track in [track for track in self._tracks if not track.settled and track.seen == look.time]:
            beside_a_hand = look.is_covered(track.card.centre, track.card.size)
            if look.afresh or look.time - track.since > (SETTLING_BESIDE_A_HAND_S if beside_a_hand else SETTLING_S):
                self._settle(track)
                if first and likeness(track.patch, first.image, track.card) > SAME_PRINT:
                    track.since = min(track.since, first.time)  # a hard card, or a scratch, that was there all along
        self._gone = [track for track in self._gone if look.time - track.seen < REVIVAL_S]
        self._measure()

    def _is_doubtful(self, track: Track) -> bool:
        if track.misses:
            return True
        factors = [factor for _, factor in track.marks]
        lacks_marks = self._has_marks and len(factors) < (MARKS_KEPT if len(set(factors)) > 1 else LOOKS_AT_MARKS)
        is_unsure = track.card.confidence < SURE or not track.card.letter
        return (is_unsure and track.looks < LOOKS_WHEN_UNSURE) or (lacks_marks and track.looks < 2 * LOOKS_AT_MARKS)

    def _assign(self, look: Look) -> tuple[list[Track], list[FoundCard]]:
        """Gives each card to the track in its place. Returns the tracks and the cards that are left."""
        tracks, cards = list(self._tracks), list(look.cards)
        pairs = [
            (distance if card.letter == track.card.letter else distance + card.size, track, card)
            for card in cards
            for track in tracks
            if (distance := math.dist(card.centre, track.card.centre)) < IN_PLACE * max(card.size, track.card.size)
        ]
        for _, track, card in sorted(pairs, key=lambda pair: pair[0]):
            if track not in tracks or card not in cards:
                continue
            differs = card.letter not in (track.card.letter, NO_LETTER) and card.confidence > CONTRADICTS
            if differs and track.card.letter and likeness(track.patch, look.image, track.card) < SAME_PRINT:
                if track.settled and card.confidence < SURE and look.is_covered(card.centre, card.size):
                    cards.remove(card)  # a letter that is partly covered often looks like another
                continue
            if not track.settled and math.dist(card.centre, track.card.centre) > AT_REST * card.size:
                track.since = look.time
            track.add(card, look)
            tracks.remove(track)
            cards.remove(card)
        return tracks, cards

    def _check(self, track: Track, look: Look) -> None:
        """A card that was not read where it lay."""
        card = track.card
        if not track.settled:
            self._tracks.remove(track)
        elif not look.is_covered(card.centre, 0.8 * card.size):
            track.looks += 1
            # What was never read with any certainty has to be found again; its print may be the cloth's.
            if track.weight > 1 and not look.afresh and likeness(track.patch, look.image, card) > STILL_THERE:
                track.seen, track.misses = look.time, 0
            elif (misses := track.misses + 1) >= MISSES or look.afresh:
                self._remove(track)
            else:
                track.misses = misses

    def _settle(self, track: Track) -> None:
        """It takes the place of whatever was there."""
        card, track.settled = track.card, True
        for other in list(self._tracks):
            distance = _apart(other, track)
            beneath = distance < IN_PLACE * card.size or (
                other.seen < track.since and card.outline and distance < 0.5 * width_of(card)
            )
            if other is not track and other.settled and beneath:
                self._remove(other)
        for old in self._gone:
            turned = abs((old.card.angle - card.angle + 180) % 360 - 180)
            if (
                old.card.letter == card.letter
                and turned < 8
                and math.dist(old.card.centre, card.centre) < AT_REST * card.size
            ):
                track.id, track.since = old.id, old.since if not self._has_marks else track.since
                self._gone.remove(old)
                return
        # Play has gone on there, so those were taken away and not only hidden.
        reach = PLAYED_OVER * width_of(card)
        self._gone = [old for old in self._gone if not card.letter or _apart(old, track) > reach]

    def _remove(self, track: Track) -> None:
        self._tracks.remove(track)
        self._gone.append(track)

    def _measure(self) -> None:
        sure = [
            track.card for track in self._tracks if track.settled and track.card.letter and track.card.confidence > SURE
        ]
        if newest := sure[-SIZE_GIVERS:] if len({track.since for track in self._tracks}) > 1 else sure:
            self.letter_size, self.card_width = median(card.size for card in newest), median(map(width_of, newest))


def _apart(track: Track, other: Track) -> float:
    return math.dist(track.card.centre, other.card.centre)


def width_of(card: FoundCard) -> float:
    """Of its short side."""
    if len(card.outline) != 4:
        return WIDTH_IN_LETTERS * card.size
    sides = [math.dist(corner, card.outline[index - 1]) for index, corner in enumerate(card.outline)]
    return min(max(min(sides[0] + sides[2], sides[1] + sides[3]) / 2, 1.1 * card.size), 4.5 * card.size)
