"""Capitals as a marker pen draws them, different every time."""

import cv2
import numpy as np

# Strokes on a grid 8 high, as "xy" digit pairs. A leading ~ rounds the stroke; | separates ways to write a letter.
STROKES = {
    "A": "083068 1555|083068 0565|~0802306268 0565",
    "B": "0008 ~0040524404 ~0454665808|0008 ~00505324 ~24645808",
    "C": "~61300104185867|~6010041868",
    "D": "0008 ~0040644808|1018 ~0050755808",
    "E": "60000868 0444|50000858 0454",
    "F": "600008 0444|500008 0454",
    "G": "~6130010418486765 3565|~61300104184866 356568|~60100418586664 3474",
    "H": "0008 6068 0464",
    "I": "3038|3038|3038 1050 1858",
    "J": "~5056482806|~4046381806 1070|~50574818",
    "K": "0008 500458|0008 6005 2368",
    "L": "000858",
    "M": "0800458088|0810487088|0800447078",
    "N": "08006860",
    "O": "~401004184878747040|~3001073867613020",
    "P": "0008 ~0050625404|0008 ~0060633505",
    "Q": "~401004184878747040 4589|~401004184878747040 5688",
    "R": "0008 ~0050625404 2468|0008 ~00505304 0458",
    "S": "~6130011354673807|~50100234564808",
    "T": "0060 3038",
    "U": "~00061838586660|~0007386760 6068",
    "V": "003860",
    "W": "0028426880|0028456890",
    "X": "0068 6008",
    "Y": "003460 3438|0034 6018",
    "Z": "00600868|00600868|00600868 1454",
}


def _rounded(points: np.ndarray) -> np.ndarray:
    for _ in range(3):
        cuts = np.stack([0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], axis=1)
        points = np.vstack([points[:1], cuts.reshape(-1, 2), points[-1:]])
    return points


def write(letter: str, height: int, pen: float, rng: np.random.Generator) -> np.ndarray:
    """The ink of one capital; `pen` is the stroke's width as a share of the height."""
    ink = np.zeros((2 * height, 2 * height), np.uint8)
    ways = STROKES[letter].split("|")
    shape = np.array([[rng.uniform(0.8, 1.15), 0], [rng.normal(-0.04, 0.08), 1]]) * height * (1 - pen) / 8
    for stroke in ways[rng.integers(len(ways))].split():
        points = np.array([int(digit) for digit in stroke if digit != "~"], float).reshape(-1, 2)
        points += rng.normal(0, 0.2, points.shape)
        if stroke.startswith("~"):
            points = _rounded(points)
        path = np.round(((points - 4) @ shape + height) * 8).astype(np.int32)
        cv2.polylines(ink, [path], False, 255, max(2, round(pen * height)), cv2.LINE_AA, 3)
    return ink
