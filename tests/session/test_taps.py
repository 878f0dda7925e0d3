"""Whatever the phones do, each wish makes one event, and what was shown is on disk."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from companion.rules.commands import Amend, Redo, SetCard, Undo
from companion.rules.events import Redone, Source, Undone
from companion.rules.moves import Card, Challenge, Draw, Finish, Place, Play, Trade
from companion.rules.setup import new_header
from companion.service.service import Service
from tests.support.folders import full_disk, refused
from tests.support.scripted import Evening, cards, seen


def restarted(evening):
    again = Evening(evening.store, evening.referee)
    again.service.feed.use_usual()
    again.service.games.resume_unfinished()
    return again


def test_a_request_sent_twice_counts_once_however_late_and_after_a_restart(evening):
    evening.tap(Draw(), request="first")
    evening.tap(Draw(), request="first")
    long_ago = [event(request=f"{event}{number}") for number in range(200) for event in (Undone, Redone)]
    evening.store.log.append(evening.id, evening.game.revision, long_ago)
    again = restarted(evening)
    again.tap(Draw(), request="first")
    assert again.turns == evening.turns == [("Ann", "draw", "")]


@pytest.mark.parametrize("move", [Draw(), Trade("Ann"), Play("", cards("O")), Challenge("Bob")], ids=repr)
def test_phones_tapping_the_same_thing_at_once_make_one_event_and_none_is_scolded(evening, move):
    evening.play("UN")
    revision, together = evening.game.revision, threading.Barrier(6)

    def tap(_):
        together.wait()
        evening.tap(move, revision=revision)

    with ThreadPoolExecutor(6) as phones:
        list(phones.map(tap, range(6)))
    assert len({event.request for event in evening.store.log.load(evening.id).events[revision:]}) == 1


def test_two_undos_from_one_screen_undo_one_turn_and_from_the_next_screen_another(evening):
    evening.play("UN")
    evening.tap(Draw())
    revision = evening.game.revision
    for _ in range(2):
        evening.send(Undo(revision=revision))
    assert len(evening.turns) == 1
    evening.send(Undo(revision=evening.game.revision))
    assert evening.turns == []


def test_a_draw_tapped_as_the_camera_logs_it_is_not_given_to_the_next_player(evening):
    revision = evening.game.revision
    evening.frame(seen(Draw("Ann")))
    with refused("games.stale"):
        evening.tap(Draw(), revision=revision)
    assert evening.turns == [("Ann", "draw", "")]


def test_a_correction_still_counts_though_play_went_on_while_it_was_open(evening):
    evening.play("UN", id="one")
    revision = evening.game.revision
    evening.frame(seen(Draw("Bob")))
    evening.send(SetCard("one", 0, "A", revision=revision))
    assert evening.turns[0] == ("Ann", "play", "AN")


def test_the_camera_noting_where_cards_lie_outdates_no_screen_and_makes_no_sound(evening):
    evening.play("O", id="one")
    before = evening.service.snapshot()
    evening.frame(Amend("one", Play("Ann", (Card("O", place=Place(1, 2), read="O"),)), source=Source.CAMERA))
    assert (evening.game.revision, evening.service.snapshot().news) == (before.game.revision + 1, before.news)
    evening.tap(Draw(), revision=before.game.revision)
    assert len(evening.turns) == 2


def test_only_what_has_just_happened_is_news(evening):
    def latest():
        return evening.service.snapshot().news[-1]

    evening.frame(seen(Play("Ann", cards("UN")), "one"))
    first = latest()
    evening.frame(Amend("one", Play("Ann", cards("UNNY")), source=Source.CAMERA))
    longer = latest()
    assert (first.entry, longer.entry, longer.serial > first.serial) == ("one", "one", True)
    for command in (SetCard("one", 0, "A"), Undo(), Redo()):
        evening.send(command)
    assert latest() == longer
    again = restarted(evening)
    assert again.service.snapshot().news == ()
    again.tap(Draw())
    assert again.service.snapshot().news[-1].serial > longer.serial


def test_a_restart_gives_the_very_same_game_so_no_play_is_challenged_twice(evening):
    evening.play("ZQ")
    evening.tap(Challenge("Bob"))
    before = evening.service.snapshot()
    after = restarted(evening).service.snapshot()
    assert (after.game, after.game_id, after.game.open_play) == (before.game, before.game_id, None)
    assert after.revision > before.revision


def test_a_game_that_is_over_or_was_put_away_is_not_resumed_but_can_be(evening):
    evening.service.games.put_away()
    assert restarted(evening).game is None
    evening.service.games.resume(evening.id)
    assert restarted(evening).game == evening.game
    evening.tap(Finish())
    assert restarted(evening).game is None


def test_a_tap_on_a_full_disk_says_so_and_is_not_shown(evening):
    with full_disk(evening.store), refused("store.full"):
        evening.tap(Draw(), request="again")
    assert evening.turns == []
    assert [notice.code for notice in evening.service.snapshot().notices] == ["store.full"]
    evening.tap(Draw(), request="again")
    assert (len(evening.turns), evening.service.snapshot().notices) == (1, ())


def test_starting_twice_gives_one_game_and_an_unfinished_one_is_kept(evening):
    service, header = evening.service, new_header("otto", ["Cy", "Di"])
    first = service.games.start(header, "phone 1")
    assert service.games.start(header, "phone 2") == service.games.start(header, "phone 1") == first
    second = service.games.start(new_header("otto", ["Cy", "Ed"]))  # the first was never played
    assert [game.id for game in service.archive.page().games] == [second, evening.id]


def test_deleting_the_game_on_the_table_clears_the_table(evening):
    evening.service.games.delete(evening.id)
    assert (evening.game, restarted(evening).game, evening.service.archive.page().games) == (None, None, ())
    with refused("session.no_game"):
        evening.tap(Draw())


def test_the_revision_rises_with_what_shows_and_with_nothing_else(evening):
    evening.frame()
    revision = evening.service.snapshot().revision
    evening.frame(after=2)
    assert evening.service.snapshot().revision == revision
    evening.service.games.pause()
    assert evening.service.snapshot().revision > revision


def test_a_game_by_taps_loads_no_model(store):
    service = Service(store)
    service.games.start(new_header("wordspiel", ["Ann", "Bob"]))
    assert (service.snapshot().status, service.camera.picture(), service.pipeline._calibrator) == (
        "no-camera",
        None,
        None,
    )
