"""Other ways to read letter cards, to compare ours with."""

import os
from collections.abc import Callable

import cv2
import numpy as np
import pytesseract

from vision.cards import FoundCard, Image

Method = Callable[[Image], list[FoundCard]]


def rapidocr(threads: int = 1) -> Method:
    """One pass of a general OCR; each line that it reads is cut into equal letters."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    engine = RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": threads, "Global.log_level": "critical"})

    def read(image: Image) -> list[FoundCard]:
        result, cards = engine(image), []
        for box, text, score in zip(*((result.boxes, result.txts, result.scores) if result.txts else ()), strict=True):
            start, end = (box[0] + box[3]) / 2, (box[1] + box[2]) / 2
            for k, letter in enumerate(text.upper()):
                if "A" <= letter <= "Z":
                    x, y = start + (end - start) * (k + 0.5) / len(text)
                    cards.append(FoundCard(((letter, score),), x, y, 0, 0))
        return cards

    return read


def outlines_and_tesseract(image: Image) -> list[FoundCard]:
    """The textbook way: threshold, find closed outlines, and ask Tesseract about each one's four turns."""
    os.environ["OMP_THREAD_LIMIT"] = "1"
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    bright = cv2.threshold(cv2.GaussianBlur(grey, (5, 5), 0), 0, 255, cv2.THRESH_OTSU)[1]
    cards = []
    for contour in cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), (width, height), _ = box = cv2.minAreaRect(contour)
        if min(width, height) < len(grey) / 40 or cv2.contourArea(contour) < 0.8 * width * height:
            continue
        square = np.array([[-8, 72], [-8, -8], [72, -8], [72, 72]], np.float32)
        face = cv2.warpPerspective(grey, cv2.getPerspectiveTransform(cv2.boxPoints(box), square), (64, 64))
        if votes := [vote for turns in range(4) for vote in _letters(np.rot90(face, turns))]:
            cards.append(FoundCard((max(votes, key=lambda vote: vote[1]),), x, y, 0, 0))
    return cards


def _letters(face: np.ndarray) -> list[tuple[str, float]]:
    words = pytesseract.image_to_data(face, config="--psm 10", output_type=pytesseract.Output.DICT)
    votes = zip(map(str, words["text"]), words["conf"], strict=True)
    return [(text.upper(), float(score) / 100) for text, score in votes if len(text) == 1 and text.isalpha()]
