"""Changes to what is already on the sheet. Later turns survive them, and one that no longer fits is flagged."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from companion.errors import BadInput
from companion.rules import challenges
from companion.rules.checking import clean_word, completed, known_player
from companion.rules.commands import Misfit
from companion.rules.draft import Draft
from companion.rules.errors import IllegalMove
from companion.rules.events import Amended, Entered, Entry, Event, HeaderChanged, Removed, Reworked, Source
from companion.rules.moves import (
    Challenge,
    Confirm,
    Count,
    Counts,
    Laying,
    Move,
    Out,
    Play,
    Start,
    Trade,
    Turn,
    cards_of,
    counts_of,
    renamed,
)
from companion.rules.overrides import called_right, corrected, seen_again, under_persons_counts
from companion.rules.seating import Seating
from companion.rules.setup import clean_players
from companion.rules.state import Game, Step


def amend(draft: Draft, entry_id: str, move: Move, misfit: Misfit = Misfit.FLAG) -> None:
    game, source = draft.game, draft.command.source
    index = game.index(entry_id)
    step = game.steps[index]
    if any(isinstance(move, kind) != isinstance(step.move, kind) for kind in (Start, Challenge)):
        raise BadInput("games.cannot_become")
    if isinstance(move, Turn) and not move.player:
        move = replace(move, player=step.player)
    move = completed(move, game, game.position_before(index))
    if isinstance(move, Confirm) and source is not Source.PERSON:
        move = under_persons_counts(game, index, move)
    challenge = game.challenge_of(step)
    if source is not Source.PERSON and not challenge and _outgrows_its_word(step.entry, move):
        step = replace(step, entry=replace(step.entry.without_pin("word"), move=Play(step.player, step.cards)))
    if isinstance(move, Play) and isinstance(step.move, Play) and not move.named and move.accepted is None:
        move = replace(move, named=step.move.named, accepted=step.move.accepted)
    if challenge and isinstance(move, Play):
        move = replace(move, accepted=step.valid)
    entry = corrected(step.entry, move) if source is Source.PERSON else seen_again(step.entry, move, source)
    if entry == step.entry:
        return
    if isinstance(step.move, Challenge):
        if not (play := _challenged_by(draft, step)):
            raise IllegalMove("games.nothing_to_challenge")
        challenges.settle_again(draft, entry, play)
        return
    draft.amend(replace(entry, allowed=False) if source is Source.PERSON else entry)  # it stood as it was
    if challenge and not isinstance(entry.move, Play):
        draft.emit(Removed(challenge.id))
    draft.amend(draft.admitted(draft.game.steps[index], misfit))


def _outgrows_its_word(entry: Entry, seen: Move) -> bool:
    """What people said of a word held for the cards that lay there then, and others lie there now."""
    is_seen = entry.source is not Source.PERSON and "cards" not in entry.pinned
    before, now = ([card.slot for card in cards_of(move)] for move in (entry.move, seen))
    return is_seen and "word" in entry.pinned and before != now


def remove(draft: Draft, entry_id: str) -> None:
    game = draft.game
    index = game.index(entry_id)
    step = game.steps[index]
    if draft.command.source is not Source.PERSON and step.entry.without_pin("word").by_person:
        return
    play, challenge = _challenged_by(draft, step), game.challenge_of(step)
    if challenge and challenge.entry.by_person and draft.command.source is not Source.PERSON:
        return
    if challenge:
        draft.emit(Removed(challenge.id))
    draft.emit(Removed(entry_id))
    if play:
        challenges.unsettle(draft, play)


def lift(draft: Draft, entry_id: str) -> None:
    game = draft.game
    if not game.position.can_challenge(entry_id):
        raise BadInput("games.stale")
    index = game.index(entry_id)
    play, hands = game.steps[index], dict(game.position.hands)
    counts = tuple(step.id for step in game.steps[index:] if counts_of(step.move))
    hands[play.player] += game.position_before(index).hands.get(play.player, 0) - play.position.hands[play.player]
    draft.emit(Reworked(removed=(entry_id, *counts)))
    tally = draft.game.position.hands
    if own := tuple((player, max(0, held)) for player, held in hands.items() if held != tally.get(player, held)):
        draft.emit(Entered(Entry(draft.new_id(), Count(own), at=draft.command.at)))


def recount(draft: Draft, hands: Counts, agreed: bool, before: str) -> None:
    game = draft.game
    index = game.index_before(before)
    move = completed(Confirm(hands, agreed=False), game, game.position_before(index))
    assert isinstance(move, Confirm)
    last = next((step for step in reversed(game.steps[:index]) if not isinstance(step.move, Trade | Seating)), None)
    if last and isinstance(last.move, Confirm) and last.entry.source is Source.PERSON:
        hands = tuple((dict(last.move.hands) | dict(move.hands)).items())
        amend(draft, last.id, Confirm(hands, agreed or (last.move.agreed and not last.fault)))
    else:
        whole = completed(replace(move, agreed=agreed), game, game.position_before(index))
        draft.emit(Entered(Entry(draft.new_id(), whole, at=draft.command.at), before))


def set_card(draft: Draft, entry_id: str, index: int, face: str) -> None:
    game = draft.game
    move = draft.game.step(entry_id).move
    if not isinstance(move, Laying) or not 0 <= index < len(move.cards):
        raise BadInput("games.no_such_card")
    card = game.rules.retyped(move.cards[index], face)
    amend(draft, entry_id, replace(move, cards=(*move.cards[:index], card, *move.cards[index + 1 :])))
    _keep_from_camera(draft, entry_id, f"card {index}")


def set_player(draft: Draft, entry_id: str, player: str) -> None:
    move = draft.game.step(entry_id).move
    if isinstance(move, Start):
        amend(draft, entry_id, replace(move, first=player))
    elif isinstance(move, Turn | Trade | Challenge | Out):
        amend(draft, entry_id, replace(move, player=player))
    else:
        raise BadInput("games.cannot_become")
    _keep_from_camera(draft, entry_id, "player")
    _mend_order(draft, entry_id)


def name_word(draft: Draft, entry_id: str, word: str, accepted: bool | None) -> None:
    play, word = draft.game.step(entry_id), clean_word(word)
    if not isinstance(play.move, Play):
        raise BadInput("games.not_a_play")
    by_person = draft.command.source is Source.PERSON
    if not by_person and ("word" in play.entry.pinned or play.entry.source is Source.PERSON):
        return
    challenges.check_spelled(draft, play, word)
    challenge = draft.game.challenge_of(play)
    typed = play.move.typed if word == play.move.typed else ""
    move = replace(play.move, named=word, accepted=play.valid if challenge else accepted, typed=typed)
    draft.amend(corrected(play.entry, move) if by_person else replace(play.entry, move=move), afresh=True)
    if challenge:
        entry = replace(challenge.entry, move=Challenge(challenge.player, accepted))
        challenges.settle_again(draft, entry, draft.game.step(entry_id))


def resolve(draft: Draft, entry_id: str, misfit: Misfit) -> None:
    step = draft.game.step(entry_id)
    if step.fault and misfit is Misfit.SKIPPED_DREW:
        fill_skipped_turns(draft, draft.game.index(entry_id), step.move)
    elif step.fault and misfit is Misfit.ALLOW:
        draft.amend(replace(step.entry, allowed=True))
    if step.fault:
        _keep_from_camera(draft, entry_id, "player")


def doubt(draft: Draft, entry_id: str, doubted: bool) -> None:
    old = draft.game.step(entry_id).entry
    is_right = draft.command.source is Source.PERSON and not doubted
    if (entry := called_right(old) if is_right else replace(old, doubted=doubted)) != old:
        draft.emit(Amended(entry))


def fill_skipped_turns(draft: Draft, index: int, move: Move) -> int:
    """Enters an idle turn for each player whom this move, at this index, would skip. Returns how many."""
    steps, position = draft.game.steps, draft.game.position_before(index)
    if not isinstance(move, Turn) or move.player not in position.players or not position.playing:
        return 0
    before, player, count = steps[index].id if index < len(steps) else "", position.turn, 0
    while player != move.player:
        entry = Entry(draft.new_id(), draft.game.rules.idle_turn(player), Source.INFERRED, draft.command.at)
        agreed = draft.command.source is Source.PERSON
        draft.emit(Entered(entry.with_pinned("action", "player") if agreed else entry, before))
        player, count = position.after(player), count + 1
    return count


def reseat(draft: Draft, names: tuple[str, ...]) -> None:
    game = draft.game
    players = clean_players(known_player(name, game) for name in names)
    if sorted(players) != sorted(game.header.players):
        raise BadInput("games.other_players", players=", ".join(game.header.players))
    if players == game.header.players:
        return
    now_in_seat = dict(zip(game.header.players, players, strict=True))
    draft.emit(HeaderChanged(replace(game.header, players=players)))
    seen = (step.entry for step in game.steps if step.entry.source is not Source.PERSON)
    free = [entry for entry in seen if "player" not in entry.pinned]
    moved = ((entry, renamed(entry.move, lambda name: now_in_seat.get(name, name))) for entry in free)
    if entries := tuple(draft.timed(replace(entry, move=move), entry) for entry, move in moved if move != entry.move):
        draft.emit(Reworked(entries))


def renaming(game: Game, names: Mapping[str, str]) -> list[Event]:
    """Gives everyone these names, unless two would then share one."""

    def name_now(name: str) -> str:
        return names.get(name, name)

    seats = tuple(map(name_now, game.position.seats))
    if seats == game.position.seats or len(set(seats)) < len(seats):
        return []
    entries = tuple(replace(step.entry, move=renamed(step.move, name_now)) for step in game.steps)
    return [HeaderChanged(game.header.renamed(name_now)), Reworked(entries)]


def _mend_order(draft: Draft, entry_id: str) -> None:
    """Two neighbouring turns that now have each other's player leave the later ones as they were."""
    game = draft.game
    turns = [step for step in game.steps if isinstance(step.move, Turn | Start)]
    for first, second in pairwise(turns):
        if entry_id not in (first.id, second.id) or not (first.player and second.player):
            continue
        due = game.position_before(game.index(first.id))
        if (second.player, first.player) != (due.turn, due.after(due.turn)):
            continue
        if first.cards and second.cards:  # the cards lie in this order, so the players did go the other way round
            draft.amend(replace(first.entry, allowed=True))
            draft.amend(replace(second.entry, late=True))
        else:
            idle, before = (first, turns[turns.index(second) + 1 :]) if second.cards else (second, [first])
            draft.emit(Removed(idle.id))
            draft.emit(Entered(idle.entry, before[0].id if before else ""))
        return


def _keep_from_camera(draft: Draft, entry_id: str, part: str) -> None:
    """A person who confirms what the camera said has set it, too."""
    entry = draft.game.step(entry_id).entry
    if draft.command.source is Source.PERSON and entry.source is not Source.PERSON:
        draft.amend(entry.with_pinned(part))


def _challenged_by(draft: Draft, step: Step) -> Step | None:
    play = draft.game.find(step.move.play) if isinstance(step.move, Challenge) else None
    return play if play and draft.game.challenge_of(play) == step else None
