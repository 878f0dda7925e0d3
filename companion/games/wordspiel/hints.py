"""The plays that a hand can make on a WordSpiel chain."""

from collections import Counter
from dataclasses import dataclass

from companion.words.judge import Judge
from companion.words.spelling import fits_on_cards, spell

FARTHEST_START = 24  # cards back along the chain; no word that anyone plays is longer
RUDE_BEGINNING = 6  # cards before a hinted word that may turn it into an offensive one


@dataclass(frozen=True)
class Extension:
    word: str
    cards: str  # to lay, in order


def hints(judge: Judge, chain: str, hand: str, limit: int = 12) -> tuple[Extension, ...]:
    """Common words first, and never an offensive one. Anything in `hand` that is not a letter is ignored."""
    held = Counter(filter(fits_on_cards, spell(hand)))
    letters, chain = "".join(held), spell(chain)
    plays = []
    for start in range(max(0, len(chain) - FARTHEST_START), len(chain)):
        beginning = chain[start:]
        for word in judge.extensions(beginning, letters):
            cards = word[len(beginning) :]
            if all(cards.count(letter) <= held[letter] for letter in cards):
                plays.append(Extension(word, cards))
    chosen: dict[str, Extension] = {}
    for play in sorted(plays, key=lambda play: (judge.rank(play.word), play.word, -len(play.cards))):
        if len(chosen) >= limit:
            break
        if play.cards not in chosen and judge.allows(play.word) and not _offends(judge, chain, play):
            chosen[play.cards] = play
    return tuple(chosen.values())


def _offends(judge: Judge, chain: str, play: Extension) -> bool:
    """The table is shown the longest word that a play completes, so that one has to be clean as well."""
    laid = chain + play.cards
    return any(judge.is_offensive(laid[-size:]) for size in range(len(play.word), len(play.word) + RUDE_BEGINNING + 1))
