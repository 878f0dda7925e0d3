"""What a photograph of the chain adds to the log."""

from companion.errors import BadInput
from companion.games.wordspiel.lining_up import lined_up
from companion.rules.moves import Card, Play, Start
from companion.rules.state import Game
from companion.session.photograph import Photographed
from companion.words import Judge
from vision.observation import Observation
from vision.signs import UNREAD
from vision.table.still import chain_in

USUAL_PLAY = 3  # cards; more may be several turns, which spelling must not decide while a bluff is secret


def turn_in(game: Game, seen: Observation, judge: Judge) -> Photographed:
    """The picture may show the chain from either end, or only its end."""
    chain, position = tuple(chain_in(seen)), game.position
    if not chain:
        raise BadInput("session.photo_empty")
    letters = [card.letter or UNREAD for card in chain]
    if not position.playing:
        if len(chain) > 1:
            raise BadInput("wordspiel.photo_not_a_start", count=len(chain))
        return Photographed((Start((Card(letters[0], read=letters[0]),)),), chain)
    # Of equal fits the one with the most new cards is taken, and then the order that the layout found.
    ways = ((*lined_up(position, way, len(way)), way) for way in (letters, letters[::-1]))
    fit, end, letters = max(ways, key=lambda way: (way[0], -(way[1] or 0)))
    if end is None or fit <= 0:
        known = "".join(card.face for card in position.table[-len(letters) :])
        raise BadInput("session.photo_differs", seen="".join(letters), known=known)
    cards = tuple(Card(face, read=face) for face in letters[end:])
    return Photographed((Play("", cards),) if cards else (), chain, len(cards) > USUAL_PLAY)
