"""How the camera follows a chain."""

from companion.games.wordspiel.model import WordSpielModel
from vision.layout import SPIRAL

LAYOUT, MODEL = SPIRAL, WordSpielModel
