"""The shipped lists are whole, in order, and agree with the tables that they were built from."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.words import LANGUAGES, Judge, Reason, spell
from companion.words.entries import ListEntry
from companion.words.explaining import sentence
from companion.words.wordlist import DATA, WordList, word_list
from tools.wordlists import tables

ENGLISH = Judge()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_line_is_in_order_and_can_be_found_and_explained(language):
    lines = (DATA / language / "spellings.txt").read_text(encoding="utf-8").strip().split("\n")
    spellings = [line.partition("\t")[0] for line in lines]
    assert spellings == sorted(set(spellings))
    judge = Judge(language)
    for line in [lines[0], lines[-1], *random.Random(0).sample(lines, 1500)]:
        entry = ListEntry.parse(line)
        assert word_list(language).find(entry.spelling) == entry
        assert spell(entry.written.replace(" ", "")) == entry.spelling
        assert not sentence(judge.verdict(entry.spelling), language).endswith((":", " "))


def test_a_list_with_windows_line_ends_reads_the_same(tmp_path, monkeypatch):
    (tmp_path / "en").mkdir()
    (tmp_path / "en/spellings.txt").write_bytes(b"\r\nCAT\tw\t\t\ta pet\r\nCATS\tw\r\nCOT\tw?\r\n")
    monkeypatch.setattr("companion.words.wordlist.DATA", tmp_path)
    words = WordList("en")
    assert (words.find("CAT").meaning, words.find("COT").rare, words.find("CA")) == ("a pet", True, None)
    assert words.spellings("w") == ["CAT", "CATS"]


@settings(derandomize=True, max_examples=100)
@given(st.text("abéœ'-", min_size=1), st.text("abé", min_size=1), st.booleans())
def test_an_entry_survives_being_written_as_a_line(written, lemma, rare):
    entry = ListEntry(spell(written), Reason.WORD, written, "" if lemma == written else lemma, rare=rare)
    assert ListEntry.parse(entry.line()) == entry


def test_every_word_in_the_table_counts_with_its_definition():
    for spelling, (_, gloss) in tables.meanings("en/words").items():
        verdict = ENGLISH.verdict(spelling)
        assert (verdict.reason, verdict.definition) == (Reason.WORD, gloss), spelling


def test_the_only_two_letter_plays_are_those_in_the_tables():
    reviewed = {*tables.meanings("en/words"), *tables.meanings("en/abbreviations")}
    assert set(ENGLISH.matching("??")) == {spelling for spelling in reviewed if len(spelling) == 2}


def test_every_abbreviation_says_what_it_stands_for():
    assert set(word_list("en").spellings("a")) <= set(tables.meanings("en/abbreviations"))


@pytest.mark.parametrize("table", ["contractions", "acronyms", "proper_abbreviations"])
def test_a_forbidden_short_form_falls_or_is_named_beside_the_reading_that_counts(table):
    for spelling in tables.meanings(f"en/{table}"):
        verdict = ENGLISH.verdict(spelling)
        assert verdict.also if verdict.valid else verdict.stands_for, spelling


def test_a_vocabulary_of_twenty_thousand_words_is_defined():
    undefined = [word for word in list(word_list("en").ranks)[:20_000] if not ENGLISH.verdict(word).definition]
    assert undefined == []


def test_the_licences_ship_with_the_lists():
    credits = (DATA / "licences/README.txt").read_text(encoding="utf-8")
    notices = {path.name for path in (DATA / "licences").iterdir()} - {"README.txt"}
    assert len(notices) == 5
    assert all(name in credits for name in notices)
