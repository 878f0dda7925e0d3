"""WordSpiel's chain, redrawn as a tidy spiral around the deck."""

import math
from dataclasses import dataclass

from companion.games.wordspiel.rules import TRADES_A_ROUND, trades_left
from companion.rules.judging import spans_of
from companion.rules.moves import Play, Trade
from companion.rules.position import Position
from companion.rules.state import Game
from companion.web import fields
from companion.web.game_view import GameView, TypedPlay
from companion.web.language import t
from companion.words import Judge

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

    def typed_play(self, game: Game, judge: Judge) -> TypedPlay:
        """People type the cards, or the word that was said. The choice is shown, and never changes a letter."""
        cards, position = game.rules.parse_cards(self.typed_cards()), game.position
        typed, chain = "".join(card.face for card in cards), "".join(card.face for card in position.table)
        shared = [count for count in range(len(cards) - 1, 0, -1) if chain.endswith(typed[:count])]
        said = [Play("", cards[count:], typed) for count in shared if len(typed) == len(cards)]
        spans = spans_of(game.header, position, as_cards := Play("", cards))
        makes_a_word = any(judge.allows(span.pattern) for span in spans)
        is_said = judge.allows(typed) or (not makes_a_word and max(shared, default=0) > 1)
        plays = [*said, as_cards] if is_said else [as_cards, *said]
        if picked := [play for play in plays if f"{len(play.cards)} {typed}" == fields.text("reading")]:
            return TypedPlay(picked + [play for play in plays if play not in picked])
        return TypedPlay(plays, clear=not (shared == [1] and is_said and makes_a_word))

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
