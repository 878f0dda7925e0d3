"""What the map makes of a photograph, with no picture."""

from companion.games import catalog
from companion.games.otto.row import parse_cards, showing
from companion.rules.judging import judge_for
from vision.cards import FoundCard
from vision.observation import Observation, TableCard

SIZE, STEP = (1600, 900), 50


def in_line(signs, marks=None):
    """Across the middle; a full stop is a gap, and an underscore a card that cannot be read."""
    left = SIZE[0] / 2 - STEP * len(signs) / 2
    cards = (
        TableCard(
            slot + 1,
            FoundCard(((sign.strip("_"), 0.99),), left + STEP * slot, SIZE[1] / 2, 30, 0),
            marks=((0.0, marks[slot]),) if marks else (),
        )
        for slot, sign in enumerate(signs)
        if sign != "."
    )
    return Observation(0.0, SIZE, tuple(cards), card_width=0.9 * STEP)


def row_of(text):
    row = showing(parse_cards(text))
    slots = range(min(row), max(row) + 1)
    signs = "".join(row[slot].character if slot in row else "." for slot in slots)
    return in_line(signs, [row[slot].mark if slot in row else 1 for slot in slots])


def turn_in(game, seen):
    return catalog.find(game.header.game).part("photo").turn_in(game, seen, judge_for(game.header))
