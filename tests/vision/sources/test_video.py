import subprocess
import sys
from contextlib import closing

import av
import cv2
import numpy as np
import pytest

from tests.support.sources import HEIGHT, WIDTH, number_of, numbered, retime, tag_quarter_turn, write_video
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


@pytest.mark.parametrize("rate", [2, 5, 30])
@pytest.mark.parametrize(
    ("name", "codec"), [("game.mp4", "libx264"), ("game.mpegts", "libx264"), ("game.avi", "mpeg4")]
)
def test_frames_are_timed_from_zero_whatever_the_rate_and_the_container(tmp_path, name, codec, rate):
    video, played = play(write_video(tmp_path / name, rate=rate, codec=codec))
    assert [frame.time for frame in played] == pytest.approx(np.arange(20) / rate, abs=1e-3)
    assert not video.cut_short


def test_it_plays_where_opencv_has_no_ffmpeg(tmp_path, monkeypatch):
    """As its wheels for Intel Macs and for Windows on ARM have none."""
    unopened = cv2.VideoCapture()
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: unopened)
    assert len(play(write_video(tmp_path / "game.mp4"))[1]) == 20


def test_an_iphones_hdr_film_is_not_tone_mapped(tmp_path):
    hlg = {"color_trc": 18, "color_primaries": 9, "colorspace": 9}
    path = write_video(tmp_path / "IMG_0001.mov", codec="libx265", pixels="yuv420p10le", **hlg)
    assert [number_of(frame.image) for frame in play(path)[1]] == list(range(20))


def test_damage_in_the_middle_costs_only_those_frames(tmp_path):
    path = write_video(tmp_path / "game.mp4", count=100, codec="libx264", gop_size=10)
    data = bytearray(path.read_bytes())
    middle = (data.index(b"mdat") + 2 * data.index(b"moov")) // 3
    data[middle : middle + 150] = bytes(150)
    path.write_bytes(data)
    played = play(path)[1]
    assert (80 < len(played) < 100, played[-1].time) == (True, pytest.approx(9.9))


@pytest.mark.parametrize("name", ["spel één, 游戏.mp4", "100%d sure.mp4", "-a b.MP4"])
def test_any_name_will_do(tmp_path, name):
    video, played = play(write_video(tmp_path / name))
    assert [number_of(frame.image) for frame in played] == list(range(20))
    assert (video.seconds, video.cut_short) == (pytest.approx(2), False)


def test_a_video_that_was_cut_short_plays_as_far_as_it_goes_and_says_so(tmp_path):
    path = write_video(tmp_path / "game.avi", count=100, codec="mjpeg", pixels="yuvj420p")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    video, played = play(path)
    assert 30 < len(played) < 60
    assert video.cut_short


def write_with_sound(path, seconds_of_sound, trimmed=0):
    """Five seconds of pictures, less the first `trimmed` frames."""
    with av.open(str(path), "w") as container:
        video, audio = (
            container.add_stream("mpeg4", 10),
            container.add_stream("aac", 8000) if seconds_of_sound else None,
        )
        video.height, video.width = numbered(0).shape[:2]
        if audio:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * seconds_of_sound), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            container.mux([*audio.encode(silence), *audio.encode()])
        for number in range(50):
            frame = av.VideoFrame.from_ndarray(numbered(number), format="bgr24")
            frame.pts = number - trimmed
            container.mux(video.encode(frame))
        container.mux(video.encode())
    return path


@pytest.mark.parametrize("name", ["game.mp4", "game.mkv"])
@pytest.mark.parametrize(("trimmed", "sound"), [(30, 0), (0, 9)])
def test_a_trimmed_film_or_a_longer_sound_is_not_taken_for_one_cut_short(tmp_path, name, trimmed, sound):
    video, played = play(write_with_sound(tmp_path / name, sound, trimmed))
    assert played and not video.cut_short


@pytest.mark.parametrize("sound", [0, 5, 9])
def test_a_matroska_film_that_was_cut_short_says_so_with_or_without_sound(tmp_path, sound):
    path = write_with_sound(tmp_path / "game.mkv", sound)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    video, played = play(path)
    assert 0 < len(played) < 40 and video.cut_short


def test_a_film_with_a_logarithmic_curve_is_decoded(tmp_path):
    played = play(write_video(tmp_path / "log.mp4", codec="libx264", color_trc=9))[1]
    assert [number_of(frame.image) for frame in played] == list(range(20))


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


def test_a_macs_warning_about_two_ffmpegs_is_not_shown_and_later_errors_are():
    script = """
import os, sys
import cv2, numpy
def warn(event, arguments):  # as the Objective-C runtime does, past Python
    if event == "import" and arguments[0] == "av":
        os.write(2, b"objc[1]: Class AVFFrameReceiver is implemented in both")
        print("warned")
sys.addaudithook(warn)
sys.platform = "darwin"
import vision.sources.cameras, vision.sources.stream, vision.sources.video
os.write(2, b"a later error")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("warned\n", "a later error")


def test_tags_that_are_not_utf8_do_no_harm(tmp_path):
    path = write_video(tmp_path / "game.avi")
    path.write_bytes(path.read_bytes().replace(b"Lavf", b"Zo\xeb!"))
    assert len(play(path)[1]) == 20
