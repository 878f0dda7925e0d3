"""Reads cards that bear one letter each, or one pair of letters."""

from dataclasses import replace

import numpy as np

from vision.cards import SURE
from vision.reading import faces, grouping, labels, words
from vision.reading.finder import Spot
from vision.reading.namer import BEYOND_DOUBT, Glyph
from vision.reading.scan import Scan

# The finder's scores.
FAINTEST, PLAINLY = 0.33, 0.6
BY_OTHER_MEANS = 0.7  # granted to a letter that was looked for where a pair or a card's middle should be
LIKELY_HALF = 0.4  # by each network, the chance from which a letter is tried as half of a pair
_BLANK = labels.LABELS.index(labels.BLANK)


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
    return [
        replace(pair, found=BY_OTHER_MEANS)
        for (half, _), pair in zip(tried, scan.study([pose for _, pose in tried]), strict=True)
        if grouping.is_half_of(half, pair)
    ]


def cards_among(
    scan: Scan, glyphs: list[Glyph], spots: list[Spot], letter_size: float | None
) -> tuple[list[Glyph], list[Glyph]]:
    """Those that are read, and those that only their shape shows."""
    shapes, deck = [spot for spot in spots if spot.kind == labels.FACE], scan.deck

    def among(glyphs: list[Glyph]) -> list[Glyph]:
        settled = faces.with_faces(scan.settled(glyphs), shapes)
        return grouping.one_to_a_card(words.outside_print(scan.pyramid, settled), letter_size)

    deck.learn(found := among(glyphs))
    bare = faces.bare_faces(shapes, found) if deck.prints else []
    looks = scan.named([faces.letter_place(face, deck) for face in bare], hopeless=-1)
    ours = {face: look for face, look in zip(bare, looks, strict=True) if faces.is_of_deck(face, look, deck)}
    more = [replace(look, found=BY_OTHER_MEANS) for look in ours.values() if look.chances[_BLANK] < 0.5]
    # On a busy card the finder may take a letter for twice its size; the sure cards know better.
    odd = [(card, pose) for card in found if card.chance < SURE and (pose := deck.at_its_size(card))]
    for (card, _), look in zip(odd, scan.study([pose for _, pose in odd]), strict=True):
        glyphs = [glyph for glyph in glyphs if glyph.pose is not card.pose]
        more.append(replace(look, found=card.found))
    if more:
        found = among(glyphs + more)
    return found, [ours[face] for face in faces.bare_faces(list(ours), found)]
