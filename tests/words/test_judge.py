import pytest

from companion.errors import BadInput
from companion.words import Judge, OtherSense, Reason

ENGLISH = Judge()
KINDS = {
    "word": "cat geese dreamt quizzes colour color naive selfie vaping laser scooped qi ox hmm hell polo",
    "abbreviation": "etc blvd approx tbsp km lbs Dr Sgt vs",
    "contraction": "arent couldnt hes whats theres yall oclock im",
    "acronym": "fbi dvd dvds mph rpm lol tv ai PhD",
    "hyphenated": "fulltime xray tshirts motherinlaw ninetynine twothirds selfaware wellstocked builtin",
    "proper-noun": "london mary monday pepsi japan english newyork",
    "proper-abbreviation": "thurs sept ny fl calif xmas",
    "unknown": "recieve untill accidently goed swimmed mcm lxx zq lx ts blarf",
}


@pytest.mark.parametrize("reason", KINDS)
def test_each_kind_of_spelling_gets_its_reason(reason):
    verdicts = [ENGLISH.verdict(word) for word in KINDS[reason].split()]
    assert {verdict.word: verdict.reason for verdict in verdicts if verdict.reason != reason} == {}
    assert {verdict.valid for verdict in verdicts} == {reason in ("word", "abbreviation")}


@pytest.mark.parametrize(
    ("word", "other"),
    [
        ("cant", OtherSense(Reason.CONTRACTION, "can't")),
        ("turkey", OtherSense(Reason.PROPER_NOUN, "Turkey")),
        ("sat", OtherSense(Reason.PROPER_ABBREVIATION, "Saturday")),
        ("aids", OtherSense(Reason.ACRONYM, "AIDS")),
        ("fig", OtherSense(Reason.ABBREVIATION, "figure")),
    ],
)
def test_a_spelling_counts_when_any_reading_does_and_the_other_is_named(word, other):
    verdict = ENGLISH.verdict(word)
    assert (verdict.valid, verdict.reason, verdict.also) == (True, Reason.WORD, other)


def test_a_rare_reading_does_not_save_a_familiar_name():
    verdict = ENGLISH.verdict("berlin")
    assert (verdict.valid, verdict.reason, verdict.also.reason) == (False, Reason.PROPER_NOUN, Reason.WORD)


def test_rare_words_count_and_are_marked():
    marks = [(verdict.valid, verdict.rare) for verdict in map(ENGLISH.verdict, ("table", "cwm", "esne", "blarf"))]
    assert marks == [(True, False), (True, True), (True, True), (False, False)]


@pytest.mark.parametrize("word", ["alaska", "kleenex", "fulham", "seperate", "enuf", "icecream", "acpt"])
def test_the_largest_dictionaries_save_no_name_misspelling_or_uncommon_short_form(word):
    assert not ENGLISH.verdict(word).valid


@pytest.mark.parametrize(
    ("language", "words"), [("en", "lede skort dal matt"), ("fr", "kale gramme volts"), ("nl", "tofu")]
)
def test_everyday_words_that_the_sources_lack_count(language, words):
    assert all(Judge(language).verdict(word).valid for word in words.split())


@pytest.mark.parametrize(
    ("word", "beginning"),
    [
        ("geese", "plural of goose: web-footed"),
        ("hoping", "the -ing form of hope:"),
        ("hopping", "the -ing form of hop:"),
        ("happiest", "superlative of happy:"),
        ("swam", "a past form of swim:"),
        ("his", "belonging to him"),
        ("does", "the form of do"),
        ("corner", "a place off to the side"),
        ("blvd", "blvd is short for boulevard"),
        ("ass", "a donkey"),
    ],
)
def test_definitions_give_the_familiar_inoffensive_sense_and_say_what_a_form_is_a_form_of(word, beginning):
    assert ENGLISH.verdict(word).definition.startswith(beginning)


@pytest.mark.parametrize(
    ("word", "shown"), [("brutalist", None), ("undermost", None), ("chickened", "a form of chicken")]
)
def test_no_meaning_is_guessed_from_another_words(word, shown):
    verdict = ENGLISH.verdict(word)
    assert (verdict.valid, verdict.definition) == (True, shown)


@pytest.mark.parametrize(
    ("language", "cards", "written", "lemma"),
    [
        ("nl", "IDEEEN", "ideeën", ""),
        ("nl", "AUTOS", "auto's", "auto"),
        ("fr", "SOEURS", "sœurs", "sœur"),
        ("fr", "ETAIT", "était", "être"),
        ("fr", "JOURNAUX", "journaux", "journal"),
    ],
)
def test_dutch_and_french_words_show_their_accents_and_lemma(language, cards, written, lemma):
    verdict = Judge(language).verdict(cards)
    assert (verdict.valid, verdict.written, verdict.lemma) == (True, written, lemma)


@pytest.mark.parametrize(
    ("language", "word", "reason"),
    [
        ("nl", "btw", "acronym"),
        ("nl", "Utrecht", "proper-noun"),
        ("nl", "IJssel", "proper-noun"),
        ("nl", "km", "abbreviation"),
        ("fr", "cest", "contraction"),
        ("fr", "Londres", "proper-noun"),
        ("fr", "arcenciel", "hyphenated"),
        ("fr", "chevals", "unknown"),
    ],
)
def test_dutch_and_french_have_the_same_reasons(language, word, reason):
    assert Judge(language).verdict(word).reason == reason


@pytest.mark.parametrize(
    ("typed", "cards"), [(" Café ", "CAFE"), ("don’t", "DONT"), ("Cœur", "COEUR"), ("ĳs", "IJS"), ("x-ray", "XRAY")]
)
def test_typed_words_are_spelt_as_cards_spell_them(typed, cards):
    assert ENGLISH.verdict(typed).word == cards


@pytest.mark.parametrize("typed", ["", " ", "4", "cat\tw", "cat\ncat", "c?t", "кот", "\udcff", "a" * 100_000, "~"])
def test_what_no_cards_can_spell_is_unknown(typed):
    verdict = ENGLISH.verdict(typed)
    assert (verdict.valid, verdict.reason) == (False, Reason.UNKNOWN)


def test_a_game_without_abbreviations_refuses_them_everywhere():
    judge = Judge(abbreviations=False)
    assert (judge.verdict("blvd").valid, judge.verdict("blvd").reason) == (False, Reason.ABBREVIATION)
    assert not judge.allows("BLVD")
    assert (judge.best_match("BL?D"), ENGLISH.best_match("BLV?"), judge.best_match("BLV?")) == ("BLED", "BLVD", None)


def test_a_word_of_any_chosen_language_counts():
    judge = Judge(["en", "nl"])
    assert [(verdict.valid, verdict.language) for verdict in map(judge.verdict, ("cheese", "fiets"))] == [
        (True, "en"),
        (True, "nl"),
    ]
    assert judge.verdict("ben").valid, "a name in one language is a word in the other"
    assert not judge.verdict("grenouille").valid


def test_house_words_overrule_the_list():
    judge = Judge(allowed=["Zoë", "blarf", "qi"], banned=["qi", "cat"])
    assert [judge.verdict(word).valid for word in ("zoe", "blarf", "qi", "cat")] == [True, True, False, False]
    assert judge.verdict("blarf").house
    assert judge.best_match("BLAR?") == "BLARE"
    assert list(judge.matching("BLAR?")) == ["BLARE", "BLARF"]
    assert "CAT" not in judge.matching("C?T")
    assert "F" in judge.next_characters("BLAR", "EF")


def test_butterflies_give_common_words_first_and_offensive_ones_last():
    words = list(ENGLISH.matching("S??T"))
    verdicts = [ENGLISH.verdict(word) for word in words]
    assert words.index("SENT") < words.index("SOOT") < words.index("SKAT") < words.index("SLUT")
    assert all(verdict.valid for verdict in verdicts)
    assert len(set(words)) == len(words)


def test_a_search_can_stop_where_no_word_begins():
    assert [ENGLISH.next_characters(pattern, "AZ?") for pattern in ("ZEBR", "Z?BR", "", "ZQ")] == [
        "A?",
        "A?",
        "AZ?",
        "",
    ]


@pytest.mark.parametrize("languages", ["de", [], ["en", "../en"]])
def test_a_language_without_a_list_is_bad_input(languages):
    with pytest.raises(BadInput, match="no_such_language"):
        Judge(languages)
