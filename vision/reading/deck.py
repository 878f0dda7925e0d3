"""What the cards on the table have shown of their deck, with no lesson: its case, its sizes and its papers."""

from statistics import median

import numpy as np

from vision.cards import SURE
from vision.reading import labels
from vision.reading.labels import LABELS
from vision.reading.namer import Glyph
from vision.reading.peers import PLAIN_FACE, Peers
from vision.reading.presence import LIKELY

_SMALL = [LABELS.index(letter) for letter in labels.SMALL_LETTERS]
_CAPITAL = [LABELS.index(letter.upper()) for letter in labels.SMALL_LETTERS]
# Of a small letter's ink, in heights of a capital. The rest are about as tall as one.
_HEIGHTS = dict.fromkeys("ACEMNORSUVWXZ", 0.75) | {"J": 1.28, "T": 0.88}
SEEN_BY_NAMER = 0.11  # the share of small letters in its training
STRAY = 0.003  # the odds of a letter in another case than its deck's
TELLING_FOUND = 0.4  # the finder's score


def _case(small: str) -> np.ndarray:
    """By how much each label is likelier in a deck that prints those letters small than it was in training."""
    odds = np.ones(len(LABELS))
    is_small = np.array([letter in small for letter in labels.SMALL_LETTERS])
    odds[_SMALL] = np.where(is_small, 1, STRAY) / SEEN_BY_NAMER
    odds[_CAPITAL] = np.where(is_small, STRAY, 1) / (1 - SEEN_BY_NAMER)
    return odds


CASES = np.array([_case(""), _case("".join(labels.SMALL_LETTERS)), _case("aemnu")])  # capitals, small, unicase
CASE_SHARES = np.array([0.93, 0.06, 0.01])  # of decks
TELLING = 0.8  # the chance, by both networks, from which a glyph tells of its deck's case
REMEMBERED = 60  # cards
MOST_TOLD = 3.0  # log-odds, by one letter


class SeenDeck:
    def __init__(self) -> None:
        self._cases: dict[int, np.ndarray] = {}  # by label, so that a card seen for minutes counts once
        self._belief = CASE_SHARES
        self.peers = Peers([], are_cards=False)

    def in_one_case(self, glyphs: list[Glyph]) -> list[Glyph]:
        """With small letters as their capitals. The deck's case tells d from P upside down, n from U, and l from I."""
        if not glyphs:
            return []
        joints = np.array([glyph.joint for glyph in glyphs])
        chances = joints.sum(axis=2)
        letters = chances[:, 1 : 1 + 26 + len(_SMALL)]
        fits = np.log(letters @ CASES[:, 1 : 1 + letters.shape[1]].T + 1e-30)
        fits = np.maximum(fits - fits.max(axis=1, keepdims=True), -MOST_TOLD)
        for glyph, fit, chance in zip(glyphs, fits, letters.sum(axis=1), strict=True):
            if chance > TELLING and glyph.found > TELLING_FOUND:
                self._cases[glyph.best] = fit
        belief = np.log(CASE_SHARES) + sum(self._cases.values())
        self._belief = np.exp(belief - np.logaddexp.reduce(belief))
        weights = np.tile(self._belief @ CASES, (len(glyphs), 1))
        gains = (chances * weights)[:, 1:].sum(axis=1) / (chances[:, 1:].sum(axis=1) + 1e-30)
        weights[:, 1:] /= np.maximum(1, gains)[:, None]  # the right case makes no card
        joints *= (weights / (chances * weights).sum(axis=1, keepdims=True))[..., None]
        joints[:, _CAPITAL] += joints[:, _SMALL]
        joints[:, _SMALL] = 0
        strokes = ("I", "L") if self.is_small else ("I",)
        capitals = map(Glyph.with_joint, glyphs, joints)
        return [glyph.but(short=self.height_of(glyph.label), stroke=glyph.label in strokes) for glyph in capitals]

    @property
    def is_small(self) -> bool:
        """Whether it prints small letters."""
        return bool(self._belief[1] > 0.5)

    def height_of(self, letter: str) -> float:
        """Of its ink, in heights of a capital."""
        return _HEIGHTS.get(letter, 1.0) if self.is_small else 1.0

    def learn(self, cards: list[Glyph]) -> None:
        sure = [card for card in cards if card.chance > SURE and card.faced > PLAIN_FACE and card.odds > LIKELY]
        if sure:
            self.peers = Peers([*self.elsewhere(sure), *sure][-REMEMBERED:], are_cards=True)

    def elsewhere(self, glyphs: list[Glyph]) -> list[Glyph]:
        """The sure cards of earlier readings that lay where none of these does."""
        places = np.array([glyph.pose.centre for glyph in glyphs]).reshape(-1, 2)
        return [card for card in self.peers.cards if (np.hypot(*(places - card.pose.centre).T) > card.size / 2).all()]

    def letter_size(self, place: np.ndarray) -> float:
        """In pixels, at that place; in a deck of small letters, between a short one and a tall one."""
        return median(card.size for card in self.peers.near(place)) * self.height_of("O") ** 0.5
