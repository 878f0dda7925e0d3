"""Makes the pictures in docs/pictures, and the README's animation of the demo: `python -m tools.screenshots`."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import PIL.Image
from playwright.sync_api import Browser, Page, sync_playwright

from companion.camera.state import Status
from companion.service.service import Service
from companion.store import Store
from companion.web.app import create_app
from companion.web.server import Server
from tools.browser import DESKTOP, PHONE, launch
from vision.sources.source import frames

FOLDER = Path(__file__).parent.parent / "docs" / "pictures"
PATIENCE_MS = 300_000
SHOWN_S = (53.6, 68.0)  # of the demo's film: by then the spiral has come round
BETWEEN_SHOTS_S = 0.4
SHOT_MS, LAST_SHOT_MS = 250, 2000
ANIMATION_WIDTH = 960
TV = {"viewport": {"width": 960, "height": 540}}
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


@dataclass
class Clock:
    """It stands still while a picture is taken, so a slow computer makes the same pictures."""

    now: float = 0.0

    def __call__(self) -> float:
        return self.now


CLOCK = Clock()


@contextmanager
def dashboard() -> Iterator[tuple[Service, str]]:
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as store:
        service = Service(store, CLOCK)
        server = Server(create_app(service), service.data_dir, port=0)
        server.start()
        try:
            yield service, server.url
        finally:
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
    service.games.resume(service.archive.import_record(record.encode(), "record"))


def follow_demo(service: Service) -> Iterator[None]:
    """Stops at each moment that the animation shows."""
    choice, (due, end) = service.feed.choice, SHOWN_S
    assert choice
    service.feed.report(choice, Status.WATCHING)
    with closing(choice.source) as film:
        film.open()
        for frame in frames(film):
            if frame.time > end:
                return
            CLOCK.now = frame.time
            service.camera.step(frame, choice)
            if frame.time >= due:
                due += BETWEEN_SHOTS_S
                yield


def the_demo(browser: Browser, service: Service, url: str) -> None:
    service.games.start_demo()
    shots = []
    with screen(browser, url, DESKTOP) as page:
        for _ in follow_demo(service):
            for answer in ("**/live?*", "**/live?*", "**/picture.jpg"):  # the first may be from before this frame
                with page.expect_response(answer):
                    pass
            shots.append(shoot(page))
    service.games.put_away()
    save("table", shots[-1])
    for shot in shots:
        shot.thumbnail((ANIMATION_WIDTH, ANIMATION_WIDTH), PIL.Image.Resampling.LANCZOS)
    durations = [SHOT_MS] * (len(shots) - 1) + [LAST_SHOT_MS]
    shots[0].save(FOLDER / "demo.webp", append_images=shots[1:], duration=durations, quality=60, minimize_size=True)


def the_start(browser: Browser, service: Service, url: str) -> None:
    with screen(browser, f"{url}new", {"viewport": {"width": 1200, "height": 1225}}) as page:
        for number, name in enumerate(("Ann", "Bob", "Cy"), 1):
            page.get_by_label(f"Player {number}").fill(name)
        page.get_by_role("radio", name="A phone in the hand").check()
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


def the_scoreboard(browser: Browser, service: Service, url: str) -> None:
    put_on_table(service, OTTO)
    with screen(browser, f"{url}tv", TV) as page:
        save("tv", shoot(page))


def an_otto_game(browser: Browser, service: Service, url: str) -> None:
    put_on_table(service, OTTO)
    with screen(browser, url, DESKTOP, color_scheme="dark") as page:
        save("otto", shoot(page))


def main() -> None:
    with sync_playwright() as playwright, launch(playwright) as browser, dashboard() as (service, url):
        for scene in (the_start, the_demo, the_phones, the_scoreboard, an_otto_game):
            scene(browser, service, url)


if __name__ == "__main__":
    main()
