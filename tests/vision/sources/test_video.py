import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from tests.support.sources import HEIGHT, WIDTH, number_of, retime, tag_quarter_turn, write_video
from vision.errors import VisionError
from vision.sources.source import frames
from vision.sources.video import VideoFile


def play(path):
    with closing(VideoFile(path)) as video:
        video.open()
        return video, list(frames(video, a_second=1e6))


def test_a_rotation_tag_is_applied(tmp_path):
    tag_quarter_turn(path := write_video(tmp_path / "phone.mp4"))
    image = play(path)[1][0].image
    assert image.shape == (WIDTH, HEIGHT, 3)
    assert image[:12, -12:].min() > 200


def test_a_variable_rate_keeps_its_times(tmp_path):
    retime(path := write_video(tmp_path / "phone.mp4"), [(10, 1), (10, 3)])
    assert np.diff([frame.time for frame in play(path)[1]]) == pytest.approx([0.1] * 10 + [0.3] * 9)


def test_time_goes_on_where_the_files_own_stands_still(tmp_path):
    retime(path := write_video(tmp_path / "phone.mp4"), [(15, 1), (5, 0)])
    times = [frame.time for frame in play(path)[1]]
    assert len(times) == 20
    assert (np.diff(times) > 0).all()


@pytest.mark.parametrize("name", ["spel één, 游戏.mp4", "100%d sure.mp4", "-a b.MP4"])
def test_any_name_will_do(tmp_path, name):
    video, played = play(write_video(tmp_path / name))
    assert [number_of(frame.image) for frame in played] == list(range(20))
    assert (video.seconds, video.cut_short) == (pytest.approx(2), False)


def test_a_video_that_was_cut_short_plays_as_far_as_it_goes_and_says_so(tmp_path):
    path = write_video(tmp_path / "game.avi", count=100, codec="MJPG")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    video, played = play(path)
    assert 30 < len(played) < 60
    assert video.cut_short


BAD = {
    "empty.mp4": (lambda good: b"", "empty"),
    "notes.txt": (lambda good: b"Ann play UN\n" * 500, "not_a_video"),
    "noise.mp4": (lambda good: np.random.default_rng(0).bytes(5000), "not_a_video"),
    "half.mp4": (lambda good: good[: len(good) // 2], "broken_video"),
    "hälft.mp4": (lambda good: good[: len(good) // 2], "broken_video"),
}


@pytest.fixture
def bad_videos(tmp_path):
    good = write_video(tmp_path / "good.mp4").read_bytes()
    for name, (spoil, _) in BAD.items():
        (tmp_path / name).write_bytes(spoil(good))
    return {tmp_path / name: code for name, (_, code) in BAD.items()} | {tmp_path: "folder", tmp_path / "no": "missing"}


def test_what_is_no_video_is_refused_with_the_cause(bad_videos):
    for path, code in bad_videos.items():
        with pytest.raises(VisionError) as refusal:
            play(path)
        assert (refusal.value.code, str(refusal.value.values["name"])) == (f"sources.{code}", str(path))


def test_ffmpeg_says_nothing_of_its_own(bad_videos):
    script = """
import contextlib, sys
from vision.errors import VisionError
from vision.sources.video import VideoFile
for path in sys.argv[1:]:
    with contextlib.suppress(VisionError):
        VideoFile(path).open()
"""
    done = subprocess.run([sys.executable, "-c", script, *bad_videos], capture_output=True, check=True)
    assert done.stdout + done.stderr == b""
