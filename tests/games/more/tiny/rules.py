from dataclasses import replace

from companion.errors import BadInput
from companion.rules.header import HouseRules
from companion.rules.moves import Card, Pass, Play
from companion.rules.position import Span, Sum, added
from companion.rules.rules import Rules


class Tiny(Rules):
    defaults = HouseRules(rounds=1, hand=7, deck=40, seconds=0)
    settings = ("hand", "languages")
    moves = (Pass,)
    idle_turn = Pass
    lowest_wins = False
    not_spelled = "tiny.not-spelled"

    def parse_cards(self, text, *, placed=False):
        if not text.isalpha():
            raise BadInput("tiny.bad-letters", text=text)
        return tuple(map(Card, text.upper()))

    def write_cards(self, cards):
        return "".join(card.face for card in cards)

    def sequence(self, position):
        return self.write_cards(position.cards)

    def spans(self, position, cards, house, lengths):
        span = Span(self.write_cards(cards), position.laid, position.laid + len(cards), Sum(len(cards)))
        return [span] if len(cards) in lengths else []

    def fault(self, position, move):
        return position.lacks(move.player, len(move.cards)) if isinstance(move, Play) else None

    def apply(self, position, move, span, points, house):
        if not isinstance(move, Play):
            return position
        hands = added(position.hands, move.player, -len(move.cards))
        return replace(position, hands=hands, points=added(position.points, move.player, points))

    def round_ends(self, position):
        return 0 in position.hands.values()

    def round_scores(self, position):
        return position.points


RULES = Tiny()
