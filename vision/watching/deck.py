"""Where the deck lies. The reader's piles are hints: it may miss the deck, or see one in a box or in traded cards."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from vision.cards import SURE, Image, Point
from vision.observation import Deck, Pause, Shift, TableCard, shifted
from vision.watching.surface import shows_table
from vision.watching.tracker import Contents, Look

LIKE_THE_TABLE = 0.55  # what a pile of its colours counts for
MOST_SPOTS, SIGHTINGS = 30, 5
YOUNG_CHAIN = 6  # cards
UNCOVERED = 0.4  # the share of a place that has changed when a pile has left it
PUT_DOWN = 0.15  # and when one may have been put there
FIRST_CARD_TO_DECK = 3.5  # card widths, at most
STANDING_OUT = 15  # grey levels, on top of the table's own unevenness
VISIT_S = 0.25
OFF_THE_CARDS = 0.8  # card widths from any of them
UNDER_A_LETTER = 0.7  # card widths
LEAST_MERIT = 0.2  # a pile that the reader is sure of has 3


@dataclass
class PossibleDeck:
    place: Point
    pile: float = 0.0  # how sure the reader was
    stands_out: bool = False  # something of a card's size lies there, whatever the reader says
    visits: int = 0  # by hands that did nothing else there
    emptied: bool = False
    colour: np.ndarray | None = None
    sightings: list[Point] = field(default_factory=list)  # the latest places at which the reader saw a pile


class DeckFinder:
    def __init__(self, radius: float) -> None:
        self.radius = radius
        self.colour = np.zeros(3, np.float32)  # of the deck's back
        self._spots: list[PossibleDeck] = []

    def saw(self, look: Look, contents: Contents, table: Image, scale: float, width: float) -> None:
        """`table` is the small picture of the settled table."""
        for spot in self._spots:
            is_open = look.changed.share(spot.place, width / 3) > UNCOVERED and not look.covered.share(
                spot.place, width / 3
            )
            if is_open and (spot.pile or spot.stands_out):
                spot.emptied = shows_table(look.image, spot.place, (), width * self.radius)
        for pile in contents.piles:
            place = pile.x, pile.y
            if look.changed.share(place, width / 2) > PUT_DOWN:  # the deck may have been put down anew
                self._spots = [spot for spot in self._spots if not spot.emptied]
            spot = self._spot(place, width)
            # At the rim of what was read, or partly under an arm, a pile is seen beside its true place.
            spot.sightings = [*spot.sightings[-SIGHTINGS + 1 :], place]
            spot.place = min(spot.sightings, key=lambda one: sum(math.dist(one, other) for other in spot.sightings))
            # A cloth's squares pass for piles. The table also shows in the middle of a strip with a window.
            spots = (complex(*place) + 0.5 * width * self.radius * way for way in (0, 1, 1j, -1, -1j))
            is_pattern = all(shows_table(look.image, (at.real, at.imag), (), width * self.radius) for at in spots)
            spot.pile, spot.emptied = max(spot.pile, pile.confidence * (LIKE_THE_TABLE if is_pattern else 1)), False
        self._search(table, scale, contents.cards, width)
        self._spots = self._spots[-MOST_SPOTS:]
        for spot in self._spots:
            if not spot.emptied:
                spot.colour = _colour(table, complex(*spot.place) / scale, width / scale)

    def _search(self, table: Image, scale: float, cards: Sequence[TableCard], width: float) -> None:
        """While the chain is short, the deck is the one other thing beside it that stands out from the table."""
        if not 0 < len(cards) <= YOUNG_CHAIN:
            return
        unit = width / scale
        x, y = np.array(max(cards[:2], key=lambda one: one.card.confidence).card.centre) / scale
        left, top = max(0, int(x - 5 * unit)), max(0, int(y - 5 * unit))
        around = table[top : int(y + 5 * unit), left : int(x + 5 * unit)].copy()
        if min(around.shape[:2]) < 2 * unit:
            return
        box = (max(2, round(0.8 * unit)),) * 2
        usual = np.median(cv2.blur(around, box)[::2, ::2], axis=(0, 1))
        for one in cards:
            if one.card.confidence >= SURE:
                cv2.circle(
                    around,
                    (int(one.card.x / scale - left), int(one.card.y / scale - top)),
                    round(0.95 * unit),
                    usual.tolist(),
                    cv2.FILLED,
                )
        strange = np.abs(cv2.blur(around, box) - usual).max(axis=2)
        rows, columns = np.indices(strange.shape)
        near = strange * (np.hypot(columns + left - x, rows + top - y) < FIRST_CARD_TO_DECK * unit)
        if near.max() > STANDING_OUT + 4 * np.median(strange):
            peak = np.unravel_index(near.argmax(), near.shape)
            part = (strange > 0.7 * near.max()) & (np.hypot(rows - peak[0], columns - peak[1]) < unit)
            place = float(columns[part].mean() + left + 0.5) * scale, float(rows[part].mean() + top + 0.5) * scale
            spot = self._spot(place, width)
            spot.place, spot.stands_out, spot.emptied = spot.place if spot.pile else place, True, False

    def visited(self, pauses: Sequence[Pause], cards: Sequence[TableCard], width: float) -> None:
        for pause in pauses:
            if pause.seconds >= VISIT_S and self.is_clear(pause, cards, width):
                spot = self._spot(pause.place, width)
                spot.visits += 1
                if not spot.pile and not spot.stands_out:
                    (x, y), share = spot.place, 1 / min(4, spot.visits)
                    spot.place = x + (pause.x - x) * share, y + (pause.y - y) * share

    @staticmethod
    def is_clear(pause: Pause, cards: Sequence[TableCard], width: float) -> bool:
        return all(math.dist(pause.place, one.card.centre) > OFF_THE_CARDS * width for one in cards)

    def follow(self, shift: Shift) -> None:
        for spot in self._spots:
            spot.place, spot.sightings = shifted(spot.place, shift), [shifted(one, shift) for one in spot.sightings]

    def deck(self, cards: Sequence[TableCard], size: tuple[int, int], width: float) -> Deck | None:
        """The deck lies beside the oldest cards, or else near the middle; seldom where a letter is read."""
        middle = size[0] / 2, size[1] / 2
        oldest = [one.card.centre for one in cards[:6]]

        def merit(spot: PossibleDeck) -> float:
            face_up = any(
                math.dist(spot.place, one.card.centre) < UNDER_A_LETTER * width
                for one in cards
                if one.card.confidence >= SURE
            )
            beside = min((math.dist(spot.place, place) for place in oldest), default=math.inf) / width
            central = math.dist(spot.place, middle) / min(size)
            fitting = 1 / (1 + (beside / 3) ** 4) / (1 + (central / 0.55) ** 4) + 0.6 / (1 + (central / 0.25) ** 4)
            visits = min(4, spot.visits)
            seen = (3 * spot.pile**2 + 0.7 * spot.stands_out + 0.2 * visits) * (1 + 0.3 * visits)
            return seen * fitting * (0.3 if face_up else 1)

        best = max(self._spots, key=merit, default=None)
        if best is None or merit(best) < LEAST_MERIT:
            return None
        self.colour = self.colour if best.colour is None else best.colour
        return Deck(*best.place, width, best.emptied)

    def _spot(self, place: Point, width: float) -> PossibleDeck:
        nearest = min(self._spots, key=lambda spot: math.dist(spot.place, place), default=None)
        if nearest is None or math.dist(nearest.place, place) > self.radius * width:
            nearest = PossibleDeck(place)
            self._spots.append(nearest)
        return nearest


def _colour(table: Image, place: complex, unit: float) -> np.ndarray:
    """Of a pile's back. Where the table shows in its middle, through a window, that of the part that differs most."""
    size, usual = (max(2, round(0.5 * unit)),) * 2, np.median(table[::8, ::8], axis=(0, 1))
    spots = (place, *(place + cmath.rect(0.8 * unit, eighth * math.tau / 8) for eighth in range(8)))
    middle, *around = (np.median(cv2.getRectSubPix(table, size, (at.real, at.imag)), axis=(0, 1)) for at in spots)
    is_window = np.abs(middle - usual).max() < STANDING_OUT
    return max(around, key=lambda colour: np.abs(colour - usual).max()) if is_window else middle
