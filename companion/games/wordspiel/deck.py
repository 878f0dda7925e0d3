"""A deck of plain letter cards as a PDF, for trying the camera without a boxed game."""

from companion.messages import say
from companion.printing.decks import faces
from companion.printing.document import GREY, Document
from companion.printing.paper import Grid
from companion.printing.sheets import draw_sheets

CARD_WIDTH, CARD_HEIGHT = 45.0, 62.0
SHEET_GRID = Grid(CARD_WIDTH, CARD_HEIGHT, columns=4, rows=4)
LETTER_HEIGHT, INDEX_HEIGHT, PRINTED_BORDER = 22.0, 5.0, 2.5


def pdf(language: str = "en", paper: str = "a4", backs: bool = False) -> bytes:
    cards = faces("wordspiel", language)
    title = say("wordspiel.sheet-title", language)
    document = Document(paper, title)
    draw_sheets(document, SHEET_GRID, cards, _draw_card, title=title, language=language, backs=backs)
    return document.finish()


def _draw_card(document: Document, letter: str) -> None:
    """The index and the band tell the top from the bottom, and so M from W and N from Z."""
    right, bottom = CARD_WIDTH - PRINTED_BORDER, CARD_HEIGHT - PRINTED_BORDER
    document.frame(PRINTED_BORDER, PRINTED_BORDER, right, bottom, GREY)
    document.block(PRINTED_BORDER, bottom - 3, right, bottom, GREY)
    document.sign(letter, CARD_WIDTH / 2, CARD_HEIGHT / 2, LETTER_HEIGHT, CARD_WIDTH - 5 * PRINTED_BORDER)
    document.sign(letter, PRINTED_BORDER + 5, PRINTED_BORDER + 5, INDEX_HEIGHT, 7)
