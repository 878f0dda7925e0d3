"""Finds the system programs that some tests run."""

import os
import shutil
from functools import cache
from pathlib import Path

COMMANDS = {"chromium": ("chromium", "chromium-browser", "google-chrome", "chrome")}


def playwright_chromium() -> str | None:
    """The copy that `playwright install chromium` downloads."""
    caches = (
        os.environ.get("PLAYWRIGHT_BROWSERS_PATH"),
        Path.home() / ".cache/ms-playwright",
        Path.home() / "Library/Caches/ms-playwright",
        Path.home() / "AppData/Local/ms-playwright",
    )
    patterns = ("chromium-*/*/chrome", "chromium-*/*/chrome.exe", "chromium-*/*/*.app/Contents/MacOS/*")
    found = (path for folder in caches if folder for pattern in patterns for path in Path(folder).glob(pattern))
    return next(map(str, found), None)


@cache
def find_program(name: str) -> str | None:
    on_path = next(filter(None, map(shutil.which, COMMANDS.get(name, (name,)))), None)
    return on_path or (playwright_chromium() if name == "chromium" else None)
