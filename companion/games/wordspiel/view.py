"""WordSpiel's chain, redrawn as a tidy spiral around the deck."""

import math
from dataclasses import dataclass

from companion.games.wordspiel.rules import TRADES_A_ROUND, trades_left
from companion.rules.moves import Play, Trade
from companion.rules.position import Position
from companion.rules.state import Game
from companion.web import fields
from companion.web.game_view import GameView, TypedPlay
from companion.web.language import t

# In the units of the drawing, where a card is 44 by 60.
FIRST_RADIUS = 84
BETWEEN_WINDINGS = 70
ALONG_INNER_EDGE = 47
HALF_HEIGHT = 30
REACH = 42  # from a card's centre to beyond its corners
SMALLEST_SIDE = 270


@dataclass(frozen=True)
class SpiralPlace:
    x: float
    y: float
    angle: float


@dataclass(frozen=True)
class Spiral:
    spots: list[SpiralPlace]
    view_box: str


class WordSpielView(GameView):
    template = "wordspiel/view.html"
    scores_hands = True
    judges_chain = True

    def typed_play(self, game: Game) -> TypedPlay:
        """Letters that begin on the chain are the word, though a table that types only cards is asked.

        The judge has no say in this, or the cards would give a bluff away.
        """
        cards, position = game.rules.parse_cards(self.typed_cards()), game.position
        typed = "".join(card.face for card in cards)
        if len(typed) != len(cards) or not typed.isalpha():
            return TypedPlay([Play("", cards)])
        ways = game.rules.as_word(position, typed)
        if not ways and position.end_unknown and cards[1:] and not fields.text("replaces"):
            ways = [cards[1:]]
        plays = [*(Play("", way, typed, typed=typed) for way in ways), Play("", cards, typed="" if ways else typed)]
        picked = [play for play in plays if f"{len(play.cards)} {typed}" == fields.text("reading")]
        clear = bool(picked) or not ways or game.types_words is not False
        return TypedPlay(picked + [play for play in plays if play not in picked], clear)

    def tips(self, game: Game) -> list[str]:
        position, latest = game.position, game.steps[-1]
        if isinstance(latest.move, Trade):
            return [self.trades_left(position, latest.player)]
        return [] if position.turns_taken else [t("wordspiel.may-trade", count=TRADES_A_ROUND)]

    def trades_left(self, position: Position, player: str) -> str:
        return t("wordspiel.trades-left", count=trades_left(position, player), player=player)

    def spiral(self, count: int) -> Spiral:
        spots, turned = [], 0.0
        for _ in range(count):
            radius = FIRST_RADIUS + BETWEEN_WINDINGS * turned / math.tau
            angle = turned - math.pi / 3  # so that the first word reads across the top
            spots.append(SpiralPlace(radius * math.sin(angle), -radius * math.cos(angle), math.degrees(angle)))
            turned += ALONG_INNER_EDGE / (radius - HALF_HEIGHT)
        left, right = _extent([spot.x for spot in spots])
        top, bottom = _extent([spot.y for spot in spots])
        return Spiral(spots, f"{left} {top} {right - left} {bottom - top}")


def _extent(centres: list[float]) -> tuple[int, int]:
    edges = [round(centre + side) for centre in centres for side in (-REACH, REACH)]
    low, high = min([-REACH, *edges]), max([REACH, *edges])
    spare = max(0, SMALLEST_SIDE - (high - low)) // 2
    return low - spare, high + spare


VIEW = WordSpielView()
