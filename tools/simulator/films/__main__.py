"""Writes a simulated film and, beside it, a .json with the true game. It needs ffmpeg."""

import argparse
import json
from pathlib import Path

from tools.simulator.films import CAMERA_FAULTS, HABITS, random_film
from tools.simulator.films.film import write_video


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.simulator.films", description=__doc__)
    parser.add_argument("game", choices=HABITS)
    parser.add_argument("seed", type=int)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.mp4")
    parser.add_argument("--rounds", type=int, default=1, help="of WordSpiel")
    parser.add_argument("--turns", type=int, default=10, help="of Otto; 53 or more make a whole game")
    parser.add_argument("--rate", type=float, default=10, help="frames a second")
    parser.add_argument("--habits", nargs="*", metavar="NAME[=CHANCE]", help="default: a family's mix")
    parser.add_argument("--camera", nargs="*", choices=CAMERA_FAULTS, help="default: a mix")
    parser.add_argument("--busy", action=argparse.BooleanOptionalAction, help="artwork on the cards")
    parser.add_argument("--printed", action=argparse.BooleanOptionalAction, help="Otto with the deck that we print")
    parser.add_argument("--photographs", action="store_true", help="one after each turn, by a phone in the hand")
    options = vars(parser.parse_args())
    file = options.pop("output")
    try:
        if options["habits"] is not None:
            pairs = (habit.partition("=") for habit in options["habits"])
            options["habits"] = {name: float(chance or 1) for name, _, chance in pairs}
        film = random_film(**options)
    except ValueError as error:
        parser.error(str(error))
    write_video(film.frames(), (film.stage.camera.width, film.stage.camera.height), film.rate, file)
    labels = {"file": file.name, "options": options} | film.labels()
    file.with_suffix(".json").write_text(json.dumps(labels), encoding="utf-8")


if __name__ == "__main__":
    main()
