"""The printed Otto card. Its measurements are public: decks printed today must work with every later release."""

from companion.games.otto.row import PAIR_OFFSETS, WIDTH, strip_of
from companion.printing.document import GREY, WHITE, Document
from vision.signs import BUTTERFLY

SLOT = 16.0
CARD_WIDTH, CARD_HEIGHT = WIDTH * SLOT, 42.0
WINDOW = (2 * SLOT, 6.0, 4 * SLOT, 36.0)  # left, top, right, bottom
LETTER_HEIGHT, LETTER_MIDDLE = 13.0, 16.0
MARK_HEIGHT, MARK_MIDDLE = 5.6, 30.0
WIDEST_SIGN = SLOT - 2.2  # leaves room for a cut that wanders, and a card laid askew

# Half a butterfly, one unit from its body to its wing tip.
_FOREWING = ((0.05, -0.12), (0.25, -0.75), (0.85, -0.98), (1.0, -0.72), (1.08, -0.3), (0.7, 0.08), (0.05, 0.06))
_HINDWING = ((0.05, 0.1), (0.6, 0.1), (0.92, 0.36), (0.76, 0.72), (0.55, 1.02), (0.16, 0.76), (0.05, 0.1))
_BODY = ((0.0, -0.46), (0.16, -0.4), (0.13, 0.5), (0.0, 0.68))
_FEELER = ((0.0, -0.4), (0.08, -0.68), (0.24, -0.9))


def draw_card(document: Document, face: str) -> None:
    """As it is printed, with the guides for cutting out the window."""
    draw_characters(document, face)
    left, top, right, bottom = WINDOW
    document.frame(*WINDOW, shade=GREY)
    document.line((left, top), (right, bottom), shade=GREY, dashed=True)
    document.line((left, bottom), (right, top), shade=GREY, dashed=True)


def draw_cut_card(document: Document, face: str) -> None:
    """As it lies on the table: it hides what is beneath it, but for the window."""
    left, top, right, bottom = WINDOW
    document.block(0, 0, left, CARD_HEIGHT, WHITE)
    document.block(right, 0, CARD_WIDTH, CARD_HEIGHT, WHITE)
    document.block(0, 0, CARD_WIDTH, top, WHITE)
    document.block(0, bottom, CARD_WIDTH, CARD_HEIGHT, WHITE)
    document.frame(0, 0, CARD_WIDTH, CARD_HEIGHT)
    document.frame(*WINDOW)
    draw_characters(document, face)


def draw_characters(document: Document, face: str) -> None:
    strip = strip_of(face)
    for first_slot, pair in zip(PAIR_OFFSETS, (strip.left, strip.right), strict=True):
        for slot, character in enumerate(pair.characters, first_slot):
            x = (slot + 0.5) * SLOT
            if character == BUTTERFLY:
                with document.at(x, LETTER_MIDDLE, scale=WIDEST_SIGN / 2):
                    _draw_butterfly(document)
            else:
                document.sign(character, x, LETTER_MIDDLE, LETTER_HEIGHT, WIDEST_SIGN)
            if pair.mark > 1:  # under both characters, since half a pair is often covered
                document.sign(f"x{pair.mark}", x, MARK_MIDDLE, MARK_HEIGHT, WIDEST_SIGN)


def _draw_butterfly(document: Document) -> None:
    for side in (-1, 1):
        for part in (_FOREWING, _HINDWING, _BODY):
            document.blob([(side * x, y) for x, y in part])
        document.line(*((side * x, y) for x, y in _FEELER), width=0.05)
        document.disc(side * 0.66, -0.46, 0.13, WHITE)
        document.disc(side * 0.5, 0.5, 0.09, WHITE)
