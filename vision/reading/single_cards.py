"""Reads cards that bear one letter each, or one pair of letters: each once, by its main letter or else by an index."""

import math

from vision.cards import SURE
from vision.reading import faces, indexes, labels, pairs, words
from vision.reading.finder import Spot
from vision.reading.namer import BEYOND_DOUBT, Glyph, is_on_any
from vision.reading.presence import CERTAIN, LIKELY, MAYBE_INDEX, UNLIKELY, distinct, of_one_deck, presence
from vision.reading.scan import Scan

FAINTEST_LETTER, PLAINLY = 0.33, 0.6  # the finder's scores
TO_ITS_RIM = 1.1  # of an outline, which may fall a little short
ODD_SIZE = 0.28  # the logarithm of a ratio
MAIN_LETTER_DECK = 3  # cards that were read by their main letters
SMALLEST_LONE_INDEX = 13  # pixels, in such a deck
SMALLEST_LETTER = 10  # pixels; the keys of the laptop on the table are smaller, and look like tiles
SPIRAL_LETTER = (0.35, 1.2)  # of a false letter's height: the size of the cards that make it, and their distance
ORNAMENT = 0.7  # of its index's height: what is smaller on an ornate card is part of the artwork


def glyphs_at(scan: Scan, spots: list[Spot]) -> list[Glyph]:
    spots = [spot for spot in spots if spot.score > FAINTEST_LETTER]
    glyphs = scan.named([spot for spot in spots if spot.kind == labels.MAIN])
    # The indexes of a card that is read beyond doubt have nothing to add.
    sure = [glyph for glyph in glyphs if glyph.chance > BEYOND_DOUBT and glyph.is_main and glyph.found > PLAINLY]
    others = [spot for spot in spots if spot.kind == labels.INDEX and not is_on_any(spot.centre, sure, TO_ITS_RIM)]
    glyphs += scan.named(others)
    return pairs.with_pairs(scan, glyphs)


def cards_among(
    scan: Scan, glyphs: list[Glyph], spots: list[Spot], letter_size: float | None
) -> tuple[list[Glyph], list[Glyph]]:
    """Those that are read, and those that only their shape shows."""
    shapes, deck = [spot for spot in spots if spot.kind == labels.FACE], scan.deck
    glyphs = faces.with_faces(scan.settled(glyphs), shapes)
    glyphs = words.outside_print(scan.pyramid, [glyph for glyph in glyphs if presence(glyph) > UNLIKELY])
    mains, alone = _one_to_a_card(glyphs, deck.elsewhere(glyphs), letter_size)
    deck.learn(mains + alone)
    if not deck.peers.cards:
        return mains + alone, []
    # On a busy card the finder may take a letter for twice its size, or see only its index.
    cards = [card for card in mains if card.chance > SURE or _is_of_deck_size(scan, card)]
    more, unread = faces.overlooked(scan, shapes, cards)
    rest = [card for card in mains + alone if card not in cards]
    rest = [card for card in rest if not any(other.holds(card.pose.centre, TO_ITS_RIM) for other in more)]
    cards += more + [card for card in rest if card.is_main]
    alone = [card for card in rest if not card.is_main]
    # A few legible main letters among many cards with only an index do not make those indexes strays.
    if sum(card.is_main for card in deck.peers.cards) >= max(MAIN_LETTER_DECK, len(alone)):
        alone = []
    return cards + alone, [face for face in unread if not any(face.holds(card.pose.centre) for card in cards + alone)]


def _one_to_a_card(
    glyphs: list[Glyph], seen_before: list[Glyph], letter_size: float | None
) -> tuple[list[Glyph], list[Glyph]]:
    """The cards that are read by their main letter, and those that only an index shows."""
    sure = [glyph for glyph in glyphs if glyph.is_index < MAYBE_INDEX and presence(glyph) > LIKELY]
    glyphs = [glyph for glyph in glyphs if not _is_made_of_cards(glyph, sure)]
    mains, alone = indexes.parted(distinct([glyph for glyph in glyphs if not pairs.is_two_cards(glyph, glyphs)]))
    mains, alone = indexes.with_votes(of_one_deck(mains, seen_before, letter_size), alone)
    mains, alone = ([card for card in some if card.size > SMALLEST_LETTER] for some in (mains, alone))
    if len(mains) >= MAIN_LETTER_DECK:
        alone = [
            index
            for index in alone
            if index.chance > SURE and presence(index) > LIKELY and index.size > SMALLEST_LONE_INDEX
        ]
    smallest = ORNAMENT * min((index.pose.size for index in alone if presence(index) > LIKELY), default=0)
    return [card for card in mains if card.pose.size > smallest or presence(card) > CERTAIN], alone


def _is_made_of_cards(glyph: Glyph, sure: list[Glyph]) -> bool:
    """From afar, a ring of cards looks like an O, and they like its artwork."""
    smaller = [card for card in sure if card.pose.size < SPIRAL_LETTER[0] * glyph.pose.size]
    return sum(card.distance(glyph) < SPIRAL_LETTER[1] * glyph.pose.size for card in smaller) >= 3


def _is_of_deck_size(scan: Scan, card: Glyph) -> bool:
    return abs(math.log(card.pose.size / scan.deck.letter_size(card.pose.centre))) < ODD_SIZE
