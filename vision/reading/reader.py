"""Reads the cards in a picture: any deck, at any angle."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from vision.cards import NO_LETTER, SURE, Box, FoundCard, FoundPile, Image, Mark, Reading
from vision.reading import faces, grouping, labels, rows, tesseract, words
from vision.reading.crops import CROP_LETTER, CROP_SIDE, SIDE, Pyramid, axes
from vision.reading.deck import SeenDeck
from vision.reading.directions import facing_like_neighbours
from vision.reading.finder import Finder, Spot, distinct, zooms
from vision.reading.labels import FINDER_SIZE, LABELS
from vision.reading.namer import Glyph, Namer, Pose, plain_crops
from vision.reading.network import MODELS
from vision.reading.taught import TaughtLetters
from vision.signs import BUTTERFLY

MOST_GLYPHS = 2000
HOPELESS = 0.025  # a place gets no second look if the finder and the first look together give it less
ROW_DOUBT = 0.1  # the namer has learned to refuse printed words, and a tight row looks like one
LEGIBLE = 0.25  # a card whose best letter is less likely is reported as unread
FAINTEST_ON_CARDS, PLAINLY = 0.33, 0.6  # the finder's score
TINY, TINY_IN_ROWS = 9, 14  # pixels as the finder saw them; smaller letters get a closer look
MOST_ZOOM = 2.2
MARK_ZOOM = 27  # pixels: the height of a row's letters at which its marks are looked for


def _only(*allowed: str) -> np.ndarray:
    return np.array([[1.0 if label in allowed else 1e-6] for label in LABELS])


_LETTERS = LABELS[1:27]
_ON_CARDS, _IN_ROWS = _only(*_LETTERS, *labels.PAIRS), _only(*_LETTERS, BUTTERFLY)
_MARKS = [LABELS.index(mark) for mark in labels.MARKS]
_MIRRORED, _BLANK = LABELS.index(labels.MIRRORED), LABELS.index(labels.BLANK)


class Reader:
    def __init__(self, taught: TaughtLetters | None = None, models: Path = MODELS) -> None:
        self.taught = taught
        self._finder, self._namer = Finder(models), Namer(models)
        self._deck = SeenDeck()

    def read(
        self, image: Image, *, row: bool = False, region: Box | None = None, letter_size: float | None = None
    ) -> Reading:
        """With `row`, every character of overlapping strips is a card. `region` and `letter_size` save work.

        Given either, it goes by what earlier readings showed of the deck. Given neither, it begins anew.
        """
        height, width = image.shape[:2]
        if region is None and letter_size is None:
            self._deck = SeenDeck()
        left, top, right, bottom = region or (0, 0, width, height)

        def look(image: Image, region: Box) -> tuple[Pyramid, list[Spot], list[Glyph]]:
            spots, pyramid = self._find(image, region, letter_size), Pyramid(image)
            spots = spots if letter_size else self._with_closer_look(image, region, spots, row)
            return pyramid, spots, self._glyphs(pyramid, spots, row)

        pyramid, spots, glyphs = look(image, (left, top, right, bottom))
        if mirrored := _is_mirrored(glyphs):
            pyramid, spots, glyphs = look(image := image[:, ::-1].copy(), (width - right, top, width - left, bottom))
        unread: list[Glyph] = []
        if row:
            likely = [glyph for glyph in self._settled(pyramid, glyphs, row) if grouping.presence(glyph) > -1]
            found = grouping.of_one_deck(grouping.distinct(likely))
        else:
            found, unread = self._cards(pyramid, glyphs, spots, letter_size)
        cards = (*(_card(glyph, row) for glyph in found), *map(_unread_card, unread))
        marks = self._marks(image, pyramid, found) if row else ()
        complete = sum(spot.kind in (labels.MAIN, labels.INDEX) for spot in spots) <= MOST_GLYPHS
        reading = Reading(cards, marks, _piles(spots, found + unread), complete=complete)
        return _flipped(reading, width) if mirrored else reading

    def reread(self, image: Image, cards: Sequence[FoundCard], *, row: bool = False) -> tuple[FoundCard, ...]:
        """Names the same places again, in order. NO_LETTER ranks first where no letter lies."""
        pyramid = Pyramid(image)
        poses = [replace(_pose(card), size=max(card.size, 1) * self._deck.height_of(card.letter)) for card in cards]
        looks = self._namer.study(pyramid, poses)
        return tuple(
            _card(glyph, row)
            if glyph.chances[0] < 0.5
            else replace(card, ranked=_ranked(glyph.chances), present=float(1 - look.chances[0]))
            for card, look, glyph in zip(cards, looks, self._settled(pyramid, looks, row), strict=True)
        )

    def second_opinion(self, image: Image, cards: Sequence[FoundCard]) -> list[FoundCard]:
        """The same cards, with Tesseract's vote on the doubtful ones. It starts a program, so ask seldom."""
        return tesseract.with_second_opinion(cards, self.crops(image, cards))

    def crops(self, image: Image, cards: Sequence[FoundCard]) -> np.ndarray:
        """Each card's letter upright, with its surroundings."""
        return plain_crops(Pyramid(image), list(map(_pose, cards)))

    def embed(self, crops: np.ndarray) -> np.ndarray:
        """A unit vector for each of those crops; alike for cards that look alike."""
        middle, frame = np.full(2, (CROP_SIDE - 1) / 2), axes(CROP_LETTER, 0)
        views = [Pyramid(crop).crop(middle, frame) for crop in crops]
        return self._namer.embed(np.array(views or [np.zeros((SIDE, SIDE, 3))]))[: len(views)]

    def _find(self, image: Image, region: Box, letter_size: float | None) -> list[Spot]:
        left, top = max(0, int(region[0])), max(0, int(region[1]))
        part = image[top : max(top, int(region[3])), left : max(left, int(region[2]))]
        if min(part.shape[:2]) < 8:
            return []
        levels = [min(FINDER_SIZE / letter_size, MOST_ZOOM)] if letter_size else zooms(*part.shape[1::-1])
        return [replace(spot, x=spot.x + left, y=spot.y + top) for spot in self._finder.find(part, levels)]

    def _with_closer_look(self, image: Image, region: Box, spots: list[Spot], row: bool) -> list[Spot]:
        """Letters that the finder saw very small are looked for again, where they lie."""
        plain = [spot for spot in spots if spot.kind == labels.MAIN and spot.score > PLAINLY][:20]
        size = float(np.median([spot.size for spot in plain] or [np.inf]))
        if size * zooms(*image.shape[1::-1])[0] > (TINY_IN_ROWS if row else TINY):
            return spots
        left, top, right, bottom = np.clip(_around(plain, 10), region[:2] * 2, region[2:] * 2).tolist()
        return distinct(spots + self._find(image, (left, top, right, bottom), size * (0.75 if row else 1)))

    def _glyphs(self, pyramid: Pyramid, spots: list[Spot], row: bool) -> list[Glyph]:
        spots = [spot for spot in spots if spot.kind in (labels.MAIN, labels.INDEX)][:MOST_GLYPHS]
        if row:
            glyphs = self._named(pyramid, spots, hopeless=HOPELESS * ROW_DOUBT)
            return rows.centred(self._namer, pyramid, rows.with_pairs_split(self._namer, pyramid, glyphs))
        spots = [spot for spot in spots if spot.score > FAINTEST_ON_CARDS]
        glyphs = self._named(pyramid, [spot for spot in spots if spot.kind == labels.MAIN])
        # The indexes of a card that is read beyond doubt have nothing to add.
        sure = [glyph for glyph in glyphs if glyph.chance > 0.98 and glyph.is_index < 0.5 and glyph.found > 0.6]
        places = np.array([glyph.pose.centre for glyph in sure]).reshape(-1, 2)

        def is_known(spot: Spot) -> bool:
            place = spot.centre
            return any(
                grouping.holds(sure[k], place, 1.05) for k in np.linalg.norm(places - place, axis=1).argsort()[:3]
            )

        glyphs += self._named(pyramid, [spot for spot in spots if spot.kind == labels.INDEX and not is_known(spot)])
        return glyphs + self._pairs(pyramid, glyphs)

    def _pairs(self, pyramid: Pyramid, glyphs: list[Glyph]) -> list[Glyph]:
        """Where a letter is half of one card's QU or TH."""
        letters = [glyph for glyph in grouping.distinct(glyphs) if glyph.chance > 0.4 and glyph.found > 0.4]
        letters = [glyph for glyph in letters if any(glyph.label in tuple(pair) for pair in labels.PAIRS)]
        tried = [
            (half, pose) for half in letters for pose in grouping.pair_places(half, words.line_length(pyramid, half))
        ]
        return [
            replace(pair, found=0.7)
            for (half, _), pair in zip(tried, self._namer.study(pyramid, [pose for _, pose in tried]), strict=True)
            if grouping.is_half_of(half, pair)
        ]

    def _cards(
        self, pyramid: Pyramid, glyphs: list[Glyph], spots: list[Spot], letter_size: float | None
    ) -> tuple[list[Glyph], list[Glyph]]:
        """Those that are read, and those that only their shape shows."""
        shapes = [spot for spot in spots if spot.kind == labels.FACE]

        def among(glyphs: list[Glyph]) -> list[Glyph]:
            settled = faces.with_faces(self._settled(pyramid, glyphs, False), shapes)
            return grouping.cards_among(words.outside_print(pyramid, settled), letter_size)

        self._deck.learn(found := among(glyphs))
        bare = faces.bare_faces(shapes, found) if self._deck.prints else []
        looks = self._named(pyramid, [faces.letter_place(face, self._deck) for face in bare], hopeless=-1)
        ours = {face: look for face, look in zip(bare, looks, strict=True) if faces.is_of_deck(face, look, self._deck)}
        more = [replace(look, found=0.7) for look in ours.values() if look.chances[_BLANK] < 0.5]
        # On a busy card the finder may take a letter for twice its size; the sure cards know better.
        odd = [(card, pose) for card in found if card.chance < SURE and (pose := self._deck.at_its_size(card))]
        for (card, _), look in zip(odd, self._namer.study(pyramid, [pose for _, pose in odd]), strict=True):
            glyphs = [glyph for glyph in glyphs if glyph.pose is not card.pose]
            more.append(replace(look, found=card.found))
        if more:
            found = among(glyphs + more)
        return found, [ours[face] for face in faces.bare_faces(list(ours), found)]

    def _named(self, pyramid: Pyramid, spots: list[Spot], hopeless: float = HOPELESS) -> list[Glyph]:
        glances = self._namer.look(pyramid, [Pose(spot.centre, spot.size, 0) for spot in spots])
        hopeful = [
            (spot, glance)
            for spot, glance in zip(spots, glances, strict=True)
            if self.taught or spot.score * (1 - glance.chances[0]) > hopeless
        ]
        glyphs = self._namer.study(pyramid, [glance.upright for _, glance in hopeful])
        return [
            replace(glyph, found=spot.score, is_index=0.6 * glyph.is_index + 0.4 * (spot.kind == labels.INDEX))
            for (spot, _), glyph in zip(hopeful, glyphs, strict=True)
        ]

    def _settled(self, pyramid: Pyramid, glyphs: list[Glyph], row: bool) -> list[Glyph]:
        """With what the game, the neighbours and the taught letters add to each glyph's own looks."""
        glyphs = [_restricted(glyph, row) for glyph in self._deck.in_one_case(glyphs)]
        glyphs = facing_like_neighbours(glyphs, row=row)
        if not (taught := self.taught) or not glyphs:
            return glyphs
        crops = plain_crops(pyramid, [glyph.upright for glyph in glyphs])
        return taught.revise(glyphs, crops, self.embed(crops))

    def _marks(self, image: Image, pyramid: Pyramid, row: list[Glyph]) -> tuple[Mark, ...]:
        """Marks are too small to be found at the scale of the letters, so the row gets a closer look."""
        if not row:
            return ()
        size = float(np.median([glyph.pose.size for glyph in row]))
        spots = self._find(image, _around([glyph.pose for glyph in row]), size * FINDER_SIZE / MARK_ZOOM)
        return rows.marks_under(row, [spot for spot in spots if spot.kind == labels.MARK], self._namer, pyramid)


def _around(letters: Sequence[Pose | Spot], reach: float = 2.5) -> Box:
    """`reach` is in letter heights."""
    places, margin = np.array([one.centre for one in letters]), reach * np.median([one.size for one in letters])
    left, top, right, bottom = map(int, (*places.min(axis=0) - margin, *places.max(axis=0) + margin))
    return left, top, right, bottom


def _restricted(glyph: Glyph, row: bool) -> Glyph:
    """What this game does not print is no card; but a letter that looks mirrored, alone among many, is a letter."""
    allowed = _IN_ROWS if row else _ON_CARDS
    joint = glyph.joint * allowed
    if row:
        joint[0] = glyph.joint[0] * ROW_DOUBT + glyph.joint[_MARKS].sum(axis=0)
        joint[0] += 0.02 * glyph.chances[0] * (1 - glyph.chance / glyph.chances[1:].sum())  # no letter stands out
        return replace(glyph, joint=joint / joint.sum())
    joint[1:] *= 1 + 0.5 * glyph.chances[_MIRRORED] / (joint[1:].sum() + 0.02)
    joint[0] = max(1e-9, 1 - joint[1:].sum()) / labels.ANGLE_BINS
    return replace(glyph, joint=joint)


def _is_mirrored(glyphs: list[Glyph]) -> bool:
    sure = [glyph.label for glyph in glyphs if glyph.chance > 0.9 and glyph.found > 0.5]
    return sure.count(labels.MIRRORED) > 2 * sum(label in (*labels.HANDED, *"aefghjkrty") for label in sure)


def _pose(card: FoundCard) -> Pose:
    return Pose(np.array(card.centre), max(card.size, 1), card.angle)


def _ranked(chances: np.ndarray) -> tuple[tuple[str, float], ...]:
    return tuple(
        (LABELS[k] if k else NO_LETTER, float(chances[k])) for k in np.argsort(-chances)[:5] if chances[k] > 1e-4
    )


def _card(glyph: Glyph, row: bool) -> FoundCard:
    ranked = _ranked(np.concatenate([[0], glyph.chances[1:] / (glyph.chances[1:].sum() + 0.5 * glyph.chances[0])]))
    if not ranked or ranked[0][1] < LEGIBLE:
        ranked = ((NO_LETTER, 1 - glyph.chance), *ranked)
    x, y = glyph.pose.centre.tolist()
    outline = () if row else tuple((x, y) for x, y in glyph.outline.tolist())
    return FoundCard(ranked, x, y, glyph.size, glyph.upright.angle, outline)


def _unread_card(glyph: Glyph) -> FoundCard:
    x, y = glyph.corners.mean(axis=0).tolist()
    outline = tuple((x, y) for x, y in glyph.outline.tolist())
    return FoundCard(((NO_LETTER, 1.0),), x, y, glyph.size, glyph.upright.angle, outline)


def _piles(spots: list[Spot], cards: list[Glyph]) -> tuple[FoundPile, ...]:
    places = np.array([card.pose.centre for card in cards]).reshape(-1, 2)
    return tuple(
        FoundPile(spot.x, spot.y, spot.size * labels.PILE_WIDTHS, spot.score)
        for spot in spots
        if spot.kind == labels.PILE and not (np.linalg.norm(places - (spot.x, spot.y), axis=1) < spot.size).any()
    )


def _flipped(reading: Reading, width: int) -> Reading:
    def flip(card: FoundCard) -> FoundCard:
        outline = tuple((width - 1 - x, y) for x, y in (*card.outline[1::-1], *card.outline[:1:-1]))
        return replace(card, x=width - 1 - card.x, angle=-card.angle % 360, outline=outline)

    marks = tuple(replace(mark, x=width - 1 - mark.x) for mark in reading.marks)
    piles = tuple(replace(pile, x=width - 1 - pile.x) for pile in reading.piles)
    return replace(reading, cards=tuple(map(flip, reading.cards)), marks=marks, piles=piles, mirrored=True)
