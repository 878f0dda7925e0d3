"""People who join, leave or change chairs. Scores are kept, and the deal skips an empty seat."""

from collections.abc import Iterable
from dataclasses import replace

from companion.rules.errors import Fault
from companion.rules.header import Header
from companion.rules.moves import Join, Leave, Seats
from companion.rules.position import Position
from companion.rules.setup import FEWEST_PLAYERS, MOST_PLAYERS

Seating = Join | Leave | Seats


def seating_fault(position: Position, move: Seating) -> Fault | None:
    players = position.players
    match move:
        case Join(player) if player in players:
            return Fault.of("games.already_seated", player=player)
        case Leave(player) if player not in players:
            return Fault.of("games.not_seated", player=player)
        case Join() if len(players) >= MOST_PLAYERS:
            return Fault.of("games.player_count", fewest=FEWEST_PLAYERS, most=MOST_PLAYERS)
        case Leave() if len(players) <= FEWEST_PLAYERS:
            return Fault.of("games.too_few_left")
        case Seats(order) if sorted(order) != sorted(players):
            return Fault.of("games.other_players", players=", ".join(players))
    return None


def reseated(position: Position, move: Seating, header: Header) -> Position:
    if seating_fault(position, move):
        return position
    if isinstance(move, Seats):
        absent = tuple(player for player in position.seats if player not in move.players)
        return replace(position, seats=move.players + absent, players=move.players)
    position = _joined(position, move) if isinstance(move, Join) else _left(position, move.player)
    return dealt_in(position, header, [move.player]) if position.playing else position


def dealt_in(position: Position, header: Header, people: Iterable[str]) -> Position:
    """Of these people, those at the table hold cards and the others have put theirs down."""
    hands, put_down = dict(position.hands), dict(position.put_down)
    pile, full_players = position.pile, position.full_players
    for player in people:
        seated = player in position.players
        if not seated and player in hands and header.edition == 1:
            del hands[player]
            full_players -= {player}
        elif not seated and player in hands:
            put_down[player] = hands.pop(player)
        elif seated and player in put_down:
            hands[player] = put_down.pop(player)
        elif seated and (player not in hands or header.edition == 1):
            hands[player] = header.house.hand_for(player)
            pile -= hands[player]
            full_players |= set() if position.turns_taken else {player}
    hands = {player: hands[player] for player in position.seats if player in hands}
    return replace(position, hands=hands, put_down=put_down, pile=pile, full_players=full_players)


def picked_up(position: Position, people: list[str]) -> Position:
    """The cards that these people put down when they stepped out are counted as their hands."""
    held = {**position.hands, **{player: position.put_down[player] for player in people}}
    put_down = {player: count for player, count in position.put_down.items() if player not in people}
    return replace(position, hands={name: held[name] for name in position.seats if name in held}, put_down=put_down)


def _joined(position: Position, move: Join) -> Position:
    player, seats = move.player, list(position.seats)
    others = [name for name in seats if name != player]
    if move.after in others:
        seats = others
        seats.insert(seats.index(move.after) + 1, player)
    elif player not in seats:
        seats.append(player)
    players = tuple(name for name in seats if name == player or name in position.players)
    return replace(position, seats=tuple(seats), players=players)


def _left(position: Position, player: str) -> Position:
    play = position.open_play
    return replace(
        position,
        players=tuple(name for name in position.players if name != player),
        turn=position.after(player) if position.turn == player else position.turn,
        open_play=None if play and play.player == player else play,
    )
