"""What the past games add up to for each player. A result that is unfinished or provisional counts for nobody."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import permutations

from companion.games import catalog
from companion.store.summaries import Summary

ONE_EVENING = 12 * 3600  # seconds


@dataclass
class Standing:
    played: int = 0
    won: int = 0
    played_tonight: int = 0
    won_tonight: int = 0
    ahead_of: Counter[str] = field(default_factory=Counter)  # in how many games, by the other's name
    best_words: dict[str, tuple[int, int, str]] = field(default_factory=dict)  # by game


def standings(games: Iterable[Summary], name_now: Callable[[str, str], str], now: float) -> dict[str, Standing]:
    found: dict[str, Standing] = {}
    for game in games:
        if not game.finished or game.provisional or not game.winners:
            continue
        tonight, lowest_wins = 0 <= now - game.started < ONE_EVENING, catalog.find(game.header.game).rules.lowest_wins
        for name in game.scores:
            standing, won = found.setdefault(name_now(game.id, name), Standing()), name in game.winners
            standing.played += 1
            standing.won += won
            standing.played_tonight += tonight
            standing.won_tonight += tonight and won
            if word := game.best_words.get(name):
                standing.best_words[game.header.game] = max(word, standing.best_words.get(game.header.game, word))
        for low, high in permutations(game.contenders, 2):
            if game.scores[low] < game.scores[high]:
                ahead, behind = (low, high) if lowest_wins else (high, low)
                found[name_now(game.id, ahead)].ahead_of[name_now(game.id, behind)] += 1
    return found
