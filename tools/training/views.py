"""Small views of crowded tables: the pictures that both networks learn from."""

from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from tools.simulator import artwork, props, tables, wear
from tools.simulator.arms import arm_sprite
from tools.simulator.boxed import BoxedDeck
from tools.simulator.camera import Camera, expose, light
from tools.simulator.canvas import Canvas, Truth
from tools.simulator.decks import Deck, Kind
from tools.simulator.sprites import Imprint, Role, Sprite
from tools.simulator.strips import StripDeck
from tools.simulator.typefaces import Families
from vision.cards import Image
from vision.reading.labels import PAIRS, PILE_WIDTHS
from vision.signs import BUTTERFLY

SIDE = 320
SHARES: dict[Kind | str, float] = {
    "boxed": 0.29,
    Kind.CARDS: 0.17,
    Kind.TILES: 0.085,
    Kind.DICE: 0.045,
    Kind.ORNATE: 0.13,
    "strips": 0.11,
    "clutter": 0.17,
}
ALPHABET = ascii_uppercase + "MWNZCUOQDIJLGV"  # more of those that are easily confused


def _with_face(card: Sprite) -> Sprite:
    size = artwork.extent(card.image)
    points = (size / 2 + artwork.ring(20) * size * 0.25).astype(np.float32)
    face = Imprint("", Role.FACE, size[0] / 2, size[1] / 2, size.min() / PILE_WIDTHS, 0, points)
    return replace(card, glyphs=(*card.glyphs, face))


class Studio:
    def __init__(self, rng: np.random.Generator, families: Families) -> None:
        self._rng, self._families = rng, families
        self._arms = [Sprite(arm_sprite(rng), 1.0) for _ in range(60)]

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
            canvas = self._table(letter * 1.25 / strips.letter_size)
            self._rows(canvas, strips)
        else:
            detail = max(34, letter * 1.25)
            if isinstance(kind, Kind):
                deck = Deck(rng, kind, self._families, detail=detail)
            else:
                deck = BoxedDeck(rng, self._families, detail=detail)
            canvas = self._table(letter / deck.letter_size)
            self._cards(canvas, deck)
        if rng.random() < 0.2:
            canvas.lay(self._arms[rng.integers(len(self._arms))], *self._anywhere(canvas, 1.6))
        picture, blur = light(rng, canvas.picture, rng.choice([0.6, 1])), rng.uniform(0.3, 0.9)
        if (luck := rng.random()) < 0.1:
            picture = wear.smeared(rng, picture, rng.uniform(0.04, 0.13) * letter)
        elif luck < (0.17 if kind == "boxed" else 0.3):
            blur = rng.uniform(0.02, 0.06) * letter
        return expose(rng, picture, blur), canvas.truths()

    def _table(self, zoom: float) -> Canvas:
        rng = self._rng
        tilt = rng.uniform(42, 62) if rng.random() < 0.14 else rng.uniform(0, 45)
        zoom /= np.cos(np.radians(tilt)) ** 0.5
        camera = Camera(SIDE, SIDE, zoom, tilt, rng.uniform(0, 360), rng.uniform(0, 360), rng.uniform(600, 1600))
        surface = tables.ALL[rng.integers(len(tables.ALL))](rng, 256)
        shadow = (rng.normal(0, 0.5), rng.normal(0, 0.5), rng.uniform(0.05, 0.5))
        canvas = Canvas(camera, surface, SIDE / zoom * rng.uniform(0.7, 1.7), shadow)
        for _ in range(rng.choice([0, 0, 1, 2])):
            canvas.lay(self._prop(props.CLUTTER), *self._anywhere(canvas, 1.3))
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
        for _ in range(rng.integers(7)):
            choices = (props.other_card, props.word_card) if rng.random() < 0.6 else props.CLUTTER
            canvas.lay(self._prop(choices), *self._anywhere(canvas, 0.9))
        for _ in range(rng.choice([0, 0, 0, 1, 2])):
            arm = self._arms[rng.integers(len(self._arms))].image
            canvas.lay(Sprite(arm[:260], rng.uniform(0.8, 2)), *self._anywhere(canvas, 0.8))
        for _ in range(rng.integers(4)):
            self._pile(canvas, Deck(rng, families=self._families).back())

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
            self._pile(canvas, deck.back())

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

    def _fan(self, deck: Deck) -> list[tuple[float, float, float]]:
        rng = self._rng
        count, step, arm = rng.integers(1, 9), rng.uniform(7, 20), deck.height * rng.uniform(0.3, 0.8)
        angles = (np.arange(count) - count / 2 + 0.5) * step + rng.normal(0, 2, count)
        drop = arm + deck.height * rng.uniform(0, 0.35)
        return [(arm * np.sin(np.radians(a)), drop - arm * np.cos(np.radians(a)), a) for a in angles]

    def _rows(self, canvas: Canvas, deck: StripDeck) -> None:
        rng = self._rng
        reach, sloppy = min(7, int(SIDE / canvas.camera.zoom / deck.slot / 2)), rng.uniform(0.3, 1.6)
        for y in deck.height * (np.array([-0.65, 0.65]) if rng.random() < 0.6 else np.zeros(1)):
            for _ in range(rng.integers(1, 7)):
                characters = "".join(BUTTERFLY if rng.random() < 0.1 else self._text(0) for _ in range(4))
                first, second = rng.choice([1, 1, 2, 3], 2).tolist()
                dx, dy, angle = rng.normal(0, (0.7, 1.1, 1)) * sloppy
                slot = rng.integers(-reach, reach + 1) // (even := rng.choice([1, 2, 2])) * even
                canvas.lay(deck.face(characters, (first, second)), slot * deck.slot + dx, y + dy, angle)
        if rng.random() < 0.3:
            self._pile(canvas, deck.back())
