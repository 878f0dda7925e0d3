"""How the camera follows a chain, and what a photograph of one adds to the log."""

from companion.errors import BadInput
from companion.games.wordspiel.model import WordSpielModel
from companion.rules.moves import Card, Move, Play, Start
from companion.rules.state import Game
from vision.layout import SPIRAL, Arrangement
from vision.signs import UNREAD
from vision.watching.loose import LooseCards

LAYOUT, TRACKER, MODEL = SPIRAL, LooseCards, WordSpielModel

# What each card adds to the fit between the logged chain and the photographed one.
FIT_SAME, FIT_MISREAD, FIT_MISSED_OR_STRAY = 1.0, -0.7, -1.0
CARDS_TO_RECOGNISE = 3  # cards by which the end of a longer chain is recognised


def move_in_photo(game: Game, found: Arrangement) -> Move:
    """The cards beyond those that the log has. The picture may show the chain from either end, or only its end."""
    seen = [card.letter or UNREAD for card in found.order if card]
    position = game.position
    if not seen:
        raise BadInput("session.photo_empty")
    if not position.playing:
        if len(seen) > 1:
            raise BadInput("wordspiel.photo_not_a_start", count=len(seen))
        return Start((Card(seen[0], read=seen[0]),))
    known = [card.face for card in position.table]
    cuts = [(fit, chain[end:]) for chain in (seen, seen[::-1]) for end, fit in enumerate(fits(known, chain))]
    # Of equal fits the first is taken: the order that the layout found, and the most new cards.
    fit, new = max(cuts, key=lambda cut: cut[0])
    if fit < min(CARDS_TO_RECOGNISE, len(known) * 0.4):
        raise BadInput("session.photo_differs", seen="".join(seen), known="".join(known[-len(seen) :]))
    if not new:
        raise BadInput("session.photo_nothing_new")
    return Play(position.turn, tuple(Card(face, read=face) for face in new))


def fits(known: list[str], seen: list[str]) -> list[float]:
    """How well the logged chain fits if it ends after 0, 1, 2... of the cards seen. Its start may be out of view."""
    row = [FIT_MISSED_OR_STRAY * count for count in range(len(seen) + 1)]
    for logged in known:
        above, row = row, [0.0]
        for index, read in enumerate(seen):
            paired = above[index] + (FIT_SAME if read == logged else FIT_MISREAD)
            row.append(max(paired, max(above[index + 1], row[index]) + FIT_MISSED_OR_STRAY))
    return row
