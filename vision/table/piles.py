"""Which of the face-down piles in view is the deck: one that is found again and again, beside the cards."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vision.cards import FoundCard, FoundPile, Point
from vision.observation import Deck, Homography, shifted
from vision.table.map import Look

SAME_PILE = 0.9  # card widths
NEWEST_SHARE = 0.25  # of a look, in the running mean of a pile's confidence
FAINTEST = 0.04
BESIDE_THE_CARDS = 3.5  # card widths
LOYALTY = 1.5
MISSES = 3  # looks at the open place, after which the deck has gone


@dataclass(eq=False)
class Pile:
    place: Point
    width: float
    confidence: float
    misses: int = 0


class Piles:
    def __init__(self) -> None:
        self.piles: list[Pile] = []
        self.deck: Pile | None = None

    def follow(self, shift: Homography) -> None:
        for pile in self.piles:
            pile.place = shifted(pile.place, shift)

    def update(self, look: Look, found: Sequence[FoundPile], width: float) -> None:
        found = [pile for pile in found if look.holds((pile.x, pile.y))]
        for pile in self.piles:
            if not look.holds(pile.place):
                continue
            near = [new for new in found if math.dist((new.x, new.y), pile.place) < SAME_PILE * width]
            found = [new for new in found if new not in near]
            if look.is_covered(pile.place, 0.5 * width):
                continue
            best = max(near, key=lambda new: new.confidence, default=None)
            pile.confidence += NEWEST_SHARE * ((best.confidence if best else 0) - pile.confidence)
            pile.misses = 0 if best else pile.misses + 1
            if best:
                pile.place = (0.7 * pile.place[0] + 0.3 * best.x, 0.7 * pile.place[1] + 0.3 * best.y)
        self.piles = [pile for pile in self.piles if pile.confidence > FAINTEST or pile is self.deck]
        self.piles += [
            Pile((new.x, new.y), new.width, new.confidence * (1 if look.afresh else NEWEST_SHARE))
            for new in found
            if not look.is_covered((new.x, new.y), 0.5 * width)
        ]

    def choose(self, cards: Sequence[FoundCard], width: float, size: tuple[int, int]) -> Deck | None:
        def merit(pile: Pile) -> float:
            gap = min((math.dist(pile.place, card.centre) / width for card in cards), default=0.0)
            off_centre = 2 * max(abs(along / side - 0.5) for along, side in zip(pile.place, size, strict=True))
            nearness = 1 / (1 + (gap / BESIDE_THE_CARDS) ** 4) / (1 + (off_centre / 0.55) ** 4)
            return pile.confidence * nearness * (LOYALTY if pile is self.deck else 1)

        best = max(self.piles, key=merit, default=None)
        if best and merit(best) > 2 * FAINTEST:
            self.deck = best
        return Deck(*self.deck.place, self.deck.width, self.deck.misses >= MISSES) if self.deck else None
