"""Draws the pictures of fixtures/images and their labels: `python -m tools.fixtures`.

They are samples for the manual and the command line's tests, each from seed 0. So that each has one right answer, a
chain reads from left to right and no window cuts a mark. Accuracy is tested on tools/simulator/trials.py, in order.
"""

import json
from pathlib import Path

import cv2
import numpy as np

from tools.simulator.decks import Deck
from tools.simulator.scenes import Scene, row_scene, spiral_scene
from tools.simulator.strips import StripDeck

FOLDER = Path(__file__).parent.parent / "fixtures" / "images"
SPIRALS = {"spiral-short": ("FUNITEMWZ", 10), "spiral-long": ("THEQUICKBROWNFOXJUMPSOVERALAZYDOG", 30)}
STAIRS = [("AIXQ", (3, 1), 0), ("STRS", (1, 1), -2), ("?ONT", (1, 2), 6)]


def _save(name: str, scene: Scene, **label: str) -> dict[str, object]:
    (FOLDER / f"{name}.jpg").write_bytes(
        cv2.imencode(".jpg", scene.picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
    )
    centres = [(round(card.x), round(card.y)) for card in scene.cards]
    return {"file": f"{name}.jpg", **label, "letters": [card.text for card in scene.cards], "centres": centres}


def main() -> None:
    labels = []
    for name, (letters, tilt) in SPIRALS.items():
        rng = np.random.default_rng(0)
        faces = list(map((deck := Deck(rng)).face, letters))
        labels.append(
            _save(
                name,
                spiral_scene(rng, deck, faces, (1280, 720), tilt, legible=True),
                game="wordspiel",
                sequence=letters,
            )
        )
    rng = np.random.default_rng(0)
    labels.append(
        _save(
            "row",
            row_scene(rng, StripDeck.with_whole_marks(rng), STAIRS),
            game="otto",
            sequence="STAIRSXQ?O..NT",
            marks="11331111111122",
        )
    )
    (FOLDER / "labels.json").write_text("[\n" + ",\n".join(map(json.dumps, labels)) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
