"""What a photograph of the chain shows, and what it adds to the log."""

from collections.abc import Sequence

from companion.errors import BadInput
from companion.games.wordspiel.lining_up import lined_up
from companion.rules.moves import Card, Play, Start
from companion.rules.position import Position
from companion.rules.state import Game
from companion.session.photograph import Photographed
from companion.words import Judge
from vision.cards import FoundCard
from vision.observation import Observation
from vision.signs import UNREAD
from vision.table.still import chain_in

USUAL_PLAY = 3  # cards; more may be several turns, which spelling must not decide while a bluff is secret


def chain_of(position: Position | None, seen: Observation) -> list[FoundCard]:
    """From first to last: as the log has it or, if it is not the log's chain, as the cards lie."""
    chain = chain_in(seen)
    if not (position and position.table and chain):
        return chain
    fits = [(*lined_up(position, _letters(way), len(way)), way) for way in (chain, chain[::-1])]
    # Of equal fits the one with the most new cards is taken, and then the order that the layout found.
    fit, end, way = max(fits, key=lambda found: (found[0], -(found[1] or 0)))
    return way if end is not None and fit > 0 else chain


def turn_in(game: Game, seen: Observation, judge: Judge) -> Photographed:
    """The picture may show only the chain's end."""
    position = game.position
    chain = tuple(chain_of(position if position.playing else None, seen))
    if not (letters := _letters(chain)):
        raise BadInput("session.photo_empty")
    if not position.playing:
        if len(chain) > 1:
            raise BadInput("wordspiel.photo_not_a_start", count=len(chain))
        return Photographed((Start((Card(letters[0], read=letters[0]),)),), chain)
    fit, end = lined_up(position, letters, len(letters))
    if end is None or fit <= 0:
        known = "".join(card.face for card in position.table[-len(letters) :])
        raise BadInput("session.photo_differs", seen="".join(letters), known=known)
    cards = tuple(Card(face, read=face) for face in letters[end:])
    return Photographed((Play("", cards),) if cards else (), chain, len(cards) > USUAL_PLAY)


def _letters(cards: Sequence[FoundCard]) -> list[str]:
    return [card.letter or UNREAD for card in cards]
