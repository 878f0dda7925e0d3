"""A reader that asks the simulator, so that the watcher can be measured apart from the trained reader."""

import math
from collections.abc import Sequence
from dataclasses import replace

from tools.simulator.canvas import Truth
from tools.simulator.films.projector import Projector
from tools.simulator.sprites import Role
from vision.cards import NO_LETTER, Box, FoundCard, FoundPile, Image, Reading


class Oracle:
    """Reads the projector's latest frame. It sees nothing under an arm, nor the cards that hands hold."""

    def __init__(self, projector: Projector, sees_piles: bool = True, misses: str = "") -> None:
        self._projector, self._sees_piles = projector, sees_piles
        self._misses = misses  # letters that it names when pointed at them, but never finds
        self.pixels_read = 0

    def read(self, image: Image, *, region: Box | None = None, letter_size: float | None = None) -> Reading:
        left, top, right, bottom = region or (0, 0, image.shape[1], image.shape[0])
        self.pixels_read += (right - left) * (bottom - top)
        seen = [one for one in self._showing() if left <= one.x < right and top <= one.y < bottom]
        piles = [FoundPile(one.x, one.y, math.dist(*one.outline[:2]), 0.9) for one in seen if one.role is Role.PILE]
        return Reading(
            tuple(_card(one) for one in seen if one.role is Role.MAIN and one.text not in self._misses),
            piles=tuple(piles) * self._sees_piles,
        )

    def reread(self, image: Image, cards: Sequence[FoundCard]) -> tuple[FoundCard, ...]:
        there = [_card(one) for one in self._showing() if one.role is Role.MAIN]
        return tuple(
            next(
                (one for one in there if math.dist(one.centre, card.centre) < 0.3 * card.size),
                replace(card, ranked=((NO_LETTER, 0.99),)),
            )
            for card in cards
        )

    def second_opinion(self, image: Image, cards: Sequence[FoundCard]) -> list[FoundCard]:
        return list(cards)

    def _showing(self) -> list[Truth]:
        hidden = self._projector.hidden
        showing = [one for one in self._projector.truths() if one.showing > 0.55]
        inside = [one for one in showing if 0 <= one.x < hidden.shape[1] and 0 <= one.y < hidden.shape[0]]
        return [one for one in inside if not hidden[int(one.y), int(one.x)]]


def _card(truth: Truth) -> FoundCard:
    outline = tuple((x, y) for x, y in truth.outline.tolist())
    return FoundCard(
        ((truth.text, 0.99),), float(truth.x), float(truth.y), float(truth.size), float(truth.angle), outline
    )
