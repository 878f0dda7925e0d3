import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.errors import BadInput
from companion.messages import explain
from companion.words.importing import ALLOW, BAN, SKIP, UNCLEAR, sort_word_list


def proposed(text, ruling):
    found = sort_word_list(text, "list.txt")
    return " ".join(word for part, words in found.parts.items() if part.ruling == ruling for word in words)


@pytest.mark.parametrize(
    "text",
    [
        "yeet\ncafé\nblarf\n",
        "\n\n  YEET  \n\nCafé\n\nblarf",
        "yeet\n\tcafé\nblarf\nyeet",
        "yeet, café; blarf",
        "yeet\tcafé\tblarf",
        "yeet;\ncafé;;\nblarf;",
        '"yeet","café","blarf"',
        "- yeet\n* café\n3. blarf",
    ],
)
def test_a_plain_list_needs_no_preview(text):
    found = sort_word_list(text, "list.txt")
    assert found.is_plain and found.ruled([BAN]) == (set(), {"YEET", "CAFE", "BLARF"})


@pytest.mark.parametrize(
    "text",
    [
        "Allowed:\nyeet\ncafé\nBanned words\nqi",
        "yeet\ncafé\nBanned\nqi",
        "yeet\ncafé\nNiet toegestaan:\nqi",
        "yeet\ncafé\nDisallowed:\nqi",
        "yeet\ncafé\n# Banned\nqi",
        "yeet\ncafé\nqi: banned",
        "yeet\ncafé\nqi  # banned",
        "yeet\ncafé\nqi // not allowed",
        "yeet\ncafé\n  # Banned\nqi",
        "TOEGESTAAN;\nyeet;\ncafé;\nVERBODEN;\nqi;",
        "[allowed]\nyeet\ncafé\n[banned]\nqi",
        "Allowed: yeet, café\nNot allowed: qi",
        "word,status\nyeet,allowed\ncafé,\nqi,BANNED",
        "sep=;\nDoor;Woord;Toegestaan\nIda;yeet;ja\nJo;café;WAAR\nIda;qi;nee",
        "mot\tinterdit\nyeet\tnon\ncafé\t0\nqi\tx",
        'word,note,status\nyeet,"throw, hard",allowed\ncafé,,allowed\nqi,,banned',
        "allowed,banned\nyeet,qi\ncafé,",
        "yeet,yes\ncafé,yes\nqi,no",
        "allowed,yeet\nallowed,café\nbanned,qi",
    ],
)
def test_what_a_list_says_of_its_words_is_proposed(text):
    assert not sort_word_list(text, "list.txt").is_plain
    assert [proposed(text, ruling) for ruling in (ALLOW, BAN, UNCLEAR)] == ["YEET CAFE", "QI", ""]


@pytest.mark.parametrize(
    ("text", "allowed", "unclear"),
    [
        ("yeet\nNever again:\nqi", "YEET", "QI"),
        ("yeet\n\nWhat Gran hates\nqi", "YEET", "QI"),
        ("yeet\n\nNope\nqi", "YEET", "NOPE QI"),
        ("word,status\nqi,maybe", "", "QI"),
        ("yeet\nqi  # never again", "YEET", "QI"),
        ("fish cake / sea bass", "", ""),
        ("yeet\nfish cake\nblarf", "YEET BLARF", ""),
        ("AA rough lava, Hawaii\nOE a whirlwind, Faroes", "", "HAWAII FAROES"),
        ("UserDict2\nlocale: nl\nkind: plus\n---\nblarf", "BLARF", "LOCALE KIND NL PLUS"),
        ("yeet/SDG\nblarf/S", "", "YEET BLARF SDG S"),
    ],
)
def test_nothing_is_guessed_of_a_part_that_is_unclear(text, allowed, unclear):
    assert not sort_word_list(text, "list.txt").is_plain
    assert (proposed(text, ALLOW), proposed(text, UNCLEAR)) == (allowed, unclear)


def test_the_words_of_a_list_with_definitions_can_be_picked_out():
    found = sort_word_list("AA rough lava\nOE a whirlwind", "list.txt")
    assert found.ruled([ALLOW, SKIP]) == ({"AA", "OE"}, set())


def test_in_a_dictionary_a_bare_label_is_a_word():
    assert proposed("cat\n" * 600 + "allowed\nbanned\n" + "dog\n" * 600, ALLOW) == "CAT ALLOWED BANNED DOG"


def test_what_cards_cannot_spell_is_shown():
    found = sort_word_list("yeet\nr2d2\nкот\n42", "list.txt")
    assert (found.skipped, found.is_plain) == (["r2d2", "кот"], False)


@pytest.mark.parametrize(
    ("text", "rulings", "said"),
    [
        ("Allowed:\nqi\nBanned:\nQI", [ALLOW, BAN], "QI would be both allowed and banned"),
        ("Ours:\nqi", [UNCLEAR], "Choose allow, ban or skip"),
        ("\n# nothing\n42\n", [], "list.txt: no words were found"),
        ("Part:\nqi\n" * 101, [], "list.txt: it has more than 100 sections"),
    ],
    ids=["both", "unclear", "empty", "parts"],
)
def test_what_cannot_be_imported_is_refused_with_its_cause(text, rulings, said):
    with pytest.raises(BadInput) as error:
        sort_word_list(text, "list.txt").ruled(rulings)
    assert explain(error.value).startswith(said)


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from([*'\n\n,;\t|":#-( [/1', "word", "banned", "allowed", "yes", "cat", "é", "sep="])))
def test_any_text_gives_words_or_a_message(pieces):
    try:
        found = sort_word_list("".join(pieces), "list.txt")
    except BadInput as error:
        assert explain(error).startswith("list.txt: ")
    else:
        assert all(word.isascii() and word.isupper() for words in found.parts.values() for word in words)
