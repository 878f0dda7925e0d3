"""How each game looks, and how its cards are tapped in. The catalog names a game's module here, and its template."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pkgutil import resolve_name

from companion.games import catalog
from companion.rules.moves import Card, Play
from companion.rules.position import Span
from companion.rules.state import Game
from companion.words import Judge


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
class Glyph:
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


class GameView(ABC):
    """Its template has the macros drawing, closeup, preview, entry and emblem."""

    template: str
    counts_pile: bool  # the pile's end is the game's end, so it is shown and can be declared
    slides: bool  # a card that is typed in is then dragged to its place
    scores_hands: bool  # a round can be scored from a photograph of the leftover hands
    usual_points: tuple[int, ...] = ()  # where words score, those that are offered with one tap

    @abstractmethod
    def glyphs(self, board: Board) -> list[Glyph]:
        """First to last."""

    @abstractmethod
    def characters(self, card: Card) -> tuple[str, ...]: ...

    @abstractmethod
    def corrections(self, card: Card, at: int) -> list[Key]:
        """For the character with this index."""

    @abstractmethod
    def typed_cards(self) -> str:
        """What the `entry` macro's fields hold, as a record writes it."""

    @abstractmethod
    def typed_play(self, game: Game, judge: Judge) -> TypedPlay:
        """What those fields may mean as the next play."""

    @abstractmethod
    def tips(self, game: Game) -> list[str]:
        """The rules that matter at this moment of a round."""

    @abstractmethod
    def photo_word(self, letters: str, marks: str, spread: bool) -> Span:
        """A run of characters in a photograph. `spread` says that it lies on more than two cards."""


def view_of(game: str) -> GameView:
    return resolve_name(f"{__name__}.{catalog.find(game).view}:VIEW")
