"""What a photograph of a chain adds to the log."""

from difflib import SequenceMatcher

from companion.errors import BadInput
from companion.games.moves import UNREAD, Card, Move, Play, Start
from companion.games.state import Game
from vision.layout import Arrangement

ANCHOR = 8  # cards at the chain's end by which it is recognised
LEAST_MATCH = 0.6


def move_in_photo(game: Game, found: Arrangement) -> Move:
    """The cards beyond those that the log has. The picture may show the chain from either end, or only its end."""
    seen = [card.letter or UNREAD for card in found.order if card]
    position = game.position
    if not seen:
        raise BadInput("session.photo_empty")
    if not position.playing:
        if len(seen) > 1:
            raise BadInput("session.photo_not_a_start", count=len(seen))
        return Start((Card(seen[0], read=seen[0]),))
    known = [card.face for card in position.table][-ANCHOR:]
    # Of equal fits the first is taken: the order that the layout found, and the most new cards.
    fit, new = max(
        (
            (likeness(known, chain[:end]), chain[end:])
            for chain in (seen, seen[::-1])
            for end in ends(chain, position.hands[position.turn])
        ),
        key=lambda candidate: candidate[0],
    )
    if fit < LEAST_MATCH:
        raise BadInput("session.photo_differs", seen="".join(seen), known="".join(known))
    if not new:
        raise BadInput("session.photo_nothing_new")
    return Play(position.turn, tuple(Card(face, read=face) for face in new))


def ends(chain: list[str], hand: int) -> range:
    """Where the old cards may end, given that nobody lays more than a hand."""
    return range(max(1, len(chain) - hand), len(chain) + 1)


def likeness(known: list[str], seen: list[str]) -> float:
    """How well two chains agree, counted from their ends."""
    seen = seen[-len(known) :]
    in_place = sum(a == b for a, b in zip(reversed(known), reversed(seen), strict=False))
    in_order = sum(block.size for block in SequenceMatcher(None, known, seen, autojunk=False).get_matching_blocks())
    return (in_place + in_order) / (2 * len(known))
