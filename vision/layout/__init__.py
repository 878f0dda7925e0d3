"""From the cards that the reader found to the order in which they lie."""

from vision.layout.arrangement import Arrangement, Layout
from vision.layout.row import arrange_row
from vision.layout.spiral import arrange_spiral

__all__ = ["ROW", "SPIRAL", "Arrangement", "Layout"]

SPIRAL = Layout(row=False, arrange=arrange_spiral)
ROW = Layout(row=True, arrange=arrange_row)
