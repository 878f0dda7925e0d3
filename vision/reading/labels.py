"""What the two networks can say. Training and reading share these, and the shipped models depend on their order."""

from string import ascii_uppercase

from vision.cards import BUTTERFLY, UNREAD

PAIRS = ("QU", "TH", "ER", "IN", "CL", "AN", "HE", "CH", "ST", "IJ")
MARKS = ("x2", "x3")
MIRRORED = "mirrored"
LABELS = (UNREAD, *ascii_uppercase, *PAIRS, BUTTERFLY, *MARKS, MIRRORED)
HANDED = "FGJNPRSZ"  # no turn makes these look like their mirror images
ANGLE_BINS = 16

# The finder's output planes: a heat map for each kind of thing, then its size and its offset within the cell.
MAIN, INDEX, MARK, PILE = KINDS = range(4)
LOG_SIZE, OFFSET_X, OFFSET_Y = range(4, 7)
FINDER_STRIDE = 4
FINDER_SIZE = 12.0  # pixels; LOG_SIZE is relative to this
SMALLEST, LARGEST = 6.5, 23.0  # the letter heights that it learns to find
PILE_WIDTHS = 3  # a pile's size is its width over this, so that it is found at the scale of its letters

# The namer's geometry, in letter heights along the crop's own axes.
SHIFT = slice(0, 2)  # to the letter's centre
LOG_ZOOM = 2
IS_INDEX = 3  # a logit
CORNERS = slice(4, 12)  # of the card, clockwise from the crop's top left
GEOMETRY = 12
