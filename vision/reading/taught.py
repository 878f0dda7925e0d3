"""Letters that someone has shown the reader. They are matched by embedding and by pixels; nothing is retrained."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from vision.reading.crops import axes
from vision.reading.labels import ANGLE_BINS, LABELS, NOTHING
from vision.reading.namer import BIN, Glyph, Pose
from vision.reading.prints import Match, Prints

BY_EMBEDDING = 0.3  # its share in a likeness; the rest is the pixels'
MOST_GAP = 0.3  # an embedding fails on a print that the namer takes for ornament, so its objection is limited
EVEN = 0.79  # the likeness that speaks neither for a letter nor against it
SAME = 0.85  # from here on the example also tells where exactly the card lies
SHARPNESS = 60.0  # log-odds for each unit of likeness
MOST_AGAINST = 3.5  # log-odds; a letter that the namer is sure of outlasts a poor example
RIVAL = 0.87  # the likeness granted to letters without an example, or one taught Q would claim every O
AGREED = 0.92  # an embedding this near to an example of the namer's own letter needs no further check
LEAST_KNOWN, GIANT = 5, 1.5  # so many recognised letters rule out what is so many times their size
MOST_CHECKED = 150  # glyphs of one picture
NAMER_SURE = 0.98  # its chance
LIKELY_INDEX = 0.65  # its chance
WORTH_MATCHING = 0.35  # the finder's score


class TaughtLetters:
    def __init__(self, letters: Sequence[str], prints: Prints, embeddings: np.ndarray, known: Collection[str]) -> None:
        """Each example has a letter (NO_LETTER for what is no card), a print, and an embedding for each of some turns.

        The `known` letters were shown on purpose, so what does not look like their examples is likely something else.
        """
        self._labels = np.array([LABELS.index(letter or NOTHING) for letter in letters])
        self._prints, self._embeddings = prints, embeddings
        self._floors = np.array([-MOST_AGAINST * (label in known) for label in LABELS])
        self._unshown = np.array([label not in letters for label in LABELS[1:]])

    def revise(self, glyphs: Sequence[Glyph], crops: np.ndarray, embeddings: np.ndarray) -> list[Glyph]:
        """The glyphs in the light of the examples. `crops` and `embeddings` are of their upright poses."""
        nearness = (self._embeddings @ embeddings.T).max(axis=1).T
        seen = {k for k, glyph in enumerate(glyphs) if self._agrees(glyph, nearness[k])}
        open_cases = [k for k, glyph in enumerate(glyphs) if k not in seen and _is_worth_checking(glyph, nearness[k])]
        revised = list(glyphs)
        for k in sorted(open_cases, key=lambda k: -glyphs[k].found)[:MOST_CHECKED]:
            matches = self._prints.matches(crops[k], np.argsort(-nearness[k])[:2].tolist())
            likeness = np.zeros(len(self._labels))
            for example, match in matches.items():
                gap = min(MOST_GAP, match.likeness - nearness[k, example])
                likeness[example] = match.likeness - BY_EMBEDDING * gap
            revised[k], best = self._weighed(glyphs[k], likeness), int(likeness.argmax())
            if likeness[best] > SAME and revised[k].best == self._labels[best]:
                revised[k] = _placed(revised[k], glyphs[k], matches[best])
                seen.add(k)
        return _without_giants(revised, [revised[k] for k in seen if revised[k].is_index < 0.5])

    def _agrees(self, glyph: Glyph, nearness: np.ndarray) -> bool:
        return bool(
            glyph.chance > NAMER_SURE and nearness.max() > AGREED and self._labels[nearness.argmax()] == glyph.best
        )

    def _weighed(self, glyph: Glyph, likeness: np.ndarray) -> Glyph:
        """A letter gains by looking like its example, and a known one loses by not doing so."""
        best = np.zeros(len(LABELS))
        np.maximum.at(best, self._labels, likeness)
        evidence = np.maximum(self._floors, SHARPNESS * (best - EVEN))
        chances = glyph.chances * np.exp(np.minimum(evidence, 0))
        chances += np.sqrt(glyph.chances + 1e-3) * np.expm1(np.maximum(evidence, 0))
        letters = chances[1:] * np.exp(self._unshown * SHARPNESS * np.clip(best.max() - EVEN, 0, RIVAL - EVEN))
        chances[1:] = letters * chances[1:].sum() / (letters.sum() + 1e-30)
        return replace(glyph, joint=np.outer(chances / chances.sum(), glyph.joint[glyph.best] / glyph.chance))


def _is_worth_checking(glyph: Glyph, nearness: np.ndarray) -> bool:
    if glyph.is_index > LIKELY_INDEX:
        return bool(nearness.max() > SAME)
    return glyph.found > WORTH_MATCHING or glyph.chance > 0.5


def _without_giants(glyphs: list[Glyph], known: list[Glyph]) -> list[Glyph]:
    """Recognised cards give the size of the deck's letters. A ring on the cloth may be just like its O, but larger."""
    if len({glyph.best for glyph in known}) < LEAST_KNOWN:
        return glyphs
    places, labels = np.array([glyph.pose.centre for glyph in known]), np.array([glyph.best for glyph in known])
    sizes = np.array([glyph.pose.size for glyph in known])

    def is_giant(glyph: Glyph) -> bool:
        distances = np.linalg.norm(places - glyph.pose.centre, axis=1) + 1e6 * (labels == glyph.best)
        return bool(glyph.pose.size > GIANT * np.sort(sizes[distances.argsort()[: 2 * LEAST_KNOWN]])[-2])

    nothing = np.full((len(LABELS), ANGLE_BINS), 1e-9)
    nothing[LABELS.index(NOTHING)] = 1 / ANGLE_BINS
    return [replace(glyph, joint=nothing) if is_giant(glyph) else glyph for glyph in glyphs]


def _placed(glyph: Glyph, before: Glyph, match: Match) -> Glyph:
    """At the example's centre and size; and at its angle, if the namer's was that of another letter."""
    upright, ((a, b), (c, d)) = before.upright, match.frame.tolist()
    centre = upright.centre + axes(upright.size, upright.angle) @ match.offset
    pose = Pose(centre, upright.size * abs(a * d - b * c) ** 0.5, glyph.pose.angle)
    joint = glyph.joint
    if glyph.best != before.best or before.chance < 0.5:
        turn = before.turn + np.degrees(np.arctan2(c - b, a + d))
        bins = np.maximum(
            0, 1 - abs((np.arange(ANGLE_BINS) - turn / BIN + ANGLE_BINS / 2) % ANGLE_BINS - ANGLE_BINS / 2)
        )
        joint = np.outer(glyph.chances, bins)
    return replace(glyph, pose=pose, joint=joint, found=max(glyph.found, 0.9))
