"""The whole path, from a film through the real reader and referee to the page."""

import re
import threading
from contextlib import contextmanager

import cv2
import pytest
from playwright.sync_api import expect

from companion.session.runner import Runner
from tools.browser import PHONE, launch
from tools.serving import Served

pytestmark = pytest.mark.needs("chromium")

EVERY_SECOND_FRAME = 2


def frames_of(film):
    capture = cv2.VideoCapture(str(film))
    while (frame := capture.read()[1]) is not None:
        yield frame


def as_fake_camera(film, path):
    """Chromium plays raw video in a loop. Half the frames are enough, and halve the file."""
    with path.open("wb") as file:
        for number, frame in enumerate(frames_of(film)):
            if number == 0:
                file.write(f"YUV4MPEG2 W{frame.shape[1]} H{frame.shape[0]} F5:1 Ip A1:1 C420jpeg\n".encode())
            if number % EVERY_SECOND_FRAME == 0:
                file.write(b"FRAME\n" + cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420).tobytes())
    return f"--use-file-for-fake-video-capture={path}"


@contextmanager
def following(host):
    runner = Runner(host)
    thread = threading.Thread(target=runner.run)
    thread.start()
    try:
        yield
    finally:
        runner.stop()
        thread.join()


@pytest.fixture(scope="module")
def phone_browser(playwright, short_film, tmp_path_factory):
    video = tmp_path_factory.mktemp("camera") / "round.y4m"
    flags = ("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream", as_fake_camera(short_film, video))
    with launch(playwright, *flags) as browser:
        yield browser
    video.unlink()


def test_serve_on_a_video_file_shows_the_rounds_final_score(tmp_path, short_film, screen):
    game = ("--game", "wordspiel", "--players", "Ann,Bob", "--rounds", 1)
    with Served(tmp_path, "--source", short_film, *game) as server:
        server.wait_until_ready()
        computer = screen(re.search(r"http://\S+/", server.printed)[0])
        computer.sees("Ann wins!")
        computer.sees_totals(0, 8)
        computer.sees("ANIMAL", "#word")
        expect(computer.page.locator(".live-picture img")).to_be_visible()
        expect(computer.page.locator(".live-picture .label.lit text")).to_have_text(list("ANIMAL"))

        computer.open_sheet("Correct the letter K")
        assert computer.sheet.get_by_role("img").first.evaluate("picture => picture.decode().then(() => true)")
        computer.finish_sheet("X")
        assert server.report()["rounds"][0]["sequence"] == "BASXETEANIMAL"


def test_a_game_from_start_to_winner_through_a_phone_as_the_camera(dashboard, phone_browser, screen):
    with following(dashboard.listen().host):
        computer = screen(dashboard.server.url + "new")
        computer.seat("Ann", "Bob")
        computer.house_rule("Rounds", 1)
        computer.open_sheet("A phone Scan a code, prop it up")
        computer.tap("Show the code")
        link = computer.page.locator("#link").text_content()
        computer.finish_sheet("Close")
        computer.tap("Play")
        computer.sees("Waiting for the camera")

        phone = screen(link, PHONE, phone_browser, ignore_https_errors=True)
        assert phone.page.url.startswith("https://")
        phone.tap("Start the camera")
        phone.sees("Sending the picture")
        computer.sees("Ann wins!")
        computer.tap("That’s right")
        computer.sees_totals(0, 8)

        # A call takes the camera away, and the page asks for it again by itself.
        phone.page.evaluate("document.querySelector('video').srcObject.getTracks()[0].stop()")
        expect(phone.page.locator("video")).to_have_js_property("srcObject.active", True)
        with phone.page.expect_response(lambda response: "/camera/frame" in response.url and response.ok):
            pass


def test_a_photo_gives_a_verdict_and_then_a_rounds_score(dashboard, short_film, screen, tmp_path):
    *_, last = frames_of(short_film)
    photo = tmp_path / "table.jpg"
    photo.write_bytes(cv2.imencode(".jpg", last)[1].tobytes())
    phone = screen(dashboard.listen().server.url + "photo", PHONE)
    phone.page.set_input_files("[type=file]", photo)
    cards = phone.page.locator("[data-letter]")
    expect(cards).to_have_text(list("BASKETEANIMAL"))
    cards.nth(5).click()
    cards.nth(0).click()
    phone.sees("BASKET counts", "#photo-verdict")

    dashboard.begin("F", players=("Ann", "Bob"))
    phone.open(dashboard.server.url + "photo?what=hands").page.set_input_files("[type=file]", photo)
    phone.page.get_by_role("radio", name="Bob").check()
    phone.sees("Ann 0, Bob 13", "output")
    phone.tap("End the round on these counts")
    phone.sees_totals(0, 13)
