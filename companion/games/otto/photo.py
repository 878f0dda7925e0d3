"""What a photograph of the row adds to the log."""

from companion.errors import BadInput
from companion.games.otto.model import OttoModel
from companion.games.otto.row import WIDTH, showing, spelled
from companion.games.otto.stack import Stack
from companion.games.otto.stack_search import MISSED, UNEXPLAINED
from companion.referee.outlook import PROVISIONAL
from companion.rules.moves import Card, Clear, Move, Play, Start
from companion.rules.state import Game
from companion.session.photograph import Photographed
from companion.words import Judge
from vision.observation import Observation
from vision.signs import GAP, UNREAD
from vision.table.row import RowFinder, RowView

COMES_TO_MIND = 0.3  # how readily a common word does
BESIDE = 3  # slots past a new card, into which its word may reach


def turn_in(game: Game, seen: Observation, judge: Judge) -> Photographed:
    position, view = (
        game.position,
        RowFinder().see(seen, {lying.id for lying in seen.cards}, {}),
    )  # it is aimed at the row
    if not view.slots:
        raise BadInput("session.photo_empty")
    model = OttoModel(game.header, judge)
    tracker = model.new_tracker()
    tracker.adopt(position.cards, position.cleared, seen.time)
    tracker.see(view, seen.time, may_lift=False, at_once=True)
    stack = tracker.stack
    new = stack.cards[position.laid :]
    older = sum(shown.card < position.laid for shown in stack.row.values())
    if stack.misfit >= UNEXPLAINED or (position.laid and len(new) > 1 and older < 2):
        read = {slot: lying.card.letter or UNREAD for slot, lying in view.slots.items()}
        letters = "".join(read.get(slot, GAP) for slot in range(max(read) + 1))
        raise BadInput("session.photo_differs", seen=letters, known=spelled(showing(position.table)))
    before, cards = position.cards[stack.cleared :], tuple(stacked.card for stacked in new)
    moves: list[Move] = [Clear(len(before))] if stack.cleared > position.cleared else []
    doubted = stack.misfit >= MISSED or any(max(stacked.misread, stacked.misplaced) > PROVISIONAL for stacked in new)
    if cards and not position.round:  # the next photograph checks the first card, but not which of several it was
        moves, before, cards, doubted = [Start(cards[:1])], cards[:1], cards[1:], len(cards) > 1
    if len(cards) > 1:
        doubted |= game.header.house.secret_bluffs or _may_be_two_turns(model, before, cards)
    moves += [Play("", cards)] if cards else []
    in_play = tuple(lying.card for lying in view.slots.values())
    return Photographed(tuple(moves), in_play, doubted or _has_other_marks(stack, view, cards))


def _may_be_two_turns(model: OttoModel, before: tuple[Card, ...], cards: tuple[Card, ...]) -> bool:
    """They make no word together, or they make two common ones in turn."""

    def is_common(table: tuple[Card, ...], laid: tuple[Card, ...]) -> bool:
        return (model.word(table, laid)[0] or 0.0) > COMES_TO_MIND

    parts = ((way[:cut], way[cut:]) for way in (cards, cards[::-1]) for cut in range(1, len(cards)))
    are_two = any(is_common(before, first) and is_common(before + first, second) for first, second in parts)
    return are_two or not model.word(before, cards)[1]


def _has_other_marks(stack: Stack, view: RowView, cards: tuple[Card, ...]) -> bool:
    """Whether a character that the word may use shows another mark than an earlier photograph gave it."""
    row, near = stack.row, {slot for card in cards for slot in range(card.slot - BESIDE, card.slot + WIDTH + BESIDE)}
    seen = ((stack.slot_of[lying.id], mark) for lying in view.slots.values() for _, mark in lying.marks)
    return any(slot in near and slot in row and row[slot].mark != mark for slot, mark in seen)
