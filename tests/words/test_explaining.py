import pytest

from companion.words import Judge
from companion.words.explaining import sentence
from companion.words.nearest import nearest

ENGLISH = Judge()


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("fig", "FIG counts: a soft, sweet fruit full of seeds; also short for figure"),
        ("hwy", "HWY counts: it is short for highway"),
        ("cant", "CANT counts: insincere talk; the jargon of a group; the contraction can't would not count"),
        ("fri", "FRI does not count: it is short for a proper noun, Friday"),
        ("arent", "ARENT does not count: it is the contraction aren't"),
        ("mph", "MPH does not count: it is an acronym, for miles per hour"),
        ("xray", "XRAY does not count: it is hyphenated, X-ray"),
        ("mcm", "MCM does not count: it is a Roman numeral"),
        ("esne", "ESNE counts: it is in the dictionary; it is a rare word"),
    ],
)
def test_the_sentence_gives_the_verdict_the_rule_and_the_evidence(word, said):
    assert sentence(ENGLISH.verdict(word)) == said


def test_the_sentence_is_in_the_readers_language_whatever_the_words():
    verdict = Judge("fr").verdict("etait")
    assert sentence(verdict, "fr") == "ETAIT compte : une forme du mot être, écrit « était »"
    assert sentence(verdict, "nl") == "ETAIT telt: een vorm van être, als “était”"
    assert sentence(Judge("fr").verdict("mangeait"), "fr") == "MANGEAIT compte : une forme du mot manger"


def test_house_words_and_the_games_own_rule_are_given_as_the_reason():
    judge = Judge(abbreviations=False, allowed=["blarf"], banned=["cat"])
    assert sentence(judge.verdict("blarf")) == "BLARF counts: it is a house word"
    assert sentence(judge.verdict("cat")) == "CAT does not count: this table has banned it"
    assert sentence(judge.verdict("hwy")) == "HWY does not count: it is the abbreviation hwy, and this game allows none"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("recieve", "RECEIVE"), ("untill", "UNTIL"), ("begining", "BEGINNING"), ("tommorow", "TOMORROW")],
)
def test_an_unknown_word_gets_the_likeliest_spelling_first(typed, meant):
    assert nearest(ENGLISH, typed)[0] == meant


def test_nothing_offensive_or_banned_is_suggested():
    assert "SLUT" not in nearest(ENGLISH, "slutt", limit=50)
    assert "UNTIL" not in nearest(Judge(banned=["until"]), "untill")


@pytest.mark.parametrize("typed", ["", "12", "qzxqzxqzx", "a" * 5000])
def test_what_resembles_nothing_gets_no_suggestion(typed):
    assert nearest(ENGLISH, typed) == ()
