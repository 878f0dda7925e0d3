"""Prints a deck's PDF and cuts out its cards, by the measurements that the manual gives."""

from functools import cache

import cv2
import numpy as np
import pypdfium2

from companion.games.otto import deck as otto
from companion.games.wordspiel import deck as letters
from companion.printing.decks import faces
from companion.printing.paper import Grid
from tools.simulator.sprites import Sprite

DOTS = 5  # a millimetre
OTTO_WINDOW = np.s_[6 * DOTS : 36 * DOTS, 32 * DOTS : 64 * DOTS]


def pages(pdf: bytes) -> list[np.ndarray]:
    """Each page as a BGR picture."""
    return [page.render(scale=DOTS * 25.4 / 72).to_numpy()[..., :3].copy() for page in pypdfium2.PdfDocument(pdf)]


def page_text(pdf: bytes, number: int) -> str:
    return " ".join(pypdfium2.PdfDocument(pdf)[number].get_textpage().get_text_bounded().split())


def cut(pdf: bytes, grid: Grid, paper: str) -> list[np.ndarray]:
    width, height = round(grid.card_width * DOTS), round(grid.card_height * DOTS)
    corners = [(round(x * DOTS), round(y * DOTS)) for x, y in grid.corners(paper)]
    cards = (page[y : y + height, x : x + width] for page in pages(pdf) for x, y in corners)
    return [cv2.cvtColor(card, cv2.COLOR_BGR2BGRA) for card in cards]


@cache
def otto_cards(language: str = "en", paper: str = "a4") -> dict[str, Sprite]:
    """Sprites by face, with their windows cut out."""
    cards = cut(otto.pdf(language, paper), otto.SHEET_GRID, paper)
    for card in cards:
        card[..., 3][OTTO_WINDOW] = 0
    return {face: Sprite(card, DOTS) for face, card in zip(faces("otto", language), cards, strict=False)}


@cache
def otto_back(blank: bool) -> Sprite:
    """Bare paper, or the pattern of a deck that was printed on both sides."""
    card = cut(otto.pdf(backs=True), otto.SHEET_GRID, "a4")[otto.SHEET_GRID.cards]
    if blank:
        card[:] = 255
    card[..., 3][OTTO_WINDOW] = 0
    return Sprite(card, DOTS)


@cache
def letter_cards(language: str = "en", paper: str = "a4") -> dict[str, Sprite]:
    cards = cut(letters.pdf(language, paper), letters.SHEET_GRID, paper)
    return {letter: Sprite(card, DOTS) for letter, card in zip(faces("wordspiel", language), cards, strict=False)}
