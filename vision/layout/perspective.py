"""Places and directions as complex numbers, with the camera's foreshortening taken out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.cards import FoundCard

USUAL_ASPECT = 0.7  # a card's width over its height
STEEPEST_SQUEEZE = 0.4  # the squeeze of a view 60 degrees from vertical, and a little more


def centres(cards: Sequence[FoundCard]) -> np.ndarray:
    return np.array([complex(card.x, card.y) for card in cards])


def baselines(cards: Sequence[FoundCard]) -> np.ndarray:
    """The direction in which each letter reads."""
    return np.exp(1j * np.radians([card.angle for card in cards]))


@dataclass(frozen=True)
class Perspective:
    """A stretch that makes the table look as it does from above, near the cards."""

    squeeze: complex = 0j  # its size is the strength, and half its angle the direction in which lengths look longest

    @classmethod
    def under(cls, cards: Sequence[FoundCard]) -> "Perspective":
        """Measured on the cards' outlines. Cards without one are taken to be of the usual shape, seen from above."""
        if len(cards) < 4:
            return cls()
        usual = np.outer(baselines(cards), [0, USUAL_ASPECT, USUAL_ASPECT + 1j, 1j])
        corners = np.array(
            [[complex(*corner) for corner in card.outline] or shape for card, shape in zip(cards, usual, strict=True)]
        )
        # Cards that all face one way touch end to end as well as side by side. Made square, their steps are even.
        aspect = np.interp(abs(np.mean(baselines(cards) ** 2)), (0.75, 0.9), (USUAL_ASPECT, 1.0))
        across = (corners[:, 1] - corners[:, 0] + corners[:, 2] - corners[:, 3]) / aspect
        down = corners[:, 3] - corners[:, 0] + corners[:, 2] - corners[:, 1]
        leaning = np.mean((across**2 + down**2) / np.maximum(abs(across) ** 2 + abs(down) ** 2, 1e-9))
        squeeze = leaning / (1 + np.sqrt(max(0.0, 1 - abs(leaning) ** 2)))
        return cls(complex(squeeze * min(1.0, STEEPEST_SQUEEZE / max(abs(squeeze), 1e-9))))

    def flatten(self, points: np.ndarray) -> np.ndarray:
        return points - self.squeeze * np.conj(points)

    def directions(self, cards: Sequence[FoundCard]) -> np.ndarray:
        """The baselines on the table. A letter's angle is that of its upright stroke."""
        return np.exp(1j * np.angle(self.flatten(baselines(cards) * -1j) * 1j))
