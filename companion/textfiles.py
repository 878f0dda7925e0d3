"""Reads text files as people save them: from Notepad, Excel, TextEdit or a phone."""

import codecs
import re
import unicodedata
from pathlib import Path

from companion.errors import BadInput

MEGABYTE = 1_000_000
LIMIT = 20 * MEGABYTE  # a whole dictionary in UTF-16 fits

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf")  # Office, older Office, PDF, rich text
_LINE_BREAK = "\r+\n|[\r\x0b\x0c\x85\u2028\u2029]"
_INVISIBLE = "[\ufeff\u200b\u2060\xad\x1a]"  # marks of joined files, zero-width spaces, soft hyphens, the DOS ending
_ODD_SPACE = "[\xa0\u2007\u2009\u202f]"
_CONTROL = "[\x00-\x08\x0e-\x1f]"


def read_text(path: Path, limit: int = LIMIT) -> str:
    """The file's text, as `decode_text` gives it. Errors name the file."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise BadInput("textfiles.missing", file=str(path)) from None
    except OSError as error:
        if isinstance(error, IsADirectoryError | PermissionError) and path.is_dir():
            raise BadInput("textfiles.folder", file=str(path)) from None
        raise BadInput("textfiles.unreadable", file=str(path), cause=error.strerror) from None
    return decode_text(data, str(path), limit)


def decode_text(data: bytes, name: str, limit: int = LIMIT) -> str:
    """Text with plain spaces, composed accents and `\\n` line ends. Lines keep the numbers that an editor shows."""
    if len(data) > limit:
        raise BadInput("textfiles.too_large", file=name, megabytes=f"{limit / MEGABYTE:g}")
    if data.startswith(_DOCUMENTS):
        raise BadInput("textfiles.document", file=name)
    text = re.sub(_INVISIBLE, "", re.sub(_LINE_BREAK, "\n", _decode(data, name))).rstrip("\0")
    if re.search(_CONTROL, text):
        raise BadInput("textfiles.not_text", file=name)
    return unicodedata.normalize("NFC", re.sub(_ODD_SPACE, " ", text))


def _decode(data: bytes, name: str) -> str:
    marked = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    encoding = marked or _unmarked_utf16(data) or "utf-8"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        if marked:
            line = len(re.findall(f"{_LINE_BREAK}|\n", data[: error.start].decode(encoding))) + 1
            raise BadInput("textfiles.damaged", file=name, line=line) from None
    # Line by line, since a UTF-8 file that an older editor added to holds both encodings.
    return "".join(_decode_line(line, name) for line in data.splitlines(keepends=True))


def _unmarked_utf16(data: bytes) -> str | None:
    """Latin letters, spaces and line ends each have one zero byte in UTF-16, always on the same side."""
    sample = data[:4096].rstrip(b"\0") + b"\0"
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if len(data) % 2 or b"\0" not in data or max(even, odd) < max(2, len(sample) / 8):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _decode_line(line: bytes, name: str) -> str:
    for encoding in ("utf-8", "cp1252"):
        try:
            return line.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise BadInput("textfiles.not_text", file=name)
