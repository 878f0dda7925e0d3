"""Makes the pictures in docs/pictures: `python -m tools.screenshots`. The headline one is of the demo."""

import io
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import PIL.Image
from playwright.sync_api import Browser, Page, sync_playwright

from companion.camera.state import Status
from companion.service.runner import Runner
from companion.service.service import Service
from companion.session.snapshot import Snapshot
from companion.store import Store
from companion.web.app import create_app
from companion.web.server import Server
from tools.browser import DESKTOP, PHONE, launch

FOLDER = Path(__file__).parent.parent / "docs" / "pictures"
PATIENCE_MS = 300_000
DEMO_CARDS = 17  # enough for the spiral to come round
GAP = 24
PAGE_COLOUR = "#f5ecd9"

WORDSPIEL = "game wordspiel\nplayers Ann, Bob, Cy\nstart F\nAnn play UN\nBob play ITE\nCy play ND\nAnn play ONT\n"
OTTO = """game otto
players Ann, Bob, Cy
start AI-ER
Ann play ST2-RS@-2 STAIRS
Bob play ?G-NO@6
Cy pass
Ann play HT3-SE@8
"""


@contextmanager
def dashboard() -> Iterator[tuple[Service, str]]:
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as store:
        service = Service(store)
        server, runner = Server(create_app(service), service.data_dir, port=0), Runner(service)
        following = threading.Thread(target=runner.run)
        server.start()
        following.start()
        try:
            yield service, server.url
        finally:
            runner.stop()
            following.join()
            server.stop()


@contextmanager
def screen(browser: Browser, url: str, device: dict[str, Any], **options: Any) -> Iterator[Page]:
    with browser.new_context(**device, reduced_motion="reduce", **options) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.goto(url)
        page.get_by_role("heading", level=1).click()  # a tap unlocks the sound
        yield page


def shoot(page: Page) -> PIL.Image.Image:
    return PIL.Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def save(name: str, *shots: PIL.Image.Image) -> None:
    """Side by side, in 256 colours, which keeps the repository small."""
    width = sum(shot.width + GAP for shot in shots) - GAP
    picture = PIL.Image.new("RGB", (width, shots[0].height), PAGE_COLOUR)
    for index, shot in enumerate(shots):
        picture.paste(shot, (index * (shot.width + GAP), 0))
    FOLDER.mkdir(exist_ok=True)
    picture.quantize(method=PIL.Image.Quantize.MAXCOVERAGE, kmeans=2, dither=PIL.Image.Dither.NONE).save(
        FOLDER / f"{name}.png", optimize=True
    )


def put_on_table(service: Service, record: str) -> None:
    service.resume(service.archive.import_record(record.encode(), "record"))


def is_worth_a_picture(snapshot: Snapshot) -> bool:
    cards = snapshot.view.cards
    still = snapshot.status is Status.WATCHING and not any(card.covered for card in cards)
    return snapshot.status is Status.ENDED or (still and len(cards) >= DEMO_CARDS)


def the_demo(browser: Browser, service: Service, url: str) -> None:
    with screen(browser, url, DESKTOP) as page:
        page.get_by_role("button", name="Watch the demo").click()
        page.get_by_role("heading", level=1).filter(has_text="turn").click()
        while not is_worth_a_picture(service.snapshot()):
            time.sleep(0.05)
        with service.calibrator():  # no frame is followed meanwhile, so the page catches up with this one
            page.locator(".label").nth(len(service.snapshot().view.cards) - 1).wait_for(state="attached")
            for _ in range(3):
                with page.expect_response("**/picture.jpg"):
                    pass
            save("table", shoot(page))
    service.put_away()


def the_start(browser: Browser, service: Service, url: str) -> None:
    with screen(browser, f"{url}new", {"viewport": {"width": 1200, "height": 1010}}) as page:
        for number, name in enumerate(("Ann", "Bob", "Cy"), 1):
            page.get_by_label(f"Player {number}").fill(name)
        page.get_by_text("No camera: you tap the turns").click()
        save("start", shoot(page))


def the_phones(browser: Browser, service: Service, url: str) -> None:
    put_on_table(service, WORDSPIEL)
    with screen(browser, url, PHONE) as light, screen(browser, url, PHONE, color_scheme="dark") as dark:
        table = shoot(light)
        light.get_by_role("link", name="Correct the letter E").click()
        light.get_by_text("should be").wait_for()
        correction = shoot(light)
        dark.get_by_role("button", name="Challenge").click()
        dark.get_by_text("The word falls", exact=True).wait_for()
        save("phones", table, shoot(dark), correction)


def an_otto_game(browser: Browser, service: Service, url: str) -> None:
    put_on_table(service, OTTO)
    with screen(browser, url, DESKTOP, color_scheme="dark") as page:
        save("otto", shoot(page))


def main() -> None:
    with sync_playwright() as playwright, launch(playwright) as browser, dashboard() as (service, url):
        for scene in (the_start, the_demo, the_phones, an_otto_game):
            scene(browser, service, url)


if __name__ == "__main__":
    main()
