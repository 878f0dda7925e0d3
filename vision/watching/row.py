"""Follows a row of overlapping strips from look to look."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from vision.cards import NO_LETTER, SURE, Box, FoundCard, Image, Reading
from vision.layout import ROW
from vision.layout.arrangement import Arrangement
from vision.layout.row import arrange_row, slot_places
from vision.observation import Shift, TableCard
from vision.watching.patches import IDENTICAL, Patch, unmoved
from vision.watching.tracker import Contents, Look, Region, around, averaged, carried, common, overlap
from vision.watching.window_piles import window_piles

if TYPE_CHECKING:
    from vision.reading.reader import Reader

STRIP = 6  # slots
BORDER = 0.33  # of the picture's short side: hands are held there
AT_EDGE = 0.15  # what a character at the very edge counts for
IMPOSSIBLE = 0.2
SPREAD_OUT = 5  # empty slots
ON_A_STRIP = 4  # characters
LEAST_ROW_MERIT = 0.5  # with less it is print at the edge, even if no other row is in view
CANDIDATES = 4
LOYALTY = 1.5  # how much better another row has to be than the one that is followed
STRIP_HEIGHT = 2.5  # slots, about
TOUCHING = 2.0  # slots from a character to a fingertip
FEWEST = 3  # characters that make a row
COVERED = 0.15  # of the square around a character
REMEMBERED_LOOKS = 5
SAME_CHARACTER = 0.55  # letter heights
STAYED_PUT = 0.25  # letter heights
OFF_THE_ROW = 1.2  # slots above or below it, and more further along


@dataclass(frozen=True)
class _Kept:
    seen: TableCard
    patch: Patch


class RowTracker:
    """Reads the whole row again whenever something near it has changed, since a new card can lie anywhere on it."""

    pile_radius = 1.5  # a pile of strips is long

    def __init__(self, reader: "Reader") -> None:
        self._read = partial(reader.read, lettering=ROW.lettering)
        self._reread = partial(reader.reread, lettering=ROW.lettering)
        self._kept: dict[int, _Kept] = {}
        self._ids = count(1)

    def update(self, look: Look) -> Contents:
        near = [box for box in look.boxes if self._kept and overlap(box, self._surroundings())]
        # Until the game has been played on it, a row may be a hand of cards or a box's lid.
        is_in_play = len(look.in_play & {kept.seen.id for kept in self._kept.values()}) > ON_A_STRIP
        searching = not is_in_play and any(not near or common(b, self._surroundings()) != b for b in look.boxes)
        searching |= look.whole and not is_in_play
        # A card on a card may change too little to be noticed in the small frame.
        touched = any(
            abs(complex(*place) - kept.patch.centre) < TOUCHING * abs(kept.patch.across)
            for place in look.touched
            for kept in self._kept.values()
        )
        if not (near or searching or touched or look.whole):
            return self._contents()
        in_view = {n: kept.patch for n, kept in self._kept.items() if not _is_under(kept.seen.card, look.covered)}
        stayed = unmoved(in_view, look.image)
        hidden = {n for n, kept in self._kept.items() if n not in stayed and _is_covered(kept.seen.card, look)}
        if hidden and not searching and len(stayed) < (len(self._kept) - len(hidden)) / 3:
            # The row may have moved, and then nothing is known of its covered part.
            return replace(self._contents(), doubtful=tuple(near))
        known = [self._kept[number].seen.card for number in (*hidden, *stayed)]
        reading = self._read(look.image) if searching or look.whole else self._read_row(look, near)
        row = self._arrange(look, reading, known) if self._kept else Arrangement()
        if len(row.cards) < FEWEST and not (searching or look.whole):
            reading = self._read(look.image)
        if searching or len(row.cards) < FEWEST:
            other = self._arrange(look, row_in_play(reading, look.image), [])
            if merit(other, look.image) > LOYALTY * merit(row, look.image):
                row = other
        before = self._kept
        if len(row.cards) < FEWEST:  # print around the table may have drowned a lone card
            height, width = look.image.shape[:2]
            middle = self._read(look.image, region=(width // 5, height // 6, 4 * width // 5, 5 * height // 6))
            row = self._arrange(look, row_in_play(middle, look.image), [])
        self._keep(look, row if len(row.cards) >= FEWEST else Arrangement(), stayed)
        piles = window_piles(look.image, reading.cards) if look.whole or searching else ()
        contents = replace(self._contents(), piles=(*reading.piles, *piles))
        if gone := [kept.seen.card for n, kept in before.items() if n not in self._kept]:  # or was it blurred?
            return replace(contents, doubtful=(around([card.centre for card in gone], gone[0].size),))
        return contents

    def follow(self, shift: Shift) -> Contents:
        for number, kept in self._kept.items():
            card, patch = kept.seen.card, kept.patch
            self._kept[number] = _Kept(replace(kept.seen, card=carried(card, shift)), patch.carried(shift))
        return self._contents()

    def _read_row(self, look: Look, boxes: Sequence[Box]) -> Reading:
        cards = [kept.seen.card for kept in self._kept.values()]
        size = float(np.median([card.size for card in cards]))
        corners = [corner for box in boxes for corner in (box[:2], box[2:])]
        region = common(around([card.centre for card in cards] + corners, 3 * size), self._surroundings(3 * STRIP))
        height, width = look.image.shape[:2]
        return self._read(look.image, region=common(region, (0, 0, width, height)), letter_size=size)

    def _arrange(self, look: Look, reading: Reading, known: list[FoundCard]) -> Arrangement:
        """The row among what was read. Known characters stand in where they are covered or were overlooked."""
        # A shadow can tie a new card to an arm at rest, and then it is still read well.
        cards = [card for card in reading.cards if card.confidence > SURE or not _is_under(card, look.resting)]
        cards = [card for card in cards if not _is_under(card, look.covered)]
        if known:
            cards = [card for card in cards if self._in_line(card)]
        for old in known:
            again = [new for new in cards if math.dist(old.centre, new.centre) < SAME_CHARACTER * old.size]
            if old.confidence > SURE or not again:
                cards = [new for new in cards if new not in again] + [_held_in_place(old, again)]

        def reread(places: Sequence[FoundCard]) -> Sequence[FoundCard]:
            if any(_is_covered(place, look) for place in places):
                return places
            return self._reread(look.image, places)

        return arrange_row(replace(reading, cards=tuple(cards)), reread)

    def _in_line(self, card: FoundCard) -> bool:
        """Keeps out the cards that somebody holds or has put down beside the row."""
        point = complex(card.x, card.y)
        patch = min((kept.patch for kept in self._kept.values()), key=lambda patch: abs(patch.centre - point))
        offset = (point - patch.centre) / patch.across
        return abs(offset.imag) < OFF_THE_ROW + 0.2 * abs(offset.real)

    def _keep(self, look: Look, row: Arrangement, stayed: dict[int, float]) -> None:
        if not row.cards:
            self._kept = {}
            return
        places, first = slot_places(row.order, beyond=STRIP), self._first_number(row)
        kept = {}
        for index, (card, factor) in enumerate(zip(row.order, row.factors or (), strict=True)):
            if card is None:
                continue
            number, old = first + index, self._kept.get(first + index)
            if old and card is old.seen.card:
                # One that is in view and was not read again has had its look all the same.
                kept[number] = _Kept(replace(old.seen, looks=old.seen.looks + 1), old.patch)
                continue
            across = complex(places[index + STRIP + 3] - places[index + STRIP - 3]) / 6
            patch = Patch.cut(look.image, complex(card.x, card.y), across)
            card = _outlined(card, across)
            likeness = stayed.get(number, 0) if old and abs(old.patch.centre - patch.centre) < abs(across) / 2 else 0
            if old and (likeness > IDENTICAL or (likeness and card.letter in (old.seen.card.letter, NO_LETTER))):
                kept[number] = _seen_again(old, card, factor, patch)
            else:
                kept[number] = _Kept(TableCard(next(self._ids), card, slot=number, factors=(factor,)), patch)
        for number, one in kept.items():
            # A letter may lie on the same letter unnoticed, so beside new print the marks seen earlier say little.
            if len(one.seen.factors) > 1 and any(
                n in kept and kept[n].seen.looks == 1 for n in (number - 1, number + 1)
            ):
                kept[number] = _Kept(replace(one.seen, factors=one.seen.factors[-1:]), one.patch)
        self._kept = kept

    def _first_number(self, row: Arrangement) -> int:
        """The number of the row's first slot, such that characters keep the numbers of their places."""
        votes: Counter[int] = Counter()
        for index, card in enumerate(row.order):
            for number, kept in self._kept.items():
                if card and abs(complex(card.x, card.y) - kept.patch.centre) < 0.5 * abs(kept.patch.across):
                    votes[number - index] += 1 + (card.letter == kept.seen.card.letter)
        return max(votes, key=votes.__getitem__, default=0)

    def _surroundings(self, slots: int = STRIP) -> Box:
        """The box around the row and around the places where another card could touch it."""
        patches = [kept.patch for kept in self._kept.values()]
        ends = patches[0].centre - slots * patches[0].across, patches[-1].centre + slots * patches[-1].across
        points = [(point.real, point.imag) for point in (*ends, *(patch.centre for patch in patches))]
        return around(points, 3 * abs(patches[0].across))

    def _contents(self) -> Contents:
        cards = sorted((kept.seen for kept in self._kept.values()), key=lambda one: one.id)
        doubtful = [one.card for one in cards if _needs_a_look(one)]
        pitches = [abs(kept.patch.across) for kept in self._kept.values()]
        return Contents(
            cards=tuple(cards),
            card_width=STRIP_HEIGHT * float(np.median(pitches)) if pitches else None,
            doubtful=(around([card.centre for card in doubtful], doubtful[0].size),) if doubtful else (),
        )


def _needs_a_look(one: TableCard) -> bool:
    is_disputed = len(set(one.factors)) > 1 and len(one.factors) < REMEMBERED_LOOKS and one.looks < 3 * REMEMBERED_LOOKS
    return is_disputed or one.looks < (2 if one.card.confidence > SURE else 4)


def _held_in_place(old: FoundCard, again: Sequence[FoundCard]) -> FoundCard:
    """Print that has not moved keeps its place, so that one poor look cannot renumber the row."""
    nearest = min(again, key=lambda new: math.dist(old.centre, new.centre), default=None)
    if nearest is None or nearest.confidence < SURE or math.dist(old.centre, nearest.centre) > STAYED_PUT * old.size:
        return old
    return nearest


def _seen_again(old: _Kept, card: FoundCard, factor: int, patch: Patch) -> _Kept:
    """The same print, read once more: no single look overturns what several have agreed on."""
    seen = old.seen
    card = replace(card, ranked=averaged(seen.card, card, 1 / (min(seen.looks, REMEMBERED_LOOKS) + 1)))
    factors = (*seen.factors, factor)[-REMEMBERED_LOOKS:]
    return _Kept(replace(seen, card=card, looks=seen.looks + 1, factors=factors), patch)


def _is_covered(card: FoundCard, look: Look) -> bool:
    return _is_under(card, look.covered) or _is_under(card, look.resting)


def _is_under(card: FoundCard, region: Region) -> bool:
    return region.share(card.centre, 0.6 * card.size) > COVERED


def _outlined(card: FoundCard, across: complex) -> FoundCard:
    """A character's outline is its slot, with the mark beneath."""
    corners = (
        complex(card.x, card.y) + across * corner for corner in (-0.55 - 0.9j, 0.55 - 0.9j, 0.55 + 1.6j, -0.55 + 1.6j)
    )
    return replace(card, outline=tuple((corner.real, corner.imag) for corner in corners))


def row_in_play(reading: Reading, image: Image) -> Reading:
    """The reading with only the characters of the likeliest row. Cards that people hold make rows too."""
    rows: list[Arrangement] = []
    rest = reading
    while rest.cards and len(rows) < CANDIDATES:
        rows.append(arrange_row(rest))
        rest = replace(rest, cards=tuple(card for card in rest.cards if card not in rows[-1].cards))
    rows = [row for row in rows if merit(row, image) > LEAST_ROW_MERIT]
    return replace(reading, cards=max(rows, key=lambda row: merit(row, image), default=Arrangement()).cards)


def merit(row: Arrangement, image: Image) -> float:
    """About the number of characters, for a row that strips could make and that lies well inside the picture."""
    height, width = image.shape[:2]
    margins = (min(card.x, card.y, width - card.x, height - card.y) for card in row.cards)
    inside = sum(min(1.0, max(AT_EDGE, margin / (BORDER * min(width, height)))) ** 2 for margin in margins)
    is_possible = len(row.order) > STRIP + 1 or (len(row.order) >= STRIP and None in row.order)
    # The cards of an open hand lie end to end, with the table showing through every window.
    return inside * (1 if is_possible and row.order.count(None) < SPREAD_OUT else IMPOSSIBLE)
