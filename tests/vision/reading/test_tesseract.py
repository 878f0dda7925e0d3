import numpy as np
import pytesseract
import pytest

from tools.simulator.sprites import sheet, sized, stamp
from tools.simulator.typefaces import BOLD
from vision.cards import NO_LETTER, FoundCard
from vision.reading import tesseract
from vision.reading.crops import CROP_LETTER, CROP_SIDE


def crops(letters, paper=(240, 240, 240), ink=(20, 20, 20)):
    pictures = [sheet(CROP_SIDE, CROP_SIDE, paper) for _ in letters]
    for picture, letter in zip(pictures, letters, strict=True):
        stamp(picture, sized(BOLD.ink(letter), CROP_LETTER), CROP_SIDE / 2, CROP_SIDE / 2, ink)
    return np.array(pictures)


def card(*ranked):
    return FoundCard(ranked, 0, 0, CROP_LETTER, 0)


@pytest.mark.needs("tesseract")
@pytest.mark.parametrize("colours", [{}, {"paper": (90, 30, 20), "ink": (250, 250, 250)}])
def test_each_crop_gets_its_own_answer_and_a_blank_one_none(colours):
    assert [letter for letter, _ in tesseract.name_crops(crops("AQ RK", **colours))] == ["A", "Q", NO_LETTER, "R", "K"]


@pytest.mark.needs("tesseract")
def test_its_vote_moves_a_doubtful_cards_confidence_and_never_a_letter():
    cards = [card(("R", 0.7), ("P", 0.3)), card(("P", 0.7), ("R", 0.3)), card(("P", 0.95), ("R", 0.05))]
    agreed, disputed, sure = tesseract.with_second_opinion(cards, crops("RRR"))
    assert (agreed.letter, disputed.letter, sure) == ("R", "P", cards[2])
    assert disputed.confidence < 0.6 < 0.8 < agreed.confidence


def test_without_the_program_the_cards_stay_as_they_were(monkeypatch, tmp_path):
    monkeypatch.setattr(pytesseract.pytesseract, "tesseract_cmd", str(tmp_path / "missing"))
    cards = [card(("P", 0.51), ("R", 0.49))]
    assert tesseract.with_second_opinion(cards, crops("R")) == cards
