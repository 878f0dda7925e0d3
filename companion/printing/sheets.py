"""Sheets of cards, with their cut lines, scale check and backs."""

import math
from collections.abc import Callable, Sequence

from companion.messages import say
from companion.printing.document import GREY, WHITE, Document
from companion.printing.paper import Grid

CROP_MARK = 2.5  # how far a cut line runs on past the cards
SCALE_BAR = 100
SMALL_PRINT = 2.5
BLEED = 2.5  # the back's pattern runs past the cuts, since no printer lines up two sides exactly
BACK_MESH = 3.0


def draw_sheets(
    document: Document,
    grid: Grid,
    faces: Sequence[str],
    draw_face: Callable[[Document, str], None],
    *,
    title: str,
    language: str,
    backs: bool,
) -> None:
    """With `backs`, each sheet is followed by its reverse, for printing on both sides."""
    sheets = math.ceil(len(faces) / grid.cards)
    left, top, _, bottom = grid.bounds(document.paper)
    for sheet in range(sheets):
        with document.page():
            for face, corner in zip(faces[sheet * grid.cards :], grid.corners(document.paper), strict=False):
                with document.at(*corner):
                    draw_face(document, face)
            _draw_cut_lines(document, grid)
            heading = say("printing.sheet_heading", language, title=title, sheet=sheet + 1, sheets=sheets)
            document.text(heading, left, top - CROP_MARK - 1.5, SMALL_PRINT)
            with document.at(left, bottom + CROP_MARK + 3.5):
                _draw_scale_check(document, language)
        if backs:
            with document.page():
                _draw_backs(document, grid)


def _draw_cut_lines(document: Document, grid: Grid) -> None:
    left, top, right, bottom = grid.bounds(document.paper)
    for column in range(grid.columns + 1):
        x = left + column * grid.card_width
        document.line((x, top - CROP_MARK), (x, bottom + CROP_MARK), shade=GREY)
    for row in range(grid.rows + 1):
        y = top + row * grid.card_height
        document.line((left - CROP_MARK, y), (right + CROP_MARK, y), shade=GREY)


def _draw_scale_check(document: Document, language: str) -> None:
    document.line((0, 0), (SCALE_BAR, 0), width=0.3)
    for x in range(0, SCALE_BAR + 1, 10):
        document.line((x, 0), (x, -2 if x % 50 == 0 else -1))
    document.text(say("printing.scale_check", language), SCALE_BAR + 2, 0, SMALL_PRINT)


def _draw_backs(document: Document, grid: Grid) -> None:
    """A close lattice hides the faces against the light, and holds nothing that looks like a letter."""
    left, top, right, bottom = grid.bounds(document.paper)
    width, height = right - left + 2 * BLEED, bottom - top + 2 * BLEED
    with document.at(left - BLEED, top - BLEED):
        document.block(0, 0, width, height, GREY)
        for step in range(1, math.ceil((width + height) / BACK_MESH)):
            along = step * BACK_MESH
            ends = [(min(along, width), max(0, along - width)), (max(0, along - height), min(along, height))]
            document.line(*ends, shade=WHITE, width=0.5)
            document.line(*((width - x, y) for x, y in ends), shade=WHITE, width=0.5)
