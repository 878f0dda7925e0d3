"""Refuses moves that make no sense at any point of a game, and fills in what a command may leave out."""

from dataclasses import replace

from companion.errors import BadInput
from companion.games import catalog
from companion.rules.errors import IllegalMove
from companion.rules.moves import (
    Challenge,
    Clear,
    Confirm,
    Count,
    Earn,
    Finish,
    Flip,
    Join,
    Laying,
    Leave,
    Missed,
    Move,
    Out,
    Pile,
    Play,
    Seats,
    Start,
    Trade,
    Turn,
    action_of,
    counts_all,
    player_of,
)
from companion.rules.position import Position
from companion.rules.setup import MOST_CARDS, MOST_PEOPLE, check_range, clean_name
from companion.rules.state import Game
from companion.words import spell

MOST_IN_A_ROUND = 10_000  # cards in one round
MOST_POINTS = 99_999  # for one turn
IN_EVERY_GAME = (Start, Play, Challenge, Clear, Count, Pile, Confirm, Join, Leave, Seats, Finish)
NEEDS_A_ROUND = Turn | Missed | Challenge | Count | Pile | Out | Confirm


def completed(move: Move, game: Game, position: Position) -> Move:
    """The move as the log will hold it, when it is made in this position."""
    if not isinstance(move, IN_EVERY_GAME + game.rules.moves):
        raise BadInput("games.not_in_this_game", what=action_of(move), game=catalog.find(game.header.game).title)
    if isinstance(move, NEEDS_A_ROUND) and not position.round:
        raise IllegalMove("games.no_round")
    if isinstance(move, Laying):
        move = _with_clean_cards(move, game)
    if isinstance(move, Play | Flip | Missed) and position.laid + len(move.cards) > MOST_IN_A_ROUND:
        raise BadInput("games.too_many_laid", most=MOST_IN_A_ROUND)
    if isinstance(move, Play | Challenge):
        move = replace(move, named=clean_word(move.named))
    if isinstance(move, Turn | Trade | Out | Leave):
        move = replace(move, player=known_player(move.player or position.turn, game))
    match move:
        case Start(first=first) if first:
            return replace(move, first=known_player(first, game))
        case Challenge(player) if player:
            return replace(move, player=known_player(player, game))
        case Trade(_, count):
            check_range("trade", count, 1, MOST_CARDS)
        case Clear(keep) if keep is not None:
            check_range(game.rules.clear_word, keep, 1, MOST_CARDS)
        case Pile(count):
            check_range("pile", count, 0, MOST_CARDS)
        case Earn(_, points):
            check_range("points", points, 1, MOST_POINTS)
        case Count(hands, turn) if turn:
            return _with_clean_counts(Count(hands, known_player(turn, game)), game, position)
        case Count() | Confirm():
            return _with_clean_counts(move, game, position)
        case Join(player, after):
            if len(position.seats) >= MOST_PEOPLE and not _seat_named(player, game):
                raise BadInput("games.too_many_people", most=MOST_PEOPLE)
            return Join(_seat_named(player, game) or clean_name(player), after and known_player(after, game))
        case Seats(players):
            return Seats(tuple(known_player(player, game) for player in players))
    return move


def check_whole(game: Game, before: Game) -> None:
    """No correction may leave a move outside every round, or with a player who is yet to join."""
    for index in reversed(range(len(game.steps))):
        step = game.steps[index]
        if index < len(before.steps) and step is before.steps[index]:
            return
        if isinstance(step.move, NEEDS_A_ROUND) and not step.position.round:
            raise IllegalMove("games.start_needed")
        for player in _named_in(step.move):
            if player and player not in game.position_before(index).seats:
                raise IllegalMove("games.not_seated", player=player)


def _named_in(move: Move) -> tuple[str, ...]:
    match move:
        case Start(first=player) | Join(after=player):
            return (player,)
        case Count(hands, turn):
            return (turn, *(player for player, _ in hands))
        case Confirm(hands):
            return tuple(player for player, _ in hands)
        case Seats(players):
            return players
    return (player_of(move),)


def known_player(name: str, game: Game) -> str:
    if player := _seat_named(name, game):
        return player
    raise BadInput("games.unknown_player", player=name, players=", ".join(game.position.players))


def clean_word(text: str) -> str:
    word = spell(text)
    if text.strip() and not (word.isascii() and word.isalpha()):
        raise BadInput("games.bad_word", text=text)
    return word


def _seat_named(name: str, game: Game) -> str | None:
    folded = clean_name(name).casefold()
    return next((player for player in game.position.seats if player.casefold() == folded), None)


def _with_clean_cards(move: Laying, game: Game) -> Move:
    rules = game.rules
    if isinstance(move, Flip) and len(move.cards) != 1:
        raise BadInput("games.flip_one")
    check_range("cards", len(move.cards), 0 if isinstance(move, Start) else 1, MOST_CARDS)
    return replace(move, cards=tuple(rules.retyped(card, rules.write_cards((card,))) for card in move.cards))


def _with_clean_counts(move: Count | Confirm, game: Game, position: Position) -> Move:
    hands = {known_player(player, game): count for player, count in move.hands}
    for count in hands.values():
        check_range("hand", count, 0, MOST_CARDS)
    if counts_all(move):  # what was agreed stays, whatever the camera makes of a turn later
        hands |= {player: held for player, held in position.hands.items() if player not in hands}
    if not hands:
        raise BadInput("games.no_counts")
    return replace(move, hands=tuple(hands.items()))
