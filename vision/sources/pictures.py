"""Decodes a picture as a viewer shows it, from a path or from bytes, and shrinks a huge one."""

import io
import logging
import math
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import PIL.Image
import pillow_heif

from vision.cards import Image
from vision.errors import VisionError
from vision.sources.files import native_warnings_dropped, open_file

MOST_PIXELS = 260_000_000
MOST_BYTES = 800_000_000
WORKING_PIXELS = 16_000_000  # a larger picture is shrunk by a whole factor, to this or less
PICTURE_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF")
EXIF_ORIENTATION = 0x0112
# What Pillow's and libheif's decoders raise on a damaged file.
DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, TypeError, IndexError, KeyError, struct.error)

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
PIL.Image.MAX_IMAGE_PIXELS = None  # Pillow's limit is below a phone's 200 megapixels; MOST_PIXELS takes its place
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")  # about metadata that we do not use
logging.getLogger("PIL").addHandler(logging.NullHandler())


@dataclass(frozen=True, eq=False)
class DecodedPicture:
    image: Image  # upright, and no larger than WORKING_PIXELS
    width: int  # of the full picture, upright
    height: int

    @property
    def scale(self) -> float:
        """A place in `image` times this is the place in the full picture."""
        return max(self.width, self.height) / max(self.image.shape[:2])


def load_picture(path: Path | str) -> Image:
    return open_picture(path).image


def open_picture(path: Path | str) -> DecodedPicture:
    with open_file(Path(path)) as file:
        return _decode(file if file.seekable() else io.BytesIO(file.read(MOST_BYTES + 1)), str(path))


def decode_picture(data: bytes, name: str) -> DecodedPicture:
    """`name` is what an error calls the picture."""
    return _decode(io.BytesIO(data), name)


def check_picture(data: bytes, name: str) -> None:
    """Raises what the header alone gives away, without decoding."""
    with _opened(io.BytesIO(data), name):
        pass


@contextmanager
def _opened(file: BinaryIO, name: str) -> Iterator[PIL.Image.Image]:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    if not size:
        raise VisionError("sources.empty", name=name)
    if size > MOST_BYTES:
        raise VisionError("sources.too_many_bytes", name=name, limit=MOST_BYTES // 10**6)
    try:
        with PIL.Image.open(file, formats=PICTURE_FORMATS) as picture:
            width, height = picture.size
            if width * height > MOST_PIXELS:
                limit = MOST_PIXELS // 10**6
                raise VisionError("sources.too_many_pixels", name=name, width=width, height=height, limit=limit)
            yield picture
    except PIL.UnidentifiedImageError:
        raise VisionError("sources.not_a_picture", name=name) from None
    except MemoryError:
        raise VisionError("sources.out_of_memory", name=name) from None
    except DAMAGE:
        raise VisionError("sources.broken_picture", name=name) from None


def _decode(file: BinaryIO, name: str) -> DecodedPicture:
    with _opened(file, name) as picture:
        width, height = picture.size
        if picture.format == "HEIF":
            return DecodedPicture(_decode_heif(file), width, height)
        factor = _shrinking(width, height)
        picture.draft(None, (max(1, width // factor), max(1, height // factor)))  # JPEG then decodes at that size
        with native_warnings_dropped() if picture.format == "TIFF" else nullcontext():
            picture.load()
        image, orientation = _shrunk_pixels(picture), _orientation(picture)
    if orientation in (5, 6, 7, 8):
        image, width, height = cv2.transpose(image), height, width
    flip = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}.get(orientation)
    return DecodedPicture(image if flip is None else cv2.flip(image, flip), width, height)


def _shrinking(width: int, height: int) -> int:
    return math.ceil(math.sqrt(width * height / WORKING_PIXELS))


def _orientation(picture: PIL.Image.Image) -> int:
    try:
        orientation = picture.getexif().get(EXIF_ORIENTATION, 1)
    except DAMAGE:
        return 1
    return int(orientation) if orientation in range(1, 9) else 1


def _decode_heif(file: BinaryIO) -> Image:
    """Straight from libheif's buffer, which it has turned upright; Pillow's copy would double the memory."""
    file.seek(0)
    heif = pillow_heif.open_heif(file)
    pixels = np.asarray(heif)[: heif.size[1], : heif.size[0]]
    factor = _shrinking(*heif.size)
    size = (max(1, heif.size[0] // factor), max(1, heif.size[1] // factor))
    return _as_bgr(PIL.Image.fromarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)))


def _shrunk_pixels(picture: PIL.Image.Image) -> Image:
    """Converts band by band, so that a huge picture is never in memory twice."""
    factor, (width, height) = _shrinking(*picture.size), picture.size
    if factor == 1:
        return _as_bgr(picture)
    rows = 256 * factor
    bands = (_as_bgr(picture.crop((0, top, width, min(top + rows, height)))) for top in range(0, height, rows))
    columns = max(1, width // factor)
    return np.vstack(
        [cv2.resize(band, (columns, max(1, len(band) // factor)), interpolation=cv2.INTER_AREA) for band in bands]
    )


def _as_bgr(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith(("I", "F")):  # deep grey, which Pillow's own conversion would clip to white
        white = 1 if picture.mode == "F" else 65535
        grey = np.nan_to_num(np.asarray(picture, np.float32) * (255 / white)).clip(0, 255).round().astype(np.uint8)
        return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
    if picture.has_transparency_data:
        picture = PIL.Image.alpha_composite(PIL.Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return cv2.cvtColor(np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB")), cv2.COLOR_RGB2BGR)
