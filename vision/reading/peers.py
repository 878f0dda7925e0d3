"""What the sure cards say of another: one deck has one size of letter and of card, and few colours of paper."""

from collections.abc import Sequence

import numpy as np

from vision.reading.namer import Glyph

PLAIN_FACE = 0.38  # the finder's score
SAME_CARD = 0.5  # letter heights
NEAREST = 6  # cards that give the size at a place, since it changes across a slanting picture
MANY = 12  # cards, among which a paper has to be seen twice: two scratches would vouch for each other

BESIDE = 1.5  # cards, from the middle of one to that of its neighbour in a chain

# Log-odds that a card lies there.
FITTING = 1.5
ALONE_ON_A_CARD, ALONE = -2.0, -3.0
MOST_AGAINST_EACH = 2.0  # by one sure card
NO_FACE = 1.5  # where the others have one
OTHER_PAPER, OTHER_WIDTH, NO_EDGE, FAR = 4.0, 3.0, 3.5, 3.0  # each at its worst
OTHER_SIZE = 9.0  # for each unit of the logarithm of the ratio

# From where each of those begins to count, to where it is at its worst.
SAME_SIZE = 0.2  # the logarithm of a ratio
WIDTHS = (0.25, 0.5)  # the same
PAPERS = (0.12, 0.37)  # the same, of colours
EDGES = (0.2, 0.5)  # the share of the crop's rim that is paper, over that of the other cards
LETTERS_APART = (5, 10)  # letter heights
CARDS_APART = (1.4, 3.0)  # cards


def _ramp(value: float, between: tuple[float, float]) -> float:
    return min(1.0, max(0.0, float(value - between[0]) / (between[1] - between[0])))


def _oddness(tints: np.ndarray) -> np.ndarray:
    return np.ptp(tints, axis=-1) + 0.4 * abs(tints.mean(axis=-1))  # shadows change brightness most


class Peers:
    def __init__(self, cards: Sequence[Glyph], *, are_cards: bool) -> None:
        """They `are_cards` if the finder saw a card around each, as it does not around tiles or in a row."""
        self.cards, self.are_cards = cards, are_cards
        self._places = np.array([card.pose.centre for card in cards]).reshape(-1, 2)
        self._sizes = np.log([card.size for card in cards])
        self._papers = np.array([card.paper for card in cards]).reshape(-1, 3)
        self._other_paper = OTHER_PAPER
        if are_cards:
            # The more cards have a paper of their own, the less a new one surprises.
            lone = ((_oddness(self._papers[:, None] - self._papers) < PAPERS[0]).sum(axis=1) < 2).sum()
            self._other_paper = min(OTHER_PAPER, 1 + float(np.log((len(cards) + 1) / (lone + 0.5))))
            self._endless = sorted(card.endless for card in cards)[3 * len(cards) // 4]

    def near(self, place: np.ndarray, count: int = 3) -> list[Glyph]:
        return [self.cards[k] for k in np.hypot(*(self._places - place).T).argsort()[:count]]

    def support(self, glyph: Glyph) -> float:
        """Log-odds to add to the networks' own."""
        distances = np.hypot(*(self._places - glyph.pose.centre).T) / glyph.pose.size
        others = distances.argsort()[np.count_nonzero(distances < SAME_CARD) :]
        alone = ALONE_ON_A_CARD if glyph.faced > 0.5 or (not glyph.is_main and glyph.chance > 0.7) else ALONE
        if not len(others):
            return alone
        misfits = np.sort(abs(np.log(glyph.size) - self._sizes[others[:NEAREST]]))
        against = OTHER_SIZE * max(0, misfits[len(misfits) // 3] - SAME_SIZE)
        tints = np.sort(_oddness(self._papers[others] - glyph.paper))
        paper = _ramp(tints[int(self.are_cards and len(others) >= MANY)], PAPERS)
        against += self._other_paper * paper
        if not self.are_cards:
            against += FAR * _ramp(distances[others[0]], LETTERS_APART)
        else:
            nearest = [self.cards[k] for k in others[:3]]
            against += FAR * _ramp(cards_apart(glyph.pose.centre, nearest), CARDS_APART) * (0.5 + paper)
            against += OTHER_WIDTH * _ramp(min(abs(np.log(glyph.width / card.width)) for card in nearest), WIDTHS)
            against += NO_EDGE * _ramp(glyph.endless - self._endless, EDGES) * (0.4 + paper) + NO_FACE * (
                not glyph.faced
            )
        return max(FITTING - against, min(alone, -MOST_AGAINST_EACH * len(others)))  # an unlike card is no help


def cards_apart(place: np.ndarray, cards: Sequence[Glyph]) -> float:
    """From the nearest of them, in its own widths and heights: 1 where two cards just touch."""
    return min((float(np.hypot(*card.across_and_down @ (place - card.middle))) for card in cards), default=np.inf)
