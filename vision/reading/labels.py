"""What the two networks can say. Training and reading share these, and the shipped models depend on their order."""

from string import ascii_uppercase

from vision.signs import BUTTERFLY

CAPITALS = tuple(ascii_uppercase)
PAIRS = ("QU", "TH", "ER", "IN", "CL", "AN", "HE", "CH", "ST", "IJ")
MARKS = ("x2", "x3")
MIRRORED = "mirrored"
BLANK = "blank"  # the middle of a card on which no letter shows
NOTHING = "nothing"
SMALL_LETTERS = tuple("abdefghijklmnpqrtuy")  # the others look like their capitals
LABELS = (NOTHING, *CAPITALS, *SMALL_LETTERS, *PAIRS, BUTTERFLY, *MARKS, MIRRORED, BLANK)
HANDED = "FGJNPRSZ"  # no turn makes these look like their mirror images
ANGLE_BINS = 16

# The finder's output planes: a heat map for each kind of thing; then the logarithm of its size and its offset within
# the cell, once for glyphs and once for piles and faces.
MAIN, INDEX, MARK, PILE, FACE = KINDS = range(5)
OF_GLYPH, OF_CARD = slice(5, 8), slice(8, 11)
FINDER_STRIDE = 4
FINDER_SIZE = 12.0  # pixels; sizes are relative to this
SMALLEST, LARGEST = 6.5, 23.0  # the letter heights that it learns to find
PILE_WIDTHS = 3  # the size of a pile or a face is its width over this, so that it is found at the scale of its letters

# The namer's geometry, in letter heights along the crop's own axes.
SHIFT = slice(0, 2)  # to the letter's centre
LOG_ZOOM = 2
IS_INDEX = 3  # a logit
CORNERS = slice(4, 12)  # of the card, clockwise from the crop's top left
GEOMETRY = 12
