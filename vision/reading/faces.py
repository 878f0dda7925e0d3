"""Cards that are found by their shape and their place, and not by their letter: read after all, or left unread."""

import numpy as np

from vision.reading.finder import Spot
from vision.reading.labels import BLANK, LABELS, PILE_WIDTHS
from vision.reading.namer import MOSTLY, Glyph
from vision.reading.peers import BESIDE, PLAIN_FACE, Peers, cards_apart
from vision.reading.presence import CERTAIN, ENDLESS, ENOUGH, LIKELY, presence
from vision.reading.scan import GRANTED, Scan
from vision.reading.words import outside_print

FAINTEST_FACE = 0.33  # the finder's score

# In card widths.
LETTER_HEIGHTS = (0.19, 1.2)
OFF_MIDDLE = 0.35  # from the middle of a face to its letter
ONE_CARD = 0.45  # two places that are nearer are on one card
TO_A_CORNER = 0.65  # from the middle of a card, with room for an outline that falls short
SAME_WIDTH = 0.28  # the logarithm of the ratio up to which a card is of the deck

SEARCHED = 2.6  # cards from the nearest that was read; farther off, only a plain face gets a look

# What the namer's chance and the finder's score of the face must add up to.
BOTH_ON_A_LETTER, BOTH_ON_A_CARD, BOTH_ON_A_STRAY = 1.0, 1.0, 1.5

OFF_MIDDLE_COST = 10.0  # log-odds for each card width
ON_ITS_PAPER = -0.5  # log-odds by the sure cards, from which an illegible letter is on one of the deck's cards
CLOTH = 8  # so many blank cards away from the others are the pattern of the cloth
MOST_PLACES = 40  # in one picture
_BLANK = LABELS.index(BLANK)


def with_faces(glyphs: list[Glyph], faces: list[Spot]) -> list[Glyph]:
    """Gives each face to the likeliest letter in its middle, and leaves out print that is too small for its card."""
    if not glyphs or not faces:
        return glyphs
    places, sizes = np.array([glyph.pose.centre for glyph in glyphs]), np.array([glyph.size for glyph in glyphs])
    odds, is_main = np.array(list(map(presence, glyphs))), np.array([glyph.is_main for glyph in glyphs])
    measures = np.array([(face.x, face.y, PILE_WIDTHS * face.size, face.score) for face in faces])
    x, y, width, score = measures.T[..., None]
    apart, share = np.hypot(places[:, 0] - x, places[:, 1] - y) / width, sizes / width
    fitting = (apart < OFF_MIDDLE) & (share > LETTER_HEIGHTS[0]) & (share < LETTER_HEIGHTS[1]) & is_main
    scores = np.zeros(len(glyphs))
    owners = np.where(fitting, odds - OFF_MIDDLE_COST * apart, -np.inf).argmax(axis=1)
    np.maximum.at(scores, owners, score[:, 0] * fitting.any(axis=1))
    is_small_print = ((score > PLAIN_FACE) & (apart < 0.5) & (share < LETTER_HEIGHTS[0])).any(axis=0) & is_main
    kept = np.flatnonzero(~is_small_print | (scores > FAINTEST_FACE) | (odds > CERTAIN))
    return [glyphs[k].but(faced=float(scores[k])) for k in kept]


def overlooked(scan: Scan, faces: list[Spot], cards: list[Glyph]) -> tuple[list[Glyph], list[Glyph]]:
    """The deck's other cards, read and unread. Each face that is none of `cards` gets a look at the deck's size."""
    peers = scan.deck.peers
    places = [face._replace(size=scan.deck.letter_size(face.centre)) for face in _bare(faces, cards, peers)]
    looks = [look.but(found=GRANTED, faced=look.found) for look in scan.named(places) if _fits(look, peers)]
    letters = [letter.but(odds=presence(letter) + peers.support(letter)) for letter in scan.settled(looks, cards)]
    if len(peers.cards) == 1:  # it may be part of a word itself
        letters = outside_print(scan.pyramid, letters)
    read: list[Glyph] = []
    for letter in sorted(letters, key=lambda letter: -letter.odds):
        is_letter = letter.is_main and letter.chance > max(MOSTLY, BOTH_ON_A_LETTER - letter.faced)
        needed = ENOUGH if _is_beside(letter, cards + read, peers) else LIKELY
        if is_letter and letter.odds > needed and _is_free(letter, cards + read):
            read.append(letter)
    unread: list[Glyph] = []
    if sum(look.label == BLANK and not _is_beside(look, cards + read, peers) for look in looks) >= CLOTH:
        looks = [look for look in looks if look.label != BLANK]
    for look in sorted(looks, key=lambda look: cards_apart(look.middle, peers.near(look.middle))):
        known = cards + read + unread
        is_on_its_paper = look.is_main and (look.faced > PLAIN_FACE or peers.support(look) > ON_ITS_PAPER)
        chance = 1 - look.chances[0] if is_on_its_paper else look.chances[_BLANK]
        needed = BOTH_ON_A_CARD if _is_beside(look, known, peers) else BOTH_ON_A_STRAY
        if chance + look.faced > needed and _is_free(look, known):
            unread.append(look)
    return read, unread


def _bare(faces: list[Spot], cards: list[Glyph], peers: Peers) -> list[Spot]:
    """Those that are none of these cards, and are plain or lie near one."""
    taken = np.array([(card.pose.centre, card.middle) for card in cards]).reshape(-1, 2)
    bare = []
    for face in faces:
        (nearest,) = peers.near(face.centre, 1)
        is_free = (np.hypot(*(taken - face.centre).T) > ONE_CARD * nearest.width).all()
        if is_free and (face.score > PLAIN_FACE or cards_apart(face.centre, [nearest]) < SEARCHED):
            bare.append(face)
    return bare[:MOST_PLACES]


def _is_beside(look: Glyph, cards: list[Glyph], peers: Peers) -> bool:
    return cards_apart(look.middle, cards + peers.near(look.middle)) < BESIDE


def _fits(look: Glyph, peers: Peers) -> bool:
    if look.endless > ENDLESS and look.label != BLANK:  # its card is too large for the namer to see the edges
        return look.chance > MOSTLY
    return min(abs(np.log(look.width / card.width)) for card in peers.near(look.middle)) < SAME_WIDTH


def _is_free(look: Glyph, cards: list[Glyph]) -> bool:
    """A faint face near another card is mostly the corner of that."""
    scale = 2 * (ONE_CARD if look.faced > PLAIN_FACE else TO_A_CORNER)
    return not any(card.holds(place, scale) for card in cards for place in (look.pose.centre, look.middle))
