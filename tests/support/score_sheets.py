"""What the tests of corrections enter on a score sheet, and read from it."""

from companion.rules.events import Source
from companion.rules.moves import Card, Place
from companion.rules.report import report

CAMERA = {"source": Source.CAMERA}


def seen(letters):
    return tuple(Card(letter, place=Place(index, 0), read=letter) for index, letter in enumerate(letters))


def words(table):
    return [turn.word and turn.word.text for turn in table.game.rounds[-1].turns]


def reported(table, index):
    return report(table.game)["rounds"][-1]["turns"][index]
