"""Plays whole games of Otto with a printed deck, by players who know a limited vocabulary."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from companion.games.otto.best_play import best_plays
from companion.games.otto.row import showing, spelled
from companion.games.otto.rules import RULES
from companion.printing.decks import faces
from companion.rules.moves import Card
from companion.rules.position import Hint
from companion.words import Judge
from companion.words.patterns import PatternIndex
from tools.otto_deck.choosing import vocabulary

LONGEST_ROW = 36  # slots, or 58 cm; a longer row is cleared down to its last card


class Player(Judge):
    """Answers the best-play search from the words that a player knows."""

    def __init__(self, language: str) -> None:
        super().__init__(language, abbreviations=False)
        self._known = PatternIndex.of(vocabulary(language))

    def best_match(self, pattern: str) -> str | None:
        return next(self._known.matching(pattern), None)

    def next_characters(self, pattern: str, among: str) -> str:
        return self._known.next_characters(pattern, among)


Style = Callable[[Sequence[Card], Sequence[Card], Judge], Hint | None]


def keen(table: Sequence[Card], hand: Sequence[Card], player: Judge) -> Hint | None:
    """Finds the very best play, however many cards it takes."""
    return next(iter(best_plays(table, hand, player, limit=1)), None)


def casual(table: Sequence[Card], hand: Sequence[Card], player: Judge) -> Hint | None:
    """Lays one card a turn."""
    plays = filter(None, (keen(table, [card], player) for card in hand))
    return max(plays, key=lambda play: play.span.points, default=None)


@dataclass(frozen=True)
class Turn:
    seat: int
    play: Hint | None  # None for a pass


def play_game(player: Player, style: Style, seats: int, seed: int) -> Iterator[Turn]:
    pile = [Card(face) for face in faces("otto", player.languages[0])]
    random.Random(seed).shuffle(pile)
    hands = [[pile.pop() for _ in range(RULES.defaults.hand)] for _ in range(seats)]
    table = [Card(pile.pop().face, 0)]
    for turn in range(len(pile)):
        hand = hands[turn % seats]
        hand.append(pile.pop())
        play = style(table, hand, player)
        for card in play.cards if play else ():
            hand.remove(Card(card.face))
            table.append(card)
        if len(spelled(showing(table))) > LONGEST_ROW:
            table = table[-1:]
        yield Turn(turn % seats, play)
