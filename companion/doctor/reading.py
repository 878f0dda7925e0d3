"""Whether the models load and read a picture, and whether Tesseract is there to second them."""

import time
from collections.abc import Iterator

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont
import pytesseract

from companion.doctor.findings import Finding, Level, failure, fine, warning
from vision.cards import Image
from vision.errors import VisionError
from vision.reading.reader import Reader
from vision.signs import UNREAD

WORD = "TABLE"


def drawn_cards() -> Image:
    table = PIL.Image.new("RGB", (960, 540), (70, 110, 140))
    pen, font = PIL.ImageDraw.Draw(table), PIL.ImageFont.load_default(84)
    for index, letter in enumerate(WORD):
        x, y = 180 + 150 * index, 270
        pen.rounded_rectangle((x - 60, y - 88, x + 60, y + 88), 10, (235, 238, 240))
        pen.text((x, y), letter, (30, 30, 30), font, anchor="mm", stroke_width=1)
    return np.array(table)


def check_reader() -> Iterator[Finding]:
    try:
        reader, picture = Reader(), drawn_cards()
        start = time.perf_counter()
        cards = reader.read(picture).cards
    except VisionError as error:
        yield failure(Level.WARNING, error)
        return
    except (cv2.error, OSError):
        yield warning("no_models", "reinstall")
        return
    milliseconds = round(1000 * (time.perf_counter() - start))
    read = "".join(card.letter or UNREAD for card in sorted(cards, key=lambda card: card.x))
    if read == WORD:
        yield fine("test_picture", word=WORD, milliseconds=milliseconds)
    else:
        yield warning("test_picture_misread", "reinstall", word=WORD, read=read)


def check_tesseract(system: str) -> Iterator[Finding]:
    try:
        version, languages = pytesseract.get_tesseract_version(), pytesseract.get_languages()
    except (OSError, SystemExit):  # pytesseract exits on a version that it cannot parse
        yield warning("no_tesseract", f"install_tesseract_{system}")
        return
    if "eng" in languages:
        yield fine("tesseract", version=version)
    else:
        yield warning("tesseract_without_english", f"install_tesseract_{system}")
