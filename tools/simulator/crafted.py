"""Toy blocks, wooden tiles and cards whose letters are framed, raised, carved or pale."""

import cv2
import numpy as np

from tools.simulator import artwork
from tools.simulator.decks import Deck, Kind
from tools.simulator.sprites import (
    Colour,
    Imprint,
    Role,
    blend,
    hsv,
    ink_for,
    mixed,
    noise,
    pale_colour,
    sheet,
    sized,
    stamp,
)
from tools.simulator.typefaces import PORTABLE, Families

_WHITE, _BLACK = (255, 255, 255), (0, 0, 0)


class CraftedDeck(Deck):
    """A random design. One that is `for_a_board` has plain dark letters with their values."""

    def __init__(
        self,
        rng: np.random.Generator,
        kind: Kind,
        families: Families = PORTABLE,
        *,
        detail: float = 48,
        for_a_board: bool = False,
    ) -> None:
        self._for_a_board = for_a_board
        super().__init__(rng, kind, families, detail=detail)
        rng = self._rng
        self._is_framed = not for_a_board and rng.random() < 0.65
        self._frame = rng.uniform((0.72 if kind is Kind.CARDS else 0.86, 0.025), (1, 0.1))  # its width and pen
        self._roundness = rng.choice([0.02, 0.02, 0.02, 0.25, 1])
        self._relief = rng.normal(0, 0.03, 2) * (rng.random() < (0.3 if for_a_board else 0.7))
        self._is_reversed = self._is_framed and rng.random() < 0.2
        self._values = kind is Kind.TILES and not self._is_framed and rng.random() < 0.8
        self._value = rng.uniform((0.13, 0.76, 0.72), (0.24, 0.86, 0.85))  # its height and place, in tile widths
        if self._is_framed:
            self.letter_size = min(self.letter_size, self.width * self._frame[0] * (0.72 - 0.15 * self._roundness))
        if for_a_board:
            self._radius = self.width * rng.uniform(0.02, 0.14)

    def _print_stock(self, held_out: bool, only: artwork.Motif | None) -> list[tuple[np.ndarray, Colour]]:
        rng, stock = self._rng, []
        is_wood, is_painted = rng.random() < 0.6, not self._for_a_board and rng.random() < 0.7
        colour = hsv(*rng.uniform((0.07, 0.15, 0.65), (0.13, 0.55, 0.98))) if is_wood else pale_colour(rng)
        ink = ink_for(rng, colour, rng.random() < 0.15)
        if self._for_a_board and rng.random() < 0.15:
            colour, ink = hsv(rng.random(), rng.uniform(0.4, 1), rng.uniform(0.15, 0.55)), pale_colour(rng)
        for _ in range(5):
            paper = sheet(self.width * self._scale, self.height * self._scale, colour)
            if is_wood:
                grain = noise(rng, *paper.shape[1::-1], *rng.permutation([2, int(rng.integers(6, 30))]).tolist())
                blend(paper, (30, 60, 110), cv2.convertScaleAbs(grain + 1, alpha=rng.uniform(4, 22)), 0, 0)
            if is_painted:
                ink = hsv(rng.choice([0.14, rng.random(), rng.random()]), rng.uniform(0.5, 1), rng.uniform(0.5, 1))
                ink = mixed(ink, colour, rng.choice([0, 0, rng.uniform(0.2, 0.55)]))
            stock.append((paper, ink))
        return stock

    def _main(self, paper: np.ndarray, text: str, ink: Colour) -> Imprint:
        rng, extent = self._rng, artwork.extent(paper)
        size = min(self.letter_size * self._scale, extent[0] * (0.42 if len(text) == 2 else 1))
        x, y = extent / 2 + rng.normal(0, size * 0.02, 2) - self._values * extent * 0.04
        shape = np.zeros((*paper.shape[:2], 3), np.uint8)
        mask = self._mask(text, size, extent[0] * (self._frame[0] * 0.76 if self._is_framed else 0.8))
        points = stamp(shape, mask, x, y, _WHITE)
        if self._is_framed:
            ring = artwork.ring(40, phase=0.08)
            width, pen = self._frame * extent[0]
            frame = extent / 2 + np.sign(ring) * abs(ring) ** self._roundness * (width - pen) / 2
            if self._is_reversed:
                panel = np.zeros_like(shape)
                artwork.patch(panel, frame, _WHITE)
                shape[:] = cv2.subtract(panel, shape)
            else:
                artwork.line(shape, frame, _WHITE, pen, closed=True)
        if self._values:
            height, across, down = self._value * extent[[0, 0, 1]]
            stamp(
                shape,
                sized(self._typeface.ink(str(rng.choice([1, 1, 1, 2, 3, 4, 5, 8, 10]))), height),
                across,
                down,
                _WHITE,
            )
        coat, (dx, dy) = shape[..., 0], np.round(self._relief * size).astype(int).tolist()
        if dx or dy:
            blend(paper, _BLACK, coat // 3, dx, dy)
            blend(paper, _WHITE, coat // 2, -dx, -dy)
        blend(paper, ink, coat, 0, 0)
        return Imprint(text, Role.MAIN, x, y, size, 0, points)
