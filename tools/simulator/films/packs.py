"""The cards that a film is played with."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from companion.games.otto import printed_card
from companion.games.otto.row import strip_of
from tools.simulator import artwork, printed
from tools.simulator.camera import shift, turn
from tools.simulator.decks import Deck
from tools.simulator.sprites import Sprite, any_colour, mixed, sheet
from tools.simulator.strips import StripDeck


@dataclass(frozen=True)
class CardSprite(Sprite):
    face: str = ""  # as in a record; a back has none


@dataclass(frozen=True)
class Pack:
    kind: str
    face: Callable[[str], Sprite]
    back: Sprite
    width: float  # all in millimetres
    height: float
    letter_size: float

    @property
    def radius(self) -> float:
        """From a card's middle to its corners."""
        return math.hypot(self.width, self.height) / 2


def _pack(kind: str, draw: Callable[[str], Sprite], back: Sprite, width: float, height: float, letter: float) -> Pack:
    def face(written: str) -> Sprite:
        return CardSprite(**vars(draw(written)), face=written)

    return Pack(kind, cache(face), CardSprite(**vars(back)), width, height, letter)


def letter_pack(rng: np.random.Generator) -> Pack:
    deck = Deck(rng, held_out=True)
    while deck.letter_size < 0.45 * deck.width:  # smaller letters would need a finer camera for a whole spiral
        deck = Deck(rng, held_out=True)
    return _pack("plain", deck.face, deck.back(), deck.width, deck.height, deck.letter_size)


def home_made_pack(rng: np.random.Generator) -> Pack:
    deck = StripDeck(rng)

    def face(written: str) -> Sprite:
        strip = strip_of(written)
        return deck.face(strip.left.characters + strip.right.characters, (strip.left.mark, strip.right.mark))

    return _pack("plain", face, deck.back(), deck.width, deck.height, deck.letter_size)


def printed_pack(rng: np.random.Generator) -> Pack:
    """Printed on one side, as most are, or on both."""
    back = printed.otto_back(blank=bool(rng.random() < 0.5))
    size = printed_card.CARD_WIDTH, printed_card.CARD_HEIGHT
    return _pack("printed", printed.otto_cards().__getitem__, back, *size, printed_card.LETTER_HEIGHT)


def with_busy_artwork(rng: np.random.Generator, pack: Pack) -> Pack:
    """The same cards, with patterns wherever the paper was bare."""
    motifs = [artwork.MOTIFS[index] for index in rng.integers(len(artwork.MOTIFS), size=3)]
    colours, strength, seed = [any_colour(rng) for _ in motifs], rng.uniform(0.3, 0.55), rng.integers(2**32)

    def face(written: str) -> Sprite:
        sprite = pack.face(written)
        image = sprite.image.copy()
        blue, green, red = np.median(image[::4, ::4, :3], axis=(0, 1)).tolist()
        paper, style = sheet(image.shape[1], image.shape[0], (blue, green, red)), np.random.default_rng(seed)
        bare = cv2.absdiff(image[..., :3], paper).max(axis=2) < 25
        for motif, colour in zip(motifs, colours, strict=True):
            motif(style, paper, mixed((blue, green, red), colour, strength))
        image[..., :3][bare] = paper[bare]
        return replace(sprite, image=image)

    return replace(pack, kind="busy", face=cache(face))


def fan(cards: Sequence[Sprite]) -> Sprite:
    """Cards as one hand holds them, the first on top."""
    if len(cards) == 1:
        return cards[0]
    height, width = cards[0].image.shape[:2]
    side = round(1.5 * max(height, width))
    image = np.zeros((side, side, 4), np.uint8)
    for number, card in reversed(list(enumerate(cards[:4]))):
        placing = shift(side / 2, side / 2 + height / 2) @ turn(16 * number) @ shift(-width / 2, -height)
        cv2.copyTo(warped := cv2.warpAffine(card.image, placing[:2], (side, side)), warped[..., 3] // 255, image)
    return Sprite(image, cards[0].scale)
