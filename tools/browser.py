"""Starts the system's Chromium for the tests and the screenshots, able to reach this computer and nothing else."""

import os

from playwright.sync_api import Browser, Playwright

from tools.release.programs import find_program

SETTING = "COMPANION_CHROMIUM"  # the path of a Chromium that is not on PATH
OFFLINE = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1366, "height": 800}}


def launch(playwright: Playwright, *flags: str) -> Browser:
    path = os.environ.get(SETTING) or find_program("chromium")
    return playwright.chromium.launch(executable_path=path, args=[*OFFLINE, "--disable-gpu", *flags])
