"""Reads cards that bear one letter each, or one pair of letters."""

import numpy as np

from vision.cards import SURE
from vision.reading import faces, grouping, labels, words
from vision.reading.deck import SeenDeck
from vision.reading.finder import Spot
from vision.reading.namer import BEYOND_DOUBT, Glyph
from vision.reading.scan import Scan

# The finder's scores.
FAINTEST, PLAINLY = 0.33, 0.6
LIKELY_HALF = 0.4  # by each network, the chance from which a letter is tried as half of a pair
SHOWN_HALF = 0.2  # the namer's chance, for each letter of such a pair
TO_A_HALF = (0.35, 0.5, 0.65)  # letter heights from a pair's middle
TO_ITS_RIM = 1.1  # of an outline, which may fall a little short
ODD_SIZE = 0.28  # the logarithm of a ratio


def glyphs_at(scan: Scan, spots: list[Spot]) -> list[Glyph]:
    spots = [spot for spot in spots if spot.score > FAINTEST]
    glyphs = scan.named([spot for spot in spots if spot.kind == labels.MAIN])
    # The indexes of a card that is read beyond doubt have nothing to add.
    sure = [glyph for glyph in glyphs if glyph.chance > BEYOND_DOUBT and glyph.is_main and glyph.found > PLAINLY]
    places = np.array([glyph.pose.centre for glyph in sure]).reshape(-1, 2)

    def is_known(place: np.ndarray) -> bool:
        return any(grouping.holds(sure[k], place, 1.05) for k in np.linalg.norm(places - place, axis=1).argsort()[:3])

    glyphs += scan.named([spot for spot in spots if spot.kind == labels.INDEX and not is_known(spot.centre)])
    return glyphs + _pairs(scan, glyphs)


def _pairs(scan: Scan, glyphs: list[Glyph]) -> list[Glyph]:
    """Where a letter is half of one card's QU or TH."""
    letters = [glyph for glyph in grouping.distinct(glyphs) if min(glyph.chance, glyph.found) > LIKELY_HALF]
    letters = [glyph for glyph in letters if any(glyph.label in tuple(pair) for pair in labels.PAIRS)]
    tried = [
        (half, pose) for half in letters for pose in grouping.pair_places(half, words.line_length(scan.pyramid, half))
    ]
    looks = zip(tried, scan.study([pose for _, pose in tried]), strict=True)
    pairs = [pair for (half, _), pair in looks if grouping.is_half_of(half, pair)]
    return [pair.but(found=faces.GRANTED) for pair in pairs if _shows_both_letters(scan, pair)]


def _shows_both_letters(scan: Scan, pair: Glyph) -> bool:
    """To the namer, an R that stands off the middle with any ornament to its left is ER."""
    for side, letter in zip((-1, 1), pair.label, strict=True):
        looks = scan.namer.look(scan.pyramid, [pair.upright.along(side * heights) for heights in TO_A_HALF])
        if max(look.chances[np.char.upper(labels.LABELS) == letter].sum() for look in looks) < SHOWN_HALF:
            return False
    return True


def cards_among(
    scan: Scan, glyphs: list[Glyph], spots: list[Spot], letter_size: float | None
) -> tuple[list[Glyph], list[Glyph]]:
    """Those that are read, and those that only their shape shows."""
    shapes, deck = [spot for spot in spots if spot.kind == labels.FACE], scan.deck
    glyphs = words.outside_print(scan.pyramid, faces.with_faces(scan.settled(glyphs), shapes))
    deck.learn(found := grouping.one_to_a_card(glyphs, deck.elsewhere(glyphs), letter_size))
    if not deck.peers.cards:
        return found, []
    # On a busy card the finder may take a letter for twice its size, or see only its index.
    cards = [card for card in found if card.is_main and (card.chance > SURE or _is_of_size(card, deck))]
    more, unread = faces.overlooked(scan, shapes, cards)
    rest = [card for card in found if card not in cards]
    rest = [card for card in rest if not any(grouping.holds(other, card.pose.centre, TO_ITS_RIM) for other in more)]
    cards += more + [card for card in rest if card.is_main]
    indexes = [card for card in rest if not card.is_main]
    if sum(card.is_main for card in deck.peers.cards) >= grouping.MAIN_LETTER_DECK:
        cards, indexes = grouping.with_stray_indexes(cards, indexes)
    return cards + indexes, [
        one
        for one in unread
        if not any(grouping.holds(one, card.pose.centre) for card in rest if card in cards + indexes)
    ]


def _is_of_size(card: Glyph, deck: SeenDeck) -> bool:
    return bool(abs(np.log(card.pose.size / deck.letter_size(card.pose.centre))) < ODD_SIZE)
