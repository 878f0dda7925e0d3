"""A deck that is taught against its looks shows that the examples decide, whatever the models would say."""

from dataclasses import replace

import pytest

from calibration.calibrator import Calibrator
from calibration.deck_profile import MOST_EXAMPLES, DeckProfile, Example
from calibration.decks import Decks
from calibration.lesson import Lesson
from calibration.survey import survey
from tests.support.calibration import LETTERS, table
from vision.errors import VisionError
from vision.layout import SPIRAL

OTHER_DECK = 4


def letters(reader, image):
    return sorted(card.letter for card in reader.read(image).cards if card.letter)


def elsewhere(**more):
    """The same cards at other places and angles, on another table."""
    return table(LETTERS[::-1], zoom=0.95, tilt=12, table_seed=2, **more)


def lesson_of(reader, **fixes):
    lesson = Lesson()
    lesson.add(reader, survey(reader, table()[0]))
    for key, shown in list(lesson.cards.items()):
        if shown.read.letter in fixes:
            lesson.fix(key, fixes[shown.read.letter] or "", is_card=fixes[shown.read.letter] is not None)
    return lesson


def test_what_was_taught_is_read_so_and_the_rest_as_before(reader):
    Decks(reader, None).teach("Ours", lesson_of(reader, G="qu", K=None).examples)
    assert letters(reader, elsewhere()[0]) == sorted(["QU", *set(LETTERS) - {"G", "K"}])


def test_letters_that_were_not_shown_are_still_read(reader):
    Decks(reader, None).teach("Ours", lesson_of(reader).examples)
    assert letters(reader, table("BCDLOQTUY")[0]) == list("BCDLOQTUY")


def test_a_saved_deck_is_picked_by_itself_and_set_aside_for_other_cards(reader, tmp_path):
    Decks(reader, tmp_path).teach("Ours", lesson_of(reader, G="C").examples)
    decks = Decks(reader, tmp_path)
    decks.choose(None)
    decks.recognise(*elsewhere())
    assert (decks.in_use.name, "C" in letters(reader, elsewhere()[0])) == ("Ours", True)
    decks.recognise(*elsewhere(deck_seed=OTHER_DECK))
    assert (decks.in_use, decks.set_aside.name, reader.taught) == (None, "Ours", None)
    decks.choose(decks.set_aside.id)
    decks.recognise(*elsewhere(deck_seed=OTHER_DECK))
    assert (decks.in_use.name, decks.set_aside) == ("Ours", None)


def test_the_latest_deck_is_in_use_after_a_restart(reader, tmp_path):
    Decks(reader, tmp_path).teach("Ours", lesson_of(reader, G="C").examples)
    reader.taught = None
    Decks(reader, tmp_path)
    assert letters(reader, elsewhere()[0]) == sorted(LETTERS.replace("G", "C"))


def test_a_photograph_is_read_with_the_deck_that_it_shows_and_the_table_keeps_its_own(reader, tmp_path):
    Decks(reader, tmp_path).teach("Ours", lesson_of(reader, G="C").examples)
    calibrator = Calibrator(reader, tmp_path)
    with calibrator.deck_in(elsewhere(deck_seed=OTHER_DECK)[0], SPIRAL):
        assert (calibrator.decks.in_use, reader.taught) == (None, None)
    assert (calibrator.decks.in_use.name, calibrator.decks.set_aside) == ("Ours", None)
    assert letters(reader, elsewhere()[0]) == sorted(LETTERS.replace("G", "C"))


def test_a_correction_teaches_saves_nothing_and_can_be_taken_back(reader, tmp_path):
    (image, cards), decks = table(), Decks(reader, tmp_path)
    decks.correct("game", "first", image, cards[LETTERS.index("G")], "C")
    assert letters(reader, elsewhere()[0]) == sorted(LETTERS.replace("G", "C"))
    assert list(tmp_path.iterdir()) == []
    decks.forget("first")
    assert letters(reader, elsewhere()[0]) == sorted(LETTERS)


def test_what_release_1_stored_of_a_game_is_forgotten_with_it(reader, tmp_path):
    lesson = lesson_of(reader).examples
    taken = [replace(lesson[0], key=key, game=key.partition("/")[0]) for key in ("game/3/0", "game/4/1", "game2/1/0")]
    Decks(reader, tmp_path).teach("Ours", lesson + taken)
    Decks(reader, tmp_path).forget_game("game")
    assert [example.key for example in Decks(reader, tmp_path).in_use.examples] == [
        example.key for example in lesson + taken[2:]
    ]


def test_a_lesson_leaves_out_what_lies_outside_the_play_area(reader):
    (image, cards), lesson = table(), Lesson()
    lesson.add(reader, survey(reader, image), ((500, 0), (960, 0), (960, 540), (500, 540)))
    assert sorted(example.letter for example in lesson.examples) == sorted(
        card.letter for card in cards if card.x > 500
    )


def test_one_corrected_letter_does_not_claim_those_that_resemble_it(reader):
    image, cards = table("QOCGDEFPR")
    decks = Decks(reader, None)
    for card in (cards[0], cards[5]):
        decks.correct("game", card.letter, image, card, card.letter)
    assert letters(reader, table("RPFEDGCOQ", zoom=0.95, table_seed=2)[0]) == sorted("QOCGDEFPR")


def test_taking_back_one_correction_keeps_the_others(reader):
    (image, cards), decks = table(), Decks(reader, None)
    decks.correct("game", "good", image, cards[0], "T")
    decks.correct("game", "bad", image, cards[1], "X")
    decks.correct("game", "bad", image, cards[1], "Y")
    assert letters(reader, image) == sorted("TY" + LETTERS[2:])
    decks.forget("bad")
    assert letters(reader, image) == sorted("T" + LETTERS[1:])


def test_a_lesson_counts_each_card_once_and_knows_what_is_missing(reader):
    lesson = lesson_of(reader, F="")
    lesson.add(reader, survey(reader, table()[0]))
    assert sorted(example.letter for example in lesson.examples) == sorted(LETTERS[1:])
    assert "".join(lesson.missing) == "BCDFHILMNOQTUVWXYZ"


@pytest.mark.parametrize("text", ["7", "É", "ZZ", "x2", "mirrored"])
def test_what_the_reader_cannot_say_cannot_be_taught(reader, text):
    image, cards = table()
    with pytest.raises(VisionError, match="not_a_letter"):
        Decks(reader, None).correct("game", "key", image, cards[0], text)


def test_a_full_deck_gives_up_examples_of_its_commonest_letter():
    many = [Example(str(number), "E", b"") for number in range(MOST_EXAMPLES + 5)]
    deck = DeckProfile("id", "Ours", (replace(many[0], key="rare", letter="Q"),)).with_examples(many)
    assert (len(deck.examples), deck.letters, deck.examples[-1]) == (MOST_EXAMPLES, ["E", "Q"], many[-1])


def test_the_deck_that_a_person_picked_is_still_picked_after_a_restart(reader, tmp_path):
    decks = Decks(reader, tmp_path)
    first, _ = (decks.teach(name, lesson_of(reader).examples) for name in ("Ours", "Gran’s"))
    decks.choose(first.id)
    again = Decks(reader, tmp_path)
    assert (again.in_use.name, again.chosen_by_hand) == ("Ours", True)
    again.choose(None)
    assert not Decks(reader, tmp_path).chosen_by_hand
