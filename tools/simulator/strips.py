"""Otto decks as people make them: six slots, of which the middle two are a window."""

import cv2
import numpy as np

from tools.simulator import artwork, typefaces
from tools.simulator.decks import card_back
from tools.simulator.sprites import (
    Imprint,
    Role,
    Sprite,
    any_colour,
    cut_out,
    ink_for,
    mixed,
    pale_colour,
    sheet,
    sized,
    stamp,
)
from tools.simulator.typefaces import PORTABLE, Families
from vision.signs import BUTTERFLY

SLOTS = 6


class StripDeck:
    """A random design. `detail` is the height in pixels at which letters are drawn."""

    def __init__(self, rng: np.random.Generator, families: Families = PORTABLE, *, detail: float = 48) -> None:
        self._rng = rng = np.random.default_rng(rng.integers(2**32))
        self._families = families
        self._typeface = typefaces.pick(rng, families)
        self._mark_typeface = self._typeface if rng.random() < 0.6 else typefaces.BOLD
        self.slot = rng.uniform(16, 22)
        self.width, self.height = SLOTS * self.slot, self.slot * rng.uniform(2.1, 2.9)
        self.letter_size = self.slot * rng.uniform(0.62, 1.02)
        self._scale = detail / self.letter_size
        self._paper = pale_colour(rng) if rng.random() < 0.7 else any_colour(rng)
        self._ink = ink_for(rng, self._paper, rng.random() < 0.3)
        self._mark_ink = ink_for(rng, self._paper, rng.random() < 0.7)
        self._mark_size = detail * rng.uniform(0.33, 0.56)
        self._mark_twice = rng.random() < 0.4
        self._times = rng.choice(["x", "x", "×", "X"])
        if not all(self._mark_typeface.ink(sign).any() for sign in (self._times, "2", "3")):
            self._mark_typeface = typefaces.BOLD
        self._line = rng.uniform(0.36, 0.44)
        self._mark_drop = detail / 2 + self._mark_size * rng.uniform(0.85, 1.5)
        self._edge = mixed(self._paper, self._ink, rng.uniform(0.1, 0.7))
        self._butterfly_seed = rng.integers(2**32)
        self._back: Sprite | None = None

    @classmethod
    def with_whole_marks(cls, rng: np.random.Generator, families: Families = PORTABLE) -> "StripDeck":
        """The first design whose marks are not cut off by a window's frame, as a careless one's are."""
        while True:
            deck = cls(rng, families)
            if deck._mark_drop + deck._mark_size / 2 < (0.9 - deck._line) * deck.height * deck._scale:
                return deck

    def face(self, characters: str, marks: tuple[int, int] = (1, 1)) -> Sprite:
        """`characters` are the card's four; `marks` the factor under each pair."""
        paper = sheet(self.width * self._scale, self.height * self._scale, self._paper)
        height, width = paper.shape[:2]
        slot, y = width / SLOTS, height * self._line
        glyphs = [self._character(paper, c, slot * (k + 0.5), y) for c, k in zip(characters, (0, 1, 4, 5), strict=True)]
        for factor, middle in zip(marks, (slot, 5 * slot), strict=True):
            places = (middle - slot / 2, middle + slot / 2) if self._mark_twice else (middle,)
            glyphs += [self._mark(paper, factor, x, y + self._mark_drop) for x in places if factor > 1]
        left, top, right, bottom = round(2 * slot), round(height * 0.1), round(4 * slot), round(height * 0.92)
        cv2.rectangle(paper, (left - 1, top - 1), (right, bottom), self._edge, 1)
        cv2.rectangle(paper, (0, 0), (width - 1, height - 1), self._edge, 1)
        image = cut_out(paper, slot * 0.08)
        image[top:bottom, left:right, 3] = 0
        return Sprite(image, self._scale, tuple(glyphs))

    def back(self) -> Sprite:
        if self._back is None:
            self._back = card_back(self._rng, self.width, self.height, self._scale, self._families)
        return self._back

    def _character(self, paper: np.ndarray, character: str, x: float, y: float) -> Imprint:
        size, slot = self.letter_size * self._scale, self.slot * self._scale
        if character == BUTTERFLY:
            rng = np.random.default_rng(self._butterfly_seed)
            artwork.butterfly(rng, paper, x, y, min(size * rng.uniform(0.9, 1.3), slot * 0.95), self._ink)
            points = ((x, y) + artwork.ring(20) * size * 0.35).astype(np.float32)
        else:
            points = stamp(paper, sized(self._typeface.ink(character), size, widest=slot * 0.97), x, y, self._ink)
        return Imprint(character, Role.MAIN, x, y, size, 0, points)

    def _mark(self, paper: np.ndarray, factor: int, x: float, y: float) -> Imprint:
        mask = sized(self._mark_typeface.ink(f"{self._times}{factor}"), self._mark_size, widest=self.slot * self._scale)
        points = stamp(paper, mask, x, y, self._mark_ink)
        right = x + mask.shape[1] / 4
        digit_ink = ((right, y) + artwork.ring(20) * (mask.shape[1] / 6, self._mark_size / 2)).astype(np.float32)
        digit = Imprint(f"x{factor}", Role.MARK, right, y, self._mark_size, 0, digit_ink)
        return Imprint(f"x{factor}", Role.MARK, x, y, self._mark_size, 0, points, digit)
