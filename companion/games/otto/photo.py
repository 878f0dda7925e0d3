"""What a photograph of the row adds to the log."""

from functools import partial

from companion.errors import BadInput
from companion.games.otto.model import DOUBTFUL, OttoModel
from companion.games.otto.row import showing, spelled
from companion.games.otto.stack import MISSED, UNEXPLAINED
from companion.rules.moves import Card, Clear, Move, Play, Start
from companion.rules.state import Game
from companion.session.photograph import Photographed
from companion.words import Judge
from vision.observation import Observation
from vision.signs import GAP, UNREAD
from vision.table.row import RowFinder


def turn_in(game: Game, seen: Observation, judge: Judge) -> Photographed:
    position, view = game.position, RowFinder().see(seen, ())
    if not view.slots:
        raise BadInput("session.photo_empty")
    model = OttoModel(game.header, judge)
    stack = model.new_stack()
    stack.adopt(position.cards, position.cleared, seen.time)
    stack.see(view, seen.time, may_lift=False)
    new = stack.cards[position.laid :]
    older = sum(shown.card < position.laid for shown in stack.row.values())
    if stack.misfit >= UNEXPLAINED or (position.laid and len(new) > 1 and older < 2):
        read = {slot: lying.card.letter or UNREAD for slot, lying in view.slots.items()}
        letters = "".join(read.get(slot, GAP) for slot in range(max(read) + 1))
        raise BadInput("session.photo_differs", seen=letters, known=spelled(showing(position.table)))
    before, cards = position.cards[stack.cleared :], tuple(stacked.card for stacked in new)
    moves: list[Move] = [Clear(len(before))] if stack.cleared > position.cleared else []
    doubted = stack.misfit >= MISSED or any(max(stacked.doubt, stacked.misplaced) > DOUBTFUL for stacked in new)
    if cards and not position.round:  # with more than one, nothing shows for sure which was turned up
        moves, before, cards, doubted = [Start(cards[:1])], cards[:1], cards[1:], doubted or len(cards) > 1
    points = partial(_points, model)
    if len(cards) > 1:  # one turn only if they make one word, and not two words one after the other
        parts = ((way[:cut], way[cut:]) for way in (cards, cards[::-1]) for cut in range(1, len(cards)))
        is_several = any(points(before, first) and points(before + first, second) for first, second in parts)
        doubted |= game.header.house.secret_bluffs or is_several or not points(before, cards)
    moves += [Play("", cards)] * bool(cards)
    return Photographed(tuple(moves), tuple(lying.card for lying in view.slots.values()), doubted)


def _points(model: OttoModel, before: tuple[Card, ...], cards: tuple[Card, ...]) -> int:
    return model.word(before, cards)[1]
