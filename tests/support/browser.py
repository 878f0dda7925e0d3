"""A person at a screen, who finds things by what they say."""

import math
import time

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PATIENCE_MS = 120_000  # only there to end a test that has failed
DOUBLE_TAP_S, SAME_SPOT_PX = 0.55, 40  # a little more than the page allows


class Screen:
    def __init__(self, browser, device, **options):
        self.context = browser.new_context(**device, reduced_motion="reduce", **options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.sheet = self.page.locator("#sheet")
        self._touched = (0, 0), -math.inf
        self.faults = []  # errors in scripts, and whatever the content security policy refused
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", lambda line: "Content Security Policy" in line.text and self.faults.append(line.text))

    def open(self, url):
        self.page.goto(url)
        return self

    def control(self, name):
        place = self.sheet if self.sheet.is_visible() else self.page
        button, link = (place.get_by_role(role, name=name, exact=True) for role in ("button", "link"))
        return button.or_(link).first

    def tap(self, name):
        self.touch(self.control(name))

    def touch(self, thing):
        """No person taps something new on the same spot at once; the page would take it for a double tap."""
        spot, when = self._touched
        if math.dist(spot, here := _middle(thing)) < SAME_SPOT_PX:
            time.sleep(max(0, when + DOUBLE_TAP_S - time.monotonic()))
        thing.click()
        self._touched = here, time.monotonic()

    def open_sheet(self, name):
        self.tap(name)
        expect(self.sheet).to_be_visible()

    def finish_sheet(self, name):
        self.tap(name)
        expect(self.sheet).to_be_hidden()

    def sees(self, text, within="body"):
        expect(self.page.locator(within)).to_contain_text(text, use_inner_text=True)

    def key_in(self, letters):
        for letter in letters:
            self.touch(self.sheet.locator(f"[data-key='{letter}']"))

    def lay(self, button, letters):
        self.open_sheet(button)
        self.key_in(letters)
        self.finish_sheet("Enter")

    def seat(self, *names):
        for number, name in enumerate(names, 1):
            self.page.get_by_label(f"Player {number}").fill(name)

    def house_rule(self, label, value):
        if not (field := self.page.get_by_label(label, exact=True).and_(self.page.locator(":enabled"))).is_visible():
            self.page.get_by_text("House rules", exact=True).click()
        field.fill(str(value))

    def sees_totals(self, *totals):
        expect(self.page.locator(".score-sheet .total")).to_have_text([str(total) for total in totals])

    def sees_hands(self, *counts):
        expect(self.page.locator(".score-sheet .held")).to_have_text([str(count) for count in counts])


def accessibility_faults(page):
    """axe-core's serious findings: in the sheet if one is open, since the page behind it cannot be reached."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    return page.evaluate(
        """async () => {
          const part = document.querySelector("#sheet[open]") ?? document;
          const { violations } = await axe.run(part, { resultTypes: ["violations"] });
          const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
          return serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
        }"""
    )


def _middle(thing):
    thing.wait_for()
    x, y, width, height = thing.evaluate(
        """thing => {
          thing.scrollIntoViewIfNeeded?.();
          const { x, y, width, height } = thing.getBoundingClientRect();
          return [x, y, width, height];
        }"""
    )
    return x + width / 2, y + height / 2
