"""Reads text files as people save them: from Notepad, Excel, TextEdit or a phone."""

import logging
import re
import unicodedata

from bs4.dammit import UnicodeDammit

from companion.errors import BadInput

MEGABYTE = 1_000_000
LIMIT = 20 * MEGABYTE  # a whole dictionary in UTF-16 fits

_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf")  # Office, older Office, PDF, rich text
_LINE_BREAK = "\r\r?\n|[\r\x0b\x0c\x85\u2028\u2029]"
_INVISIBLE = "[\ufeff\u200b\u2060\xad\x1a]"  # marks of joined files, zero-width spaces, soft hyphens, the DOS ending
_ODD_SPACE = "[\xa0\u2007\u2009\u202f]"
_CONTROL = "[\x00-\x08\x0e-\x1f\ufffd]"  # and the sign for bytes that made no character
_GARBLED = "Ã[\xa0-\xbf]"  # an accent in UTF-8, read as Windows-1252 because another line is

logging.getLogger("bs4.dammit").disabled = True  # it would add a line to the one that refuses a file


def decode_text(data: bytes, name: str, limit: int = LIMIT) -> str:
    """Text with plain spaces, composed accents and `\\n` line ends. Lines keep the numbers that an editor shows."""
    if len(data) > limit:
        raise BadInput("textfiles.too_large", file=name, megabytes=f"{limit / MEGABYTE:g}")
    if data.startswith(_DOCUMENTS):
        raise BadInput("textfiles.document", file=name)
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    text = re.sub(_INVISIBLE, "", re.sub(_LINE_BREAK, "\n", text)).rstrip("\0")
    if re.search(f"{_CONTROL}|{_GARBLED}", text):
        raise BadInput("textfiles.not_text", file=name)
    return unicodedata.normalize("NFC", re.sub(_ODD_SPACE, " ", text))
