"""The one way into the log, for the camera, taps and typed records."""

import re
from dataclasses import replace

from companion.errors import BadInput
from companion.rules import catching_up, corrections, overrides
from companion.rules.advance import advance
from companion.rules.challenges import challenge, contradicts_the_table
from companion.rules.checking import check_whole, completed
from companion.rules.commands import (
    Amend,
    CatchUp,
    ChangeHouseRules,
    Command,
    Doubt,
    Enter,
    Lift,
    Merge,
    Misfit,
    NameWord,
    Recount,
    Redo,
    Remove,
    Rename,
    Reseat,
    Resolve,
    Retell,
    SetCard,
    SetPlayer,
    Split,
    Tally,
    Undo,
)
from companion.rules.consequences import follow_through
from companion.rules.draft import Draft
from companion.rules.events import Entered, Entry, Event, HeaderChanged, Redone, Source, Undone
from companion.rules.moves import Challenge, Confirm, Count, Out, Play, Turn
from companion.rules.retelling import retell
from companion.rules.setup import checked_header
from companion.rules.state import Game
from companion.words import Judge

MOST_ENTRIES = 10_000
CHOSEN_ID = re.compile(r"(?!e[0-9]+$)[A-Za-z0-9_-]{1,40}")  # e1, e2 and so on are given out here


def decide(game: Game, command: Command, judge: Judge) -> tuple[Event, ...]:
    """Raises IllegalMove where a rule forbids the command, and BadInput where it makes no sense."""
    if command.source is not Source.PERSON and _overruled(game, command):
        return ()
    draft = Draft(game, command, judge)
    match command:
        case Enter():
            _enter(draft, command)
        case Amend(entry_id, move, misfit):
            corrections.amend(draft, entry_id, move, misfit)
        case Remove(entry_id):
            corrections.remove(draft, entry_id)
        case Lift(entry_id):
            corrections.lift(draft, entry_id)
        case Recount(hands, agreed, before):
            corrections.recount(draft, hands, agreed, before)
        case CatchUp():
            catching_up.catch_up(draft, command)
        case Split(entry_id, cuts):
            catching_up.split(draft, entry_id, cuts)
        case Merge(entry_id):
            catching_up.merge(draft, entry_id)
        case Retell():
            retell(draft, command)
        case Tally(points):
            catching_up.tally(draft, points)
        case SetCard(entry_id, index, face):
            corrections.set_card(draft, entry_id, index, face)
        case SetPlayer(entry_id, player):
            corrections.set_player(draft, entry_id, player)
        case NameWord(entry_id, word, accepted):
            corrections.name_word(draft, entry_id, word, accepted)
        case Resolve(entry_id, misfit):
            corrections.resolve(draft, entry_id, misfit)
        case Doubt(entry_id, doubted):
            corrections.doubt(draft, entry_id, doubted)
        case Reseat(players):
            corrections.reseat(draft, players)
        case Rename(names):
            for event in corrections.renaming(game, dict(names)):
                draft.emit(event)
        case ChangeHouseRules(house) if (header := checked_header(replace(game.header, house=house))) != game.header:
            if house.rounds < min(game.position.round, game.header.house.rounds):
                raise BadInput("games.rounds_begun", round=game.position.round)
            draft.emit(HeaderChanged(header))
        case Undo() if game.undo:
            draft.emit(Undone())
        case Redo() if game.redo:
            draft.emit(Redone())
    at_the_end = isinstance(command, Enter) and not command.before
    if not (at_the_end or isinstance(command, Undo | Redo | Doubt | Rename)):
        follow_through(draft, game)
    if len(draft.game.steps) > MOST_ENTRIES:
        raise BadInput("games.too_long", most=MOST_ENTRIES)
    check_whole(draft.game, game)
    return tuple(draft.events)


def _overruled(game: Game, command: Command) -> bool:
    """Whether the camera is speaking of something that a person has removed, tapped or agreed in the meantime."""
    if isinstance(command, Amend | Remove | Doubt):
        return game.find(command.id) is None
    if not isinstance(command, Enter):
        return False
    if any(entry.id == command.id for entry in game.dismissed) or (command.before and not game.find(command.before)):
        return True
    position = game.position_before(game.index_before(command.before))
    if isinstance(command.move, Challenge):
        play = position.open_play and game.find(position.open_play.id)
        if not play or game.challenge_of(play) or contradicts_the_table(play, command.move):
            return True
    return position.confirmed and isinstance(command.move, Turn | Challenge | Count | Out | Confirm)


def _enter(draft: Draft, command: Enter) -> None:
    game = draft.game
    if command.id and not CHOSEN_ID.fullmatch(command.id):
        raise BadInput("games.bad_id", id=command.id)
    if command.id and game.find(command.id):
        return
    index = game.index_before(command.before)
    move = completed(command.move, game, game.position_before(index))
    if command.misfit is Misfit.SKIPPED_DREW:
        index += corrections.fill_skipped_turns(draft, index, move)
    if isinstance(move, Play):
        catching_up.begin_word(draft, move, command.before)
        index = draft.game.index_before(command.before)
    position = draft.game.position_before(index)
    if isinstance(move, Confirm) and command.source is not Source.PERSON:
        move = overrides.under_persons_counts(game, index, move)
    source = Source.INFERRED if command.inferred else command.source
    entry = Entry(command.id or draft.new_id(), move, source, command.at, doubted=command.doubted, late=command.late)
    if command.checked:
        entry = overrides.called_right(entry)
    if isinstance(move, Challenge):
        challenge(draft, entry, index, command.misfit)
        return
    entry = replace(entry, ruling=command.ruling or draft.ruling(entry, game.header, position))
    draft.emit(Entered(draft.admitted(advance(position, entry, game.header), command.misfit), command.before))
