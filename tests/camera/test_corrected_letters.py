"""Corrections made in play reach the real reader."""

from dataclasses import replace

import pytest

from companion.camera.corrected_letters import Sample, corrected_letters
from companion.referee.contract import TurnCards
from companion.rules.commands import Amend, Redo, SetCard, SetPlayer, Undo
from companion.rules.moves import Card, Play, Start
from tests.support.calibration import table
from tests.support.games import Table
from tests.support.scripted import cards, seen
from vision.cards import FoundCard as ReadCard
from vision.observation import TableCard


@pytest.fixture
def misread(evening):
    """The camera takes F, G and J for F, C and J."""
    evening.image, found = table("FGJ")
    found[1] = replace(found[1], ranked=(("C", 0.9),))
    evening.pipeline.table = replace(evening.pipeline.table, cards=tuple(map(TableCard, (1, 2, 3), found)))
    evening.frame(seen(Play("Ann", cards("FCJ")), "one"), pictures=(TurnCards("one", (1, 2, 3)),))
    return evening


def read_after(evening, command):
    evening.send(command)
    evening.frame()
    with evening.service.pipeline.calibrator() as calibrator:
        assert calibrator.decks.shelf.profiles == {}
        cards = sorted(calibrator.reader.read(evening.image).cards, key=lambda card: (card.angle + 60) % 360)
        return "".join(card.letter for card in cards)


def test_a_corrected_letter_is_taught_until_it_is_undone(misread):
    assert read_after(misread, SetCard("one", 1, "Q")) == "FQJ"
    assert read_after(misread, Undo()) == "FGJ"
    assert read_after(misread, Redo()) == "FQJ"
    assert read_after(misread, SetCard("one", 1, "G")) == "FGJ"


@pytest.mark.parametrize(("row", "lessons"), [("STODOWRS", {3: "B"}), ("ODODOWRS", {})], ids=["plain", "ambiguous"])
def test_a_corrected_character_of_a_row_is_found_by_its_pair(row, lessons):
    game = Table("otto", ["Ann", "Bob"])
    game.enter(Start((Card("ST-OW"),)))
    game.do(seen(Play("Ann", (Card("OD2-RS", 2, read="OD2-RS"),)), "one"))
    game.do(SetCard("one", 0, "OB2-RS"))
    samples = tuple(Sample(None, ReadCard(((letter, 0.9),), 0, 0, 20, 0)) for letter in row)
    assert corrected_letters(game.game.find("one"), samples) == lessons


@pytest.mark.parametrize(
    "correction",
    [SetPlayer("one", "Bob"), *(Amend("one", Play("Ann", cards(letters))) for letters in ("JCF", "FG", "ABE"))],
    ids=["player", "order", "fewer cards", "other cards"],
)
def test_a_correction_that_is_no_misreading_teaches_nothing(misread, correction):
    assert read_after(misread, correction) == "FGJ"
