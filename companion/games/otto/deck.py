"""Otto's deck as a PDF."""

from companion.games.otto.printed_card import CARD_HEIGHT, CARD_WIDTH, draw_card
from companion.games.otto.rule_sheet import draw_rule_sheet
from companion.messages import say
from companion.printing.decks import faces
from companion.printing.document import Document
from companion.printing.paper import Grid
from companion.printing.sheets import draw_sheets

SHEET_GRID = Grid(CARD_WIDTH, CARD_HEIGHT, columns=2, rows=6)


def pdf(language: str = "en", paper: str = "a4", backs: bool = False) -> bytes:
    """The cards, then the rule sheet."""
    cards = faces("otto", language)
    title = say("otto.sheet-title", language)
    document = Document(paper, title)
    draw_sheets(document, SHEET_GRID, cards, draw_card, title=title, language=language, backs=backs)
    draw_rule_sheet(document, language)
    return document.finish()
