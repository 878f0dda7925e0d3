"""From the printer to the score: the PDF is rendered, cut, laid on a table and watched."""

import cv2
import numpy as np
import pypdfium2
import pytest

from companion.games.judging import judge_for
from companion.games.moves import Card
from companion.games.otto.best_play import best_plays
from companion.games.setup import new_header
from companion.games.state import Game
from companion.printing.decks import faces
from companion.printing.otto import GRID, otto_pdf
from companion.printing.otto_card import CARD_HEIGHT, CARD_WIDTH, SLOT, WINDOW
from tests.support.otto import FilmedRow
from tools.simulator.films.otto_observations import Follower
from tools.simulator.sprites import Sprite
from vision.observation import Observation, Reach

PIXELS = 4  # to a millimetre
POINTS = 72 / 25.4


def cut_out_first_sheet(language):
    page = pypdfium2.PdfDocument(otto_pdf(language, "a4"))[0].render(scale=PIXELS / POINTS).to_pil()
    paper = cv2.cvtColor(np.array(page.convert("RGB")), cv2.COLOR_RGB2BGRA)
    left, top, right, bottom = (round(side * PIXELS) for side in WINDOW)
    cards = {}
    for face, corner in zip(faces("otto", language), GRID.corners("a4"), strict=False):
        x, y = (round(along * PIXELS) for along in corner)
        card = paper[y : y + round(CARD_HEIGHT * PIXELS), x : x + round(CARD_WIDTH * PIXELS)].copy()
        card[top:bottom, left:right, 3] = 0
        cards[face] = Sprite(card, PIXELS)
    return cards


@pytest.mark.parametrize(("language", "angle"), [("en", 5), ("fr", 172)])
def test_the_printed_deck_scores_through_the_camera(language, angle):
    cards, header = cut_out_first_sheet(language), new_header("otto", ("Ann", "Bob"), languages=(language,))
    row, follower = FilmedRow(SLOT, angle), Follower(Game(header), judge_for(header))
    start, *hand = map(Card, reversed(cards))

    def lay(card):
        row.lay(cards[card.face], card.slot)
        for _ in range(2):
            follower.observe(Observation(follower.time + 1, row.SIZE, row=row.look().row))

    lay(start)
    table, points = (start,), []
    for seat in (90.0, 270.0):
        play = max((best_plays(table, [card], follower.judge) for card in hand), key=_points)[0]
        draw = Reach(seat, follower.time + 1, follower.time + 2, at_deck=0.98)
        follower.observe(Observation(draw.end, row.SIZE, reaches=(draw,)))
        lay(play.cards[0])
        hand.remove(Card(play.cards[0].face))
        table, points = table + play.cards, [*points, play.span.points]

    assert [(card.face, card.slot) for card in follower.game.position.table] == [(c.face, c.slot) for c in table]
    assert list(follower.game.scores.values()) == points
    assert max(points) >= 8


def _points(plays):
    return plays[0].span.points if plays else 0
