"""Chooses a deck's letters and pairs by how often everyday words need them."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from string import ascii_uppercase

from companion.games.otto.row import Pair, Strip
from companion.games.otto.rules import PRINTED_DECK
from companion.words import Judge, Reason
from vision.signs import BUTTERFLY

VOCABULARY = 20_000
PLAYABLE_LENGTHS = range(3, 9)
LETTER_CARDS = 110
BUTTERFLIES, DOUBLES, TRIPLES = 6, 9, 3
VARIETY = 0.7  # counts are raised to this power, or a third of the deck would be ER, ES and EN
SELDOM = 0.004  # a letter with a smaller share than this is left to the butterflies
SWAPS = 20_000
SEED = 1


def vocabulary(language: str) -> list[str]:
    """The words that a good player knows, commonest first."""
    judge = Judge(language)
    verdicts = map(judge.verdict, judge.lists[0].ranks)
    return list(
        islice(
            (verdict.word for verdict in verdicts if verdict.reason is Reason.WORD and not verdict.offensive),
            VOCABULARY,
        )
    )


def apportion(weights: Mapping[str, float], total: int, least: int = 0) -> list[str]:
    """`total` copies shared out by weight, each going to whatever is most owed one (Sainte-Laguë's method)."""
    copies = Counter(dict.fromkeys(weights, least))
    while copies.total() < total:
        copies[max(weights, key=lambda key: (weights[key] / (2 * copies[key] + 1), key))] += 1
    return sorted(copies.elements())


def letter_deck(words: Sequence[str]) -> list[str]:
    counts = Counter("".join(word for word in words if len(word) in PLAYABLE_LENGTHS))
    return apportion({letter: counts[letter] for letter in ascii_uppercase}, LETTER_CARDS, least=1)


def otto_deck(words: Sequence[str], judge: Judge) -> list[Strip]:
    playable = [word for word in words if len(word) in PLAYABLE_LENGTHS]
    counts = Counter(word[at : at + 2] for word in playable for at in range(len(word) - 1))
    pairs = apportion({pair: count**VARIETY for pair, count in counts.items()}, 2 * PRINTED_DECK - BUTTERFLIES)
    # Marks reward the pairs that are hardest to use.
    marks = [3] * TRIPLES + [2] * DOUBLES + [1] * len(pairs)
    marked = [Pair(pair, mark) for pair, mark in zip(sorted(pairs, key=counts.__getitem__), marks, strict=False)]
    return _put_on_cards([*marked, *_butterfly_pairs(playable, set("".join(pairs)))], playable, judge)


def _butterfly_pairs(words: Sequence[str], present: set[str]) -> list[Pair]:
    """A butterfly goes beside each letter that no pair has, then beside the commonest; after those that begin words."""
    letters = Counter("".join(words))
    usable = [letter for letter, count in letters.most_common() if count >= SELDOM * letters.total()]
    usable.sort(key=present.__contains__)
    starts, ends = Counter(word[0] for word in words), Counter(word[-1] for word in words)
    return [
        Pair(letter + BUTTERFLY if starts[letter] > ends[letter] else BUTTERFLY + letter)
        for letter in usable[:BUTTERFLIES]
    ]


def _put_on_cards(pairs: list[Pair], words: Sequence[str], judge: Judge) -> list[Strip]:
    """Swaps pairs about until each card's two sides make many words around its window."""
    around = Counter((word[at : at + 2], word[at + 4 : at + 6]) for word in words for at in range(len(word) - 5))

    def worth(card: int) -> float:
        left, right = pairs[2 * card : 2 * card + 2]
        special = sum(pair.mark > 1 or BUTTERFLY in pair.characters for pair in (left, right))
        rude = judge.is_offensive(left.characters + right.characters)
        return -100 if special > 1 or rude or left == right else around[left.characters, right.characters] ** 0.5

    rng = random.Random(SEED)
    rng.shuffle(pairs)
    for _ in range(SWAPS):
        first, other = rng.randrange(len(pairs)), rng.randrange(len(pairs))
        before = worth(first // 2) + worth(other // 2)
        pairs[first], pairs[other] = pairs[other], pairs[first]
        if worth(first // 2) + worth(other // 2) < before:
            pairs[first], pairs[other] = pairs[other], pairs[first]
    return sorted(map(Strip, pairs[::2], pairs[1::2]), key=str)
