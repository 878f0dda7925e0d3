"""How the camera follows a row."""

from companion.games.otto.model import OttoModel
from vision.layout import ROW

LAYOUT, MODEL = ROW, OttoModel
