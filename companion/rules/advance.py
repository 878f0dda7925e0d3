"""Takes a position through one entry, by the rules that all games share and then by the game's own."""

from dataclasses import replace

from companion.games import catalog
from companion.rules.errors import Fault
from companion.rules.events import Entry
from companion.rules.header import Header
from companion.rules.moves import (
    Challenge,
    Confirm,
    Count,
    Finish,
    Join,
    Missed,
    Out,
    Pile,
    Play,
    Start,
    Trade,
    Turn,
    counts_of,
    player_of,
)
from companion.rules.position import OpenPlay, Position, Span
from companion.rules.rules import Rules
from companion.rules.seating import Seating, dealt_in, picked_up, reseated, seating_fault
from companion.rules.state import Step, is_over, round_result


def advance(position: Position, entry: Entry, header: Header) -> Step:
    """An entry that breaks a rule takes effect as far as it can, and its step carries the fault."""
    rules, move = catalog.find(header.game).rules, entry.move
    span = _span_of(position, entry, header, rules)
    fault = _shared_fault(position, entry, header) or rules.fault(position, move)
    if not fault and isinstance(move, Play) and move.named and not span:
        fault = Fault.of(rules.not_spelled, word=move.named)
    fault = fault or _question(position, entry, header, rules)
    if entry.allowed or (fault and fault.asks and header.edition == 1):
        fault = None
    step = Step(entry, position, fault, span)
    if isinstance(move, Challenge) and not position.can_challenge(move.play):
        return step
    after = _apply_shared(rules.apply(position, move, span, step.points, header.house), step, header, rules)
    over = after.round > 0 and (after.counted or rules.round_ends(after))
    if over != after.round_over:
        after = replace(after, round_over=over)
        if not over and header.edition > 1:  # people may have come and gone while the round seemed over
            after = dealt_in(after, header, after.seats)
    return Step(entry, after, fault, span)


def _question(position: Position, entry: Entry, header: Header, rules: Rules) -> Fault | None:
    """What the table has to say before a score can follow from this entry."""
    match entry.move:
        case Challenge(player="", stands=True) if header.house.challenge_penalty:
            return Fault.question("games.who_challenged")
        case Join(player) as join if position.playing and rules.round_ends(reseated(position, join, header)):
            return Fault.question("games.pile_too_small", player=player)
    return rules.question(entry)


def _span_of(position: Position, entry: Entry, header: Header, rules: Rules) -> Span | None:
    word = entry.ruling.word
    if not isinstance(entry.move, Play) or word is None:
        return None
    spans = rules.spans(position, entry.move.cards, header.house, range(len(word.text), len(word.text) + 1))
    return next((span for span in spans if span.spells(word.text)), None)


def _is_made_up(position: Position, entry: Entry) -> bool:
    """Whether a late turn still follows the one that overtook it."""
    return entry.late and position.turn == position.after(position.after(player_of(entry.move)))


def _shared_fault(position: Position, entry: Entry, header: Header) -> Fault | None:
    move, player = entry.move, player_of(entry.move)
    if isinstance(move, Turn | Start | Trade | Join | Finish) and is_over(position, header):
        return Fault.of("games.game_over")
    if isinstance(move, Seating):
        return seating_fault(position, move)
    if player and player not in position.players:
        return Fault.of("games.not_seated", player=player)
    if isinstance(move, Start) and position.playing:
        return Fault.of("games.round_unfinished")
    if isinstance(move, Turn) and position.round_over:
        return Fault.of("games.round_over")
    if isinstance(move, Turn) and player != position.turn and not _is_made_up(position, entry):
        return Fault.of("games.out_of_turn", player=player, expected=position.turn)
    if isinstance(move, Challenge):
        if position.open_play is None or position.open_play.id != move.play:
            return Fault.of("games.nothing_to_challenge")
        if position.open_play.player == player:
            return Fault.of("games.own_challenge", player=player)
    return None


def _apply_shared(position: Position, step: Step, header: Header, rules: Rules) -> Position:
    move = step.move
    if isinstance(move, Turn | Missed):
        older, recent = position.laying(step.cards)
        unknown = position.end_unknown and not step.cards
        position = replace(position, older=older, recent=recent, end_unknown=unknown, open_play=None)
    if isinstance(move, Turn):
        return replace(
            position,
            turn=position.turn if _is_made_up(position, step.entry) else position.after(move.player),
            turns_taken=position.turns_taken + 1,
            open_play=OpenPlay(step.id, move.player, len(move.cards)) if isinstance(move, Play) else None,
        )
    if isinstance(move, Seating):
        return reseated(position, move, header)
    match move:
        case Start():
            return _dealt(position, move, header, rules)
        case Challenge():
            return replace(position, open_play=None)
        case Count(hands, turn) if turn in position.players:
            unknown = position.end_unknown or any(held < position.hands.get(player, 0) for player, held in hands)
            return replace(position, hands=position.hands_with(hands), turn=turn, open_play=None, end_unknown=unknown)
        case Count() | Out():
            return replace(position, hands=position.hands_with(counts_of(move)))
        case Confirm(hands, agreed):
            confirmed = position.confirmed or (agreed and step.entry.by_person)
            stepped_out = [player for player, _ in hands if player in position.put_down]
            position = picked_up(position, stepped_out)
            return replace(position, hands=position.hands_with(hands), counted=True, confirmed=confirmed)
        case Pile(count):
            return replace(position, pile=count)
        case Finish():
            return replace(position, stopped=True, open_play=None)
    return position


def _dealt(position: Position, start: Start, header: Header, rules: Rules) -> Position:
    first = start.first if start.first in position.players else position.next_first
    joined_late = len(start.cards) > 1  # then whose turn it is says nothing about who dealt
    hands = {player: header.house.hand_for(player) for player in position.players}
    return Position(
        seats=position.seats,
        players=position.players,
        round=position.round + 1,
        dealer=position.next_dealer if joined_late else position.before(first),
        turn=first,
        hands=hands,
        pile=header.house.deck - sum(hands.values()) - len(start.cards) - sum(position.traded_ahead.values()),
        recent=start.cards,
        traded=position.traded_ahead,
        full_players=frozenset(position.players),
        stopped=position.stopped,
        earlier=(*position.earlier, round_result(position, rules)) if position.round else (),
    )
