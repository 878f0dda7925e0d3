"""Otto's turns: each takes a card from the pile, then lays a word or passes, until the pile is empty."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from companion.games.otto import row, scoring
from companion.games.otto.best_play import best_plays
from companion.rules.errors import Fault
from companion.rules.events import Entry, Source
from companion.rules.header import HouseRules
from companion.rules.moves import Card, Clear, Counts, Earn, Move, Pass, Pile, Play, Turn, cards_of
from companion.rules.position import Hints, Position, Span, added
from companion.rules.rules import LONGEST_WORD, Rules
from companion.rules.state import Game, Step
from companion.words import Judge

PRINTED_DECK = 60


class Otto(Rules):
    defaults = HouseRules(rounds=1, hand=3, deck=PRINTED_DECK, seconds=0)
    settings = (
        *("hand", "deck", "seconds", "languages"),
        *("best_mark", "secret_bluffs", "hints", "scores_only", "own_hands", "own_seconds"),
    )
    moves = (Pass, Earn)
    idle_turn = Pass
    shortest_word = scoring.SHORTEST_WORD
    lowest_wins = False
    not_spelled = "otto.not_in_row"

    def parse_cards(self, text: str, *, placed: bool = False) -> tuple[Card, ...]:
        return row.parse_cards(text, placed=placed)

    def write_cards(self, cards: tuple[Card, ...]) -> str:
        return " ".join(f"{card.face}@{card.slot}" for card in cards)

    def retyped(self, card: Card, text: str) -> Card:
        """It stays where it lies, unless the text gives a slot."""
        typed = super().retyped(card, text)
        return typed if "@" in text else replace(typed, slot=card.slot)

    def sequence(self, position: Position) -> str:
        return row.spelled(row.showing(position.table))

    def within_reach(self, position: Position, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        left, right = cards[-1].slot - LONGEST_WORD - row.WIDTH, cards[-1].slot + LONGEST_WORD + row.WIDTH
        topmost: dict[int, Card] = {}  # a card hides all of one that lies in the very same slots
        for card in reversed(position.table):
            if left < card.slot < right:
                topmost.setdefault(card.slot, card)
        return tuple(reversed(topmost.values()))

    def spans(self, position: Position, cards: tuple[Card, ...], house: HouseRules, lengths: range) -> list[Span]:
        return scoring.spans(self.within_reach(position, cards), cards, lengths, best_mark=house.best_mark)

    def fault(self, position: Position, move: Move) -> Fault | None:
        if not isinstance(move, Play):
            return None
        if fault := position.lacks(move.player, len(move.cards), drawn=1):
            return fault
        apart = row.first_apart(position.table, move.cards)
        return Fault.of("otto.apart", card=row.strip_of(apart.face).letters) if apart else None

    def question(self, entry: Entry) -> Fault | None:
        if isinstance(entry.move, Play) and entry.move.accepted and not entry.ruling.word:
            return Fault.question("games.which_word", player=entry.move.player)
        return None

    def apply(self, position: Position, move: Move, span: Span | None, points: int, house: HouseRules) -> Position:
        if isinstance(move, Turn):
            laid = 1 if isinstance(move, Earn) else len(cards_of(move))  # a guess, until the hands are counted
            return replace(
                position,
                hands=added(position.hands, move.player, 1 - laid),
                pile=position.pile - 1,
                points=added(position.points, move.player, points),
            )
        if isinstance(move, Clear):
            return replace(position, cleared=max(position.cleared, position.laid - (move.keep or 1)))
        return position

    def tallied(self, position: Position, numbers: Counts, *, just_dealt: bool) -> list[Move]:
        turns = [Earn(player, points) if points else Pass(player) for player, points in numbers]
        return [Pile(position.pile - 1), *turns] if just_dealt else [*turns]  # a first card was turned up

    def unsettled(self, game: Game) -> Iterator[Step]:
        unlogged_cards = False  # of a turn that has only its points: a camera may take them for the next play's
        for step in game.steps:
            seen = isinstance(step.move, Play) and step.entry.source is not Source.PERSON
            may_count_twice = unlogged_cards and seen and not step.entry.by_person
            if step.fault or step.entry.doubted or step.unread or may_count_twice:
                yield step
            unlogged_cards = isinstance(step.move, Earn) or (unlogged_cards and not seen)
        if game.over and not game.position.confirmed:  # bare points do not say how many cards were laid
            yield from [step for step in game.steps if isinstance(step.move, Earn)][-1:]

    def hints(self, position: Position, hand: str, house: HouseRules, judge: Judge) -> Hints:
        return best_plays(position.table, self.parse_cards(hand), judge, best_mark=house.best_mark)

    def round_ends(self, position: Position) -> bool:
        return position.pile <= 0

    def round_counts(self, position: Position) -> bool:
        return position.round_over or (position.stopped and position.round > 0)

    def round_scores(self, position: Position) -> Mapping[str, int]:
        return {player: position.points.get(player, 0) - position.hands.get(player, 0) for player in position.seats}


RULES = Otto()
