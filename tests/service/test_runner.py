"""Real threads and real sources, with a scripted pipeline."""

import _thread
import sqlite3
import sys
import threading
import time
from contextlib import closing
from functools import partial
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import wakepy

from companion.rules.moves import Draw
from companion.rules.setup import new_header
from companion.service.runner import Runner
from companion.store import DATABASE
from companion.store.archive import SUMMED_AT_ONCE
from companion.store.log import Origin
from tests.support.scripted import Evening, seen
from tests.support.serving import wait_for
from tests.support.sources import RealTimeDevice, fake_webcam, jpeg, network_camera, number_of, numbered, write_video
from vision.sources.cameras import list_cameras, notice_plugging
from vision.sources.stream import Stream


class Device(RealTimeDevice):
    """A webcam at 100 frames a second that can hang, and notes which thread opens it."""

    def __init__(self):
        super().__init__(rates={1920: 100})
        self.answering, self.openers = threading.Event(), []
        self.answering.set()

    def isOpened(self):
        self.openers.append(threading.current_thread())
        return super().isOpened()

    def grab(self):
        self.answering.wait()
        return super().grab()


@pytest.fixture
def evening(store, referee):
    return Evening(store, referee, time.monotonic).begin()


def during(evening, scene, **limits):
    """Runs the runner on this, the main thread, for as long as the scene takes."""
    runner, failures = Runner(evening.service, **{"reopen_seconds": 0.1} | limits), []

    def play():
        try:
            scene()
        except BaseException as failure:
            failures.append(failure)
        runner.stop()

    threading.Thread(target=play).start()
    runner.run()
    if failures:
        raise failures[0]


def until_status(evening, status):
    wait_for(lambda: evening.service.snapshot().status == status)


def until_more_looks(evening, count=2):
    target = len(evening.pipeline.looks) + count
    wait_for(lambda: len(evening.pipeline.looks) >= target)


def plug_in(evening, platform="linux"):
    device = Device()
    evening.service.feed.use(lambda: fake_webcam([device], platform=platform))
    return device


@pytest.mark.parametrize("platform", ["darwin", "linux"])
def test_a_camera_is_followed_with_no_screen_open_and_only_a_mac_opens_it_on_the_main_thread(evening, platform):
    def scene():
        device, began = plug_in(evening, platform), time.monotonic()
        until_more_looks(evening, 8)
        assert {thread is threading.main_thread() for thread in device.openers} == {platform == "darwin"}
        assert device.decoded <= 10 * (time.monotonic() - began) + 3
        evening.service.sources.choose(None)
        wait_for(lambda: not device.opened)

    during(evening, scene)


def test_a_slow_read_holds_up_no_tap_and_is_followed_by_the_newest_frame(evening):
    reading, may_finish = threading.Event(), threading.Event()
    evening.pipeline.while_looking = lambda: (reading.set(), may_finish.wait())

    def scene():
        device = plug_in(evening)
        reading.wait()
        evening.tap(Draw())
        assert (len(evening.turns), evening.pipeline.looks) == (1, [])
        wait_for(lambda: device.decoded > 12)
        may_finish.set()
        until_more_looks(evening)
        first, second = (frame.time for frame, _ in evening.pipeline.looks[:2])
        assert second - first > 0.8

    during(evening, scene)


def test_an_unplugged_camera_is_reported_and_comes_back_by_itself(evening):
    def scene():
        device = plug_in(evening)
        until_status(evening, "watching")
        device.unplugged = True
        until_status(evening, "lost")
        assert evening.service.camera.picture() is None
        assert device.name in dict(evening.service.snapshot().camera.trouble.values).values()
        device.unplugged = False
        until_status(evening, "watching")
        until_more_looks(evening)
        assert (evening.service.snapshot().notices, evening.service.camera.picture()[:2]) == ((), b"\xff\xd8")

    during(evening, scene)


def test_a_camera_that_hangs_as_it_opens_is_replaced(evening):
    hung, spare = Device(), Device()
    devices = iter([hung, spare])
    hung.answering.clear()

    def scene():
        evening.service.feed.use(lambda: fake_webcam([next(devices)]))
        until_status(evening, "watching")
        hung.answering.set()
        wait_for(lambda: not hung.opened)

    during(evening, scene, hang_seconds=0.6)


def test_a_mac_finds_a_webcam_that_is_plugged_in_later(evening, monkeypatch):
    """AVFoundation keeps its list until the main thread's run loop turns; another thread's loop changes nothing."""
    plugged_in, known = [], []

    def turn(_):
        if threading.current_thread() is threading.main_thread():
            known[:] = plugged_in

    loop = Mock(**{"NSRunLoop.currentRunLoop.return_value.runUntilDate_": turn})
    monkeypatch.setitem(sys.modules, "Foundation", loop)
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", SimpleNamespace(enumerate_cameras=lambda _: list(known)))
    monkeypatch.setattr(f"{Runner.__module__}.notice_plugging", partial(notice_plugging, "darwin"))

    def scene():
        assert list_cameras("darwin") == ()
        plugged_in.append(SimpleNamespace(index=0, name="C920"))
        wait_for(lambda: list_cameras("darwin"))

    during(evening, scene)


def test_the_computer_is_kept_awake_with_no_page_open_until_the_program_ends(evening, monkeypatch):
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    during(evening, lambda: wait_for(lambda: any(mode.active for mode in wakepy.global_modes())))
    assert wakepy.modecount() == 0


def test_a_camera_that_never_answers_again_is_replaced(evening):
    hung, spare = Device(), Device()
    devices = iter([hung, spare])

    def scene():
        evening.service.feed.use(lambda: fake_webcam([next(devices)]))
        until_status(evening, "watching")
        hung.answering.clear()
        wait_for(lambda: spare.decoded > 2)
        until_status(evening, "watching")
        hung.answering.set()
        wait_for(lambda: not hung.opened)
        assert evening.service.snapshot().status == "watching"

    during(evening, scene, hang_seconds=0.6)


def test_a_stalled_stream_is_opened_again(evening):
    def scene():
        with network_camera(count=60, then_stall=True) as url:
            evening.service.feed.use(lambda: Stream(url, patience=0.5))
            until_status(evening, "lost")
            until_more_looks(evening, 1)

    during(evening, scene)


def test_after_the_computer_has_slept_the_camera_is_reopened_and_the_table_checked(evening):
    slept = []

    def scene():
        device = plug_in(evening)
        until_more_looks(evening)
        slept.append(3600)
        wait_for(lambda: len(device.openers) > 1 and any(missed for _, missed in evening.pipeline.looks))
        until_more_looks(evening)

    during(evening, scene, wall_clock=lambda: time.time() + sum(slept))


def test_a_phones_frames_are_followed(evening):
    def scene():
        assert evening.service.snapshot().status == "connecting"
        evening.service.feed.push(jpeg(numbered(7)))
        wait_for(lambda: evening.pipeline.looks)
        assert number_of(evening.pipeline.looks[0][0].image) == 7

    during(evening, scene)


def test_ctrl_c_works_while_both_the_camera_and_the_reader_hang(evening):
    device, never = plug_in(evening), threading.Event()

    def hang():
        device.answering.clear()
        _thread.interrupt_main()
        never.wait()

    evening.pipeline.while_looking = hang
    with pytest.raises(KeyboardInterrupt):
        Runner(evening.service, hang_seconds=0.5).run()
    never.set()
    device.answering.set()
    wait_for(lambda: not {"follow", "capture"} & {thread.name for thread in threading.enumerate()})


def test_a_recording_waits_for_a_game_plays_at_its_own_speed_and_drops_nothing(evening, tmp_path):
    evening.service.games.put_away()
    evening.service.sources.choose(str(write_video(tmp_path / "film.mp4", count=12)))
    evening.pipeline.while_looking = lambda: time.sleep(0.5 if len(evening.pipeline.looks) == 2 else 0)

    def scene():
        wait_for(evening.service.camera.picture)
        began = time.monotonic()
        evening.service.games.start(new_header("wordspiel", ["Cy", "Di"]))
        until_status(evening, "ended")
        assert time.monotonic() - began >= 1.1
        assert [number_of(frame.image) for frame, _ in evening.pipeline.looks] == list(range(12))
        assert evening.referee.calls == ["begin", "finish", "finish"]

    during(evening, scene)


def test_after_a_restart_a_recording_goes_on_from_the_last_turn(store, referee, tmp_path):
    film = str(write_video(tmp_path / "film.mp4", count=12))
    before = Evening(store, referee).begin()
    before.service.sources.choose(film)
    before.clock.now = 0.6  # as the film's own time
    before.frame(seen(Draw("Ann")), after=0.15)
    after = Evening(store, referee, time.monotonic)
    after.service.sources.choose(film)
    after.service.games.resume_unfinished()
    during(after, lambda: until_status(after, "ended"))
    assert [number_of(frame.image) for frame, _ in after.pipeline.looks] == [8, 9, 10, 11]


def test_past_games_are_summed_up_before_anyone_asks(evening, store):
    header = new_header("wordspiel", ("Ann", "Bob"))
    games = {store.log.create(header, Origin.IMPORT) for _ in range(SUMMED_AT_ONCE + 1)}

    def summed():
        with closing(sqlite3.connect(store.folder / DATABASE)) as connection:
            return {game for (game,) in connection.execute("SELECT game FROM summaries")}

    assert not summed() & games
    during(evening, lambda: wait_for(lambda: summed() >= games))
