"""Natural pictures from installed packages, as clutter that the reader must learn to ignore."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tools.simulator.sprites import noise

WALLPAPERS = (Path("/usr/share/backgrounds"), Path("/usr/share/wallpapers"))
EMOJI_FONT = Path("/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf")
EMOJI = (*range(0x1F330, 0x1F393), *range(0x1F400, 0x1F43F), *range(0x1F980, 0x1F98B))
BUTTERFLY_EMOJI = 0x1F98B
LONG_SIDE = 1280

_photographs: list[np.ndarray] = []
_drawings: dict[int, np.ndarray] = {}


@cache
def load_installed() -> None:
    """Until this is called none is used, so that a seed draws the same picture on every machine."""
    paths = [path for folder in WALLPAPERS for path in sorted(folder.rglob("*.jpg")) if not path.is_symlink()]
    pictures = [cv2.imread(str(path), cv2.IMREAD_REDUCED_COLOR_2) for path in paths]
    if (package := find_spec("skimage")) and package.origin:
        pictures += [
            cv2.imread(str(path)) for path in sorted((Path(package.origin).parent / "data").glob("*.[pj][np]g"))
        ]
    for picture in pictures:
        if picture is not None and min(picture.shape[:2]) >= 190:
            zoom = min(1, LONG_SIDE / max(picture.shape))
            _photographs.append(cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))
    for code in (*EMOJI, BUTTERFLY_EMOJI) if EMOJI_FONT.exists() else ():
        page = Image.new("RGBA", (136, 128))
        ImageDraw.Draw(page).text((0, 0), chr(code), font=ImageFont.truetype(EMOJI_FONT, 109), embedded_color=True)
        _drawings[code] = cv2.cvtColor(np.array(page), cv2.COLOR_RGBA2BGRA)


def snapshot(rng: np.random.Generator, width: int, height: int) -> np.ndarray:
    """Part of a photograph; coloured clouds where none is loaded."""
    if not _photographs:
        clouds = np.dstack([noise(rng, width, height, 6, 6) for _ in range(3)])
        return np.clip(128 + 50 * clouds, 0, 255).astype(np.uint8)
    picture = _photographs[rng.integers(len(_photographs))]
    side = int(min(picture.shape[:2]) * rng.uniform(0.3, 1))
    top, left = (rng.integers(length - side + 1) for length in picture.shape[:2])
    return cv2.resize(picture[top : top + side, left : left + side], (width, height))


def emoji(code: int) -> np.ndarray | None:
    """A BGRA drawing, if they are loaded."""
    return _drawings.get(code)
