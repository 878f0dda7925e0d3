"""Turns what a user typed after `--source` into a source."""

import re
from pathlib import Path

from vision.sources.cameras import list_cameras
from vision.sources.pushed import PushedFrames
from vision.sources.source import FrameSource
from vision.sources.stills import Stills
from vision.sources.stream import Stream
from vision.sources.video import VideoFile
from vision.sources.webcam import Webcam

BROWSER = "browser"
PICTURE_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".tif", ".tiff", ".bmp"}


def choose_source(text: str) -> FrameSource:
    """A camera's number or name, an address, `browser`, a video, a picture or a folder of pictures. Not yet opened."""
    if text == BROWSER:
        return PushedFrames(BROWSER)
    if re.fullmatch(r"[0-9]{1,4}", text):
        return Webcam(int(text))
    if "://" in text:
        return Stream(text)
    if any(camera.name == text for camera in list_cameras()):
        return Webcam(text)
    path = Path(text)
    pictures = [file for file in _contents(path) if file.suffix.lower() in PICTURE_SUFFIXES]
    return Stills(pictures) if pictures else VideoFile(path)


def _contents(path: Path) -> list[Path]:
    """A folder's files with 2 before 10, but for hidden ones; for anything else, itself."""
    try:
        files = [file for file in path.iterdir() if not file.name.startswith(".")]
    except (OSError, ValueError):
        return [path]
    return sorted(files, key=lambda file: re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), file.name.lower()))
