"""Whether games can be judged and kept."""

import shutil
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from calibration.camera_profile import CameraProfile
from calibration.deck_profile import DeckProfile
from calibration.profiles import Shelf
from companion.doctor.findings import Finding, Level, failure, fine, warning
from companion.errors import BadInput
from companion.store import Store
from companion.words import Judge

LEAST_FREE_MB = 200
KNOWN_WORDS = {"en": "TABLE", "nl": "TAFEL", "fr": "MOT"}


def check_words() -> Iterator[Finding]:
    try:
        whole = all(Judge(language).allows(word) for language, word in KNOWN_WORDS.items())
    except (BadInput, OSError, ValueError, sqlite3.Error):
        whole = False
    yield fine("words") if whole else failure(Level.FAULT, BadInput("doctor.no_words"), "reinstall")


def check_folder(folder: Path) -> Iterator[Finding]:
    try:
        Store(folder).close()
    except BadInput as error:
        if error.code != "store.in_use":
            yield failure(Level.FAULT, error)
            return
        yield fine("folder_in_use", folder=folder)
    else:
        free = shutil.disk_usage(folder).free // 10**6
        if free < LEAST_FREE_MB:
            yield warning("folder_nearly_full", "make_room", folder=folder, free=free)
        else:
            yield fine("folder", folder=folder, free=free // 1000)
    for fault in (
        *Shelf(folder / "profiles", "camera", CameraProfile.from_json).faults,
        *Shelf(folder / "profiles", "deck", DeckProfile.from_json).faults,
    ):
        yield failure(Level.WARNING, fault)
