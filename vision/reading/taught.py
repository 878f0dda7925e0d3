"""Letters that someone has shown the reader. They are matched by the namer's embedding, so nothing is retrained."""

from collections.abc import Sequence

import numpy as np

NEAR, FAR = 0.85, 0.6  # similarities at which an example counts in full, and not at all
SHARPNESS = 40.0


class TaughtLetters:
    def __init__(self, embeddings: np.ndarray, letters: Sequence[str]) -> None:
        """One letter for each row of unit vectors; a letter may have many."""
        self._embeddings = embeddings
        self._letters = np.array(letters)

    def adjust(self, embeddings: np.ndarray, probabilities: np.ndarray, labels: Sequence[str]) -> np.ndarray:
        """Moves each row of probabilities, whose columns are `labels`, towards the examples that it resembles."""
        if not len(embeddings):
            return probabilities
        alike = embeddings @ self._embeddings.T
        nearest = np.stack([alike.max(axis=1, where=self._letters == label, initial=-1) for label in labels], axis=1)
        best = nearest.max(axis=1, keepdims=True)
        votes = np.exp(SHARPNESS * (nearest - best))
        trust = np.clip((best - FAR) / (NEAR - FAR), 0, 1)
        return trust * votes / votes.sum(axis=1, keepdims=True) + (1 - trust) * probabilities
