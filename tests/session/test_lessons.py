"""Corrections made in play reach the real deck profile."""

from dataclasses import replace

import pytest

from companion.games.commands import Amend, Redo, SetCard, SetPlayer, Undo
from companion.games.moves import Play
from companion.referee.contract import Evidence
from tests.support.calibration import table
from tests.support.scripted import cards, seen
from vision.observation import TableCard


@pytest.fixture
def misread(evening):
    """The camera takes F, G and J for F, C and J."""
    evening.image, found = table("FGJ")
    found[1] = replace(found[1], ranked=(("C", 0.9),))
    evening.eyes.table = replace(evening.eyes.table, cards=tuple(map(TableCard, (1, 2, 3), found)))
    evening.frame(seen(Play("Ann", cards("FCJ")), "one"), evidence=(Evidence("one", (1, 2, 3)),))
    return evening


def taught_after(evening, command):
    evening.send(command)
    evening.frame()
    with evening.host.calibrator() as calibrator:
        deck = calibrator.decks.in_use
        return [example.letter for example in deck.examples] if deck else []


def test_a_corrected_letter_is_taught_until_it_is_undone(misread):
    assert taught_after(misread, SetCard("one", 1, "Q")) == ["Q"]
    assert taught_after(misread, Undo()) == []
    assert taught_after(misread, Redo()) == ["Q"]
    assert taught_after(misread, SetCard("one", 1, "G")) == ["G"]


@pytest.mark.parametrize(
    "correction",
    [SetPlayer("one", "Bob"), *(Amend("one", Play("Ann", cards(letters))) for letters in ("JCF", "FG", "ABE"))],
    ids=["player", "order", "fewer cards", "other cards"],
)
def test_a_correction_that_is_no_misreading_teaches_nothing(misread, correction):
    assert taught_after(misread, correction) == []
