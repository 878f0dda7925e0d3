"""Streams, pushed frames, and choosing among the sources."""

from contextlib import closing
from functools import partial
from itertools import count

import pytest

from companion.web.server.certificate import certificate_for
from tests.support.sources import jpeg, network_camera, number_of, numbered
from vision.errors import VisionError
from vision.sources.choose import choose_source
from vision.sources.pushed import PushedFrames
from vision.sources.source import frames
from vision.sources.stills import Stills
from vision.sources.stream import Stream
from vision.sources.video import VideoFile
from vision.sources.webcam import Webcam


@pytest.mark.parametrize("stalls", [False, True])
def test_a_stream_that_stops_or_stalls_is_lost_and_can_be_opened_again(stalls):
    with network_camera(then_stall=stalls) as url, closing(Stream(url, patience=1.5)) as stream:
        stream.open()
        with pytest.raises(VisionError, match="lost"):
            list(frames(stream))
        stream.open()
        stream.grab(1.0)
        assert number_of(stream.decode().image) == 0


def test_an_address_without_video_is_refused_and_its_password_is_not_repeated():
    with network_camera() as url:
        page = url.replace("/video", "/index.html")
        with pytest.raises(VisionError, match="no_stream") as refusal:
            Stream(page.replace("://", "://ann:secret@") + "?key=secret").open()
    assert refusal.value.values == {"name": page}


def test_a_phone_apps_own_certificate_is_accepted(tmp_path):
    certificate = certificate_for("IP Webcam", tmp_path / "self-signed.pem")
    with network_camera(certificate=certificate) as url, closing(Stream(url)) as stream:
        stream.open()
        stream.grab(1.0)
        assert (url[:6], number_of(stream.decode().image)) == ("https:", 0)


def test_a_slow_stream_opens_on_its_first_frames():
    with network_camera(rate=2) as url, closing(Stream(url)) as stream:
        stream.open()
        for number in range(3):
            stream.grab(1.0)
            assert number_of(stream.decode().image) == number


def test_a_camera_that_sends_each_boundary_after_its_picture_is_read():
    with network_camera(boundary_last=True) as url, closing(Stream(url)) as stream:
        stream.open()
        stream.grab(1.0)
        assert number_of(stream.decode().image) == 0


@pytest.mark.parametrize("secure", [False, True])
def test_a_camera_is_reached_directly_though_a_proxy_is_set(monkeypatch, tmp_path, secure):
    certificate = certificate_for("IP Webcam", tmp_path / "self-signed.pem") if secure else None
    with network_camera(certificate=certificate) as url, network_camera() as proxy, closing(Stream(url)) as stream:
        monkeypatch.setenv("http_proxy", proxy.removesuffix("/video"))  # it refuses whatever it is asked to pass on
        monkeypatch.setenv("no_proxy", "")
        stream.open()


def test_a_stream_that_repeats_one_frame_is_frozen():
    with network_camera(picture=lambda _: numbered(3)) as url, closing(Stream(url)) as stream:
        stream.open()
        with pytest.raises(VisionError, match="frozen"):
            list(frames(stream, partial(next, count())))


def test_a_camera_that_wants_a_password_is_not_blamed_on_the_network():
    with network_camera() as url, pytest.raises(VisionError, match="stream_password"):
        Stream(url.replace("/video", "/locked")).open()


def test_an_address_of_another_kind_is_refused():
    with pytest.raises(VisionError, match="unknown_scheme"):
        choose_source("file://game.mp4")


def test_a_slow_reader_gets_the_newest_pushed_frame_and_each_only_once():
    phone = PushedFrames()
    for number in range(5):
        phone.push(jpeg(numbered(number)))
    assert phone.grab(1.0) == 1.0
    assert number_of(phone.decode().image) == 4
    assert phone.grab(1.1) is None


def test_a_phone_may_take_its_time_to_join_but_is_missed_when_it_stops():
    phone = PushedFrames()
    assert phone.grab(500.0) is None
    phone.push(jpeg(numbered(0)))
    phone.grab(501.0)
    with pytest.raises(VisionError, match="phone_silent"):
        phone.grab(507.0)
    phone.open()
    phone.push(jpeg(numbered(1)))
    assert phone.grab(520.0) == 520.0


def test_the_sender_hears_of_a_frame_that_is_no_picture():
    with pytest.raises(VisionError, match="not_a_picture"):
        PushedFrames().push(b"hello")


@pytest.mark.parametrize(
    ("text", "kind"), [("0", Webcam), ("browser", PushedFrames), ("2.mp4", VideoFile), ("table.HEIC", Stills)]
)
def test_what_was_typed_chooses_the_source(text, kind):
    assert type(choose_source(text)) is kind


def test_a_folder_of_pictures_is_shown_in_the_order_of_their_numbers(tmp_path):
    for number in (10, 2, 1):
        (tmp_path / f"turn {number}.jpg").write_bytes(jpeg(numbered(number)))
    (tmp_path / "._turn 1.jpg").write_bytes(b"what macOS leaves on a memory stick")
    source = choose_source(str(tmp_path))
    source.open()
    assert [number_of(frame.image) for frame in frames(source)][::30] == [1, 2, 10]
