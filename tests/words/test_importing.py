import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.errors import BadInput
from companion.messages import explain
from companion.words.importing import SkippedLine, parse_word_list

WORDS = ("YEET", "CAFE", "BLARF")


@pytest.mark.parametrize(
    "text",
    [
        "yeet\ncafé\nblarf\n",
        "\n\n  YEET  \n\nCafé\n\tblarf\nyeet",
        "yeet, café, blarf",
        "yeet;café;\nblarf;;",
        "yeet\tcafé\tblarf",
        "yeet café blarf",
        "yeet, café; blarf",
        '"yeet","café","blarf"',
        "Our family words\n\nyeet\ncafé\nblarf",
        "Our family words\nword\nyeet\ncafé\nblarf",
        "Favourites:\n=====\nyeet\ncafé\nblarf",
        "Our family words\nyeet, café, blarf",
        "Our family words\n\nyeet café blarf",
        "# agreed at Christmas\nyeet  # the children's\ncafé\nblarf",
        "- yeet\n* café\n3. blarf",
        "1;yeet\n2;café\n3;blarf",
        "yeet - to throw, hard\ncafé: a place\nblarf (ours)",
        "yeet\tto throw\ncafé\ta small place\nblarf\tour own",
        "YEET to throw\nCAFE a small place\nBLARF our own",
        "3\nyeet/SDG\ncafé/S\nblarf",
        "sep=;\nHouse list 2025;;\nAdded by;Word;Note\nIda;yeet;throw\nJo;café;\n;;\nKim;blarf;ours",
    ],
)
def test_a_list_gives_the_same_words_however_it_is_laid_out(text):
    found = parse_word_list(text, "list.txt")
    assert (found.allowed, found.banned) == (WORDS, ())


@pytest.mark.parametrize(
    "text",
    [
        "Allowed:\nyeet\ncafé\nBanned words\nqi",
        "Allowed\nyeet\ncafé\nBanned\nqi",
        "Our list\nTOEGESTAAN;\nyeet;\ncafé;\nVERBODEN;\nqi;",
        "yeet\ncafé\n\nNot allowed\nqi",
        "[allowed]\nyeet\ncafé\n[banned]\nqi",
        "Allowed: yeet, café\nNot allowed: qi",
        "word,status\nyeet,allowed\ncafé,\nqi,BANNED",
        "Woord;Toegestaan\nyeet;ja\ncafé;WAAR\nqi;nee",
        "mot\tinterdit\nyeet\tnon\ncafé\t0\nqi\tx",
        "allowed,banned\nyeet,qi\ncafé,",
        "yeet,yes\ncafé,yes\nqi,no",
        "allowed,yeet\nallowed,café\nbanned,qi",
    ],
)
def test_a_list_may_ban_words_too(text):
    found = parse_word_list(text, "list.csv")
    assert (found.allowed, found.banned) == (("YEET", "CAFE"), ("QI",))


def test_a_plain_list_can_be_taken_as_banned():
    assert parse_word_list("qi\nza", "list.txt", allow=False).banned == ("QI", "ZA")


def test_words_that_are_also_labels_are_still_words():
    assert parse_word_list("cat\nword\nban\nno\nallowed", "list.txt").allowed == ("CAT", "WORD", "BAN", "NO", "ALLOWED")


def test_in_a_dictionary_a_bare_label_is_a_word():
    found = parse_word_list("cat\n" * 600 + "allowed\nbanned\n" + "dog\n" * 600, "list.txt")
    assert found.allowed == ("CAT", "ALLOWED", "BANNED", "DOG")


def test_lines_that_cards_cannot_spell_are_reported():
    found = parse_word_list("yeet\nice cream\nr2d2\ncafé\nкот\nblarf", "list.txt")
    assert found.allowed == WORDS
    assert found.skipped == (SkippedLine(2, "ice cream"), SkippedLine(3, "r2d2"), SkippedLine(5, "кот"))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Allowed:\nqi\n\nBanned:\nQI", "list.txt: line 5 and line 2 disagree on whether QI is allowed"),
        ("word,status\nqi,maybe", "list.txt: line 2 (qi,maybe) should say “allowed” or “banned”"),
        (
            "yeet\nBanned\nqi",
            "list.txt: line 2 (Banned) may be a heading or a word; put a colon after a heading, "
            "or add a word on the house words page",
        ),
        ("\n# nothing\n42\n", "list.txt: no words were found; write one word on each line"),
        ("word,status,note\n", "list.txt: no words were found; write one word on each line"),
        ("yeet\n" + "a" * 200_000, "list.txt: line 2 is too long; write one word on each line"),
    ],
    ids=["both", "unclear", "bare", "empty", "header", "long"],
)
def test_a_real_ambiguity_gets_a_message_with_its_line(text, said):
    with pytest.raises(BadInput) as error:
        parse_word_list(text, "list.txt")
    assert explain(error.value) == said


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from([*'\n\n,;\t|":#-( [/1', "word", "banned", "allowed", "yes", "cat", "é", "sep="])))
def test_any_text_gives_words_or_a_message(parts):
    try:
        found = parse_word_list("".join(parts), "list.txt")
    except BadInput as error:
        assert explain(error).startswith("list.txt: ")
    else:
        assert all(word.isascii() and word.isalpha() and word.isupper() for word in found.allowed + found.banned)
