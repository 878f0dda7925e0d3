"""Decks of letter cards and sets of tiles, each in a design of its own."""

from enum import Enum
from string import ascii_uppercase

import cv2
import numpy as np

from tools.simulator import artwork, photographs, typefaces
from tools.simulator.sprites import (
    Colour,
    Imprint,
    Role,
    Sprite,
    any_colour,
    cut_out,
    hsv,
    ink_for,
    mixed,
    pale_colour,
    sheet,
    sized,
    stamp,
)
from tools.simulator.typefaces import PORTABLE, Families
from vision.reading.labels import PILE_WIDTHS

TITLES = (
    "Letters",
    "WORDS",
    "Spiral",
    "ABC",
    "PLAY",
    "LEXICON",
    "Otto",
    "SPELL IT",
    "Word Game",
    "QUICK",
    "ALPHA",
    "Scramble",
    "Wordy",
)


class Kind(Enum):
    CARDS = "cards"
    ORNATE = "ornate"  # only the corner index can be read
    TILES = "tiles"
    DICE = "dice"


def card_back(rng: np.random.Generator, width: float, height: float, scale: float, families: Families) -> Sprite:
    colour = hsv(rng.random(), rng.uniform(0.3, 1), rng.uniform(0.2, 0.9))
    paper = sheet(width * scale, height * scale, colour)
    size = artwork.extent(paper)
    for _ in range(rng.integers(3)):
        motif = artwork.MOTIFS[rng.integers(len(artwork.MOTIFS))]
        motif(rng, paper, mixed(colour, ink_for(rng, colour, True), rng.uniform(0.3, 1)))
    if rng.random() < 0.85:
        title = typefaces.pick(rng, families).ink(str(rng.choice(TITLES)))
        mask = sized(title, size.min() * rng.uniform(0.08, 0.2), widest=size[0] * rng.uniform(0.5, 0.85))
        side = mask.shape[1] + mask.shape[0]
        slant = cv2.getRotationMatrix2D(
            (mask.shape[1] / 2, mask.shape[0] / 2), rng.choice([0, 90, rng.uniform(0, 180)]), 1
        )
        slant[:, 2] += (mask.shape[0] / 2, mask.shape[1] / 2)
        stamp(paper, cv2.warpAffine(mask, slant, (side, side)), size[0] / 2, size[1] / 2, ink_for(rng, colour, True))
    if rng.random() < 0.6:
        cv2.rectangle(paper, (0, 0), paper.shape[1::-1], pale_colour(rng), round(size.min() * rng.uniform(0.04, 0.14)))
    points = size / 2 + artwork.ring(20) * size * 0.3
    pile = Imprint("", Role.PILE, size[0] / 2, size[1] / 2, size.min() / PILE_WIDTHS, 0, points.astype(np.float32))
    return Sprite(cut_out(paper, size.min() * 0.06), scale, (pile,))


class Deck:
    """A random design. `detail` is the height in pixels at which main letters are drawn.

    Its artwork is `motif`, or else a random one: of those that training never sees, if it is `held_out`.
    """

    def __init__(
        self,
        rng: np.random.Generator,
        kind: Kind = Kind.CARDS,
        families: Families = PORTABLE,
        *,
        held_out: bool = False,
        motif: artwork.Motif | None = None,
        detail: float = 48,
    ) -> None:
        self._rng = rng = np.random.default_rng(rng.integers(2**32))
        self.kind, self._families = kind, families
        self._typeface = typefaces.pick(rng, families)
        self._is_card = kind in (Kind.CARDS, Kind.ORNATE)
        if self._is_card:
            self.width = rng.uniform(50, 63)
            self.height = self.width * (1 if rng.random() < 0.06 and kind is Kind.CARDS else rng.uniform(1.25, 1.6))
            self.letter_size = self.width * (rng.uniform(0.12, 0.22) if kind is Kind.ORNATE else rng.uniform(0.3, 0.72))
        else:
            self.width = rng.uniform(17, 24)
            self.height = self.width * rng.choice([1, 1, 1, 1.12])
            self.letter_size = self.width * rng.uniform(0.42, 0.72)
        self._scale = min(detail / self.letter_size, 420 / self.width)
        self._stretch = float(np.exp(rng.normal(0, 0.1)))
        self._weight = rng.choice([0, 0, 0, 0, 1, 2, -1])
        self._effect = rng.choice(["flat", "edged", "shadow", "hollow", "shaded"], p=[0.8, 0.06, 0.06, 0.03, 0.05])
        self._index_size = self.letter_size if kind is Kind.ORNATE else self.width * rng.uniform(0.08, 0.19)
        self._index_size = min(self._index_size, self.letter_size * (1 if kind is Kind.ORNATE else 0.5))
        self._corners = rng.choice([0, 1, 2, 4], p=[0.27, 0.05, 0.6, 0.08]) if kind is Kind.CARDS else 2 * self._is_card
        self._inset = self.width * rng.uniform(0.03, 0.08)
        self._values = rng.random() < (0.8 if kind is Kind.ORNATE else 0.25) and kind is not Kind.DICE
        self._radius = self.width * (
            rng.uniform(0, 0.09) if self._is_card else rng.choice([0.04, 0.08, 0.12, 0.12, 0.2, 0.2, 0.3, 0.5])
        )
        self._thickness = {Kind.TILES: rng.uniform(2, 6), Kind.DICE: self.width}.get(kind, 0.3)
        self._rise = rng.uniform(-0.1, 0.03) if rng.random() < 0.2 else 0
        self._stock = self._print_stock(held_out, motif)
        self._back: Sprite | None = None

    def face(self, text: str) -> Sprite:
        blank, ink = self._stock[self._rng.integers(len(self._stock))]
        paper = blank.copy()
        glyphs = [self._centrepiece(paper, text) if self.kind is Kind.ORNATE else self._main(paper, text, ink)]
        glyphs += self._indexes(paper, text, ink)
        flank = self._flank(blank, ink) if self.kind is Kind.DICE else None
        return Sprite(cut_out(paper, self._radius * self._scale), self._scale, tuple(glyphs), self._thickness, flank)

    def back(self) -> Sprite:
        if self._back is None:
            self._back = card_back(self._rng, self.width, self.height, self._scale, self._families)
        return self._back

    def _print_stock(self, held_out: bool, only: artwork.Motif | None) -> list[tuple[np.ndarray, Colour]]:
        """Blank cards with the ink for each: one colour scheme, or several."""
        rng = self._rng
        pale, coloured = rng.random() < (0.9 if self.kind is Kind.ORNATE else 0.68), rng.random() < 0.45
        motifs = artwork.HELD_OUT_MOTIFS if held_out else artwork.MOTIFS
        count = rng.choice([0, 1, 2], p=[0.2, 0.55, 0.25]) if self.kind is Kind.CARDS else 0
        chosen = [only] if only else [motifs[rng.integers(len(motifs))] for _ in range(count)]
        white, rimmed, panel, stock = pale_colour(rng), rng.random() < 0.3, rng.random() < 0.12, []
        for _ in range(4 if rng.random() < 0.35 else 1):
            colour = white if pale else any_colour(rng)
            ink = ink_for(rng, colour, coloured)
            paper = sheet(self.width * self._scale, self.height * self._scale, colour)
            size = artwork.extent(paper)
            if panel and self.kind is Kind.CARDS:
                paper[:] = any_colour(rng)
                artwork.patch(paper, size / 2 + artwork.ring(40) * size * (0.48, 0.4), colour)
            for motif in chosen:
                strength = rng.uniform(0.1, 1 if motif in (artwork.border, artwork.halo) else 0.5)
                motif(rng, paper, mixed(colour, ink if rng.random() < 0.5 else any_colour(rng), strength))
            if rimmed and not pale:
                cv2.rectangle(paper, (0, 0), paper.shape[1::-1], white, max(1, round(size[0] * 0.06)))
            if self.kind is Kind.ORNATE and rng.random() < 0.7:
                for start, end in (((0.1, 0.33), (0.1, 0.94)), ((0.5, 0.94), (0.1, 0.94))):
                    artwork.braid(rng, paper, size * start, size * end)
                    artwork.braid(rng, paper, size - size * start, size - size * end)
            stock.append((paper, ink))
        return stock

    def _mask(self, text: str, size: float, widest: float) -> np.ndarray:
        shown = text.capitalize() if len(text) == 2 and self._rng.random() < 0.25 else text
        ink = np.pad(self._typeface.ink(shown), 3)
        if self._weight > 0:
            ink = cv2.dilate(ink, np.ones((3, 3), np.uint8), iterations=int(self._weight))
        elif self._weight < 0 and (thin := cv2.erode(ink, np.ones((3, 3), np.uint8))).sum() > 0.72 * ink.sum():
            ink = thin
        return sized(ink, size, stretch=self._stretch, widest=widest)

    def _main(self, paper: np.ndarray, text: str, ink: Colour) -> Imprint:
        rng, (width, height) = self._rng, artwork.extent(paper)
        size = self.letter_size * self._scale
        size = min(size, width * 0.48) if len(text) == 2 else size
        x, y = np.array([width / 2, height * (0.5 + self._rise)]) + rng.normal(0, size * 0.025, 2)
        mask = self._mask(text, size, width * 0.88)
        rim = cv2.dilate(np.pad(mask, 4), np.ones((3, 3), np.uint8), iterations=max(1, round(size / 30)))
        paint: Colour | np.ndarray = ink
        if self._effect == "shadow":
            stamp(paper, mask, x + size * 0.05, y + size * 0.05, mixed(ink, (128, 128, 128), 0.7))
        elif self._effect == "edged":
            stamp(paper, rim, x, y, ink_for(rng, ink, False))
        elif self._effect == "hollow":
            stamp(paper, rim, x, y, ink)
            paint = mixed(ink, tuple(paper[round(y), 4].tolist()), rng.uniform(0.6, 1))
        elif self._effect == "shaded":
            picture = photographs.snapshot(rng, mask.shape[1] + 1, mask.shape[0] + 1)
            paint = cv2.addWeighted(sheet(picture.shape[1], picture.shape[0], ink), 0.65, picture, 0.35, 0)
        points = stamp(paper, mask, x, y, paint)
        self._small_print(paper, text, np.array([x, y]), size, ink)
        return Imprint(text, Role.MAIN, x, y, size, 0, points)

    def _small_print(self, paper: np.ndarray, text: str, centre: np.ndarray, size: float, ink: Colour) -> None:
        rng, extent = self._rng, artwork.extent(paper)
        if text in ("A", "O", "U") and rng.random() < 0.12:
            for side in (-0.18, 0.18):
                artwork.patch(paper, centre + (artwork.ring(8) * 0.08 + (side, -0.68)) * size, ink)
        elif text in ("M", "W", "N", "Z") and rng.random() < 0.1:
            artwork.line(paper, centre + np.array([[-0.4, 0.68], [0.4, 0.68]]) * size, ink, size * 0.08)
        if self._values and not self._corners:
            value = sized(self._typeface.ink(str(rng.integers(1, 11))), extent[0] * 0.17)
            stamp(paper, value, extent[0] * 0.84, extent[1] * 0.84, ink)

    def _centrepiece(self, paper: np.ndarray, text: str) -> Imprint:
        rng, (width, height) = self._rng, artwork.extent(paper)
        size = width * rng.uniform(0.4, 0.7)
        code = int(rng.choice(photographs.EMOJI))
        if rng.random() < 0.75 or not artwork.drawing(paper, code, width / 2, height / 2, size):
            initial = self._typeface.ink(text.lower() if rng.random() < 0.6 else text)
            zoomed = sized(initial, size * typefaces.CAP_HEIGHT / max(initial.shape[0], 30), widest=width * 0.55)
            artwork.illuminate(rng, paper, zoomed)
        return Imprint("", Role.DECOY, width / 2, height / 2, size, 0, np.array([[width / 2, height / 2]], np.float32))

    def _indexes(self, paper: np.ndarray, text: str, ink: Colour) -> list[Imprint]:
        extent, size, inset = artwork.extent(paper), self._index_size * self._scale, self._inset * self._scale
        mask = self._mask(text, size, extent[0] * 0.42)
        number = str(self._rng.integers(1, 13))
        value = sized(self._typeface.ink(number), size * self._rng.uniform(0.5, 0.75))
        drop = size * self._rng.uniform(1.15, 1.9)
        glyphs = []
        for turned, right in ((False, False), (True, False), (False, True), (True, True))[: self._corners]:
            across = inset + max(mask.shape[1], size * 0.7) / 2
            place = np.array([extent[0] - across if right else across, inset + size / 2])
            (x, y), turns, down = (extent - 1 - place, 2, -drop) if turned else (place, 0, drop)
            glyphs.append(
                Imprint(text, Role.INDEX, x, y, size, 90 * turns, stamp(paper, np.rot90(mask, turns), x, y, ink))
            )
            if self._values:
                points = stamp(paper, np.rot90(value, turns), x, y + down, ink)
                glyphs.append(Imprint(number, Role.DECOY, x, y + down, value.shape[0], 90 * turns, points))
        return glyphs

    def _flank(self, blank: np.ndarray, ink: Colour) -> np.ndarray:
        paper = blank.copy()
        self._main(paper, str(self._rng.choice(list(ascii_uppercase))), ink)
        return cut_out(np.ascontiguousarray(np.rot90(paper, int(self._rng.integers(4)))), self._radius * self._scale)
