"""Pictures show the cards in play and nothing else. Each thing on this table has a colour of its own to look for."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.camera.privacy import reading_angle
from companion.camera.state import Status
from companion.referee.contract import TurnCards
from companion.rules.moves import Finish, Play
from companion.rules.setup import new_header
from companion.service.service import Service
from companion.store import pictures
from tests.support.scripted import Evening, cards, seen
from vision.cards import FoundCard
from vision.observation import TableCard

OLD, NEW, SECRET, UNNOTICED, ARM = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 0, 255), (0, 255, 255)
ARM_SHAPE = ((225, 170), (300, 170), (300, 360), (225, 360))


def lay(image, x, y, colour, angle=0.0):
    """Stripes stand for print: they can be made out only where the picture is sharp."""
    for top in range(y - 30, y + 30, 12):
        image[top : top + 12, x - 20 : x + 20] = 0
        image[top : top + 6, x - 20 : x + 20] = colour
    outline = ((x - 20, y - 30), (x + 20, y - 30), (x + 20, y + 30), (x - 20, y + 30))
    return FoundCard((("A", 1.0),), x, y, 24, angle, outline)


def showing(jpeg):
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR).astype(int)
    colours = (OLD, NEW, SECRET, UNNOTICED, ARM)
    return {colour for colour in colours if (np.abs(image - colour).max(axis=2) < 70).sum() > 20}


@pytest.fixture
def table(evening):
    image = evening.image
    laid = [lay(image, 200, 160, OLD), lay(image, 245, 160, NEW), lay(image, 282, 160, SECRET)]
    lay(image, 245, 240, UNNOTICED)  # a face, or a held card that the reader missed
    evening.pipeline.table = replace(evening.pipeline.table, cards=tuple(map(TableCard, (1, 2, 3), laid)))
    evening.service.feed.report(evening.service.feed.choice, Status.WATCHING)
    return evening


def play(table):
    table.frame(seen(Play("Ann", cards("A")), "one"), in_play=(1, 2), pictures=(TurnCards("one", (2,)),))


def reach_over(table, *, covering):
    for top in range(170, 360, 12):
        table.image[top : top + 12, 225:300] = 0
        table.image[top : top + 6, 225:300] = ARM
    held = tuple(replace(lying, covered=lying.id in covering) for lying in table.pipeline.table.cards)
    table.pipeline.table = replace(table.pipeline.table, cards=held, covered=(ARM_SHAPE,))


def test_the_live_picture_and_the_snapshot_show_the_cards_in_play_only(table):
    play(table)
    assert showing(table.service.camera.picture()) == {OLD, NEW}
    assert [card.x for card in table.service.snapshot().view.cards] == [200, 245]


def test_the_host_sees_the_table_around_the_cards_in_play_but_nobodys_own_card(table):
    lay(table.image, 560, 300, ARM)  # far from the play
    table.pipeline.table = replace(table.pipeline.table, card_width=40)
    play(table)
    assert showing(table.service.camera.picture(for_host=True)) == {OLD, NEW, UNNOTICED}
    *played, just_laid = table.pipeline.table.cards
    table.pipeline.table = replace(table.pipeline.table, cards=(*played, replace(just_laid, since=1.0)))
    table.frame()
    assert showing(table.service.camera.picture(for_host=True)) == {OLD, NEW, UNNOTICED, SECRET}
    assert showing(table.service.camera.picture()) == {OLD, NEW}


def test_what_is_held_above_a_card_in_play_is_hidden(table):
    reach_over(table, covering=())
    play(table)
    assert showing(table.service.camera.picture()) == {OLD, NEW}
    assert showing(table.service.archive.turn_picture(table.id, "one")) == {NEW}


def test_a_card_held_right_up_to_the_camera_cannot_be_read(table):
    def frosted(letter):
        table.image[:] = 255
        cv2.putText(table.image, letter, (280, 210), cv2.FONT_HERSHEY_SIMPLEX, 2.2, (0, 0, 0), 6)
        table.frame()
        return cv2.imdecode(np.frombuffer(table.service.camera.picture(), np.uint8), cv2.IMREAD_GRAYSCALE).astype(int)

    assert np.abs(frosted("O") - frosted("H")).max() < 16


def test_the_whole_picture_shows_for_aiming_but_not_once_a_game_is_on(store, referee):
    evening = Evening(store, referee)
    lay(evening.image, 100, 100, UNNOTICED)
    evening.service.sources.choose("browser")
    evening.service.feed.report(evening.service.feed.choice, Status.WATCHING)
    evening.frame()
    assert (showing(evening.service.camera.picture(for_host=True)), showing(evening.service.camera.picture())) == (
        {UNNOTICED},
        set(),
    )
    evening.service.games.start(new_header("wordspiel", ["Ann", "Bob"]))
    assert evening.service.camera.picture(for_host=True) is None
    evening.frame()
    assert showing(evening.service.camera.picture(for_host=True)) == set()


def test_a_turns_picture_waits_for_its_cards_to_show_and_has_them_alone(table):
    clear, image = table.pipeline.table, table.image.copy()
    reach_over(table, covering={2})
    play(table)
    assert table.service.archive.turn_picture(table.id, "one") is None
    table.pipeline.table, table.image = clear, image
    table.frame()
    table.frame()
    assert (showing(table.service.archive.turn_picture(table.id, "one")), table.service.snapshot().pictures) == (
        {NEW},
        1,
    )


def test_the_table_is_pictured_when_the_round_ends(table):
    play(table)
    assert not table.service.archive.has_round_picture(table.id, 1)
    table.tap(Finish())
    table.frame()
    assert showing(table.service.archive.round_picture(table.id, 1)) == {OLD, NEW}


def test_a_disk_too_full_for_pictures_is_told_and_the_turn_is_kept(table, monkeypatch):
    monkeypatch.setattr(pictures, "ROOM_TO_SPARE", 10**18)
    play(table)
    assert [notice.code for notice in table.service.snapshot().notices] == [pictures.NO_ROOM]
    assert (len(table.turns), table.service.archive.turn_picture(table.id, "one")) == (1, None)


def test_deleting_a_game_leaves_nothing_of_it_in_the_data_folder(table, request):
    folder = table.store.folder
    sample = next((request.config.rootpath / "fixtures/formats/profiles-1/decks").iterdir())
    deck = folder / "profiles/decks" / sample.name  # release 1 kept the crop of a corrected letter there
    deck.parent.mkdir(parents=True)
    deck.write_text(sample.read_text(encoding="utf-8").replace('"game/', f'"{table.id}/'), encoding="utf-8")
    play(table)
    assert list(folder.rglob("*.jpg"))
    Service(table.store).games.delete(table.id)  # a scripted pipeline has no profiles
    assert [example["key"] for example in json.loads(deck.read_bytes())["examples"]] == ["a1"]
    assert list(folder.rglob("*.jpg")) == []
    assert b"Ann" not in (folder / "games.sqlite3").read_bytes()


def test_a_frame_that_is_being_followed_as_its_game_is_deleted_leaves_no_picture(table, monkeypatch):
    keep = table.service.current.pictures.update
    monkeypatch.setattr(
        table.service.current.pictures, "update", lambda *seen: (table.service.games.delete(table.id), keep(*seen))
    )
    play(table)
    assert list(table.store.folder.rglob("*.jpg")) == []


@pytest.mark.parametrize(("angles", "expected"), [((10, 10, 10), 10), ((270, 90, 90), 90), (range(0, 360, 30), 0)])
def test_a_word_is_shown_upright_even_if_a_letter_was_read_upside_down_but_a_spiral_is_not_turned(angles, expected):
    downwards = [FoundCard((("M", 1.0),), 50, 60 * place, 30, angle) for place, angle in enumerate(angles)]
    assert reading_angle(downwards) == pytest.approx(expected)
