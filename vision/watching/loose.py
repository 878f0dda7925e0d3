"""Keeps track of single cards: reads what changed, and adds up the readings of each card that stays where it is."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from statistics import median
from typing import Protocol

from vision.cards import NO_LETTER, SURE, Box, FoundCard, FoundPile, Image, Point, Reading
from vision.observation import Shift, TableCard, shifted
from vision.watching.overlooked import overlooked
from vision.watching.patches import IDENTICAL, LEAST_CORRELATION, Patch
from vision.watching.surface import shows_table
from vision.watching.tracker import Contents, Look, around, averaged, carried, overlap

LOOKS_WHEN_UNSURE = 3
CONTRADICTIONS = 3  # looks in a row that it takes to overrule print that has not changed
FEW_CARDS = 2  # with no more cards than this, a wide look is cheap, and may find a first card that was missed
# In card widths
NEIGHBOURHOOD = 3.0
DISTURBED = 5.0  # from a change: cards this near are checked
NEXT_CARD = 1.7
IN_PLACE = 0.2
SAME_SPOT = 0.45
MOSTLY_FREE = 0.3  # the share of a card's middle that may be covered, or have changed
CROWDED = 0.15  # the share of the whole card
OCCUPIED = 0.3  # card widths from a known card
SHOVED = 0.9  # card widths to a new card, which may be this one
INDEX_REACH = 1.6  # heights of a card's letter
SURE_UNDER_A_HAND = 0.7  # confidence
WORTH_KEEPING = 0.75  # confidence, for a card that was not found again
COULD_BE = 0.15  # the chance of the old letter in a new reading
POSSIBLE_SIZES = (0.55, 1.8)  # of the deck's letters
AGREEING_SIZES = (0.8, 1.25)  # of their median
AGREEING_CARDS = 3
OUTLYING = 0.38  # of the picture, from its middle


class CardReader(Protocol):
    def read(self, image: Image, *, region: Box | None = None, letter_size: float | None = None) -> Reading: ...

    def reread(self, image: Image, cards: Sequence[FoundCard]) -> tuple[FoundCard, ...]: ...

    def second_opinion(self, image: Image, cards: Sequence[FoundCard]) -> list[FoundCard]: ...


@dataclass
class Tracked:
    card: FoundCard
    patch: Patch
    looks: int = 1
    contradicted: int = 0

    @property
    def is_doubtful(self) -> bool:
        return self.contradicted > 0 or (not _is_sure(self.card) and self.looks < LOOKS_WHEN_UNSURE)

    def is_overruled(self, found: Sequence[FoundCard], width: float, image: Image) -> bool:
        """Another letter is read surely in its place, and the print is not the very same: it is another card."""
        there = (card for card in found if math.dist(card.centre, self.card.centre) < SAME_SPOT * width)
        other = any(_is_sure(card) and card.letter != self.card.letter for card in there)
        return other and _is_sure(self.card) and self.patch.find(image)[0] < IDENTICAL

    def see(self, card: FoundCard, image: Image) -> None:
        """Doubtful readings add up. A sure one stays, since the next card may come to lie over part of its letter."""
        ranked = self.card.ranked
        against = card.letter not in (self.card.letter, NO_LETTER) and card.confidence >= SURE
        self.contradicted = self.contradicted + 1 if against else 0
        if self.contradicted >= CONTRADICTIONS or (self.card.letter == NO_LETTER and card.letter != NO_LETTER):
            ranked, self.contradicted = card.ranked, 0
        elif self.card.confidence < SURE and card.letter != NO_LETTER:
            ranked = averaged(self.card, card, max(card.confidence, 0.5) ** 2 / (1 + min(self.looks, 2) / 2))
        self.card, self.patch, self.looks = replace(card, ranked=ranked), _patch(card, image), self.looks + 1


class LooseCards:
    pile_radius = 0.95

    def __init__(self, reader: CardReader) -> None:
        self._reader = reader
        self._cards: dict[int, Tracked] = {}
        self._hidden: list[Point] = []
        self._retries: list[list[Point]] = []  # a blur or a shadow may have hidden a card there
        self._ids, self._in_play = count(), frozenset[int]()
        self._letter_size: float | None = None  # once enough cards agree on it
        self._width: float | None = None

    def update(self, look: Look) -> Contents:
        self._in_play = look.in_play
        self._measure()
        changed = self._disturbed(look)
        fingered = self._fingered(look)
        places = [*(self._cards[key].card.centre for key in changed), *fingered]
        regions = self._regions(look, [*look.boxes, *(around([place], 0) for place in places)])
        if not regions:
            return self._contents()
        found, piles = self._read(look, regions)
        width = self._width or (_width_of(found) if found else min(look.image.shape[:2]) / 12)
        found = [card for card in found if look.covered.share(card.centre, width / 4) < MOSTLY_FREE]
        found = [_in_part(card) if _is_crowded(card, look, width) else card for card in found]
        self._hidden = [place for place in self._hidden if look.changed.share(place, width / 3) < MOSTLY_FREE]
        missing = []
        for key, one in self._cards.items():
            if one.is_overruled(found, width, look.image):
                changed.add(key)
            if same := _again(one.card, found, width, changed=key in changed):
                found.remove(same)
                one.see(same, look.image)
                if one.looks == LOOKS_WHEN_UNSURE and key in look.in_play and not _is_sure(one.card):  # or it is asked
                    (one.card,) = self._reader.second_opinion(look.image, [one.card])
            elif key in changed:
                missing.append(key)
            elif one.is_doubtful and any(overlap(around([one.card.centre], 1), box) for box in regions):
                one.looks, one.contradicted = one.looks + 1, 0
                missing += [key] * (
                    one.card.letter != NO_LETTER and one.looks > 2 and one.card.confidence < WORTH_KEEPING
                )
        vacated = self._drop(look, missing, found, width)
        lying = [*found, *(one.card for one in self._cards.values())]
        more, unexplained = overlooked(
            look, lying, vacated, width, lambda cards: self._reader.reread(look.image, cards)
        )
        found += more
        if look.touched:  # the arm's shadow may still lie where it moved a card, or laid one before another
            unexplained += [*vacated, *self._gaps_before(found, width), *([] if found else fingered)]
        self._retries = [*(one[1:] for one in self._retries if one[1:]), *([place] * 2 for place in unexplained)]
        for card in found:
            taken = any(math.dist(card.centre, one.card.centre) < OCCUPIED * width for one in self._cards.values())
            if not taken and (
                look.resting.share(card.centre, width / 4) < MOSTLY_FREE
                or (card.letter and card.confidence > SURE_UNDER_A_HAND)
            ):
                # Print that has always lain at the edge is not worth further looks, which would only find more of it.
                outlying = max(abs(card.x / look.image.shape[1] - 0.5), abs(card.y / look.image.shape[0] - 0.5))
                looks = LOOKS_WHEN_UNSURE if look.whole and outlying > OUTLYING else 1
                self._cards[next(self._ids)] = Tracked(card, _patch(card, look.image), looks)
        for key, one in list(self._cards.items()):  # a corner index, read before its card's letter was
            if any(
                card.size > 2 * one.card.size and math.dist(card.centre, one.card.centre) < INDEX_REACH * card.size
                for card in found
                if _is_sure(card)
            ):
                del self._cards[key]
        self._compare_with_neighbours(look, found, width)
        self._measure()
        return self._contents(piles)

    def follow(self, shift: Shift) -> Contents:
        for one in self._cards.values():
            one.card, one.patch = carried(one.card, shift), one.patch.carried(shift)
        self._hidden = [shifted(place, shift) for place in self._hidden]
        self._measure()
        return self._contents()

    def _fingered(self, look: Look) -> list[Point]:
        """Free places beside the newest card where fingers were: a white I on a white table changes too little."""
        places, width = [one.card.centre for one in self._cards.values()], self._width or 0.0
        beside = (tip for tip in look.touched if places and math.dist(tip, places[-1]) < NEXT_CARD * width)
        return [tip for tip in beside if all(math.dist(tip, place) > SAME_SPOT * width for place in places)]

    def _gaps_before(self, new: Sequence[FoundCard], width: float) -> list[Point]:
        old = [one.card for one in self._cards.values()][-FEW_CARDS:]
        ends = [(one.centre, other.centre) for one in old for other in new]
        pair = min(ends, key=lambda pair: math.dist(*pair), default=None)
        is_gap = pair is not None and NEXT_CARD < math.dist(*pair) / width < NEIGHBOURHOOD
        return [((pair[0][0] + pair[1][0]) / 2, (pair[0][1] + pair[1][1]) / 2)] if pair and is_gap else []

    def _regions(self, look: Look, boxes: Sequence[Box]) -> list[Box]:
        height, width = look.image.shape[:2]
        if look.whole:
            return [(0, 0, width, height)]
        margin = round((1.0 if len(self._cards) > FEW_CARDS else 2.2) * (self._width or min(width, height) / 8))
        regions: list[Box] = []
        for left, top, right, bottom in boxes:
            box = max(0, left - margin), max(0, top - margin), min(width, right + margin), min(height, bottom + margin)
            while other := next((other for other in regions if overlap(box, other)), None):
                regions.remove(other)
                box = min(box[0], other[0]), min(box[1], other[1]), max(box[2], other[2]), max(box[3], other[3])
            regions.append(box)
        return regions

    def _read(self, look: Look, regions: list[Box]) -> tuple[list[FoundCard], list[FoundPile]]:
        if look.whole:
            readings = [self._reader.read(look.image)]
        else:
            readings = [self._reader.read(look.image, region=box, letter_size=self._letter_size) for box in regions]
        cards = [card for reading in readings for card in reading.cards]
        if self._letter_size and not look.whole:
            cards = [card for card in cards if POSSIBLE_SIZES[0] < card.size / self._letter_size < POSSIBLE_SIZES[1]]
        return cards, [pile for reading in readings for pile in reading.piles]

    def _disturbed(self, look: Look) -> set[int]:
        """The cards whose place lies open, and no longer shows the same print."""
        width, changed = self._width or 1.0, set()
        reach = [around([box[:2], box[2:]], DISTURBED * width) for box in look.boxes]
        reach += [around([place], NEIGHBOURHOOD * width) for place in look.touched]
        for key, one in self._cards.items():
            x, y = place = one.card.centre
            near = look.whole or any(box[0] <= x <= box[2] and box[1] <= y <= box[3] for box in reach)
            if near and look.covered.share(place, width / 4) < MOSTLY_FREE:
                likeness, offset = one.patch.find(look.image)
                if likeness < LEAST_CORRELATION or abs(offset) > IN_PLACE:
                    changed.add(key)
        return changed

    def _drop(self, look: Look, missing: list[int], found: list[FoundCard], width: float) -> list[Point]:
        """Of the cards whose print has changed and that were not found again. Returns the places that they left."""
        again = self._reader.reread(look.image, [self._cards[key].card for key in missing]) if missing else ()
        vacated = []
        for key, now in zip(missing, again, strict=True):
            one = self._cards[key]
            place, letter = one.card.centre, one.card.letter
            gaps = [math.dist(card.centre, place) / width for card in found]
            replaced = any(gap < SAME_SPOT for gap in gaps)
            stays = now.letter == letter != NO_LETTER and math.dist(now.centre, place) < IN_PLACE * width
            under_hand = look.resting.share(place, width / 4) > MOSTLY_FREE and not any(gap < SHOVED for gap in gaps)
            if stays and not replaced:
                one.patch = _patch(one.card, look.image)
            elif replaced or not under_hand:
                del self._cards[key]
                vacated.append(place)
                others = [card.centre for card in (*found, *(other.card for other in self._cards.values()))]
                if not replaced and letter != NO_LETTER and not shows_table(look.image, place, others, width):
                    self._hidden.append(place)
        return vacated

    def _compare_with_neighbours(self, look: Look, new: Sequence[FoundCard], width: float) -> None:
        """A lone M may be a W. Named together with the cards that have come to lie beside it, it is one of the two."""
        near = [
            one
            for one in self._cards.values()
            if any(math.dist(one.card.centre, card.centre) < NEIGHBOURHOOD * width for card in new)
            and one.card.letter != NO_LETTER
            and look.covered.share(one.card.centre, width / 4) < MOSTLY_FREE
        ]
        if len(near) > 2 and not all(_is_sure(one.card) for one in near):
            for one, card in zip(near, self._reader.reread(look.image, [one.card for one in near]), strict=True):
                if not _is_sure(one.card) and card.letter != NO_LETTER:
                    one.card = replace(one.card, ranked=averaged(one.card, card, 0.8), angle=card.angle)

    def _measure(self) -> None:
        """By the cards in play, since the writing on a score sheet or a box is of another size."""
        own = [one for key, one in self._cards.items() if key in self._in_play]
        cards = [one.card for one in own or self._cards.values() if one.card.letter != NO_LETTER]
        sure = [card for card in cards if _is_sure(card)]
        if len(sure) >= AGREEING_CARDS:
            size = median(card.size for card in sure)
            if sum(_is_of_size(card, size) for card in sure) >= AGREEING_CARDS:
                self._letter_size, self._width = size, _width_of(sure)
        elif cards and not (self._letter_size and (not own or _is_of_size(cards[0], self._letter_size))):
            self._letter_size, self._width = None, _width_of(sure or cards)

    def _contents(self, piles: Sequence[FoundPile] = ()) -> Contents:
        tracked = self._cards.values()
        unsure = [one.card for one in tracked if one.is_doubtful]
        return Contents(
            cards=tuple(TableCard(key, one.card, looks=one.looks) for key, one in self._cards.items()),
            piles=tuple(piles),
            card_width=self._width,
            doubtful=tuple(
                around([place], 0) for place in (*(card.centre for card in unsure), *(one[0] for one in self._retries))
            ),
            hidden=tuple(self._hidden),
        )


def _is_of_size(card: FoundCard, size: float) -> bool:
    return AGREEING_SIZES[0] < card.size / size < AGREEING_SIZES[1]


def _is_crowded(card: FoundCard, look: Look, width: float) -> bool:
    return max(region.share(card.centre, width / 2) for region in (look.covered, look.resting)) > CROWDED


def _in_part(card: FoundCard) -> FoundCard:
    """A finger on an X makes a perfect Y, so such a card is read again."""
    return replace(card, ranked=tuple((letter, 0.85 * chance) for letter, chance in card.ranked))


def _is_sure(card: FoundCard) -> bool:
    return card.letter != NO_LETTER and card.confidence >= SURE


def _again(old: FoundCard, found: Sequence[FoundCard], width: float, *, changed: bool) -> FoundCard | None:
    """The same card among those just read. Where the picture has changed, only its letter can vouch for that."""
    new = min(found, key=lambda card: math.dist(card.centre, old.centre), default=None)
    if new is None or math.dist(new.centre, old.centre) > (IN_PLACE if changed else SAME_SPOT) * width:
        return None
    alike = (
        dict(new.ranked).get(old.letter, 0) > COULD_BE
        or not _is_sure(old)
        or not new.letter
        or new.confidence < SURE_UNDER_A_HAND
    )
    return new if alike or not changed else None


def _width_of(cards: Sequence[FoundCard]) -> float:
    def width(card: FoundCard) -> float:
        if len(card.outline) != 4:
            return 2 * card.size
        a, b, c, d = card.outline
        short = min(math.dist(a, b) + math.dist(c, d), math.dist(b, c) + math.dist(d, a)) / 2
        return min(max(short, 1.1 * card.size), 4.5 * card.size)

    return median(width(card) for card in cards)


def _patch(card: FoundCard, image: Image) -> Patch:
    return Patch.cut(image, complex(*card.centre), cmath.rect(1.1 * max(card.size, 1), math.radians(card.angle)))
