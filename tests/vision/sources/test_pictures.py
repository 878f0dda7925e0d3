import io
import struct

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest

from vision.errors import VisionError
from vision.sources import pictures
from vision.sources.pictures import decode_picture, load_picture, open_picture

QUARTERS = np.array([[(200, 30, 30), (30, 200, 30)], [(30, 30, 200), (128, 128, 128)]], np.uint8)  # RGB
TABLE = PIL.Image.fromarray(QUARTERS).resize((192, 128), PIL.Image.Resampling.NEAREST)
FORMATS = ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF"]


def saved(picture, format, **options):
    picture.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def shows(image, picture):
    wanted = np.asarray(picture.convert("RGB"))[..., ::-1]
    return image.dtype == np.uint8 and image.shape == wanted.shape and cv2.absdiff(image, wanted.copy()).mean() < 6


def tagged(orientation, format):
    """A picture stored on its side or mirrored, with the tag that puts it right."""
    exif = PIL.Image.Exif()
    exif[pictures.EXIF_ORIENTATION] = orientation
    viewed = PIL.ImageOps.exif_transpose(PIL.Image.open(io.BytesIO(saved(TABLE, "PNG", exif=exif))))
    return saved(TABLE, format, exif=exif.tobytes()), viewed


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("orientation", range(1, 9))
def test_the_exif_turn_is_applied_once_in_every_format(format, orientation):
    data, viewed = tagged(orientation, format)
    picture = decode_picture(data, "a")
    assert shows(picture.image, viewed)
    assert (picture.width, picture.height, picture.scale) == (*viewed.size, 1)


@pytest.mark.parametrize(
    ("format", "mode"),
    [
        ("JPEG", "CMYK"),
        ("JPEG", "L"),
        ("TIFF", "CMYK"),
        ("TIFF", "LAB"),
        ("PNG", "P"),
        ("PNG", "LA"),
        ("PNG", "1"),
        ("HEIF", "L"),
        ("BMP", "RGB"),
        ("GIF", "P"),
    ],
)
def test_every_kind_of_colour_is_read(format, mode):
    picture = TABLE.convert(mode)
    assert shows(decode_picture(saved(picture, format), "a").image, picture)


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_sixteen_bits_keep_their_tones(suffix, mode):
    deep = np.asarray(TABLE.convert(mode)).astype(np.uint16) * 257
    data = cv2.imencode(suffix, deep[..., ::-1] if mode == "RGB" else deep)[1].tobytes()
    assert shows(decode_picture(data, "a").image, TABLE.convert(mode))


@pytest.mark.parametrize("format", ["PNG", "WEBP", "HEIF"])
def test_what_is_transparent_is_white_so_that_black_letters_show(format):
    letter = PIL.Image.new("RGBA", (64, 64), (0, 0, 0, 0))
    letter.paste((0, 0, 0, 255), (16, 16, 48, 48))
    image = decode_picture(saved(letter, format), "a").image
    assert image[32, 32].max() < 10 < 245 < image[2, 2].min()


@pytest.mark.parametrize("format", FORMATS)
def test_a_huge_picture_is_shrunk_and_its_places_can_be_scaled_back(format, monkeypatch):
    monkeypatch.setattr(pictures, "WORKING_PIXELS", 192 * 128 // 15)
    data, viewed = tagged(6, format)
    picture = decode_picture(data, "a")
    assert (picture.width, picture.height, picture.scale) == (128, 192, 4)
    assert shows(picture.image, viewed.reduce(4))


def claiming(width, height):
    """A small JPEG whose header claims that size."""
    data = bytearray(saved(TABLE, "JPEG"))
    struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, height, width)
    return bytes(data)


def test_200_megapixels_are_within_the_limit_and_what_is_past_it_is_refused_by_its_header():
    pictures.check_picture(claiming(16320, 12240), "a")
    with pytest.raises(VisionError, match="too_many_pixels"):
        decode_picture(claiming(30000, 20000), "a")


def test_a_file_past_the_limit_is_refused_by_its_size(monkeypatch):
    monkeypatch.setattr(pictures, "MOST_BYTES", 100)
    with pytest.raises(VisionError, match="too_many_bytes"):
        decode_picture(saved(TABLE, "JPEG"), "a")


def test_a_path_may_have_accents_and_the_wrong_suffix(tmp_path):
    (path := tmp_path / "café table.jpg").write_bytes(saved(TABLE, "HEIF"))
    assert shows(load_picture(path), TABLE)


def test_what_is_no_picture_is_refused_with_the_cause(tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "not_a_picture").write_text("%!PS-Adobe-3.0 EPSF-3.0")
    (tmp_path / "folder").mkdir()
    (tmp_path / "broken_picture").write_bytes(saved(TABLE, "JPEG")[:-200])
    for cause in ("empty", "not_a_picture", "folder", "broken_picture", "missing"):
        with pytest.raises(VisionError) as refusal:
            open_picture(tmp_path / cause)
        assert refusal.value.code == f"sources.{cause}"
    with pytest.raises(VisionError, match="empty"):
        decode_picture(b"", "upload")


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")
@pytest.mark.parametrize("format", [*FORMATS, "BMP", "GIF"])
def test_a_damaged_file_is_read_or_refused_and_its_decoder_keeps_quiet(format, capfd):
    options = {"compression": "tiff_lzw"} if format == "TIFF" else {}
    good, rng, refused = np.frombuffer(saved(TABLE, format, **options), np.uint8), np.random.default_rng(0), 0
    for trial in range(60):
        data = good[: rng.integers(1, len(good))] if trial % 3 == 0 else good.copy()
        if trial % 3:
            data[rng.integers(len(data), size=3)] = rng.integers(256, size=3)
        try:
            assert decode_picture(data.tobytes(), "a").image.shape[2] == 3
        except VisionError:
            refused += 1
    assert refused >= 10
    assert capfd.readouterr().err == ""
