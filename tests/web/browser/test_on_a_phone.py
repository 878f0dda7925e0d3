"""Speech, the wake lock and the phone's camera, against stand-ins that behave as Safari does; and being shut out."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tools.browser import PHONE

pytestmark = pytest.mark.needs("chromium")

SAFARI = Path(__file__).with_name("safari.js")
ALBERT, EDDY = "com.apple.speech.synthesis.voice.Albert", "com.apple.eloquence.en-US.Eddy"


@pytest.fixture
def iphone(dashboard, screen):
    """Opens a page on a phone that has scanned the code."""

    def open_page(path):
        server = dashboard.listen().server
        server.invite()
        phone = screen("about:blank", PHONE)
        phone.context.add_init_script(path=SAFARI)
        return phone.open(server.phone_link).open(server.phone_link.partition("/join")[0] + path)

    return open_page


def until(phone, condition):
    phone.page.wait_for_function(f"() => {condition}")


def voice(name, uri=None, lang="en-US", local=True, default=False):
    return {"name": name, "voiceURI": uri or name, "lang": lang, "localService": local, "default": default}


VOICES = {
    "Safari, where all are the default": (
        [voice("Albert", ALBERT, default=True), voice("Eddy", EDDY, default=True), voice("Rishi", default=True)],
        "Rishi",
    ),
    "Chrome on a Mac": ([voice("Albert"), voice("Bad News"), voice("Flo (English (US))"), voice("Aaron")], "Aaron"),
    "names in another language": ([voice("Mauvaises nouvelles"), voice("Daniel", lang="en-GB")], "Daniel"),
    "the owner's choice": ([voice("Daniel"), voice("Zoe", default=True)], "Zoe"),
    "one that is online": ([voice("Google", local=False, default=True), voice("Xander", lang="nl-NL")], None),
}


def test_turns_are_spoken_by_a_clear_local_voice_and_heard_past_the_silent_switch(dashboard, iphone):
    dashboard.begin("F", hand=20)
    phone = iphone("/table")
    phone.page.locator("#sound").click()
    expect(phone.page.locator("#sound")).to_have_attribute("data-state", "on")
    for case, (voices, chosen) in VOICES.items():
        phone.page.evaluate("voices => Object.assign(safari, {voices, spoken: [], chimes: []})", voices)
        dashboard.post("/table/moves/draw")
        until(phone, "safari.chimes.length")
        spoken = [line["voice"] for line in phone.page.evaluate("safari.spoken") if "draws" in line["text"]]
        assert spoken == ([chosen] if chosen else []), case
        assert set(phone.page.evaluate("safari.chimes")) == {"heard"}
    phone.page.locator("#sound").click()
    assert phone.page.evaluate("navigator.audioSession.type") == "auto"


def test_the_screen_is_held_from_the_first_tap_and_again_after_it_was_hidden(dashboard, iphone):
    dashboard.begin("F")
    phone = iphone("/table")
    until(phone, "safari.locksRefused === 1")
    for _ in range(2):
        phone.page.locator("#headline").click()
    until(phone, "safari.locks() === 1")
    phone.page.evaluate("safari.hide(true)")
    assert phone.page.evaluate("safari.locks()") == 0
    phone.page.evaluate("safari.hide(false)")
    until(phone, "safari.locks() === 1")


@pytest.mark.parametrize("ending", ["unmutes", "stays muted"])
def test_the_camera_comes_back_after_a_call_without_asking_again(dashboard, iphone, ending):
    dashboard.service.sources.choose("browser")
    phone = iphone("/camera/lens")
    phone.tap("Start the camera")
    phone.sees("Sending the picture")
    phone.page.evaluate("safari.call(true)")
    phone.sees("A call or another app has the camera")
    assert phone.page.evaluate("[safari.prompts, safari.track.readyState]") == [1, "live"]
    if ending == "unmutes":
        phone.page.evaluate("safari.call(false)")
    else:
        phone.tap("Start the camera")
    phone.sees("Sending the picture")
    assert phone.page.evaluate("safari.prompts") == (1 if ending == "unmutes" else 2)


def test_the_camera_keeps_the_lens_that_was_chosen_and_the_table_leads_back_to_it(dashboard, iphone):
    dashboard.begin("F").service.sources.choose("browser")
    phone = iphone("/camera/lens")
    phone.tap("Start the camera")
    phone.page.get_by_label("Lens").select_option("Wide")
    until(phone, "safari.lens === 'Wide'")
    phone.sees("Sending the picture")
    phone.tap("Table")
    assert "Back to filming" not in dashboard.read("/table")
    expect(phone.control("Back to filming")).to_have_attribute("href", dashboard.server.camera_link)
    phone.open(phone.page.url.replace("/table", "/camera/lens")).sees("Sending the picture")
    assert phone.page.evaluate("safari.lens") == "Wide"


@pytest.mark.parametrize("path", ["/table", "/home", "/camera/lens"])
def test_a_phone_that_is_shut_out_is_told_to_scan_the_code(dashboard, iphone, path):
    dashboard.begin("F", "UN")
    dashboard.service.sources.choose("browser")
    phone = iphone(path)
    if "lens" in path:
        phone.tap("Start the camera")
        phone.sees("Sending the picture")
    dashboard.post("/phones/dismiss")
    expect(phone.page.get_by_role("heading", name="Scan the code to join")).to_be_visible()
    assert phone.page.evaluate("innerWidth") == PHONE["viewport"]["width"]
    assert "Ann" not in phone.page.content()


def test_so_is_one_that_cannot_reach_the_computer_until_it_can_again(dashboard, iphone):
    dashboard.begin("F", "UN")
    phone = iphone("/table")
    phone.page.clock.install()
    phone.context.set_offline(True)
    expect(phone.page.locator("#offline")).to_be_visible()
    advice = phone.page.get_by_role("heading", name="Scan the code again")
    expect(advice).to_be_hidden()
    phone.page.clock.fast_forward(20_000)
    expect(advice).to_be_visible()
    phone.context.set_offline(False)
    expect(advice).to_be_hidden()
