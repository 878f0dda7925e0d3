"""Decides which glyphs are cards: each card once, by its main letter or else by a corner index."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from vision.cards import SURE
from vision.reading.crops import axes
from vision.reading.labels import PAIRS
from vision.reading.namer import Glyph, Pose
from vision.reading.peers import BESIDE, PLAIN_FACE, SAME_SIZE, Peers, cards_apart

ONE_STROKE = 1.0  # log-odds against an I or l, which a scratch or the gap between two fingers passes for
FEW, OF_THE_SIZE = 6, 0.5  # with fewer sure cards, a letter of the expected size gets these log-odds at least
ENDLESS, AGAINST_ENDLESS = (
    0.75,
    2.5,
)  # past that share, these log-odds speak for a scratch on the table or print on a box
LONGEST_REACH = 2.0  # card widths from a card's middle to its corner
FARTHEST_INDEX = 3.8  # heights of its card's main letter
CLEAR_OF, TO_AN_INDEX = 0.6, 1.0  # cards from a card's middle: to where it ends, and to its index at most
MAY_BE = 0.02  # the chance from which a card may bear the letter of an index
MAIN_LETTER_DECK = 3  # sure cards that were read by their main letters
TYPESET = 1.25  # letter heights from one letter of a printed word to the next
TWO_CARDS = 1.05  # letter heights; the letters of a pair on one card stand closer
PAIR_LENGTHS = (1.25, 3.8)  # letter heights; in a fan, the next card's index may follow
UNLIKELY, ENOUGH, LIKELY, CERTAIN = -3.5, 0.0, 3.0, 4.8  # log-odds that a card lies there
MAYBE_INDEX = 0.3  # the chance of being an index, below which a glyph is a main letter
SURE_MAIN = 0.2  # the same, for the half of a pair to be a card of its own
SURE_INDEX = 0.8
LIKELY_PAIR = 0.6  # its chance
NEAREST_HALF = 0.3  # letter heights from the middle of a pair to its half, at least
WITHIN_A_PAIR = 0.9  # and at most
ONE_TYPE_SIZE = 0.35  # the logarithm of a ratio of sizes, as are the next two
TWIN_SIZES = 0.5
ONE_INDEX_SIZE = 0.2
TYPESET_IN_A_WORD = 0.4  # the share of a run's letters
FULL_OF_PRINT = (8, 0.7)  # typeset letters of one size, and the share of that size that is doubted
TWIN_LETTERS = 0.25  # the overlap of two indexes' chances
TWINS_APART = 2.2  # letter heights, at least
TWIN_MIDDLES = 0.3  # of that distance, between the middles that they give for their card
TWIN_TURN = 30  # degrees from half a turn
TWIN_DOWN = (3, 17)  # letter heights
TWIN_ACROSS = (0.12, 1.2)  # of that
LARGEST_INDEX = 0.85  # of its card's main letter
PLAINLY_SMALLER = 0.6  # the same, for what the namer did not take for an index
SMALLEST_LONE_INDEX = 13  # pixels
SPIRAL_LETTER = (0.35, 1.2)  # of a false letter's height: the size of the cards that make it, and their distance


def _logit(chance: float, limit: float) -> float:
    return max(-limit, min(limit, math.log((chance + 1e-9) / (1 - chance + 1e-9))))


def presence(glyph: Glyph) -> float:
    """The log-odds, by both networks, that a card's letter lies there."""
    # A smudge gets a little of every letter; a real one is at worst one of two.
    named = _logit(glyph.chance_of_two, 4.5)
    is_bare = glyph.is_index < MAYBE_INDEX and glyph.faced < PLAIN_FACE
    against = ONE_STROKE * glyph.stroke + AGAINST_ENDLESS * (glyph.endless > ENDLESS and is_bare)
    return named + 1.2 * _logit(glyph.found, 2.0) - 1.1 - against


def holds(card: Glyph, place: np.ndarray, scale: float = 1.0) -> bool:
    if math.dist(place, card.middle) > LONGEST_REACH * scale * card.width:
        return False
    outline = (card.middle + (card.corners - card.middle) * scale).astype(np.float32)
    return cv2.pointPolygonTest(outline, tuple(place.tolist()), False) >= 0


def _distance(first: Glyph, second: Glyph) -> float:
    return math.dist(first.pose.centre, second.pose.centre)


def distinct(glyphs: list[Glyph]) -> list[Glyph]:
    """Of glyphs that lie on one another, the likeliest; a whole pair of letters outranks its halves."""
    ranked = sorted(
        glyphs, key=lambda glyph: -presence(glyph) - 9 * (glyph.label in PAIRS and glyph.chance > LIKELY_PAIR)
    )
    places = np.array([glyph.pose.centre for glyph in ranked]).reshape(-1, 2)
    reach = np.array([glyph.pose.size * (0.58 if len(glyph.label) == 2 else 0.28) for glyph in ranked])
    kept: list[int] = []
    for k in range(len(ranked)):
        if not (np.linalg.norm(places[kept] - places[k], axis=1) < reach[kept] + reach[k]).any():
            kept.append(k)
    return [ranked[k] for k in kept]


def pair_places(glyph: Glyph, length: float) -> list[Pose]:
    """Where QU or TH would stand if this letter, in a line of ink of that length, were half of it."""
    if not PAIR_LENGTHS[0] < length < PAIR_LENGTHS[1]:
        return []
    sides = {0.5 - pair.index(glyph.label) for pair in PAIRS if glyph.label in tuple(pair)}
    sides |= {-side for side in sides if glyph.label in tuple("HINS")}  # it may have been read upside down
    return [glyph.upright.along(side) for side in sorted(sides)]


def is_half_of(half: Glyph, pair: Glyph) -> bool:
    is_beside = _distance(half, pair) > NEAREST_HALF * half.pose.size
    return (
        is_beside
        and pair.label in PAIRS
        and half.label in pair.label
        and pair.chance > (SURE, LIKELY_PAIR)[pair.is_index > 0.5]
    )


def outside_words(glyphs: list[Glyph]) -> list[Glyph]:
    """Leaves out print: a run of close letters, most of which the networks doubt. A few always slip through alone."""
    places = np.array([glyph.pose.centre for glyph in glyphs]).reshape(-1, 2)
    sizes = np.array([glyph.pose.size for glyph in glyphs])
    doubted = np.array([presence(glyph) < LIKELY for glyph in glyphs])
    apart = np.linalg.norm(places[:, None] - places, axis=2) / ((sizes[:, None] + sizes) / 2)
    apart[abs(np.log(sizes[:, None] / sizes)) > ONE_TYPE_SIZE] = np.inf
    typeset = ((apart > 0) & (apart < TYPESET)).any(axis=1)
    run = apart < 2 * TYPESET
    for _ in range(3):
        run = run.astype(np.float32) @ run > 0
    # Where a picture is full of print, a word of which only one letter was found is print too.
    printed = [
        (typeset[near].mean() > TYPESET_IN_A_WORD and doubted[near].mean() >= 0.5)
        or (typeset[alike].sum() >= FULL_OF_PRINT[0] and doubted[alike].mean() > FULL_OF_PRINT[1])
        for near, alike in zip(run, np.isfinite(apart), strict=True)
    ]
    return [glyph for glyph, in_word in zip(glyphs, printed, strict=True) if not in_word or presence(glyph) > CERTAIN]


def of_one_deck(
    glyphs: list[Glyph], seen_before: Sequence[Glyph] = (), letter_size: float | None = None
) -> list[Glyph]:
    """Those that are likely enough beside the sure ones among them, and the sure cards of earlier readings."""
    sure = [glyph for glyph in glyphs if presence(glyph) > LIKELY and glyph.chance > 0.5]
    faced = [glyph for glyph in sure if glyph.faced > PLAIN_FACE]
    are_cards = len(faced) + len(seen_before) >= max(2, len(sure) / 3)  # or letters on a box would vouch for each other
    peers = Peers([*faced, *seen_before] if are_cards else sure, are_cards=are_cards)
    kept = []
    for glyph in glyphs:
        support = peers.support(glyph)
        if letter_size and len(peers.cards) < FEW and glyph.chance > 0.5:
            support = max(support, OF_THE_SIZE) if abs(np.log(glyph.size / letter_size)) < SAME_SIZE else support
        is_ornament = (
            are_cards
            and glyph.faced < PLAIN_FACE
            and any(presence(card) > presence(glyph) and holds(card, glyph.pose.centre, 0.9) for card in faced)
        )
        if not is_ornament and (odds := presence(glyph) + support) > ENOUGH:
            kept.append(glyph.but(odds=odds))
    return kept


def _are_twins(first: Glyph, second: Glyph) -> bool:
    """Whether two indexes stand in corners of one card."""
    if (
        np.sqrt(first.chances[1:] * second.chances[1:]).sum() < TWIN_LETTERS
        or abs(np.log(first.pose.size / second.pose.size)) > TWIN_SIZES
    ):
        return False
    apart, middles = _distance(first, second), [glyph.corners.mean(axis=0) for glyph in (first, second)]
    if apart < TWINS_APART * first.pose.size:
        return False
    if np.linalg.norm(middles[0] - middles[1]) < TWIN_MIDDLES * apart:
        return True
    across, down = np.linalg.solve(axes(first.pose.size, first.upright.angle), second.pose.centre - first.pose.centre)
    turn = (first.upright.angle - second.upright.angle) % 360
    if first.label in tuple("HINOSXZ"):  # the same either way up
        turn, across, down = (turn - 90) % 180 + 90, across * np.sign(down), abs(down)
    return bool(
        abs(turn - 180) < TWIN_TURN
        and TWIN_DOWN[0] < down < TWIN_DOWN[1]
        and TWIN_ACROSS[0] < across / down < TWIN_ACROSS[1]
    )


def _with_vote(card: Glyph, index: Glyph) -> Glyph:
    return card.weighed(np.sqrt(index.chances[:, None] + 0.01))


def _is_owner(card: Glyph, index: Glyph) -> bool:
    alike = card.chances[index.best] > 0.02 or index.chances[card.best] > 0.02
    # The outline falls short where a small letter stands on a large card.
    is_near = card.best == index.best and _distance(card, index) < FARTHEST_INDEX * card.size
    return index.pose.size < LARGEST_INDEX * card.pose.size and (
        is_near or holds(card, index.pose.centre, 1.3 if alike else 1)
    )


def with_stray_indexes(cards: list[Glyph], indexes: list[Glyph]) -> tuple[list[Glyph], list[Glyph]]:
    """In a deck with main letters, an index is mostly that of a card beside it. Those that are left are never sure."""
    cards, strays = list(cards), list[Glyph]()
    for index in indexes:
        apart = [cards_apart(index.pose.centre, [card]) for card in cards]
        owners = [k for k in np.argsort(apart) if apart[k] < TO_AN_INDEX and cards[k].chances[index.best] > MAY_BE]
        if owners:
            cards[owners[0]] = _with_vote(cards[owners[0]], index)
        elif CLEAR_OF < min(apart, default=np.inf) < BESIDE and all(index.best != other.best for other in strays):
            strays.append(index.but(odds=ENOUGH))
    return cards, strays


def _is_two_cards(pair: Glyph, glyphs: list[Glyph]) -> bool:
    """A Q card that is overlapped by a U card looks like QU, but each of its halves is a sure card by itself."""
    if pair.label not in PAIRS:
        return False
    halves = [
        glyph
        for glyph in glyphs
        if _distance(pair, glyph) < WITHIN_A_PAIR * pair.pose.size
        and glyph.is_index < SURE_MAIN
        and presence(glyph) > LIKELY
    ]
    first, second = ([half for half in halves if half.label == letter] for letter in pair.label)
    return any(
        (one.faced and other.faced) or _distance(one, other) > TWO_CARDS * one.pose.size
        for one, other in product(first, second)
    )


def _is_made_of_cards(glyph: Glyph, sure: list[Glyph]) -> bool:
    """From afar, a whole spiral looks like a C."""
    smaller = [card for card in sure if card.pose.size < SPIRAL_LETTER[0] * glyph.pose.size]
    return sum(_distance(card, glyph) < SPIRAL_LETTER[1] * glyph.pose.size for card in smaller) >= 3


def one_to_a_card(glyphs: list[Glyph], seen_before: Sequence[Glyph], letter_size: float | None = None) -> list[Glyph]:
    sure = [glyph for glyph in glyphs if glyph.is_index < MAYBE_INDEX and presence(glyph) > LIKELY]
    glyphs = [glyph for glyph in glyphs if presence(glyph) > UNLIKELY and not _is_made_of_cards(glyph, sure)]
    glyphs = distinct([glyph for glyph in glyphs if not _is_two_cards(glyph, glyphs)])
    large = [glyph for glyph in glyphs if glyph.is_index < 0.5 and presence(glyph) > 0]

    possible = [glyph for glyph in glyphs if glyph.is_index > MAYBE_INDEX and presence(glyph) > 1]

    def is_index(glyph: Glyph) -> bool:
        if glyph.is_index >= 0.5 or any(
            glyph.pose.size < PLAINLY_SMALLER * big.pose.size and _is_owner(big, glyph) for big in large
        ):
            return True
        return glyph.is_index > MAYBE_INDEX and any(
            _are_twins(other, glyph)
            or (other.is_index > SURE_INDEX and abs(np.log(other.size / glyph.size)) < ONE_INDEX_SIZE)
            for other in possible
        )

    indexes = [replace(glyph, is_index=max(glyph.is_index, 0.5)) for glyph in glyphs if is_index(glyph)]
    mains = of_one_deck(outside_words([glyph for glyph in glyphs if not is_index(glyph)]), seen_before, letter_size)
    alone: list[Glyph] = []
    for index in (index for index in indexes if presence(index) > -2):
        if owners := [k for k, card in enumerate(mains) if _is_owner(card, index)]:
            if len(owners) == 1:
                mains[owners[0]] = _with_vote(mains[owners[0]], index)
        elif twins := [k for k, other in enumerate(alone) if _are_twins(other, index)]:
            alone[twins[0]] = replace(_with_vote(alone[twins[0]], index), found=1.0)
        else:
            alone.append(index)
    if len(mains) > 2:  # where main letters can be read, an index without one is seldom a card
        alone = [
            index
            for index in alone
            if index.chance > SURE and presence(index) > LIKELY and index.pose.size > SMALLEST_LONE_INDEX
        ]
    alone = of_one_deck([index for index in alone if presence(index) > ENOUGH])
    # On an ornate card, whatever is smaller than its index is part of the artwork.
    smallest = 0.7 * min((index.pose.size for index in alone if presence(index) > LIKELY), default=0)
    return [card for card in mains if card.pose.size > smallest or presence(card) > CERTAIN] + alone
