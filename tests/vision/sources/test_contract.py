"""What holds for every source."""

import itertools
from contextlib import closing

import cv2
import numpy as np
import pytest

from tests.support.sources import (
    HEIGHT,
    WIDTH,
    FakeDevice,
    fake_webcam,
    jpeg,
    network_camera,
    number_of,
    numbered,
    write_video,
)
from vision.sources.choose import choose_source
from vision.sources.pushed import PushedFrames
from vision.sources.source import Pace, frames
from vision.sources.stills import Stills


class Phone(PushedFrames):
    numbers = itertools.count()

    def open(self):
        super().open()
        self.numbers = itertools.count()

    def grab(self, now):
        self.push(jpeg(numbered(next(self.numbers))))
        return super().grab(now)


@pytest.fixture(params=["webcam", "stream", "video", "pushed", "pictures"])
def source(request, tmp_path):
    with network_camera() as url:
        paths = [tmp_path / f"{number}.png" for number in range(20)]
        for number, path in enumerate(paths):
            path.write_bytes(cv2.imencode(".png", numbered(number))[1])
        source = {
            "webcam": lambda: fake_webcam([FakeDevice()]),
            "stream": lambda: choose_source(url),
            "video": lambda: choose_source(str(write_video(tmp_path / "game.mp4"))),
            "pushed": Phone,
            "pictures": lambda: Stills(paths, seconds_each=0.1),
        }[request.param]()
        with closing(source):
            source.open()
            yield source


def take(source, count, times=None):
    return list(itertools.islice(frames(source, (times or itertools.count(100, 0.1)).__next__), count))


def test_frames_come_in_order_as_colour_pictures(source):
    taken = take(source, 8)
    assert {(frame.image.shape, frame.image.dtype.type) for frame in taken} == {((HEIGHT, WIDTH, 3), np.uint8)}
    assert list(np.diff([number_of(frame.image) for frame in taken])) == [1] * 7
    assert source.name


def test_a_live_source_keeps_the_callers_time_and_a_recording_its_own(source):
    start = 100 if source.live else 0
    assert [frame.time for frame in take(source, 3)] == pytest.approx([start, start + 0.1, start + 0.2])


def test_time_never_goes_back_even_if_the_clock_does(source):
    times = [source.grab(now) for now in (5.0, 6.0, 2.0, 7.0)]
    assert times == sorted(times)


def test_decoding_gives_the_frame_that_was_grabbed_last(source):
    source.grab(1.0)
    first = number_of(source.decode().image)
    times = [source.grab(now) for now in (2.0, 3.0, 4.0)]
    frame = source.decode()
    assert (number_of(frame.image), frame.time) == (first + 3, times[-1])


def test_a_frame_is_not_overwritten_by_later_ones(source):
    (frame,) = take(source, 1)
    before = frame.image.copy()
    take(source, 3)
    assert (frame.image == before).all()


def test_it_can_be_closed_twice_and_opened_again(source):
    take(source, 2)
    source.close()
    source.close()
    source.open()
    assert len(take(source, 2)) == 2


def test_only_a_recording_ends_and_then_it_stays_ended(source):
    assert len(take(source, 25)) == (25 if source.live else 20)
    assert source.ended != source.live
    assert (source.grab(200.0) is None) == source.ended


@pytest.mark.parametrize(("rate", "decoded"), [(5, 50), (10, 100), (15, 100), (29.97, 100), (60, 100)])
def test_ten_frames_a_second_are_due_at_most(rate, decoded):
    pace, rng = Pace(), np.random.default_rng(0)
    times = np.arange(0, 10, 1 / rate)
    assert sum(map(pace.due, times + rng.uniform(0, 0.01, len(times)))) == pytest.approx(decoded, abs=1)


def test_a_gap_is_not_made_up_for_with_a_burst():
    pace = Pace()
    assert [pace.due(time) for time in (0, 60, 60.03, 60.06, 60.1)] == [True, True, False, False, True]
