"""Where the deck lies. The reader's piles are hints: it may miss the deck, or see one in a box or in traded cards."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vision.cards import Box, Pile, Point
from vision.observation import PILE_RADIUS, Deck, Pause, Shift, TableCard, shifted
from vision.watching.tracker import Look

MOST_SPOTS = 30


@dataclass
class Spot:
    place: Point
    pile: float = 0.0  # how sure the reader was
    visits: int = 0  # by hands that did nothing else there


class DeckFinder:
    def __init__(self) -> None:
        self._spots: list[Spot] = []
        self.radius = PILE_RADIUS

    def saw(self, look: Look, piles: Sequence[Pile], width: float) -> None:
        for spot in self._spots:
            emptied = look.changed.share(spot.place, width / 3) > 0.6 and not look.covered.share(spot.place, width / 3)
            if emptied and not look.whole and any(_inside(spot.place, box) for box in look.boxes):
                spot.pile, spot.visits = 0.0, spot.visits // 2
        for pile in piles:
            spot = self._spot((pile.x, pile.y), width)
            spot.place, spot.pile = (pile.x, pile.y), max(spot.pile, pile.confidence)
        self._spots = [spot for spot in self._spots if spot.pile or spot.visits][-MOST_SPOTS:]

    def visited(self, pauses: Sequence[Pause], cards: Sequence[TableCard], width: float) -> None:
        for pause in pauses:
            if pause.seconds >= 0.25 and all(math.dist(pause.place, one.card.centre) > 0.8 * width for one in cards):
                spot = self._spot(pause.place, width)
                spot.visits += 1
                if not spot.pile:
                    (x, y), share = spot.place, 1 / min(4, spot.visits)
                    spot.place = x + (pause.x - x) * share, y + (pause.y - y) * share

    def follow(self, shift: Shift) -> None:
        for spot in self._spots:
            spot.place = shifted(spot.place, shift)

    def deck(self, cards: Sequence[TableCard], size: tuple[int, int], width: float) -> Deck | None:
        """The deck lies beside the oldest cards, or else near the middle; never on a face-up card."""
        middle = size[0] / 2, size[1] / 2
        oldest = [one.card.centre for one in cards[:6]]

        def merit(spot: Spot) -> float:
            if any(math.dist(spot.place, one.card.centre) < 0.5 * width for one in cards):
                return 0.0
            beside = min((math.dist(spot.place, place) for place in oldest), default=math.inf) / width
            central = math.dist(spot.place, middle) / min(size)
            fitting = 1 / (1 + (beside / 3) ** 4) + 0.6 / (1 + (central / 0.25) ** 4)
            return (2 * spot.pile + 0.3 * min(5, spot.visits)) * fitting

        best = max(self._spots, key=merit, default=None)
        return Deck(*best.place, width, self.radius) if best and merit(best) > 0.2 else None

    def _spot(self, place: Point, width: float) -> Spot:
        nearest = min(self._spots, key=lambda spot: math.dist(spot.place, place), default=None)
        if nearest is None or math.dist(nearest.place, place) > self.radius * width:
            nearest = Spot(place)
            self._spots.append(nearest)
        return nearest


def _inside(place: Point, box: Box) -> bool:
    return box[0] <= place[0] <= box[2] and box[1] <= place[1] <= box[3]
