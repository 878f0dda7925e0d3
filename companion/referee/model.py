"""What a game tells the referee: what lies on its table, and what its turns are made of. The rest is shared."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from companion.games import catalog
from companion.referee.accounts import Account, Ending, OpenTurn
from companion.referee.contract import Ask, Message, Question
from companion.referee.evidence import DeckVisit, Laid
from companion.referee.pace import pause_density
from companion.rules.advance import advance
from companion.rules.events import Entry
from companion.rules.header import Header
from companion.rules.judging import ruling_on, spans_of
from companion.rules.moves import Card, Play
from companion.rules.position import Position
from companion.rules.state import Game, Step
from companion.words import Judge
from vision.observation import Arm, Observation
from vision.signs import UNREAD

EVERYDAY, OBSCURE = 8_000, 80_000  # ranks of words: those that everybody thinks of, and those that hardly anyone does
UNEXPLAINED = 1e-3  # the chance of a count that is wrong for no reason that was seen
BLUFF = 0.06  # the share of plays that make no word


@dataclass(frozen=True)
class ShownHand:
    """Cards that lie face up apart from those in play."""

    arm: Arm  # the side of the table that they lie on
    ids: tuple[int, ...]
    whole: bool  # no further card can be hidden beside them
    new: bool  # they were laid out after the last turn, and have not lain there all along


@dataclass(frozen=True)
class Ledger:
    """The round's cards, as the map has shown them."""

    round: int = 0  # rises with each new beginning
    laid: tuple[Laid, ...] = ()  # in order, from the first card; also those that were cleared away
    taken_back: tuple[tuple[Laid, ...], ...] = ()
    cleared: int = 0
    ended: bool = False  # the table looks as it does after a round
    pile_gone: bool = False
    shown: tuple[ShownHand, ...] = ()
    gathered: bool = False  # many cards have gone since the last was laid, to make room or because the round is over
    is_cut: bool = False  # the film stops here, and nobody has just spoken


class Model(ABC):
    draws_a_turn = 0  # cards that every turn takes from the pile, where the pile ends the round
    takes_out_of_turn: float  # how often a second somebody else takes a card
    scores_by_counts = False  # the cards left in hand are the whole score, so every round ends by counting them
    was_misread = False  # people have had to put the table right, so a card may have gone unseen as well
    asks: Sequence[Ask]  # the questions that can settle a doubt about its turns
    worth_asking: float  # the doubt that an answer has to be expected to settle

    def __init__(self, header: Header, judge: Judge) -> None:
        self.use(header, judge)

    def use(self, header: Header, judge: Judge) -> None:
        self.header, self.judge, self.rules = header, judge, catalog.find(header.game).rules
        self.word = lru_cache(maxsize=4096)(self._word)

    # Its table

    @abstractmethod
    def see(self, seen: Observation, *, is_over: bool, is_settled: bool) -> Ledger:
        """When a round `is_over`, new cards may be leftovers. Once it `is_settled`, those that go are put away."""

    @abstractmethod
    def beyond(self, position: Position, since: float) -> int | None:
        """The index of the first laid card that this position lacks. None if the table is another one altogether.

        People have spoken for the position, at the time `since`.
        """

    @abstractmethod
    def correct(self, key: int, card: Card) -> None:
        """A person says that a laid card is this one."""

    @abstractmethod
    def doubted_table(self) -> Question | None:
        """The `table` question, if that is worth asking. It has no id yet."""

    @abstractmethod
    def hear_table(self, shown: Mapping[str, str], answer: Mapping[str, str]) -> None: ...

    @abstractmethod
    def warnings(self, seen: Observation) -> tuple[Message, ...]: ...

    # Its turns

    @abstractmethod
    def draws_first(self, held: int) -> float:
        """The share of turns that begin at the deck, for a player who holds so many cards."""

    @abstractmethod
    def lays_first(self, held: int, missed: float) -> float:
        """The chance that the first thing seen of a turn is a card being laid."""

    def is_undecided(self, turn: OpenTurn) -> bool:
        """Whether nothing can be said of this turn until it goes on or the next begins."""
        return False

    def is_guess(self, game: Game, step: Step) -> bool:
        """Whether a score that rests on this entry needs a person's word, however well it was seen."""
        return False

    @abstractmethod
    def goes_on(self, turn: OpenTurn, seconds: float | None) -> float:
        """The chance that the turn's next step is to lay a card, times the density of that pause."""

    @abstractmethod
    def draws_late(self, turn: OpenTurn, seconds: float) -> float:
        """The chance that the turn's next step is to take a card, times the density of that pause."""

    @abstractmethod
    def endings(self, turn: OpenTurn, before: tuple[Card, ...], cards: tuple[Card, ...]) -> Sequence[Ending]:
        """What the turn can have been, if it ends here. `before` is what lay on the table."""

    @abstractmethod
    def is_over(self, account: Account) -> bool: ...

    @abstractmethod
    def played_on(self, account: Account, name: str, players: Sequence[str]) -> Iterator[Account]:
        """The round went on although this account has it over, so its count was wrong."""

    @abstractmethod
    def concluded(self, account: Account, ledger: Ledger, players: Sequence[str]) -> Iterator[Account]:
        """The account, weighed by what shows that the round has ended, and mended to fit that."""

    def _word(self, before: tuple[Card, ...], cards: tuple[Card, ...]) -> tuple[float | None, int]:
        """How readily these cards' word comes to mind, from 0 for none to 1, and its points. None if it is unread.

        Words only tell who laid which cards. They never change a letter.
        """
        players = self.header.players
        position = Position(players, players, round=1, turn=players[0], recent=before)
        play = Play(players[0], cards)
        ruling = ruling_on(play, spans_of(self.header, position, play), self.judge)
        points = advance(position, replace(Entry("", play), ruling=ruling), self.header).points
        words = [word for word in (ruling.word, *ruling.others) if word and word.valid]
        if not words:
            return None if any(UNREAD in card.face for card in (*before[-1:], *cards)) else 0.0, 0
        rank = min(OBSCURE if word.rare else self.judge.rank(word.text) for word in words)
        return EVERYDAY / min(max(rank, EVERYDAY), OBSCURE), points


@lru_cache(maxsize=64)
def like_a_draw(visit: DeckVisit) -> float:
    """Against any stop near the deck. A draw is on it and brief; squaring it or resting beside it takes longer."""
    seconds = max(visit.seconds, 0.3)
    return visit.on_deck**2 * (0.1 + 0.9 * pause_density(seconds, 0.7, 0.6) / pause_density(seconds, 1.1, 0.9))


def shows_back(visit: DeckVisit, chance: float | None = None) -> float:
    """How likely that visit looks as it did, if a card's back is seen to leave with that chance, or as in a draw."""
    chance = visit.back_shows if chance is None else chance
    return 1.0 if visit.carried is None else chance if visit.carried else 1 - chance
