"""How each game looks, and how its cards are tapped in."""

from dataclasses import dataclass
from string import ascii_uppercase

from companion.games import catalog
from companion.rules.moves import Card, Play
from companion.rules.position import Position, Span
from companion.rules.state import Game
from companion.web import fields


@dataclass(frozen=True)
class Board:
    """The face-up cards, and what to point out on them."""

    cards: tuple[Card, ...] = ()
    cleared: int = 0  # earlier cards of the round that have left the table
    new: int = 0  # the last this many were laid by the latest turn
    word: Span | None = None
    origins: tuple[tuple[str, int], ...] = ()  # each card's entry and its index there, where a tap may correct it

    def is_lit(self, place: int) -> bool:
        return self.word is not None and self.word.start <= place < self.word.stop

    def is_new(self, index: int) -> bool:
        return index >= len(self.cards) - self.new


@dataclass(frozen=True)
class DrawnCharacter:
    """A character that shows on the table."""

    text: str
    lit: bool = False
    new: bool = False


@dataclass(frozen=True)
class Key:
    """One tap that corrects a card."""

    label: str
    face: str  # what the card becomes, as a record writes it


@dataclass(frozen=True)
class TypedPlay:
    readings: list[Play]  # the likeliest first
    clear: bool = True  # if not, the person has to pick one


class GameView:
    """As it stands, it serves a line of single letter cards. A game's `view.py` overrides what differs."""

    template = "parts/letter_cards.html"  # with the macros drawing, closeup, preview and entry
    counts_pile = False  # the pile's end is the game's end, so it is shown and can be declared
    slides = False  # a card that is typed in is then dragged to its place
    scores_hands = False  # a round can be scored from a photograph of the leftover hands
    judges_chain = False  # a challenge is settled by the end of the chain that its `photo.chain_of` finds
    usual_points: tuple[int, ...] = ()  # for a missed turn, offered with one tap
    hint_label, finish_note = "web_words.hint", "web_turns.finish-rounds"  # messages

    def glyphs(self, board: Board) -> list[DrawnCharacter]:
        """First to last."""
        return [
            DrawnCharacter(card.face, board.is_lit(board.cleared + index), board.is_new(index))
            for index, card in enumerate(board.cards)
        ]

    def characters(self, card: Card) -> tuple[str, ...]:
        return (card.face,)

    def corrections(self, card: Card, at: int) -> list[Key]:
        """For the character with this index."""
        return [Key(letter, letter) for letter in ascii_uppercase]

    def typed_cards(self) -> str:
        """What the `entry` macro's fields hold, as a record writes it."""
        return fields.text("letters")

    def typed_play(self, game: Game) -> TypedPlay:
        """What those fields may mean as the next play."""
        return TypedPlay([Play("", game.rules.parse_cards(self.typed_cards()))])

    def tips(self, game: Game) -> list[str]:
        """The rules that matter at this moment of a round."""
        return []

    def trades_left(self, position: Position, player: str) -> str:
        """A sentence, where the game limits trading."""
        return ""


def view_of(game: str) -> GameView:
    plugin = catalog.find(game)
    return plugin.part("view").VIEW if plugin.has("view") else GameView()
