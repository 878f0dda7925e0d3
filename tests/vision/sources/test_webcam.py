import itertools
from types import SimpleNamespace

import cv2
import pytest

from tests.support.sources import FakeDevice, fake_webcam
from vision.errors import VisionError
from vision.sources import cameras
from vision.sources.cameras import Route, list_cameras
from vision.sources.source import frames


def opened(*devices, **options):
    webcam = fake_webcam(devices, **options)
    webcam.open()
    return webcam


def watch(webcam, start, seconds):
    return list(itertools.islice(frames(webcam, itertools.count(start, 1 / 30).__next__), 10 * seconds))


def test_it_asks_for_mjpg_at_1080p_and_leaves_exposure_alone():
    device = FakeDevice()
    webcam = opened(device)
    assert set(device.settings) == {cv2.CAP_PROP_FOURCC, cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT}
    assert (webcam.encoding, device.settings[cv2.CAP_PROP_FRAME_HEIGHT]) == ("MJPG", 1080)
    assert webcam.needs_main_thread


@pytest.mark.parametrize(("rates", "width"), [({1920: 1}, 1280), ({1920: 1, 1280: 2}, 1920), ({1920: -1}, 1920)])
def test_a_size_that_crawls_is_given_up_if_another_runs(rates, width):
    device = FakeDevice(rates=rates)
    opened(device)
    assert device.opened
    assert device.settings[cv2.CAP_PROP_FRAME_WIDTH] == width


def test_it_falls_back_on_the_next_backend():
    assert len(watch(opened(FakeDevice(backends=(2,))), 0, 1)) == 10


def test_every_frame_is_grabbed_and_a_third_decoded():
    device = FakeDevice()
    watch(opened(device), 0, 10)
    assert (device.grabbed, device.decoded) == pytest.approx((300, 100), abs=2)


@pytest.mark.parametrize(("platform", "system"), [("darwin", "macos"), ("win32", "windows"), ("linux", "linux")])
def test_a_refusal_says_where_to_allow_the_camera(platform, system):
    with pytest.raises(VisionError, match=f"sources.refused_{system}"):
        opened(FakeDevice(backends=()), platform=platform)


def test_a_missing_camera_is_told_from_having_none():
    with pytest.raises(VisionError, match="no_cameras"):
        opened()
    with pytest.raises(VisionError, match=r"no_such_camera.*0 \(Table cam\)"):
        opened(FakeDevice(), choice=3)


def test_a_camera_is_found_again_by_name_when_the_numbers_swap():
    devices = [FakeDevice("Lid"), FakeDevice("Table cam")]
    webcam = fake_webcam(devices, choice=1)
    webcam.open()
    devices.reverse()
    webcam.open()
    assert [device.name for device in devices if device.opened] == ["Table cam"]


def test_an_unplugged_camera_is_lost_and_no_other_is_taken_for_it():
    devices = [FakeDevice("Table cam"), FakeDevice("Lid")]
    webcam = fake_webcam(devices)
    webcam.open()
    devices.pop(0).unplugged = True
    with pytest.raises(VisionError, match="lost"):
        webcam.grab(1.0)
    with pytest.raises(VisionError, match="no_such_camera"):
        webcam.open()


def test_a_frozen_picture_is_reported_until_it_moves_again():
    device = FakeDevice()
    webcam = opened(device)
    device.frozen = True
    watch(webcam, 0, 4)
    with pytest.raises(VisionError, match="frozen"):
        watch(webcam, 4, 2)
    webcam.open()
    with pytest.raises(VisionError, match="frozen"):
        watch(webcam, 7, 1)
    device.frozen = False
    webcam.open()
    assert len(watch(webcam, 9, 8)) == 80


def test_a_torn_frame_is_skipped_but_a_run_of_them_is_reported():
    device = FakeDevice()
    webcam = opened(device)
    device.torn = 2
    assert len(watch(webcam, 0, 1)) == 10
    device.torn = 50
    with pytest.raises(VisionError, match="bad_frame"):
        watch(webcam, 1, 1)


def test_windows_cameras_are_listed_once_with_directshow_first(monkeypatch):
    names = {cv2.CAP_DSHOW: ["Lid", "C920", "C920"], cv2.CAP_MSMF: ["C920", "C920", "Lid"]}
    monkeypatch.setattr(
        cameras,
        "enumerate_cameras",
        lambda backend: [SimpleNamespace(index=k, name=name) for k, name in enumerate(names[backend])],
    )
    found = list_cameras("win32")
    assert [camera.name for camera in found] == ["Lid", "C920", "C920 (2)"]
    assert found[0].routes == (Route(0, cv2.CAP_DSHOW), Route(2, cv2.CAP_MSMF))
