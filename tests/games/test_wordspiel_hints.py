from itertools import permutations

from companion.games.wordspiel.hints import Extension, hints
from companion.words import Judge

ENGLISH = Judge()


def test_hints_are_exactly_the_plays_that_the_hand_can_make():
    chain, hand = "PLAN", "TEOOD"
    layings = {"".join(cards) for count in range(1, 6) for cards in permutations(hand, count)}
    possible = {cards for cards in layings if any(ENGLISH.allows(chain[at:] + cards) for at in range(len(chain)))}
    found = hints(ENGLISH, chain, hand, limit=1000)
    assert sorted(hint.cards for hint in found) == sorted(possible)
    assert all((chain + hint.cards).endswith(hint.word) and ENGLISH.allows(hint.word) for hint in found)


def test_common_words_come_first():
    found = hints(ENGLISH, "XT", "h, e, a, t", limit=3)
    assert found[:2] == (Extension("THE", "HE"), Extension("THAT", "HAT"))


def test_no_hint_is_offensive_or_completes_a_longer_word_that_is():
    assert "UT" not in [hint.cards for hint in hints(ENGLISH, "SL", "UTO", limit=1000)]
    assert Extension("HIT", "IT") in hints(ENGLISH, "AH", "IT")
    assert "IT" not in [hint.cards for hint in hints(ENGLISH, "SH", "IT")]
    assert Extension("GRASS", "SS") in hints(ENGLISH, "GRA", "SS")


def test_house_words_are_offered_and_banned_ones_are_not():
    judge = Judge(allowed=["zorb"], banned=["zoo"])
    assert {"ZORB", "ZOO"} & {hint.word for hint in hints(judge, "Z", "OORB", limit=1000)} == {"ZORB"}


def test_no_word_runs_through_an_unread_card():
    assert hints(ENGLISH, "CA_", "T") == ()
    assert hints(ENGLISH, "", "CAT") == hints(ENGLISH, "CA", "") == hints(ENGLISH, "CA", "]^\\") == ()
