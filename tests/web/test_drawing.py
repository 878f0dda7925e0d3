import math
from itertools import combinations, pairwise

import pytest

from companion.games.otto.rules import RULES
from companion.web.chart import LABEL_HEIGHT, chart_of, running_scores
from companion.web.game_view import view_of
from companion.web.hands import hands_in
from companion.web.public_game import PublicGame
from tests.support.games import typed
from vision.cards import FoundCard


def test_no_two_cards_of_a_redrawn_spiral_overlap():
    spots = view_of("wordspiel").spiral(110).spots
    assert min(math.dist((a.x, a.y), (b.x, b.y)) for a, b in combinations(spots, 2)) > 44


def test_the_stacked_row_lights_the_word_and_draws_only_what_shows():
    public = PublicGame(typed("game otto / language nl / players A, B / start ON-KA / A play AB3-ST@-2 BON"))
    glyphs = public.view.glyphs(public.board())
    assert "".join(glyph.text.lower() if glyph.lit else glyph.text for glyph in glyphs) == "AbonSTKA"


@pytest.mark.parametrize(
    ("marks", "spread", "points"),
    [("11111", False, 5), ("33111", True, 30), ("31122", False, 30), ("22221", False, 20)],
)
def test_a_photographed_pairs_mark_counts_once(marks, spread, points):
    assert view_of("otto").photo_word("STARS", marks, spread, RULES.defaults).points == points


def test_leftover_hands_are_told_apart_by_the_table_between_them():
    def card(letter, x, y):
        return FoundCard(
            ((letter, 1.0),), x, y, 30, 0, ((x - 30, y - 45), (x + 30, y - 45), (x + 30, y + 45), (x - 30, y + 45))
        )

    cards = [card("C", 140, 0), card("X", 400, 10), card("A", 0, 0), card("B", 70, 5), card("Y", 410, 110)]
    assert ["".join(one.letter for one in hand) for hand in hands_in(cards)] == ["ABC", "XY"]
    assert hands_in([]) == []


def test_the_chart_ends_on_the_final_scores_and_keeps_tied_labels_apart():
    public = PublicGame(typed("game wordspiel / players A, B, C, D / rounds 1 / hand 2 / start F / A play UN"))
    assert running_scores(public)[-1] == {"A": 0, "B": 2, "C": 2, "D": 2}
    heights = [line.label_y for line in chart_of(public).lines]
    assert all(below - above >= LABEL_HEIGHT for above, below in pairwise(heights))
