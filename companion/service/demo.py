"""The bundled film of a simulated game, which the real pipeline follows."""

from pathlib import Path

from companion.rules.header import Header
from companion.rules.setup import new_header
from vision.sources.video import VideoFile

FILM = Path(__file__).with_name("demo.mp4")


def header() -> Header:
    """Whoever watches the demo is learning the game, and has nobody to challenge."""
    return new_header("wordspiel", ("Ann", "Bob", "Cy"), rounds=1, secret_bluffs=False)


def film() -> VideoFile:
    return VideoFile(FILM)
