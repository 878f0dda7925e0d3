"""The game report: the public JSON of `score`, `replay` and `/api/v1/game`."""

from typing import Any

from companion.rules.events import Source
from companion.rules.moves import Earn, Play
from companion.rules.state import Game, Round, Step

Json = dict[str, Any]


def report(game: Game, *, secrets: bool = False) -> Json:
    """With `secrets`, a play that the house rules keep secret shows only its cards, and adds nothing to the scores."""
    play, scores = game.open_play, game.scores
    secret = play if secrets and play and game.is_secret(play) else None
    if secret:
        scores[secret.player] -= secret.points
    undecided = secret is not None and secret.is_scored
    return {
        "game": game.header.game,
        "finished": game.finished,
        "provisional": game.provisional,
        "winners": [] if undecided else list(game.winners),
        "scores": scores,
        "rounds": [_round(game, played, secret) for played in game.rounds],
    }


def _round(game: Game, played: Round, secret: Step | None) -> Json:
    position = played.position
    challenges = ((index, turn, game.challenge_of(turn)) for index, turn in enumerate(played.turns))
    return {
        "sequence": game.rules.sequence(position),
        "hands": {player: position.hands[player] for player in position.seats if player in position.hands},
        "turns": [_turn(game, turn, turn is secret) for turn in played.turns],
        "trades": {player: count for player, count in position.traded.items() if count},
        "challenges": [
            {"player": challenge.player or None, "turn": index, "stands": turn.valid}
            for index, turn, challenge in challenges
            if challenge
        ],
    }


def _turn(game: Game, step: Step, secret: bool) -> Json:
    turn: Json = {"player": step.player, "action": step.action}
    at = step.entry.at
    if step.cards:
        turn["cards"] = game.rules.write_cards(step.cards)
    if isinstance(step.move, Play):
        verdict: Json = {"word": step.word.text if step.word else None, "valid": step.valid}
        if step.is_scored:
            verdict["points"] = step.points
        turn |= dict.fromkeys(verdict) if secret else verdict
        challenge = game.challenge_of(step)
        if challenge and game.withdrawn(step):
            turn["withdrawn"] = True
            at = max((time for time in (at, challenge.entry.at) if time is not None), default=None)
    if isinstance(step.move, Earn):
        turn["points"] = step.points
    if step.entry.source is Source.INFERRED:
        turn["inferred"] = True
    if step.fault:
        turn["flagged"] = True
    if step.entry.doubted:
        turn["doubted"] = True
    if at is not None:
        turn["at"] = round(at, 2)
    return turn
