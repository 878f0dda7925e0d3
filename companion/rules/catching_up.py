"""Brings the log in step with a table whose turns were missed, run together, cut in two, or never entered."""

from dataclasses import replace

from companion.errors import BadInput
from companion.rules.advance import advance
from companion.rules.checking import completed
from companion.rules.commands import CatchUp, Misfit
from companion.rules.corrections import fill_skipped_turns
from companion.rules.draft import Draft
from companion.rules.errors import IllegalMove
from companion.rules.events import Amended, Entered, Entry, Removed, Source
from companion.rules.moves import Card, Count, Counts, Earn, Missed, Move, Play, Start, Turn, faces
from companion.rules.state import Game, Step


def catch_up(draft: Draft, command: CatchUp) -> None:
    """A missed turn that may have scored, and whose points nobody gave, is entered as a doubted one."""
    game, rules = draft.game, draft.game.rules
    count = completed(Count(command.hands, command.turn or game.position.turn), game, game.position)
    assert isinstance(count, Count)
    if game.position.confirmed or game.position.stopped:
        raise IllegalMove("games.round_over")
    for earned in command.points:
        player = draft.game.position.turn
        _append(draft, Earn(player, earned) if earned else rules.idle_turn(player))
    known = len(draft.game.steps)
    if stand_in := rules.missed_turn(count.turn):
        fill_skipped_turns(draft, known, stand_in)
    _append(draft, replace(count, hands=command.hands), Misfit.FLAG)
    if command.cards:
        _append(draft, Missed(command.cards))
    if stand_in:
        whole_lap = () if command.points else draft.game.steps[-1:]
        for step in draft.game.steps[known:-1] or whole_lap:
            draft.emit(Amended(replace(step.entry, doubted=True)))


def begin_word(draft: Draft, play: Play, before: str) -> None:
    """Where the chain's end is unknown, a typed word tells its last letter."""
    position = draft.game.position_before(draft.game.index_before(before))
    first = tuple(map(Card, play.typed[: -len(play.cards)]))
    if position.end_unknown and first and faces(position.table[-len(first) :]) != first:
        draft.emit(Entered(Entry(draft.new_id(), Missed(first), Source.INFERRED, draft.command.at), before))


def split(draft: Draft, entry_id: str, cuts: tuple[int, ...]) -> None:
    """The last part keeps the entry, and with it any challenge."""
    step = draft.game.step(entry_id)
    if not cuts or not isinstance(step.move, Play) or not all(0 < cut < len(step.cards) for cut in cuts):
        raise BadInput("games.no_cut")
    player, start = step.player, 0
    for cut in sorted(set(cuts)):
        position = draft.game.position_before(draft.game.index(entry_id))
        part = Entry(draft.new_id(), Play(player, step.cards[start:cut]), at=draft.command.at)
        draft.emit(Entered(replace(part, ruling=draft.ruling(part, draft.game.header, position)), entry_id))
        player, start = position.after(player), cut
    _relay(draft, step, player, step.cards[start:])


def merge(draft: Draft, entry_id: str) -> None:
    first = draft.game.step(entry_id)
    if not (second := mergeable_with(draft.game, first)):
        raise BadInput("games.no_next_play")
    draft.emit(Removed(first.id))
    _relay(draft, second, first.player, first.cards + second.cards)


def mergeable_with(game: Game, play: Step) -> Step | None:
    """The next turn, if both are plays and nobody challenged the first."""
    later = (step for step in game.steps[game.index(play.id) + 1 :] if isinstance(step.move, Turn | Start | Missed))
    second = next(later, None) if isinstance(play.move, Play) and not game.challenge_of(play) else None
    return second if second and isinstance(second.move, Play) else None


def tally(draft: Draft, points: Counts) -> None:
    if not points:
        raise BadInput("games.no_counts")
    if deals := not draft.game.position.playing:
        _append(draft, Start())
    for move in draft.game.rules.tallied(draft.game.position, points, just_dealt=deals):
        _append(draft, move)


def _append(draft: Draft, move: Move, misfit: Misfit = Misfit.REFUSE) -> None:
    game = draft.game
    entry = Entry(draft.new_id(), completed(move, game, game.position), at=draft.command.at)
    entry = replace(entry, ruling=draft.ruling(entry, game.header, game.position))
    draft.emit(Entered(draft.admitted(advance(game.position, entry, game.header), misfit)))


def _relay(draft: Draft, play: Step, player: str, cards: tuple[Card, ...]) -> None:
    """Gives a play this player and these cards, for good."""
    assert isinstance(play.move, Play)
    move = replace(play.move, player=player, cards=cards, typed="")
    draft.amend(replace(play.entry, move=move, allowed=False, doubted=False).with_pinned("cards", "player"))
