"""The build's rules, on sources written here. The real sources are not needed to run the tests."""

import pytest

from companion.words import Reason
from tools.wordlists.dutch import dutch_readings
from tools.wordlists.french import french_readings
from tools.wordlists.morphology import regular_forms, stems
from tools.wordlists.scowl import Form, read_scowl


def test_scowl_is_read_up_to_level_80_without_possessives(tmp_path):
    files = {"english-words.10": "cat cat's", "english-upper.50": "Cat", "english-words.95": "kat"}
    for name, words in (files | {"variant_3-words.35": "catt"}).items():
        (tmp_path / name).write_text(words, encoding="utf-8")
    assert read_scowl(tmp_path) == {
        "CAT": [Form(10, "cat", "words"), Form(50, "Cat", "upper")],
        "CATT": [Form(80, "catt", "words")],
    }


def test_dutch_forms_are_sorted_by_how_they_are_written(tmp_path):
    expected = {
        "oma's": Reason.WORD,
        "zo'n": Reason.CONTRACTION,
        "dvd's": Reason.ACRONYM,
        "KLM": Reason.ACRONYM,
        "IJmuiden": Reason.PROPER_NOUN,
        "na-apen": Reason.HYPHENATED,
        "blz.": Reason.ABBREVIATION,
    }
    (tmp_path / "dutch").write_text("\n".join([*expected, "b", "b's"]), encoding="utf-8")
    assert {entry.written: entry.reason for entry in dutch_readings(tmp_path / "dutch")} == expected


def test_french_suffixes_are_expanded_with_their_lemma(tmp_path):
    rules = "SFX X. Y 3\nSFX X. 0 0/L' [ul]\nSFX X. l ux/D' al\nSFX X. 0 x eau\n"
    (tmp_path / "fr.aff").write_text(rules, encoding="utf-8")
    (tmp_path / "fr.dic").write_text("3\nbocal/X.() po:nom\nXIX po:nbro\nlx/||\n", encoding="utf-8")
    entries = french_readings(tmp_path / "fr.aff", tmp_path / "fr.dic")
    assert {entry.written: entry.lemma for entry in entries if entry.reason is not Reason.CONTRACTION} == {
        "bocal": "",
        "bocaux": "bocal",
    }


@pytest.mark.parametrize(
    ("word", "suffix", "form"),
    [("vape", "ing", "vaping"), ("blog", "ed", "blogged"), ("gamify", "ed", "gamified"), ("dox", "s", "doxes")],
)
def test_endings_are_put_on_and_taken_off_as_english_spells_them(word, suffix, form):
    assert regular_forms(word, suffix) == (form,)
    assert word in stems(form, suffix)
