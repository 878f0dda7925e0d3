"""Builds an app that needs no Python, for this kind of computer, then tries it and packs it in dist/.

python -m tools.release.app     needs git and the package index; it installs PyInstaller for itself
"""

import json
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from tools.release.launch import ROOT, python_in
from tools.release.try_install import PIP, build_wheel, run, try_demo, try_replay

PYINSTALLER = "pyinstaller>=6.22,<7"
DIST = ROOT / "dist"
PICTURES = ROOT / "fixtures" / "images"
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
APP = "Table Companion.app" if SYSTEM == "macos" else "Table Companion"
PROGRAM = {"windows": "companion.exe", "macos": "Contents/MacOS/companion"}.get(SYSTEM, "companion")


def freeze(python: Path, scratch: Path) -> Path:
    """From what is installed beside that Python. Returns the app's folder."""
    folders = ("--distpath", scratch / "frozen", "--workpath", scratch / "work")
    recipe = shutil.copytree(Path(__file__).parent, scratch / "recipe") / "app.spec"  # so that no source is in reach
    run(python, "-I", "-m", "PyInstaller", "--log-level", "WARN", *folders, recipe, folder=scratch)
    return scratch / "frozen" / APP


def try_games(companion: Path, folder: Path) -> None:
    """Commands and the parts of a game are imported on first use, so one that was left out shows only then."""
    run(companion, "--version", folder=folder)
    run(companion, "--help", folder=folder)
    for label in json.loads((PICTURES / "labels.json").read_text(encoding="utf-8")):
        reading = run(companion, "read", PICTURES / label["file"], "--game", label["game"], "--json", folder=folder)
        if (sequence := json.loads(reading)["sequence"]) != label["sequence"]:
            sys.exit(f"The app read {label['file']} as {sequence}, not {label['sequence']}.")
    for deck in ("otto", "letters"):
        run(companion, "print", deck, "-o", f"{deck}.pdf", folder=folder)
    for language, word in (("en", "table"), ("nl", "tafel"), ("fr", "carte")):
        run(companion, "judge", word, "--language", language, folder=folder)
    print("read, print and judge work", flush=True)


def pack(app: Path, version: str) -> Path:
    """A zip file would lose the links and the permissions that the app needs outside Windows."""
    name = f"table-companion-{version}-{SYSTEM}-{platform.machine().lower()}"
    return Path(shutil.make_archive(str(DIST / name), "zip" if SYSTEM == "windows" else "gztar", app.parent, app.name))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        python, folder, wheel = python_in(scratch / "environment"), scratch / "spelavond bij Zoë", build_wheel(scratch)
        run(sys.executable, "-m", "venv", scratch / "environment", folder=scratch)
        run(python, *PIP, "install", "--prefer-binary", wheel, PYINSTALLER, folder=scratch)
        print("Freezing the app...", flush=True)
        frozen = freeze(python, scratch)
        shutil.rmtree(DIST / APP, ignore_errors=True)
        DIST.mkdir(exist_ok=True)
        app = Path(shutil.move(frozen, DIST / APP))
        folder.mkdir()
        try_games(app / PROGRAM, folder)
        try_replay(app / PROGRAM, python, folder)
        try_demo(app / PROGRAM, folder)
    archive = pack(app, version=wheel.name.split("-")[1])
    print(f"{archive}: {archive.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    if sys.argv[1:]:
        sys.exit(__doc__)
    main()
