"""The plays that a hand can make on a WordSpiel chain."""

from collections import Counter
from dataclasses import dataclass

from companion.words.judge import Judge
from companion.words.spelling import fits_on_cards, spell

LONGEST_REACH = 24  # cards back along the chain; no word that anyone plays is longer


@dataclass(frozen=True)
class Hint:
    word: str
    cards: str  # to lay, in order


def hints(judge: Judge, chain: str, hand: str, limit: int = 12) -> tuple[Hint, ...]:
    """Common words first, and never an offensive one. Anything in `hand` that is not a letter is ignored."""
    held = Counter(filter(fits_on_cards, spell(hand)))
    letters, chain = "".join(held), spell(chain)
    plays = []
    for start in range(max(0, len(chain) - LONGEST_REACH), len(chain)):
        beginning = chain[start:]
        words = {word for one in judge.lists for word in one.extensions(beginning, letters)}
        for word in words | {word for word in judge.allowed if word.startswith(beginning)}:
            cards = word[len(beginning) :]
            if cards and all(cards.count(letter) <= held[letter] for letter in cards):
                plays.append(Hint(word, cards))
    chosen: dict[str, Hint] = {}
    for play in sorted(plays, key=lambda play: (judge.rank(play.word), play.word, -len(play.cards))):
        if len(chosen) >= limit:
            break
        if play.cards not in chosen and judge.allows(play.word) and not _spells_offence(judge, chain, play.cards):
            chosen[play.cards] = play
    return tuple(chosen.values())


def _spells_offence(judge: Judge, chain: str, cards: str) -> bool:
    """The table is shown every word that a play completes, so a clean word must not bring a rude one with it."""
    endings = (chain[start:] + cards for start in range(max(0, len(chain) - LONGEST_REACH), len(chain)))
    return any(judge.is_offensive(ending) for ending in endings)
