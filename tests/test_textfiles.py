import codecs

import pytest

from companion.errors import BadInput
from companion.messages import explain
from companion.textfiles import decode_text

TEXT = "players Zoë, André\n\nZoë play “ŒUF”\n"
NOT_TEXT = "this is not a text file, or it is damaged; save it again as UTF-8"


def refusal(action, *arguments):
    with pytest.raises(BadInput) as error:
        action(*arguments)
    return explain(error.value)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_every_way_of_saving_gives_the_same_text(mark, encoding, line_end):
    assert decode_text(mark + TEXT.replace("\n", line_end).encode(encoding), "game.txt") == TEXT


def test_what_editors_and_phones_slip_in_is_taken_out():
    pasted = "Zoe\u0308\xa0play\u200b A\n\ufeffJo draw\x1a"
    assert decode_text(pasted.encode(), "game.txt") == "Zoë play A\nJo draw"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\x08\2", NOT_TEXT),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0\1", NOT_TEXT),
        (b"PK\x03\x04...", "this is a document or spreadsheet; save it as plain text or CSV"),
        (b"{\\rtf1 qi}", "this is a document or spreadsheet; save it as plain text or CSV"),
        ("a\r\nb\r\nc".encode("utf-16")[:-1], NOT_TEXT),
        (TEXT.encode("utf-16-le"), NOT_TEXT),
        ("bête\n".encode() + "thé".encode("cp1252"), NOT_TEXT),
    ],
)
def test_what_is_not_text_is_refused_with_the_cause(data, cause):
    assert refusal(decode_text, data, "game.txt") == f"game.txt: {cause}"


def test_a_file_is_read_up_to_a_limit():
    assert decode_text(b"a" * 1000, "words.txt", 1000) == "a" * 1000
    assert refusal(decode_text, b"a" * 1000, "words.txt", 500) == "words.txt: a text file may hold 0.0005 MB at most"
