"""From the cards that the reader found to the order in which they lie."""

from vision.cards import ONE_TO_A_CARD, Lettering
from vision.layout.arrangement import Arrangement, Layout
from vision.layout.room import room_for_row, room_for_spiral
from vision.layout.row import arrange_row
from vision.layout.spiral import arrange_spiral

__all__ = ["ROW", "SPIRAL", "Arrangement", "Layout"]

SPIRAL = Layout("spiral", ONE_TO_A_CARD, arrange_spiral, room_for_spiral, usual_length=35, smallest_letter_px=16)
_STRIPS = Lettering(in_line=True, butterflies=True, marks=True)
# A row's marks are less than half as tall as its letters, and a missed one changes the score.
ROW = Layout("row", _STRIPS, arrange_row, room_for_row, usual_length=24, smallest_letter_px=21)
