"""Letters that someone has shown the reader. They are matched by embedding and by pixels; nothing is retrained."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.cards import UNREAD, Image
from vision.reading.crops import axes
from vision.reading.labels import ANGLE_BINS, LABELS
from vision.reading.namer import BIN, Glyph, Pose
from vision.reading.prints import Match, Prints

BY_PIXELS = 0.7  # their share in a likeness; the rest is the embedding's
EVEN = 0.79  # the likeness that speaks neither for a letter nor against it
SAME = 0.85  # from here on the example also tells where exactly the card lies
SHARPNESS = 60.0  # log-odds for each unit of likeness
MOST_AGAINST = 5.0  # log-odds; a letter that the namer is sure of outlasts a poor example
AGREED = 0.92  # an embedding this near to an example of the namer's own letter needs no further check
MOST_CHECKED = 150  # glyphs of one picture


class TaughtLetters:
    def __init__(self, letters: Sequence[str], crops: Sequence[Image], embeddings: np.ndarray) -> None:
        """For each example its letter (UNREAD for what is no card), its crop, and its embedding in several poses."""
        self._labels = np.array([LABELS.index(letter) for letter in letters])
        self._embeddings = embeddings
        self._prints = Prints(crops)

    def revise(self, glyphs: Sequence[Glyph], crops: np.ndarray, embeddings: np.ndarray) -> list[Glyph]:
        """The glyphs in the light of the examples. `crops` and `embeddings` are of their upright poses."""
        nearness = (self._embeddings @ embeddings.T).max(axis=1).T
        open_cases = [k for k, glyph in enumerate(glyphs) if self._is_open(glyph, nearness[k])]
        revised = list(glyphs)
        for k in sorted(open_cases, key=lambda k: -glyphs[k].found)[:MOST_CHECKED]:
            matches = self._prints.matches(crops[k], np.argsort(-nearness[k])[:2].tolist())
            likeness = np.zeros(len(self._labels))
            for example, match in matches.items():
                likeness[example] = BY_PIXELS * match.likeness + (1 - BY_PIXELS) * nearness[k, example]
            revised[k], best = self._weighed(glyphs[k], likeness), int(likeness.argmax())
            if likeness[best] > SAME and revised[k].best == self._labels[best]:
                revised[k] = _placed(revised[k], glyphs[k], matches[best])
        return revised

    def _is_open(self, glyph: Glyph, nearness: np.ndarray) -> bool:
        """Whether the examples could have something to add that is worth a few milliseconds."""
        if glyph.chance > 0.98 and nearness.max() > AGREED and self._labels[nearness.argmax()] == glyph.best:
            return False
        if glyph.is_index > 0.65:
            return bool(nearness.max() > SAME)
        return glyph.found > 0.35 or glyph.chance > 0.5

    def _weighed(self, glyph: Glyph, likeness: np.ndarray) -> Glyph:
        """A letter gains by looking like its example and loses by not doing so. One without an example is left be."""
        evidence = np.zeros(len(LABELS))
        for label in set(self._labels.tolist()):
            worst = 0 if LABELS[label] == UNREAD else -MOST_AGAINST
            evidence[label] = max(worst, SHARPNESS * (likeness[self._labels == label].max() - EVEN))
        kept = glyph.chances * np.exp(np.minimum(evidence, 0))
        chances = kept + np.sqrt(glyph.chances + 1e-3) * np.expm1(np.maximum(evidence, 0))
        chances[0] += 0.02 * (glyph.chances - kept).sum()
        return replace(glyph, joint=np.outer(chances / chances.sum(), glyph.joint[glyph.best] / glyph.chance))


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
