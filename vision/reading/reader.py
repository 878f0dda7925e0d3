"""Reads the cards in a picture: any deck, at any angle."""

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np

from vision.cards import NO_LETTER, ONE_TO_A_CARD, SURE, Box, FoundCard, FoundPile, Image, Lettering, Reading
from vision.reading import labels, multipliers, rows, single_cards
from vision.reading.crops import Pyramid
from vision.reading.deck import SeenDeck
from vision.reading.faces import FAINTEST_FACE
from vision.reading.finder import Finder, Spot, distinct, zooms
from vision.reading.hues import in_their_hue
from vision.reading.labels import LABELS
from vision.reading.namer import Glyph, Namer, Pose, is_on_any, plain_crops
from vision.reading.network import MODELS
from vision.reading.scan import Scan, around
from vision.reading.taught import TaughtLetters

MOST_GLYPHS = 2000
LEGIBLE = 0.25  # a card whose best letter has a smaller chance is reported as unread
BENEFIT = 1.5  # log-odds by which a card is likelier than it has to be to be reported at all
CLEARLY_MORE = 0.5  # letters that a second reading of a picture must gain
PILE_SIZES = (0.5, 1.75)  # card widths
UNREAD_SHARE = 0.1  # unread faces to a letter from which a hue is tried, and the share of them that it must read
TINY_PX, TINY_IN_LINE_PX = 9, 14  # as the finder saw them; smaller letters get a closer look
CLOSER_IN_LINE = 0.75  # of the usual scale, since close neighbours run together
CLOSEST_PX = 11  # the least that a row's letters are taken to be, or its marks would set the scale
SMALL_IN_LINE = 0.15  # the quantile of the sizes that is a row's, since two characters may pass for a large one
FUSED = 1.45  # times that size, from which a spot is such a two
CLOSER_REACH = 10  # letter heights around the letters that were seen


class Reader:
    def __init__(self, taught: TaughtLetters | None = None, models: Path = MODELS) -> None:
        self.taught = taught
        self._finder, self._namer = Finder(models), Namer(models)
        self._deck = SeenDeck()

    def read(
        self,
        image: Image,
        lettering: Lettering = ONE_TO_A_CARD,
        *,
        region: Box | None = None,
        letter_size: float | None = None,
    ) -> Reading:
        """`region` and `letter_size` save work.

        Given either, it goes by what earlier readings showed of the deck. Given neither, it begins anew.
        """
        if region is None and letter_size is None:
            self._deck = SeenDeck()
        box, before = region or (0, 0, image.shape[1], image.shape[0]), copy(self._deck)
        reading, unread_faces = _read(scan := self._scan(image, lettering), box, letter_size)
        if (in_hue := in_their_hue(scan.pyramid, unread_faces, UNREAD_SHARE * reading.worth)) is not None:
            again, _ = _read(replace(scan, pyramid=Pyramid(in_hue), deck=before), box, letter_size)
            again = replace(again, cards=tuple(card for card in again.cards if _was_seen(card, reading, unread_faces)))
            if again.worth > reading.worth + max(CLEARLY_MORE, UNREAD_SHARE * len(unread_faces)):
                reading, self._deck = again, before
        return reading

    def reread(
        self, image: Image, cards: Sequence[FoundCard], lettering: Lettering = ONE_TO_A_CARD
    ) -> tuple[FoundCard, ...]:
        """Names the same places again, in order. NO_LETTER ranks first where no letter lies."""
        scan = self._scan(image, lettering)
        looks = scan.study([_pose(card, self._deck.height_of(card.letter)) for card in cards])
        return tuple(
            _card(glyph, lettering)
            if glyph.chances[0] < 0.5
            else replace(card, ranked=_ranked(glyph.chances), present=float(1 - look.chances[0]))
            for card, look, glyph in zip(cards, looks, scan.settled(looks), strict=True)
        )

    def crops(self, image: Image, cards: Sequence[FoundCard]) -> np.ndarray:
        """Each card's letter upright, with its surroundings."""
        return plain_crops(Pyramid(image), list(map(_pose, cards)))

    def embed(self, crops: np.ndarray) -> np.ndarray:
        """A unit vector for each of those crops; alike for cards that look alike."""
        return self._namer.embed(crops)

    def _scan(self, image: Image, lettering: Lettering) -> Scan:
        return Scan(Pyramid(image), lettering, self._finder, self._namer, self._deck, self.taught)


def _read(scan: Scan, region: Box, letter_size: float | None) -> tuple[Reading, list[Spot]]:
    """Also the faces on which no letter is sure."""
    (left, top, right, bottom), width, lettering = region, scan.pyramid.image.shape[1], scan.lettering
    spots, glyphs = _search(scan, region, letter_size)
    if mirrored := _is_mirrored(glyphs):
        scan = replace(scan, pyramid=Pyramid(scan.pyramid.image[:, ::-1].copy()))
        spots, glyphs = _search(scan, (width - right, top, width - left, bottom), letter_size)
    if lettering.in_line:
        found, unread = rows.characters_among(scan, glyphs), list[Glyph]()
    else:
        found, unread = single_cards.cards_among(scan, glyphs, spots, letter_size)
    cards = (*(_card(glyph, lettering) for glyph in found), *map(_unread_card, unread))
    marks = multipliers.marks_under(scan, found) if lettering.marks and found else ()
    complete = sum(spot.is_letter for spot in spots) <= MOST_GLYPHS
    reading = Reading(cards, marks, _piles(spots, found + unread, scan.deck), complete=complete)
    if mirrored or lettering.in_line:
        return _flipped(reading, width) if mirrored else reading, []
    faces = [spot for spot in spots if spot.kind == labels.FACE and spot.score > FAINTEST_FACE]
    sure = [card for card in found if card.chance > SURE]
    return reading, [face for face in faces if not is_on_any(face.centre, sure)]


def _was_seen(card: FoundCard, reading: Reading, unread_faces: list[Spot]) -> bool:
    """In one hue the table's own marks stand out too."""
    places = [*(seen.centre for seen in reading.cards), *((face.x, face.y) for face in unread_faces)]
    return any(math.dist(card.centre, place) < card.size for place in places)


def _search(scan: Scan, region: Box, letter_size: float | None) -> tuple[list[Spot], list[Glyph]]:
    spots = scan.spots(region, letter_size)
    spots = spots if letter_size else _with_closer_look(scan, region, spots)
    letters = [spot for spot in spots if spot.is_letter][:MOST_GLYPHS]
    return spots, (rows if scan.lettering.in_line else single_cards).glyphs_at(scan, letters)


def _with_closer_look(scan: Scan, region: Box, spots: list[Spot]) -> list[Spot]:
    """Letters that the finder saw very small are looked for again, where they lie."""
    plain = [spot for spot in spots if spot.kind == labels.MAIN and spot.score > single_cards.PLAINLY][:20]
    if not plain:
        return spots
    in_line = scan.lettering.in_line
    size = float(np.quantile([spot.size for spot in plain], SMALL_IN_LINE if in_line else 0.5))
    if size * zooms(*scan.pyramid.image.shape[1::-1])[0] > (TINY_IN_LINE_PX if in_line else TINY_PX):
        return spots
    left, top, right, bottom = np.clip(around(plain, CLOSER_REACH), region[:2] * 2, region[2:] * 2).tolist()
    closer = scan.spots((left, top, right, bottom), max(CLOSER_IN_LINE * size, CLOSEST_PX) if in_line else size)
    fused = [spot for spot in spots if in_line and spot.size > FUSED * size]  # they must not hide their two letters
    return distinct([spot for spot in spots if spot not in fused] + closer) + fused


def _is_mirrored(glyphs: list[Glyph]) -> bool:
    sure = [glyph.label for glyph in glyphs if glyph.chance > SURE and glyph.found > 0.5]
    return sure.count(labels.MIRRORED) > 2 * sum(label in (*labels.HANDED, *"aefghjkrty") for label in sure)


def _pose(card: FoundCard, height: float = 1) -> Pose:
    return Pose(np.array(card.centre), max(card.size, 1) * height, card.angle)


def _ranked(chances: np.ndarray) -> tuple[tuple[str, float], ...]:
    best = (-chances).argsort()[:5]
    likely = zip(best.tolist(), chances[best].tolist(), strict=True)
    return tuple((LABELS[k] if k else NO_LETTER, chance) for k, chance in likely if chance > 1e-4)


def _card(glyph: Glyph, lettering: Lettering) -> FoundCard:
    ranked = _ranked(np.concatenate([[0], glyph.chances[1:] / (glyph.chances[1:].sum() + 0.5 * glyph.chances[0])]))
    ranked = tuple((letter, chance / (1 + math.exp(-glyph.odds - BENEFIT))) for letter, chance in ranked)
    if not ranked or ranked[0][1] < LEGIBLE:
        ranked = ((NO_LETTER, 1 - glyph.chance), *ranked)
    x, y = glyph.pose.centre.tolist()
    outline = () if lettering.in_line else tuple((x, y) for x, y in glyph.outline.tolist())
    return FoundCard(ranked, x, y, glyph.size, glyph.upright.angle, outline)


def _unread_card(glyph: Glyph) -> FoundCard:
    x, y = glyph.middle.tolist()
    outline = tuple((x, y) for x, y in glyph.outline.tolist())
    return FoundCard(((NO_LETTER, 1.0),), x, y, glyph.size, glyph.upright.angle, outline)


def _piles(spots: list[Spot], cards: list[Glyph], deck: SeenDeck) -> tuple[FoundPile, ...]:
    """What lies on a face-up card is its artwork, and the deck is as wide as its cards."""
    piles = [spot for spot in spots if spot.kind == labels.PILE and not is_on_any(spot.centre, cards)]
    if deck.peers.cards:
        width = median(card.width for card in deck.peers.cards) / labels.PILE_WIDTHS
        piles = [spot for spot in piles if PILE_SIZES[0] < spot.size / width < PILE_SIZES[1]]
    return tuple(FoundPile(spot.x, spot.y, spot.size * labels.PILE_WIDTHS, spot.score) for spot in piles)


def _flipped(reading: Reading, width: int) -> Reading:
    def flip(card: FoundCard) -> FoundCard:
        outline = tuple((width - 1 - x, y) for x, y in (*card.outline[1::-1], *card.outline[:1:-1]))
        return replace(card, x=width - 1 - card.x, angle=-card.angle % 360, outline=outline)

    marks = tuple(replace(mark, x=width - 1 - mark.x) for mark in reading.marks)
    piles = tuple(replace(pile, x=width - 1 - pile.x) for pile in reading.piles)
    return replace(reading, cards=tuple(map(flip, reading.cards)), marks=marks, piles=piles, mirrored=True)
