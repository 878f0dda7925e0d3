"""What cards would score, as evidence of how they were laid."""

from functools import lru_cache

from companion.games.moves import BUTTERFLY, UNREAD
from companion.games.otto import scoring
from companion.referee.otto.sight import Stack
from companion.words import Judge

NO_WORD = 3.0  # negative log odds of a play that makes none
FURTHER_TURN = 1.0
LENGTHS = range(scoring.SHORTEST_WORD, 13)
MOST_CARDS = 4  # in one play, as far as this evidence goes


class Words:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self.points = lru_cache(maxsize=512)(self._points)

    def cost(self, table: Stack, cards: Stack) -> float:
        """Of laying these cards in this order: in one turn, in several, or to finish the turn of the card before."""
        if not cards or not table or len(cards) > MOST_CARDS:
            return 0.0
        finishes = len(table) > 1 and self.points(table[:-1], table[-1:] + cards)
        return min(self._in_turns(table, cards), FURTHER_TURN if finishes else NO_WORD * len(cards))

    def _in_turns(self, table: Stack, cards: Stack) -> float:
        if not cards:
            return 0.0
        return min(
            NO_WORD * (not self.points(table, cards[:count]))
            + FURTHER_TURN * (count < len(cards))
            + self._in_turns(table + cards[:count], cards[count:])
            for count in range(1, len(cards) + 1)
        )

    def _points(self, table: Stack, cards: Stack) -> int:
        spans = scoring.spans(table, cards, LENGTHS, best_mark=False)
        return next((span.points for span in spans if self._allows(span.pattern)), 0)

    def _allows(self, pattern: str) -> bool:
        if UNREAD in pattern:
            return False
        return self._judge.best_match(pattern) is not None if BUTTERFLY in pattern else self._judge.allows(pattern)
