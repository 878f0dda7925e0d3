from string import ascii_uppercase

import numpy as np
import pytest

from companion.errors import BadInput
from companion.games.otto import deck as otto
from companion.games.otto.row import strip_of
from companion.games.otto.rule_sheet import EXAMPLES
from companion.games.otto.rules import PRINTED_DECK
from companion.games.otto.scoring import spans
from companion.games.wordspiel import deck as letters
from companion.printing.decks import faces
from companion.printing.paper import PAPER_SIZES
from companion.rules.moves import Card
from companion.words import LANGUAGES, Judge
from tools.simulator.printed import DOTS, otto_cards, page_text, pages

UNPRINTABLE = 6  # millimetres at the edge of the paper that home printers leave blank


def ink(picture):
    return picture[..., :3].max(axis=2) < 100


def extent(marked):
    """The first and last millimetre down, then across."""
    rows, columns = np.nonzero(marked)
    return np.array([rows.min(), rows.max() + 1, columns.min(), columns.max() + 1]) / DOTS


@pytest.mark.parametrize("paper", PAPER_SIZES)
@pytest.mark.parametrize(("make", "count"), [(otto.pdf, 11), (letters.pdf, 14)])
def test_every_page_is_black_and_white_and_within_a_printers_reach(make, count, paper):
    printed = pages(make("fr", paper, backs=True))  # French has the longest lines
    assert len(printed) == count
    width, height = PAPER_SIZES[paper]
    for page in (printed[0], printed[1], printed[-1]):
        assert np.array_equal(page[..., 0], page[..., 2])
        top, bottom, left, right = extent(page[..., 0] < 200)
        assert min(top, left, height - bottom, width - right) >= UNPRINTABLE


@pytest.mark.parametrize("paper", PAPER_SIZES)
def test_the_scale_check_measures_what_it_says_and_backs_lie_behind_every_card(paper):
    pdf = otto.pdf("en", paper, backs=True)
    front, back = pages(pdf)[:2]
    left, top, right, bottom = (round(edge * DOTS) for edge in otto.SHEET_GRID.bounds(paper))
    longest = max(len(run) for row in ink(front[bottom:]) for run in row.tobytes().split(b"\0"))
    assert longest / DOTS == pytest.approx(100, abs=0.6)
    assert "100 mm" in page_text(pdf, 0)
    turned_over = np.array(extent(back[:, ::-1, 0] < 200)) * DOTS
    assert (turned_over - (top, bottom, left, right)) / DOTS == pytest.approx([-2.5, 2.5, -2.5, 2.5], abs=0.5)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_otto_card_keeps_its_public_measurements(language):
    for face, card in otto_cards(language).items():
        assert card.image.shape[:2] == (42 * DOTS, 96 * DOTS)
        strip = strip_of(face)
        for slot, pair in {0: strip.left, 1: strip.left, 4: strip.right, 5: strip.right}.items():
            place = ink(card.image[:, slot * 16 * DOTS : (slot + 1) * 16 * DOTS])
            top, bottom, left, right = extent(place)
            assert min(top - 6, 36 - bottom) > 2, f"{face} does not show through a window"
            assert min(left, 16 - right) >= 0.8, f"{face} runs into the next slot"
            assert place[28 * DOTS :].any() == (pair.mark > 1), f"{face} lacks a mark under each character"
            if pair.characters[slot % 2] in "EFHILT":
                assert extent(place[: 25 * DOTS])[:2] == pytest.approx([9.5, 22.5], abs=0.4)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_decks_are_complete(language):
    assert len(set(faces("otto", language))) == PRINTED_DECK
    assert (len(faces("wordspiel", language)), set(faces("wordspiel", language))) == (110, set(ascii_uppercase))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_rule_sheet_names_the_card_stock_and_its_example_scores_as_the_rules_do(language):
    below, above = EXAMPLES[language]
    judge = Judge(language, abbreviations=False)
    runs = spans([Card(below, 0)], [Card(above, -2)], range(3, 9), best_mark=False)
    best = next(run for run in runs if judge.allows(run.pattern))
    sheet = page_text(otto.pdf(language), 5)
    assert best.pattern in sheet
    assert f"x2 = {best.points} " in sheet
    assert "250 g/m²" in sheet


@pytest.mark.parametrize(("language", "paper"), [("de", "a4"), ("../en", "a4"), ("en", "a3")])
def test_an_unknown_language_or_paper_is_bad_input(language, paper):
    with pytest.raises(BadInput, match="no_such"):
        otto.pdf(language, paper)
