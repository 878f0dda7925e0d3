"""Small views of crowded tables: the pictures that both networks learn from."""

from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from tools.simulator import artwork, boards, footage, patterns, printed_matter, props, tables, textiles, wear
from tools.simulator.altered_type import with_altered
from tools.simulator.arms import arm_sprite
from tools.simulator.boxed import BoxedDeck
from tools.simulator.camera import Camera, expose, light
from tools.simulator.canvas import Canvas, Truth
from tools.simulator.crafted import CraftedDeck
from tools.simulator.decks import Deck, Kind
from tools.simulator.sprites import Imprint, Role, Sprite
from tools.simulator.strips import StripDeck
from tools.simulator.typefaces import Families
from vision.cards import Image
from vision.reading.labels import PAIRS, PILE_WIDTHS
from vision.signs import BUTTERFLY

SIDE = 320
SHARES: dict[Kind | str, float] = {
    "boxed": 0.26,
    Kind.CARDS: 0.13,
    Kind.TILES: 0.055,
    Kind.DICE: 0.03,
    Kind.ORNATE: 0.11,
    "crafted": 0.075,
    "board": 0.05,
    "strips": 0.14,
    "clutter": 0.15,
}
SURFACES = (*tables.ALL, textiles.tablecloth, textiles.tablecloth, boards.squares)
PRINT = (printed_matter.lid, printed_matter.lid, printed_matter.leaflet, printed_matter.slogan, boards.empty_board)
CLUTTER = (*props.CLUTTER, *PRINT, boards.pieces, boards.pieces, textiles.knitwear, textiles.hair)
ALPHABET = ascii_uppercase + "MWNZCUOQDIJLGV"  # more of those that are easily confused


def _with_face(card: Sprite) -> Sprite:
    size = artwork.extent(card.image)
    points = (size / 2 + artwork.ring(20) * size * 0.25).astype(np.float32)
    face = Imprint("", Role.FACE, size[0] / 2, size[1] / 2, size.min() / PILE_WIDTHS, 0, points)
    return replace(card, glyphs=(*card.glyphs, face))


class Studio:
    def __init__(self, rng: np.random.Generator, families: Families) -> None:
        self._rng, self._families = rng, with_altered(rng, families, 0.35)
        self._arms = [Sprite(arm_sprite(rng), 1.0) for _ in range(40)]

    def view(self) -> tuple[Image, list[Truth]]:
        rng = self._rng
        kind = list(SHARES)[rng.choice(len(SHARES), p=list(SHARES.values()))]
        smallest = 11 if rng.random() < 0.4 and kind != "boxed" else 15
        largest = 90 if rng.random() < (0.3 if kind is Kind.ORNATE else 0.1) else 42
        letter = float(np.exp(rng.uniform(np.log(smallest), np.log(largest))))
        if kind == "clutter":
            canvas = self._table(letter / rng.uniform(10, 28))
            self._clutter(canvas)
        elif kind == "strips":
            strips = StripDeck(rng, self._families, detail=max(36, letter * 1.3))
            canvas = self._table(letter * 1.25 / strips.letter_size, steep=0.28)
            self._rows(canvas, strips)
        else:
            deck = self._deck(kind, max(34, letter * 1.25))
            canvas = self._table(letter / deck.letter_size)
            (self._board if kind == "board" else self._cards)(canvas, deck)
        if rng.random() < 0.3:
            self._hand(canvas)
        return self._filmed(canvas.picture, letter * (0.7 if kind in ("boxed", "strips") else 1)), canvas.truths()

    def _deck(self, kind: Kind | str, detail: float) -> Deck:
        rng, families = self._rng, self._families
        motif = patterns.wallpaper if rng.random() < 0.25 and kind in ("boxed", Kind.CARDS) else None
        if isinstance(kind, Kind):
            return Deck(rng, kind, families, motif=motif, detail=detail)
        if kind == "boxed":
            return BoxedDeck(rng, families, motif=motif, detail=detail)
        shapes = (Kind.TILES,) if kind == "board" else (Kind.TILES, Kind.TILES, Kind.DICE, Kind.DICE, Kind.CARDS)
        return CraftedDeck(rng, shapes[rng.integers(len(shapes))], families, detail=detail, for_a_board=kind == "board")

    def _filmed(self, picture: Image, letter: float) -> Image:
        """It is spoiled no further than leaves a plain letter of that height legible."""
        rng = self._rng
        if is_video := rng.random() < 0.4:
            picture = footage.shadowed(rng, picture) if rng.random() < 0.5 else picture
        picture, blur = light(rng, picture, 0.6 if is_video else rng.choice([0.6, 1])), rng.uniform(0.3, 0.9)
        if rng.random() < 0.1:
            picture = footage.flared(rng, picture)
        if is_video or rng.random() < 0.2:
            picture = footage.graded(rng, picture)
        if (luck := rng.random()) < 0.12:
            picture = wear.smeared(rng, picture, rng.uniform(0.04, 0.15) * letter)
        elif luck < 0.27:
            blur = rng.uniform(0.02, 0.06) * letter
        picture = expose(rng, picture, blur)
        return footage.streamed(rng, picture, min(2.2, letter / 13)) if is_video and luck > 0.2 else picture

    def _hand(self, canvas: Canvas) -> None:
        """With its fingers in view, and now and then a fan of cards in them, face down."""
        rng = self._rng
        x, y, angle = self._anywhere(canvas, 1.1)
        if rng.random() < 0.2:
            back = self._back(deck := Deck(rng, families=self._families))
            letters = tuple(glyph for glyph in back.glyphs if glyph.role is Role.DECOY)
            for dx, dy, lean in self._fan(deck, least=3):
                canvas.lay(replace(back, glyphs=letters), x + dx, y + dy, lean)
            y, angle = y + deck.height / 2, rng.normal(0, 25)
        reach, way = rng.uniform(170, 240), np.radians(angle)
        canvas.lay(self._arms[rng.integers(len(self._arms))], x - reach * np.sin(way), y + reach * np.cos(way), angle)

    def _table(self, zoom: float, steep: float = 0.14) -> Canvas:
        rng = self._rng
        tilt = rng.uniform(42, 64) if rng.random() < steep else rng.uniform(0, 45)
        zoom /= np.cos(np.radians(tilt)) ** 0.5
        camera = Camera(SIDE, SIDE, zoom, tilt, rng.uniform(0, 360), rng.uniform(0, 360), rng.uniform(600, 1600))
        surface = SURFACES[rng.integers(len(SURFACES))](rng, 256)
        shadow = (rng.normal(0, 0.5), rng.normal(0, 0.5), rng.uniform(0.05, 0.5))
        canvas = Canvas(camera, surface, SIDE / zoom * rng.uniform(0.7, 1.7), shadow)
        for _ in range(rng.choice([0, 0, 1, 2])):
            canvas.lay(self._prop(CLUTTER), *self._anywhere(canvas, 1.3))
        return canvas

    def _prop(self, choices: tuple[props.Prop, ...]) -> Sprite:
        prop = choices[self._rng.integers(len(choices))]
        sprite = prop(self._rng, self._families)
        return _with_face(sprite) if prop in (props.other_card, props.word_card) else sprite

    def _anywhere(self, canvas: Canvas, spread: float = 1) -> tuple[float, float, float]:
        x, y = self._rng.uniform(-0.5, 0.5, 2) * SIDE / canvas.camera.zoom * spread
        return x, y, self._rng.uniform(0, 360)

    def _clutter(self, canvas: Canvas) -> None:
        rng = self._rng
        for _ in range(rng.integers(6)):
            choices = ((props.other_card, props.word_card), PRINT, CLUTTER)[rng.choice(3, p=[0.5, 0.25, 0.25])]
            canvas.lay(self._prop(choices), *self._anywhere(canvas, 0.9))
        for _ in range(rng.choice([0, 0, 0, 1, 2])):
            arm = self._arms[rng.integers(len(self._arms))].image
            canvas.lay(Sprite(arm[:260], rng.uniform(0.8, 2)), *self._anywhere(canvas, 0.8))
        for _ in range(rng.integers(3)):
            self._pile(canvas, self._back((Deck if rng.random() < 0.7 else StripDeck)(rng, families=self._families)))

    def _back(self, deck: Deck | StripDeck) -> Sprite:
        rng, is_strip = self._rng, isinstance(deck, StripDeck)
        if rng.random() < (0.3 if is_strip else 0.55):
            return deck.back()
        window = is_strip and rng.random() < 0.8
        return printed_matter.patterned_back(rng, deck.width, deck.height, self._families, window=window)

    def _pile(self, canvas: Canvas, back: Sprite) -> None:
        rng, place = self._rng, np.array(self._anywhere(canvas, 0.8))
        for _ in range(rng.integers(4)):
            canvas.lay(Sprite(back.image, back.scale), *(place + rng.normal(0, (1.5, 1.5, 3))))
        canvas.lay(Sprite(back.image, back.scale, back.glyphs, rng.choice([0.3, 6, 14])), *place)

    def _text(self, pairs: float) -> str:
        return str(self._rng.choice(PAIRS[:5] * 2 + PAIRS if self._rng.random() < pairs else list(ALPHABET)))

    def _cards(self, canvas: Canvas, deck: Deck) -> None:
        rng, solid = self._rng, deck.kind in (Kind.TILES, Kind.DICE)
        fans = {Kind.ORNATE: 0.6, Kind.CARDS: 0.08}.get(deck.kind, 0)
        span = SIDE / canvas.camera.zoom
        if rng.random() < fans:
            places = self._fan(deck)
        elif rng.random() < (0.6 if solid else 0.2):
            places = self._scatter(canvas, deck.width * (1.25 if solid else rng.uniform(0.8, 1.5)))
        else:
            places = self._arcs(deck, span, solid)
        pairs = 0.3 if deck.kind is Kind.ORNATE else 0.3 * (rng.random() < 0.25)
        if solid:  # far ones first, since near ones hide them
            places.sort(key=lambda place: -canvas.camera.homography()[2, :2] @ place[:2])
        sleeves = deck.kind is Kind.CARDS and rng.random() < 0.15
        for place in places:
            card = deck.face(self._text(pairs * (not isinstance(deck, BoxedDeck))))
            if deck.kind is Kind.CARDS and rng.random() < 0.05:
                card = wear.illegible(rng, card)
            elif sleeves:
                card = wear.sleeved(rng, card)
            canvas.lay(card if solid else _with_face(card), *place)
        if not solid and rng.random() < 0.4:
            self._pile(canvas, self._back(deck))

    def _board(self, canvas: Canvas, deck: Deck) -> None:
        """Crossing words of tiles, on a board whose edge is mostly in view."""
        rng, pitch = self._rng, deck.height * self._rng.uniform(1.02, 1.15)
        squares = int(np.clip(SIDE / canvas.camera.zoom / pitch * rng.uniform(0.6, 1), 4, 10))
        middle = rng.normal(0, 0.15, 2) * squares * pitch
        canvas.lay(boards.crossword_board(rng, self._families, squares, pitch), *middle)
        places = middle + boards.crossword(rng, squares, int(rng.integers(1, 6))) * pitch
        for place in sorted(places, key=lambda place: -canvas.camera.homography()[2, :2] @ place):
            tile, (x, y) = deck.face(self._text(0)), rng.normal(place, 0.4)
            canvas.lay(tile, x, y, rng.normal(0, 2))

    def _scatter(self, canvas: Canvas, apart: float) -> list[tuple[float, float, float]]:
        places: list[tuple[float, float, float]] = []
        for _ in range(self._rng.integers(3, 40)):
            place = self._anywhere(canvas, 0.9)
            if all(np.hypot(place[0] - x, place[1] - y) > apart for x, y, _ in places):
                places.append(place)
        return places

    def _arcs(self, deck: Deck, span: float, solid: bool) -> list[tuple[float, float, float]]:
        """Parts of neighbouring turns of a spiral; with a huge radius, a grid."""
        rng = self._rng
        radius = deck.width * (200 if solid or rng.random() < 0.25 else rng.uniform(2, 8))
        tightest = 1.02 if solid else 0.42 + 0.55 * deck.letter_size / deck.width
        step = deck.width * rng.uniform(tightest, 1.3)
        pitch, way, sloppy = (
            deck.height * rng.uniform(1.03, 1.5),
            rng.choice([-1, 1]),
            rng.uniform(0, 0.3 if solid else 1.5),
        )
        facing, tumbled = rng.choice([0, 180]), solid and rng.random() < 0.6
        places = []
        for ring in radius + pitch * (np.arange(-1, 2) if rng.random() < 0.7 else np.zeros(1)):
            count = int(min(span * 1.1 / step + 1, 5.5 * ring / step, 9))
            for bearing in way * (np.arange(count) - count / 2 + rng.random()) * step / ring:
                dx, dy, askew = rng.normal(0, (0.025 * deck.width, 0.04 * deck.width, 5)) * sloppy
                angle = np.degrees(bearing) + facing + askew + 90 * rng.integers(4) * tumbled
                places.append((ring * np.sin(bearing) + dx, radius - ring * np.cos(bearing) + dy, angle))
        return places

    def _fan(self, deck: Deck, least: int = 1) -> list[tuple[float, float, float]]:
        rng = self._rng
        count, step, arm = rng.integers(least, 9), rng.uniform(7, 20), deck.height * rng.uniform(0.3, 0.8)
        angles = (np.arange(count) - count / 2 + 0.5) * step + rng.normal(0, 2, count)
        drop = arm + deck.height * rng.uniform(0, 0.35)
        return [(arm * np.sin(np.radians(a)), drop - arm * np.cos(np.radians(a)), a) for a in angles]

    def _rows(self, canvas: Canvas, deck: StripDeck) -> None:
        rng = self._rng
        reach, sloppy = min(7, int(SIDE / canvas.camera.zoom / deck.slot / 2)), rng.uniform(0.3, 1.6)
        for y in deck.height * (np.array([-0.65, 0.65]) if rng.random() < 0.6 else np.zeros(1)):
            for _ in range(rng.integers(1, 7)):
                characters = "".join(BUTTERFLY if rng.random() < 0.1 else self._text(0) for _ in range(4))
                first, second = rng.choice([1, 2, 3], 2).tolist()
                dx, dy, angle = rng.normal(0, (0.7, 1.1, 1)) * sloppy
                slot = rng.integers(-reach, reach + 1) // (even := rng.choice([1, 2, 2])) * even
                canvas.lay(deck.face(characters, (first, second)), slot * deck.slot + dx, y + dy, angle)
        if rng.random() < 0.4:
            self._pile(canvas, self._back(deck))
