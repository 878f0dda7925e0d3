"""Tables on which the reader is tried, numbered from 0. Tests and benchmarks take them in order, and skip none."""

from dataclasses import dataclass, replace
from string import ascii_uppercase

import numpy as np

from tools.simulator import boards, footage, printed_matter, props, textiles, wear
from tools.simulator.boxed import BoxedDeck
from tools.simulator.crafted import CraftedDeck
from tools.simulator.decks import Deck, Kind
from tools.simulator.scenes import Laid, Scene, fitting_camera, photograph, row_scene, spiral_scene
from tools.simulator.strips import StripDeck
from tools.simulator.typefaces import PORTABLE, Families
from vision.cards import Image, Point
from vision.signs import BUTTERFLY, GAP, UNREAD

SMALL_ROWS_PX = (14, 20)  # the letters' height


@dataclass(frozen=True)
class Trial:
    picture: Image
    letters: list[str]  # UNREAD for a card that nobody could read
    centres: list[Point] | None  # None where either of a card's indexes will do
    sequence: str | None = None
    marks: str | None = None  # with a dot where a mark is half covered


def _trial(scene: Scene, sequence: str | None = None, marks: str | None = None) -> Trial:
    letters, centres = [card.text.upper() for card in scene.cards], [(card.x, card.y) for card in scene.cards]
    return Trial(scene.picture, letters, centres, sequence, marks)


def spiral(
    number: int,
    families: Families = PORTABLE,
    *,
    boxed: bool = False,
    held_out: bool = False,
    spoiled: float = 0,
    size: tuple[int, int] = (1920, 1080),
) -> Trial:
    """`spoiled` is the share of cards whose letter is lost in glare or under a blot."""
    rng = np.random.default_rng([7, number])
    letters = "".join(rng.choice(list(ascii_uppercase), rng.integers(10, 40 * size[1] // 1080)))
    deck = (BoxedDeck if boxed else Deck)(rng, families=families, held_out=held_out)
    faces = [deck.face(letter) for letter in letters]
    faces = [wear.illegible(rng, face) if spoiled and rng.random() < spoiled else face for face in faces]
    scene = spiral_scene(rng, deck, faces, size, rng.uniform(0, 45))
    return _trial(scene, "".join(card.text.upper() or UNREAD for card in scene.cards))


def small_row(number: int, families: Families = PORTABLE) -> Trial:
    """Overlapping strips, far from the camera."""
    rng = np.random.default_rng([8, number])
    strips, showing = [], {}
    for k, slot in enumerate(np.cumsum(rng.integers(2, 7, rng.integers(3, 7))).tolist()):
        characters = "".join(rng.choice(list(ascii_uppercase + BUTTERFLY), 4))
        first, second = rng.choice([1, 1, 2, 3], 2).tolist()
        strips.append((characters, (first, second), slot))
        for character, offset, factor in zip(characters, (0, 1, 4, 5), (first, first, second, second), strict=True):
            showing[slot + offset] = character, factor, (k, offset // 2)
    pairs = [pair for *_, pair in showing.values()]
    slots = [showing.get(slot, (GAP, 1, (0, 0))) for slot in range(min(showing), max(showing) + 1)]
    marks = "".join("." if factor > 1 and pairs.count(pair) < 2 else str(factor) for _, factor, pair in slots)
    scene = row_scene(rng, StripDeck.with_whole_marks(rng, families), strips, letter_px=rng.uniform(*SMALL_ROWS_PX))
    return _trial(scene, "".join(character for character, *_ in slots), marks)


def printed_words(number: int, families: Families = PORTABLE) -> Trial:
    """Cards that bear whole words, from near or far. None is a letter card."""
    rng = np.random.default_rng([9, number])
    side = int(rng.integers(2, 6))
    places = [np.array(divmod(k, side)) - (side - 1) / 2 for k in range(side**2)]
    things = [(props.word_card(rng, families), 100 * x, 68 * y, rng.normal(0, 2)) for x, y in places]
    return _trial(photograph(rng, things, fitting_camera(things, (1280, 720), rng.uniform(0, 35), rng.uniform(0, 360))))


def board(number: int, families: Families = PORTABLE) -> Trial:
    """Words of tiles on a printed board."""
    rng, squares = np.random.default_rng([10, number]), 13
    tiles = CraftedDeck(rng, Kind.TILES, families, for_a_board=True)
    pitch = tiles.height * 1.08
    things: list[Laid] = [(boards.crossword_board(rng, families, squares, pitch), 0, 0, 0)]
    for x, y in boards.crossword(rng, squares, 7) * pitch:
        things.append((tiles.face(str(rng.choice(list(ascii_uppercase)))), x, y, rng.normal(0, 2)))
    return _photographed(rng, things, (1920, 1440))


def blocks(number: int, families: Families = PORTABLE) -> Trial:
    """Toy blocks, most with framed letters and some with pale ones, in rows."""
    rng = np.random.default_rng([11, number])
    cubes = CraftedDeck(rng, Kind.DICE, families)
    faces = [cubes.face(letter) for letter in rng.choice(list(ascii_uppercase), 15)]
    places = (np.column_stack(np.divmod(np.arange(15), 5))[:, ::-1] - (2, 1)) * cubes.height * 1.5
    things = [(face, x, y, rng.normal(0, 8)) for face, (x, y) in zip(faces, places, strict=True)]
    return _photographed(rng, things, (960, 540), steepest=15)


def no_cards(number: int, families: Families = PORTABLE) -> Trial:
    """Box lids, leaflets, an empty board, the pieces of other games, knitwear and hair."""
    rng = np.random.default_rng([12, number])
    kinds = [printed_matter.lid, printed_matter.leaflet, printed_matter.slogan, boards.empty_board, boards.pieces]
    kinds += [props.other_card, textiles.knitwear, textiles.hair]
    sprites = [kinds[k](rng, families) for k in rng.permutation(len(kinds))]
    things = [
        (sprite, k % 4 * 170.0 - 255, k // 4 * 190.0 - 95, rng.uniform(0, 360)) for k, sprite in enumerate(sprites)
    ]
    return _photographed(rng, things, (1280, 720))


def on_video(number: int, families: Families = PORTABLE) -> Trial:
    """A spiral under a deep shadow, with a colour cast, as a video camera gives it."""
    rng, trial = np.random.default_rng([13, number]), spiral(number, families, size=(1280, 720))
    return replace(trial, picture=footage.streamed(rng, footage.graded(rng, footage.shadowed(rng, trial.picture)), 1.5))


def _photographed(rng: np.random.Generator, things: list[Laid], size: tuple[int, int], steepest: float = 35) -> Trial:
    return _trial(photograph(rng, things, fitting_camera(things, size, rng.uniform(0, steepest))))
