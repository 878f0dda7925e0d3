"""A challenge settles the latest play: the log holds its outcome, and the play holds the word and the verdict."""

from dataclasses import replace

from companion.rules.advance import advance
from companion.rules.commands import Misfit
from companion.rules.draft import Draft
from companion.rules.errors import IllegalMove
from companion.rules.events import Amended, Entered, Entry, Source
from companion.rules.judging import readings
from companion.rules.moves import Challenge, Play
from companion.rules.state import Step


def challenge(draft: Draft, entry: Entry, index: int, misfit: Misfit) -> None:
    """Enters a challenge at this index of the sheet."""
    game, move = draft.game, entry.move
    assert isinstance(move, Challenge)
    position = game.position_before(index)
    play = game.find(position.open_play.id) if position.open_play else None
    if play is None or move.play not in ("", play.id) or (index < len(game.steps) and game.challenge_of(play)):
        raise IllegalMove("games.nothing_to_challenge")
    if game.header.house.challenge_penalty and not move.player:
        move = replace(move, player=position.only_challenger)
    settled, outcome = _settled(draft, play, move)
    step = advance(position, replace(entry, move=outcome), game.header)
    draft.emit(Entered(draft.admitted(step, misfit), game.steps[index].id if index < len(game.steps) else ""))
    _record(draft, play, settled)


def settle_again(draft: Draft, entry: Entry, play: Step) -> None:
    """Replaces the challenge that has this entry's id."""
    assert isinstance(entry.move, Challenge)
    settled, outcome = _settled(draft, play, entry.move)
    draft.amend(replace(entry, move=outcome))
    _record(draft, play, settled)


def unsettle(draft: Draft, play: Step) -> None:
    """For a play whose challenge has gone."""
    assert isinstance(play.move, Play)
    draft.amend(replace(play.entry, move=replace(play.move, accepted=None)))


def contradicts_the_table(play: Step, move: Challenge) -> bool:
    return isinstance(play.move, Play) and play.move.accepted is not None and play.move.accepted != move.stands


def check_spelled(draft: Draft, play: Step, word: str) -> None:
    if word and not any(span.spells(word) for span in readings(draft.game, play)):
        raise IllegalMove(draft.game.rules.not_spelled, word=word)


def _settled(draft: Draft, play: Step, move: Challenge) -> tuple[Entry, Challenge]:
    """The play as the challenge leaves it, and the challenge with its outcome."""
    assert isinstance(play.move, Play)
    check_spelled(draft, play, move.named)
    entry = replace(play.entry, move=replace(play.move, named=move.named or play.move.named, accepted=None))
    if move.stands is None or move.named:  # the judge is asked now, with the house words of now
        position = draft.game.position_before(draft.game.index(play.id))
        entry = replace(entry, ruling=draft.ruling(entry, draft.game.header, position))
    word = entry.ruling.word
    stands = bool(word and word.valid) if move.stands is None else move.stands
    assert isinstance(entry.move, Play)
    return replace(entry, move=replace(entry.move, accepted=stands)), Challenge(move.player, stands, play=play.id)


def _record(draft: Draft, play: Step, settled: Entry) -> None:
    if draft.command.source is Source.PERSON:
        settled = settled.with_pinned("cards", "word")  # the verdict is about the cards as they showed
    if (settled.valid, settled.ruling.word) != (play.valid, play.word) and draft.command.at is not None:
        settled = replace(settled, at=draft.command.at)
    if settled != play.entry:
        draft.emit(Amended(settled))
