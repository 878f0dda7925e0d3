"""The whole path, from a film through the real reader and referee to the page."""

import re
import threading
from contextlib import contextmanager

import cv2
import pytest
from flask import request
from playwright.sync_api import expect

from companion.service.runner import Runner
from tests.support.serving import wait_for
from tools.browser import PHONE, launch
from tools.serving import Served
from tools.simulator.films.projector import RATE

pytestmark = pytest.mark.needs("chromium")


class FakeCamera:
    """Chromium's fake camera loops over a raw video file, reading it anew for each frame.

    This file holds one frame. Each time the phone sends one, the film and the table's clock move on by a frame, so a
    slow machine sees the game in slow motion instead of missing its turns.
    """

    def __init__(self, film, path):
        self.seconds = 1000.0
        self.rolling = False
        self.flags = (
            *("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"),
            f"--use-file-for-fake-video-capture={path}",
        )
        self._path = path
        self._frames = film.frames()
        self._show(next(self._frames), "wb")

    def move_on(self):
        if request.endpoint == "camera.frame":
            self.seconds += 1 / RATE
            if self.rolling:
                self._show_next()

    def _show_next(self):
        frame = next(self._frames, None)
        self.rolling = frame is not None
        if self.rolling:
            self._show(frame, "r+b")

    def _show(self, frame, mode):
        header = f"YUV4MPEG2 W{frame.shape[1]} H{frame.shape[0]} F{RATE}:1 Ip A1:1 C420jpeg\nFRAME\n"
        with self._path.open(mode) as file:
            file.write(header.encode() + cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420).tobytes())


@contextmanager
def following(service):
    runner = Runner(service)
    thread = threading.Thread(target=runner.run)
    thread.start()
    try:
        yield
    finally:
        runner.stop()
        thread.join()


@pytest.fixture(scope="module")
def camera(short_film, tmp_path_factory):
    return FakeCamera(short_film, tmp_path_factory.mktemp("camera") / "frame.y4m")


@pytest.fixture(scope="module")
def browser(playwright, camera):
    with launch(playwright, *camera.flags) as browser:
        yield browser


def test_serve_on_a_video_file_shows_the_rounds_final_score(tmp_path, short_film, screen):
    game = ("--game", "wordspiel", "--players", "Ann,Bob", "--rounds", 1, "--open-bluffs")
    with Served(tmp_path, "--source", short_film.path, *game) as server:
        server.wait_until_ready()
        computer = screen(re.search(r"http://\S+/", server.printed)[0])
        computer.sees("Time to count")
        computer.sees_totals(0, 8)
        computer.sees("ANIMAL", "#word")
        expect(computer.page.locator(".live-picture img")).to_be_visible()
        expect(computer.page.locator(".live-picture .label.lit text")).to_have_text(list("ANIMAL"))

        computer.open_sheet("Correct the letter K")
        assert computer.sheet.get_by_role("img").first.evaluate("picture => picture.decode().then(() => true)")
        computer.finish_sheet("X")
        assert server.report()["rounds"][0]["sequence"] == "BASXETEANIMAL"


def test_a_game_from_start_to_winner_through_a_phone_as_the_camera(dashboard, camera, screen):
    dashboard.service.clock = lambda: camera.seconds
    dashboard.app.before_request(camera.move_on)
    with following(dashboard.listen().service):
        computer = screen(dashboard.server.url + "new")
        computer.seat("Ann", "Bob")
        computer.house_rule("Rounds", 1)
        computer.page.get_by_role("radio", name="A camera on a stand").check()
        computer.open_sheet("A phone Scan a code, prop it up")
        computer.tap("Show the code")
        link = computer.page.locator("#link").text_content()
        computer.finish_sheet("Close")
        computer.tap("Play")
        computer.sees("Waiting for the camera")

        phone = screen(link, PHONE, ignore_https_errors=True)
        assert phone.page.url.startswith("https://")
        phone.tap("Start the camera")
        phone.sees("Sending the picture")
        asked = phone.page.evaluate("document.querySelector('video').srcObject.getTracks()[0].getConstraints()")
        assert asked == {"facingMode": "environment", "width": 1920, "height": 1080}
        computer.sees("Ann’s turn")
        camera.rolling = True
        wait_for(lambda: not camera.rolling or dashboard.game.finished, seconds=600)
        computer.tap("That’s right")
        computer.sees("Ann wins!")
        computer.sees_totals(0, 8)

        # A call takes the camera away, and the page asks for it again by itself.
        phone.page.evaluate("document.querySelector('video').srcObject.getTracks()[0].stop()")
        phone.page.wait_for_function("() => document.querySelector('video').srcObject.active")
        with phone.page.expect_response(lambda response: "/camera/frame" in response.url and response.ok):
            pass
