"""Installs the product in a clean environment, and runs the demo and `replay` from another folder.

python -m tools.release.try_install wheel     a wheel built from the tracked files
python -m tools.release.try_install git       pip install git+file://..., which takes the last commit
python -m tools.release.try_install oldest    the wheel on the lower bound of every dependency, then all the tests
"""

import json
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import tomllib
import urllib.request
import zipfile
from pathlib import Path
from typing import Any

from tools.release.launch import ROOT, python_in

PACKAGES = ("companion", "vision", "calibration")
PIP = ("-m", "pip", "--disable-pip-version-check", "--quiet")
DEMO_PATIENCE = 120  # seconds
DEMO = """
import json
from companion.service import demo
print(json.dumps([str(demo.FILM), demo.header().game, ",".join(demo.header().players)]))
"""


def run(*command: str | Path, folder: Path) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def build_wheel(scratch: Path) -> Path:
    """From a copy, so that no old build folder or stray file gets in. Fails if the wheel lacks a file of a package."""
    tracked = run("git", "ls-files", "-z", folder=ROOT).split("\0")[:-1]
    for name in tracked:
        (scratch / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, scratch / "source" / name)
    run(sys.executable, *PIP, "wheel", "--no-deps", "--wheel-dir", scratch, scratch / "source", folder=scratch)
    wheel = next(scratch.glob("*.whl"))
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    if differing := shipped ^ {name for name in tracked if name.split("/")[0] in PACKAGES}:
        sys.exit(f"The wheel and the source differ in: {', '.join(sorted(differing))}")
    print(f"{wheel.name}: {len(shipped)} files, {wheel.stat().st_size / 1e6:.1f} MB", flush=True)
    return wheel


def lower_bounds() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [re.sub(r">=([\d.]+)(,<[\d.]+)?", r"==\1", requirement) for requirement in project["dependencies"]]


def turns_in(report: dict[str, Any]) -> int:
    return sum(len(played["turns"]) for played in report["rounds"])


def try_replay(companion: Path, python: Path, folder: Path) -> None:
    """`python` has the product installed, and says where the demo's film is."""
    film, game, players = json.loads(run(python, "-c", DEMO, folder=folder))
    copy = shutil.copy(film, folder / "our game.mp4")
    arguments = ("replay", str(copy), "--game", game, "--players", players, "--rounds", "1", "--json")
    report = json.loads(run(companion, *arguments, folder=folder))
    if not report["finished"]:
        sys.exit(f"replay did not follow the demo to its end: {report}")
    print(f"replay: {turns_in(report)} turns, scores {report['scores']}", flush=True)


def try_demo(companion: Path, folder: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments = ("serve", "--demo", "--no-browser", "--port", str(port), "--data-dir", "data")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen([companion, *arguments], cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + DEMO_PATIENCE
            while server.poll() is None and time.monotonic() < deadline:
                time.sleep(1)
                try:
                    with opener.open(f"http://127.0.0.1:{port}/api/v1/game", timeout=5) as reply:
                        turns = turns_in(json.load(reply))
                except OSError:
                    continue
                if turns >= 2:
                    opener.open(f"http://127.0.0.1:{port}/", timeout=5).close()
                    print("demo: the dashboard opens and follows turns", flush=True)
                    return
        finally:
            server.terminate()
    sys.exit("The demo showed no turns.")


def main(way: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        python, folder = python_in(scratch / "environment"), scratch / "spelavond bij Zoë"
        folder.mkdir()
        run(sys.executable, "-m", "venv", scratch / "environment", folder=scratch)
        source = f"git+{ROOT.as_uri()}" if way == "git" else str(build_wheel(scratch))
        requirements = [f"{source}[test]", *lower_bounds()] if way == "oldest" else [source]
        run(python, *PIP, "install", *requirements, folder=folder)
        try_replay(python.with_name("companion"), python, folder)
        try_demo(python.with_name("companion"), folder)
        if way == "oldest":
            sys.exit(subprocess.call([python, "-m", "pytest"], cwd=scratch / "source"))


if __name__ == "__main__":
    if sys.argv[1:] not in (["wheel"], ["git"], ["oldest"]):
        sys.exit(__doc__)
    main(sys.argv[1])
