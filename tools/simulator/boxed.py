"""Decks as publishers design them: bold artwork behind thin, outlined or small letters."""

from dataclasses import replace

import cv2
import numpy as np

from tools.simulator import artwork, patterns, photographs, typefaces
from tools.simulator.decks import Deck, Kind
from tools.simulator.sprites import (
    Colour,
    Imprint,
    Role,
    any_colour,
    blend,
    brightness,
    hsv,
    ink_for,
    mixed,
    pale_colour,
    sheet,
    stamp,
)
from tools.simulator.typefaces import CAP_HEIGHT, PORTABLE, Families
from vision.reading.labels import SMALL_LETTERS

STANDS_OUT = 55  # grey levels between a letter and every colour behind it; with less, the letter gets an outline
UNICASE = "AEMNU"  # the capitals that a unicase face draws as small letters


class BoxedDeck(Deck):
    """A random design. Its glyphs' text is as printed, so small letters come as small letters."""

    def __init__(
        self,
        rng: np.random.Generator,
        families: Families = PORTABLE,
        *,
        held_out: bool = False,
        motif: artwork.Motif | None = None,
        detail: float = 48,
    ) -> None:
        self.case = str(rng.choice(["capitals", "small", "unicase"], p=[0.66, 0.29, 0.05]))
        super().__init__(rng, Kind.CARDS, families, held_out=held_out, motif=motif, detail=detail)
        rng = self._rng
        self._typeface = typefaces.pick(rng, families)
        while self.case != "capitals" and not typefaces.has_small_letters(self._typeface):
            self._typeface = typefaces.pick(rng, families)
        self._weight = rng.choice([0, 0, 0, 1])
        if rng.random() < 0.25 and self.case == "capitals":
            self._typeface = typefaces.thinnest(families[rng.integers(len(families))])
            self._weight = typefaces.stroke(self._typeface) < 0.055
        self._effect = rng.choice(["flat", "edged", "hollow", "raised", "shaded"], p=[0.55, 0.27, 0.04, 0.09, 0.05])
        if self._is_faint:
            self._effect = "edged"
        elif self._effect == "hollow" and typefaces.stroke(self._typeface) < 0.15:
            self._effect = "flat"
        self._edge = rng.uniform(0.03, 0.085)  # letter heights
        self._reversed = rng.random() < 0.65
        self._corners *= rng.random() < 0.6
        self._values &= rng.random() < 0.5
        self._on_baseline = rng.random() < 0.5
        self._rule = rng.uniform((0.75, 0.15, 0.015), (1.25, 0.4, 0.08)) * (rng.random() < 0.08 + 0.4 * self._is_small)
        self._rule_ink = any_colour(rng) if rng.random() < 0.6 else None
        self._pictured = rng.random() < 0.1

    @property
    def _is_small(self) -> bool:
        return self.case == "small"

    def _print_stock(self, held_out: bool, only: artwork.Motif | None) -> list[tuple[np.ndarray, Colour]]:
        """One design in one colour or in several, with an ink that stands out on all of it if there is one."""
        rng, choices = self._rng, patterns.HELD_OUT_PATTERNS if held_out else patterns.PATTERNS
        blank = sheet(self.width * self._scale, self.height * self._scale, white := pale_colour(rng))
        size = artwork.extent(blank)
        pattern = patterns.of_motifs((only,)) if only else choices[rng.integers(len(choices))]
        mask = patterns.printed(rng, pattern, *blank.shape[1::-1])
        if rng.random() < (0.55 if self._is_small else 0.03):
            mask[:] = 0
        elif rng.random() < 0.12:  # a clear panel for the letter
            panel = artwork.ring(rng.choice([4, 6, 40, 40])) * self.letter_size * self._scale * rng.uniform(0.7, 1)
            artwork.patch(mask, size / 2 + panel, (0, 0, 0))
        scheme = rng.choice(["on white", "two tones", "two hues"], p=[0.55, 0.3, 0.15])
        saturation, value, other = rng.uniform((0.35, 0.6, 0), (0.95, 1, 1))
        rim = round(size[0] * rng.uniform(0.03, 0.16)) * (rng.random() < 0.6)
        grounds = []
        for hue in rng.random(5 if rng.random() < 0.7 else 1):
            dye = hsv(hue, saturation, value)
            if scheme == "on white":
                grounds.append((white, dye))
            elif scheme == "two tones":
                grounds.append((dye, hsv(hue, min(1, saturation + other / 4), value * (0.5 + 0.35 * other))))
            else:
                grounds.append((dye, hsv(hue + other, saturation, value)))
        dark = hsv(rng.random(), rng.uniform(0, 0.9), rng.uniform(0, 0.5) ** 2 + 0.25 * (rng.random() < 0.2))
        behind = np.array([[brightness(colour) for colour in pair[: 1 + mask.any()]] for pair in grounds])
        gaps = [abs(behind - brightness(ink)).min(axis=1).mean() for ink in (dark, white)]
        ink, self._is_faint = (dark, white)[int(np.argmax(gaps))], max(gaps) < STANDS_OUT
        stock = []
        for ground, dye in grounds:
            paper = sheet(size[0], size[1], ground)
            blend(paper, dye, mask, 0, 0)
            if rim:
                cv2.rectangle(paper, (0, 0), paper.shape[1::-1], white, rim)
            stock.append((paper, ink if mask.any() else ink_for(rng, ground, other < 0.4)))
        return stock

    def _printed(self, text: str) -> str:
        return (
            text.lower()
            if len(text) == 1 and (self._is_small or (self.case == "unicase" and text in UNICASE))
            else text
        )

    def _as_printed(self, glyph: Imprint, text: str) -> Imprint:
        """A small letter's size is the height of its ink; and one like its capital is taken for that."""
        if not text.islower():
            return glyph
        height = self._typeface.ink(text).shape[0] / CAP_HEIGHT
        return replace(glyph, text=text if text in SMALL_LETTERS else text.upper(), size=glyph.size * height)

    def _main(self, paper: np.ndarray, text: str, ink: Colour) -> Imprint:
        rng, (width, height), text = self._rng, artwork.extent(paper), self._printed(text)
        size = min(self.letter_size * self._scale, width * (0.48 if len(text) == 2 else 1))
        x, y = width / 2, height * (0.5 + self._rise)
        if self._pictured:
            y = height * 0.36
            artwork.drawing(paper, int(rng.choice(photographs.EMOJI)), x, height * 0.8, height * 0.3)
        if self._rule.any():
            drop, reach, pen = self._rule * (size, width, size)
            ends = np.array([[x - reach, y + drop], [x + reach, y + drop]])
            artwork.line(paper, ends, self._rule_ink or ink, pen)
        if text.islower() and not self._is_small:
            size *= CAP_HEIGHT / self._typeface.ink(text).shape[0]
        mask = np.pad(self._mask(text, size, width * 0.88), 8)
        if self._is_small and self._on_baseline:
            y += (size - (mask.shape[0] - 16) / 1.1) / 2 + size * 0.28 * (text in "gjpqy")
        points = self._lettered(paper, mask, x, y, size, ink)
        return self._as_printed(Imprint(text, Role.MAIN, x, y, size, 0, points), text)

    def _lettered(
        self, paper: np.ndarray, mask: np.ndarray, x: float, y: float, size: float, ink: Colour
    ) -> np.ndarray:
        opposite: Colour = (25, 20, 20) if brightness(ink) > 128 else (245, 245, 245)
        outside = cv2.distanceTransform((mask < 128).view(np.uint8), cv2.DIST_L2, 3)
        swollen = cv2.convertScaleAbs(np.clip(max(1.2, self._edge * size) + 1 - outside, 0, 1), alpha=255)
        match self._effect:
            case "edged":
                inner, outer = (opposite, ink) if self._reversed else (ink, opposite)
                stamp(paper, swollen, x, y, outer)
                return stamp(paper, mask, x, y, inner)
            case "hollow":
                return stamp(paper, cv2.subtract(swollen, mask), x, y, ink)
            case "raised":
                for depth in np.linspace(0.3, 1.2, 4) * self._edge * size:
                    stamp(paper, mask, x + depth, y + depth, mixed(ink, opposite, 0.6 + 0.4 * self._reversed))
            case "shaded":
                stamp(paper, swollen, x, y, ink)
                fill = sheet(mask.shape[1] + 1, mask.shape[0] + 1, mixed(ink, any_colour(self._rng), 0.8))
                blend(fill, ink, patterns.printed(self._rng, patterns.checks, *fill.shape[1::-1]), 0, 0)
                return stamp(paper, mask, x, y, fill)
        return stamp(paper, mask, x, y, ink)

    def _indexes(self, paper: np.ndarray, text: str, ink: Colour) -> list[Imprint]:
        text = self._printed(text) if self._is_small else text
        glyphs = super()._indexes(paper, text, ink)
        return [self._as_printed(glyph, text) if glyph.role is Role.INDEX else glyph for glyph in glyphs]
