"""Whole games, played through the real rules before anyone acts them out."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np

from companion.games.otto.best_play import best_plays
from companion.games.otto.row import Pair, Strip, showing, touching_slots
from companion.games.wordspiel.rules import trades_left
from companion.rules.commands import Enter
from companion.rules.decide import decide
from companion.rules.fold import fold
from companion.rules.header import Header
from companion.rules.moves import Card, Challenge, Clear, Draw, Flip, Move, Pass, Play, Start, Trade
from companion.rules.state import Game
from companion.words import Judge
from vision.signs import BUTTERFLY

COMMON_LETTERS = "AAABCDDEEEEFGHIILLMNNOOPRRSSTTTUWY"
LONGEST_CHAIN = 42  # cards; the table then makes room
LONGEST_ROW = 26  # slots; a longer row is cleared
TALLEST_HEAP, TIDY = 14, 0.2  # cards in a row, and the chance each turn that a row with more is cleared
FARTHEST_SLOT = 14  # from the first card, where the table ends
EVERYDAY_WORDS, INSPIRED = 15_000, 0.12  # the second is the share of turns in which any word may come to mind


class Script:
    """`child` is the player whose cards lie face up, if any. A child neither trades nor takes a play back."""

    def __init__(
        self, rng: np.random.Generator, judge: Judge, header: Header, happens: Callable[[str], bool], child: str
    ) -> None:
        self._rng, self._judge, self._happens, self._child = rng, judge, happens, child
        self.game = Game(header)

    def wordspiel(self) -> Game:
        while not self.game.finished:
            self._enter(Start((Card(some_letter(self._rng)),)))
            while self.game.position.playing:
                self._between_turns()
                self._wordspiel_turn()
        return self.game

    def otto(self, faces: Iterator[str]) -> tuple[Game, dict[str, list[Card]]]:
        """The game, and the cards that are left in each hand."""
        rng, header = self._rng, self.game.header
        hands = {name: [Card(face) for face in islice(faces, header.house.hand)] for name in header.players}
        self._enter(Start((Card(next(faces)),)))
        while not self.game.finished:
            table = self.game.position.table
            heaped = len(table) > TALLEST_HEAP and rng.random() < TIDY
            if heaped or max(row := showing(table)) - min(row) >= LONGEST_ROW:
                self._enter(Clear())
            player = self.game.position.turn
            hands[player].append(Card(next(faces)))
            cards = () if rng.random() < 0.08 else self._otto_cards(hands[player])
            for laid in cards:
                hands[player].remove(Card(laid.face))
            self._enter(Play(player, cards) if cards else Pass(player))
        return self.game, hands

    def _after(self, move: Move) -> Game:
        return fold(self.game, decide(self.game, Enter(move, id=f"true-{len(self.game.steps)}"), self._judge))

    def _enter(self, move: Move) -> None:
        self.game = self._after(move)

    def _vocabulary(self) -> float:
        """How many words the player thinks of this time."""
        return math.inf if self._rng.random() < INSPIRED else EVERYDAY_WORDS

    def _between_turns(self) -> None:
        position = self.game.position
        lying = len(position.table)
        if position.pile < 8 or lying > LONGEST_CHAIN or (lying > 16 and self._happens("reshuffle")):
            self._enter(Clear())
        player = str(self._rng.choice([name for name in position.players if name != position.turn]))
        most = min(trades_left(position, player), position.hands[player])
        if most and player != self._child and self._happens("trades"):
            self._enter(Trade(player, int(self._rng.integers(most)) + 1))

    def _wordspiel_turn(self) -> None:
        rng, position = self._rng, self.game.position
        player, held = position.turn, position.hands[position.turn]
        luck = rng.random()
        called = luck > 0.4 and player != self._child and self._happens("challenge")
        if called or (luck > 0.4 and self._happens("bluff")):
            count = min(held, int(rng.integers(1, 5)))
            for _ in range(10):
                game = self._after(Play(player, tuple(Card(some_letter(rng)) for _ in range(count))))
                if not game.steps[-1].valid:
                    self.game = game
                    return self._enter(Challenge(stands=False)) if called else None
        letters = find_play(rng, self._judge, "".join(card.face for card in position.table), held, self._vocabulary())
        if luck < 0.12:
            return self._enter(Draw(player))
        if luck < 0.22 or not letters:
            return self._enter(Flip(player, (Card(some_letter(rng)),)))
        return self._enter(Play(player, tuple(map(Card, letters))))

    def _otto_cards(self, hand: Sequence[Card]) -> tuple[Card, ...]:
        rng, table = self._rng, self.game.position.table
        if self._happens("bluff"):
            slots = [slot for slot in touching_slots(table)[3:-3] if abs(slot) <= FARTHEST_SLOT]
            return (Card(hand[-1].face, int(rng.choice(slots))),)
        vocabulary = self._vocabulary()
        # People do not see every play that their hand allows.
        for laid in (2, 1, 1, 1, 1) if rng.random() < 0.3 else (1, 1, 1, 1):
            tried = [hand[index] for index in rng.permutation(len(hand))[:laid]]
            plays = [
                play.cards
                for play in best_plays(table, tried, self._judge, limit=12)
                if len(play.cards) == laid
                and self._judge.rank(play.word) < vocabulary
                and all(abs(card.slot) <= FARTHEST_SLOT for card in play.cards)
            ]
            if plays:
                return plays[rng.integers(min(3, len(plays)))]
        return ()


def some_letter(rng: np.random.Generator) -> str:
    return COMMON_LETTERS[rng.integers(len(COMMON_LETTERS))]


def find_play(rng: np.random.Generator, judge: Judge, chain: str, most: int, vocabulary: float) -> str:
    for _ in range(6):
        stem, count = chain[-int(rng.integers(1, 4)) :], min(most, int(rng.choice([1, 1, 2, 2, 3, 3, 4, 5])))
        words = [word for word in islice(judge.matching(stem + "?" * count), 12) if not judge.is_offensive(word)]
        if words := [word for word in words if judge.rank(word) < vocabulary]:
            return words[rng.integers(len(words))][len(stem) :]
    return ""


def home_made_faces(rng: np.random.Generator, judge: Judge) -> Iterator[str]:
    """Otto cards without end, whose pairs come from common words."""
    words = list(islice(judge.matching("?????"), 600))

    def pair() -> Pair:
        start = int(rng.integers(4))
        characters = list(words[rng.integers(len(words))][start : start + 2])
        if rng.random() < 0.05:
            characters[rng.integers(2)] = BUTTERFLY
        return Pair("".join(characters), int(rng.choice([1, 2, 3], p=[0.8, 0.14, 0.06])))

    while True:
        yield str(Strip(pair(), pair()))
