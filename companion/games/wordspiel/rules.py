"""WordSpiel: words are added to one chain of letter cards, and every card left in a hand is a point against."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from companion.errors import BadInput
from companion.games.wordspiel.hints import hints
from companion.rules.errors import Fault
from companion.rules.header import HouseRules
from companion.rules.moves import (
    Card,
    Challenge,
    Clear,
    Confirm,
    Count,
    Draw,
    Flip,
    Missed,
    Move,
    Out,
    Play,
    Start,
    Trade,
    counts_all,
    counts_of,
)
from companion.rules.notation import capitals
from companion.rules.position import Hint, Hints, Position, Span, added
from companion.rules.rules import LONGEST_WORD, Rules
from companion.rules.state import Game, Step
from companion.words import Judge

TRADES_A_ROUND = 3
WORDS_KEPT = 2  # by a reshuffle
CARD = r"[A-Z_]|\[[A-Z]{2}\]"  # other decks have cards such as [QU]


class WordSpiel(Rules):
    defaults = HouseRules(rounds=5, hand=10, deck=110, seconds=60, secret_bluffs=True)
    settings = (
        *("rounds", "hand", "deck", "seconds", "languages"),
        *("challenge_penalty", "secret_bluffs", "hints", "no_abbreviations", "scores_only", "own_hands", "own_seconds"),
    )
    moves = (Draw, Flip, Missed, Trade, Out)
    idle_turn = Draw
    lowest_wins = True
    fallen_play_leaves = True
    clear_word = "reshuffle"
    not_spelled = "wordspiel.not_in_chain"

    def parse_cards(self, text: str, *, placed: bool = False) -> tuple[Card, ...]:
        letters = capitals(text).strip()
        if re.fullmatch(r"\w([-,. ]+\w)+", letters):  # spelled out, as U-N
            letters = re.sub("[-,. ]", "", letters)
        if not re.fullmatch(f"({CARD})+", letters):
            raise BadInput("wordspiel.bad_letters", text=text)
        return tuple(Card(face.strip("[]")) for face in re.findall(CARD, letters))

    def write_cards(self, cards: tuple[Card, ...]) -> str:
        return "".join(card.face if len(card.face) == 1 else f"[{card.face}]" for card in cards)

    def as_word(self, position: Position, typed: str) -> list[tuple[Card, ...]]:
        chain = "".join(card.face for card in self.within_reach(position, ()))
        shared = (count for count in range(len(typed) - 1, 0, -1) if chain.endswith(typed[:count]))
        return [tuple(map(Card, typed[count:])) for count in shared]

    def sequence(self, position: Position) -> str:
        return "".join(card.face for card in position.cards)

    def within_reach(self, position: Position, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        return position.recent[max(0, position.cleared - len(position.older)) :][-LONGEST_WORD:]

    def spans(self, position: Position, cards: tuple[Card, ...], house: HouseRules, lengths: range) -> list[Span]:
        spelling, stop, spans = "".join(card.face for card in cards), position.laid + len(cards), []
        for back, card in enumerate(reversed(self.within_reach(position, cards)), 1):
            spelling = card.face + spelling
            if len(spelling) >= lengths.stop:
                break
            if len(spelling) in lengths:
                spans.append(Span(spelling, position.laid - back, stop))
        return spans[::-1]

    def fault(self, position: Position, move: Move) -> Fault | None:
        if isinstance(move, Play):
            return position.lacks(move.player, len(move.cards))
        if isinstance(move, Count | Out | Confirm):
            out = list(position.hands_with(counts_of(move)).values()).count(0)
            over = position.counted or isinstance(move, Confirm)
            return Fault.question("games.who_went_out") if out > 1 or (over and not out) else None
        if not isinstance(move, Trade):
            return None
        if trades_left(position, move.player) < move.count:
            return Fault.of("wordspiel.too_many_trades", player=move.player, most=TRADES_A_ROUND)
        if not position.playing:
            return None
        if position.turns_taken and position.turn == move.player:
            return Fault.of("wordspiel.trade_on_own_turn", player=move.player)
        return position.lacks(move.player, move.count)

    def apply(self, position: Position, move: Move, span: Span | None, points: int, house: HouseRules) -> Position:
        match move:
            case Play(player, cards):
                start = span.start if span else position.laid - 1
                starts = (*position.word_starts[-WORDS_KEPT:], start)  # one more, in case this one falls
                return replace(position, hands=added(position.hands, player, -len(cards)), word_starts=starts)
            case Draw(player):
                return _drawn(position, player)
            case Flip():
                return replace(position, pile=position.pile - 1)
            case Trade(player, count) if position.playing:
                return replace(position, traded=added(position.traded, player, count), pile=position.pile - count)
            case Trade(player, count):
                return replace(position, traded_ahead=added(position.traded_ahead, player, count))
            case Challenge(stands=False):
                return _taken_back(position)
            case Challenge(player) if player and house.challenge_penalty:
                return _drawn(position, player)
            case Clear(keep):
                return _reshuffled(position, keep)
        return position

    def missed_turn(self, player: str) -> None:
        return None

    def unsettled(self, game: Game) -> Iterator[Step]:
        found, earlier = list[Step](), 0
        for step in game.steps:
            if isinstance(step.move, Start):
                earlier = len(found) + bool(step.fault)  # a flagged start is about the round before
            elif counts_all(step.move):
                del found[earlier:]  # counted hands no longer rest on that round's turns
            if step.fault or (step.entry.doubted and not step.position.confirmed):
                found.append(step)
        return iter(found)

    def hints(self, position: Position, hand: str, house: HouseRules, judge: Judge) -> Hints:
        found = []
        for hint in hints(judge, "".join(card.face for card in position.table), hand):
            cards = self.parse_cards(hint.cards)
            spans = self.spans(position, cards, house, range(len(hint.word), len(hint.word) + 1))
            found += [Hint(hint.word, cards, span) for span in spans]
        return Hints(found)

    def round_ends(self, position: Position) -> bool:
        return 0 in position.hands.values()

    def round_scores(self, position: Position) -> Mapping[str, int]:
        return position.hands


def trades_left(position: Position, player: str) -> int:
    """In this round or, between rounds, in the next."""
    traded = position.traded if position.playing else position.traded_ahead
    return max(0, TRADES_A_ROUND - traded.get(player, 0))


def _drawn(position: Position, player: str) -> Position:
    return replace(position, hands=added(position.hands, player, 1), pile=position.pile - 1)


def _taken_back(position: Position) -> Position:
    play, ahead = position.open_play, position.traded_ahead
    assert play is not None
    cleared = min(position.cleared, max(0, position.laid - play.count - 1))
    position = replace(
        position,
        recent=position.recent[: -play.count],
        cleared=cleared,
        hands=added(position.hands, play.player, play.count),
        word_starts=position.word_starts[:-1],
        counted=False,
        confirmed=False,
        # If the play had ended the round, what was traded since belongs to this round after all.
        traded={player: position.traded.get(player, 0) + ahead.get(player, 0) for player in position.seats},
        traded_ahead={},
        pile=position.pile - (position.cleared - cleared) - sum(ahead.values()),
    )
    return _drawn(position, play.player)


def _reshuffled(position: Position, keep: int | None) -> Position:
    first = min(position.word_starts[-WORDS_KEPT:], default=0) if keep is None else position.laid - keep
    cleared = max(position.cleared, first)
    return replace(position, cleared=cleared, pile=position.pile + cleared - position.cleared)


RULES = WordSpiel()
