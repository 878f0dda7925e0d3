"""`companion read`: the cards in pictures, and the order in which they lie."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import cv2

from calibration.survey import read_picture
from companion.cli import BAD_INPUT, complain
from companion.errors import BadInput
from companion.games import catalog
from companion.messages import explain, say
from vision.annotation import annotated
from vision.cards import Image
from vision.errors import CodedError, VisionError
from vision.layout import Arrangement
from vision.reading import tesseract
from vision.reading.reader import Reader
from vision.sources.pictures import DecodedPicture, open_picture

SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")
AT_ONCE = 2  # pictures; more would mostly wait for Python's lock, and each takes memory


@click.command("read")
@click.argument("files", metavar="PICTURE...", nargs=-1, required=True)
@click.option("--game", type=click.Choice(catalog.NAMES, case_sensitive=False), default=catalog.NAMES[0])
@click.option(
    "--reader",
    "engine",
    type=click.Choice(["network", "tesseract", "both"]),
    default="network",
    help="What names the cards that were found. With both, Tesseract weighs in on the doubtful ones.",
)
@click.option(
    "--annotate",
    metavar="OUT",
    type=click.Path(path_type=Path),
    help="Draw the cards, letters and order into this picture; or into this folder, for several.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON line a picture.")
def command(files: tuple[str, ...], game: str, engine: str, annotate: Path | None, as_json: bool) -> int:
    """Read the cards in pictures, and put them in order."""
    if engine != "network" and not tesseract.is_installed():
        raise VisionError("reading.no_tesseract")
    targets = _targets(annotate, files) if annotate else [None] * len(files)
    layout, own, status = catalog.find(game).part("camera").LAYOUT, threading.local(), 0
    decoding = threading.Lock()  # a decoder may take much memory, and may silence standard error meanwhile

    def warn(sentence: str) -> None:
        with decoding:
            complain(sentence)

    def read(file: str, target: Path | None) -> tuple[str, bool]:
        """The line to print, and whether every card was looked at."""
        if not hasattr(own, "reader"):  # a reader remembers the deck that it is reading
            own.reader = Reader()
        with decoding:
            picture = open_picture(Path(file))
        found = read_picture(own.reader, picture.image, layout)
        if engine != "network":
            second_look = tesseract.named_by_tesseract if engine == "tesseract" else tesseract.with_second_opinion
            found = found.with_cards(second_look(found.cards, own.reader.crops(picture.image, found.cards)))
        if target:
            _save(annotated(picture.image, found), target)
        summary = say("reading.summary", file=file, count=len(found.cards), sequence=found.sequence or "-")
        return _json_line(file, picture, found) if as_json else summary, found.complete

    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        for file, reading in [(file, pool.submit(read, file, out)) for file, out in zip(files, targets, strict=True)]:
            try:
                line, is_complete = reading.result()
            except CodedError as error:
                warn(explain(error))
                status = BAD_INPUT
            else:
                if not is_complete:
                    warn(say("reading.too_many", file=file))
                click.echo(line)
    finally:
        pool.shutdown(cancel_futures=True)
    return status


def _targets(out: Path, files: tuple[str, ...]) -> list[Path | None]:
    """Where each annotated picture goes: never over a picture that is read, nor over another of its kind."""
    if out.is_dir() or (len(files) > 1 and out.suffix.lower() not in SUFFIXES):
        targets = [out / f"{k}-{Path(file).stem}.jpg" for k, file in enumerate(files, start=1)]
    elif len(files) > 1:
        raise BadInput("reading.needs_folder", name=out)
    elif out.suffix.lower() not in SUFFIXES:
        raise BadInput("reading.unknown_suffix", name=out, known=", ".join(SUFFIXES))
    else:
        targets = [out]
    if {target.resolve() for target in targets} & {Path(file).resolve() for file in files}:
        raise BadInput("reading.would_overwrite", name=out)
    return list(targets)


def _save(image: Image, target: Path) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(cv2.imencode(target.suffix.lower(), image)[1].tobytes())
    except OSError as error:
        raise BadInput("reading.cannot_write", name=target, cause=error.strerror) from error


def _json_line(file: str, picture: DecodedPicture, found: Arrangement) -> str:
    cards = [
        {
            "letter": card.letter,
            "x": round(card.x * picture.scale, 1),
            "y": round(card.y * picture.scale, 1),
            "angle": round(card.angle, 1) % 360,
            "confidence": round(card.confidence if card.letter else 0.0, 3),
        }
        for card in found.cards
    ]
    marks = {} if found.marks is None else {"marks": found.marks}
    size = {"width": picture.width, "height": picture.height}
    return json.dumps(
        {"file": file, **size, "sequence": found.sequence, **marks, "complete": found.complete, "cards": cards}
    )
