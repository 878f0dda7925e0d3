"""The chain of cards that winds out around a deck."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.cards import NO_LETTER, SURE, FoundCard, Reading
from vision.layout.arrangement import Arrangement, Reread
from vision.layout.direction import runs_backwards
from vision.layout.path import likeliest_path
from vision.layout.perspective import Perspective, centres
from vision.layout.probing import card_at, chance_of_a_card, second_look

MOST_CANDIDATES = 200  # twice the longest chain; past this, the least sure cards are taken for strays
CARD_REWARD = 4.8
FAVOUR = 3.0
DOUBT_COST = 4.0
CHAIN_ALONE = 4  # with so many cards in the chain for each one outside, the picture is of a game
SEEN = 0.8  # the chance from which what fills a hole is reported as a card, and not only in the sequence
HOLE = 1.6  # a step this many times those beside it has room for a card that was not found
STANDS_OUT = 1.45  # over the longer of the two steps beside it, as steps also lengthen towards the camera
UNEVEN = 1.5  # and more where the steps are uneven anyway


def arrange_spiral(reading: Reading, reread: Reread | None = None) -> Arrangement:
    cards = sorted(reading.cards, key=lambda card: -card.confidence)[:MOST_CANDIDATES]
    if not cards:
        return Arrangement()
    chain = chain_among(replace(reading, cards=tuple(cards)))
    strays = [card for card in reading.cards if card not in chain]
    order = with_holes_filled(chain, strays, reread)
    strays = [card for card in strays if card not in order]
    if len(order) > CHAIN_ALONE * len(strays):  # what shows no letter beside it is the deck's back, or a coaster
        seen = (*(card for card in order if card.present > SEEN), *(card for card in strays if card.letter))
    else:
        seen = (*(card for card in order if card.letter or card in chain), *strays)
    return Arrangement(seen, tuple(order), complete=reading.complete and len(cards) == len(reading.cards))


def chain_among(reading: Reading, known: int = 0, favoured: Sequence[int] = ()) -> list[FoundCard]:
    """From the first card to the last.

    The first `known` cards of the reading were the chain a moment ago, and the `favoured` ones were laid with its last.
    """
    cards, perspective = reading.cards, Perspective.under(reading.cards)
    points, directions = perspective.flatten(centres(cards)), perspective.directions(cards)
    if reading.mirrored:
        directions = -directions
    rewards = _rewards(cards, points)
    rewards[:known] = CARD_REWARD
    rewards[list(favoured)] += FAVOUR
    path = likeliest_path(points, directions, rewards, known)
    remembered = [index for index in path if index < known]
    if len(remembered) > 1:
        backwards = remembered[0] > remembered[-1]
    elif remembered:
        backwards = 2 * path.index(remembered[0]) >= len(path)
    else:
        piles = perspective.flatten(np.array([complex(pile.x, pile.y) for pile in reading.piles]))
        backwards = runs_backwards(points[path], directions[path], piles)
    return [cards[index] for index in (path[::-1] if backwards else path)]


def _rewards(cards: Sequence[FoundCard], points: np.ndarray) -> np.ndarray:
    """What the chain gains by each card: less for one that is unread, unsure or not of its neighbours' size."""
    sizes = np.log([max(card.size, 1.0) for card in cards])
    nearest = np.argsort(abs(points[:, None] - points[None, :]), axis=1)[:, :5]
    odd = np.maximum(0, abs(sizes - np.median(sizes[nearest], axis=1)) - 0.33)
    doubt = np.array([0.7 if card.letter == NO_LETTER else 1 - card.confidence for card in cards])
    return CARD_REWARD - DOUBT_COST * doubt - np.minimum(12 * odd, 6.0)


def with_holes_filled(chain: list[FoundCard], strays: list[FoundCard], reread: Reread | None) -> list[FoundCard]:
    """The chain with a card in each hole: what a second look finds there, else an unread one."""
    if len(chain) < 4:
        return chain
    points = centres(chain)
    steps = abs(np.diff(Perspective.under(chain).flatten(points)))
    unevenness = float(np.quantile(abs(np.diff(np.log(np.maximum(steps, 1e-6)))), 0.3))
    order = [chain[0]]
    for index, step in enumerate(steps):
        around = np.delete(steps, index)[max(0, index - 3) : index + 3]
        ratio = step / max(float(np.median(around)), 1e-6)
        stands_out = step > STANDS_OUT * np.delete(steps, index)[max(0, index - 1) : index + 1].max()
        missed = round(ratio) - 1 if ratio > 1.5 else 0
        for number in range(1, missed + 1):
            guess = _between(chain, points, index, number / (missed + 1))
            found = second_look(guess, reread, chain + strays)
            card = found or replace(guess, present=chance_of_a_card(guess, reread, chain + strays))
            if card.present > SURE or (ratio > HOLE + UNEVEN * unevenness and stands_out):
                order.append(card)
        order.append(chain[index + 1])
    for end, inner, further in ((0, 1, 2), (-1, -2, -3)):
        step, before = points[end] - points[inner], points[inner] - points[further]
        ahead = points[end] + step * np.exp(0.7j * np.angle(step * np.conj(before)))
        if found := second_look(card_at(ahead, like=chain[end]), reread, order + strays):
            order.insert(len(order) if end else 0, found)
    return order


def _between(chain: list[FoundCard], points: np.ndarray, index: int, share: float) -> FoundCard:
    """A place part of the way along a step, on the arc that the steps on either side suggest."""
    steps = np.diff(points)
    before, step, after = steps[max(index - 1, 0)], steps[index], steps[min(index + 1, len(steps) - 1)]
    bend = np.angle(after * np.conj(before)) * 2 / 3
    return card_at(
        points[index] + step * (share - 0.5j * bend * share * (1 - share)), like=chain[index + (share > 0.5)]
    )
