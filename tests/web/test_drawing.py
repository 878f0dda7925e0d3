import math
from itertools import combinations

from companion.web.game_view import view_of
from companion.web.public_game import PublicGame
from tests.support.games import typed


def test_no_two_cards_of_a_redrawn_spiral_overlap():
    spots = view_of("wordspiel").spiral(110).spots
    assert min(math.dist((a.x, a.y), (b.x, b.y)) for a, b in combinations(spots, 2)) > 44


def test_the_stacked_row_lights_the_word_and_draws_only_what_shows():
    public = PublicGame(typed("game otto / language nl / players A, B / start ON-KA / A play AB3-ST@-2 BON"))
    glyphs = public.view.glyphs(public.board())
    assert "".join(glyph.text.lower() if glyph.lit else glyph.text for glyph in glyphs) == "AbonSTKA"
