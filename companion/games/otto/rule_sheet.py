"""Otto's rule sheet: one page, with a worked example and how to make the deck."""

from reportlab.lib.utils import simpleSplit

from companion.games.otto.printed_card import CARD_HEIGHT, CARD_WIDTH, SLOT, draw_cut_card
from companion.messages import say
from companion.printing.document import BOLD, REGULAR, Document

PAGE_MARGIN, HEADING_COLUMN = 16.0, 33.0
SIZE, LEADING, PARAGRAPH_GAP = 3.6, 4.9, 2.8
EXAMPLE_SCALE = 0.5
# A card on the table, and one laid two slots to its left: six letters on two cards, one pair marked x2.
EXAMPLES = {"en": ("AN-ED", "PL2-ET"), "nl": ("AA-KO", "PL2-TS"), "fr": ("AN-IE", "PL2-TE")}
BEFORE_EXAMPLE = ("cards", "start", "turn", "word", "score")
AFTER_EXAMPLE = ("end", "printing", "cutting")


def draw_rule_sheet(document: Document, language: str) -> None:
    with document.page():
        document.text("Otto", PAGE_MARGIN, PAGE_MARGIN + 8, 11, BOLD)
        document.text(say("otto.sheet-tagline", language), PAGE_MARGIN + HEADING_COLUMN, PAGE_MARGIN + 8, SIZE)
        y = PAGE_MARGIN + 18
        for section in BEFORE_EXAMPLE:
            y = _draw_section(document, section, language, y)
        y = _draw_section(document, "example", language, y)
        with document.at(PAGE_MARGIN + HEADING_COLUMN, y - 3, EXAMPLE_SCALE):
            _draw_example(document, *EXAMPLES[language])
        y += CARD_HEIGHT * EXAMPLE_SCALE + LEADING
        for section in AFTER_EXAMPLE:
            y = _draw_section(document, section, language, y)


def _draw_section(document: Document, section: str, language: str, y: float) -> float:
    """Returns where the next one begins."""
    heading, *paragraphs = say(f"otto.sheet-{section}", language).splitlines()
    document.text(heading, PAGE_MARGIN, y, SIZE, BOLD)
    for paragraph in paragraphs:
        for line in simpleSplit(paragraph, REGULAR, SIZE, document.width - 2 * PAGE_MARGIN - HEADING_COLUMN):
            document.text(line, PAGE_MARGIN + HEADING_COLUMN, y, SIZE)
            y += LEADING
    return y + PARAGRAPH_GAP


def _draw_example(document: Document, below: str, above: str) -> None:
    draw_cut_card(document, below)
    stack = CARD_WIDTH + 3 * SLOT
    tip, middle = stack - SLOT * 0.75, CARD_HEIGHT / 2
    document.line((CARD_WIDTH + SLOT * 0.75, middle), (tip, middle), width=1)
    document.line((tip - 5, middle - 4), (tip, middle), (tip - 5, middle + 4), width=1)
    with document.at(stack + 2 * SLOT, 0):
        draw_cut_card(document, below)
    with document.at(stack, 1.5):
        draw_cut_card(document, above)
