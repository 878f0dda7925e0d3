"""What `run` and `run.bat` start: makes the project's own environment, then runs `companion` or the checks in it.

Only the standard library is there yet. Progress goes to standard error, since standard output may have to be JSON.
"""

import hashlib
import os
import platform
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NO_VENV = """This Python could not make an environment in {folder}.
Check that the folder is writable. On Debian and Ubuntu, first run: sudo apt install python3-venv"""
NO_PACKAGES = """The packages could not be installed; the lines above say why, and {log} has the rest.
The first start needs the internet and about 600 MB of disk. Run this again to carry on."""
INSTALLING = "Installing Table Companion, once"
LINES_SHOWN = 20  # of pip's output, when it fails
# For anything older, some package has no wheel. `python -m tools.release.wheels` checks that these are enough.
OLDEST_MACOS = {"arm64": 14, "x86_64": 13}
OLDEST_GLIBC = 2, 28


def too_old() -> str:
    """A sentence, if no wheel fits this computer."""
    macos, machine, (library, glibc) = platform.mac_ver()[0], platform.machine(), platform.libc_ver()
    # A Python that was built for macOS 10 is told 10.16 by every later one.
    if macos and macos != "10.16" and int(macos.split(".")[0]) < (needed := OLDEST_MACOS.get(machine, 0)):
        return f"This Mac has macOS {macos}, which is too old: Table Companion needs macOS {needed} or later on it."
    if library == "glibc" and tuple(map(int, re.findall(r"\d+", glibc))) < OLDEST_GLIBC:
        needed_glibc = ".".join(map(str, OLDEST_GLIBC))
        return f"This Linux has glibc {glibc}, which is too old: Table Companion needs {needed_glibc} or later."
    if sys.maxsize < 2**32:
        return "This Python is a 32-bit one: Table Companion needs a 64-bit system and a 64-bit Python."
    return ""


def python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def succeeds(*command: str | Path, quietly: bool = False) -> bool:
    output = subprocess.DEVNULL if quietly else sys.stderr
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output).returncode == 0
    except OSError:
        return False


def progress(output: str) -> str:
    """What pip is doing, from its output so far."""
    if "Installing collected packages" in output:
        return "unpacking"
    fetched = re.findall(r"^Collecting ([\w.-]+)", output, re.MULTILINE)
    return f"fetching {fetched[-1]}" if fetched else "preparing"


def install(python: Path, requirement: str, log: Path) -> bool:
    """Pip's output goes to the log. A terminal gets one line that keeps moving, and anything else one that stays."""
    pip = [str(python), "-I", "-u", "-m", "pip", "install", "--disable-pip-version-check", "--prefer-binary"]
    began, watched = time.monotonic(), sys.stderr.isatty()
    print(f"{INSTALLING}. This takes a minute or two.", end="" if watched else "\n", file=sys.stderr, flush=True)
    with (
        log.open("wb") as output,
        subprocess.Popen(
            [*pip, "--editable", requirement], stdin=subprocess.DEVNULL, stdout=output, stderr=output
        ) as job,
    ):
        while job.poll() is None:
            with suppress(subprocess.TimeoutExpired):
                job.wait(1)
            if watched:
                doing = {None: progress(log.read_text(errors="replace")), 0: "done"}.get(job.returncode, "failed")
                line = f"{INSTALLING}: {doing} ({time.monotonic() - began:.0f} s)"
                print(f"\r{line:<79.79}", end="" if job.returncode is None else "\n", file=sys.stderr, flush=True)
    return job.returncode == 0


def prepare(root: Path, *, for_tests: bool) -> Path:
    """The environment's Python. It installs again only if the requirements changed or the folder was moved."""
    environment = root / ".venv"
    python = python_in(environment)
    wanted = hashlib.sha256((root / "pyproject.toml").read_bytes() + os.fsencode(root)).hexdigest()
    stamps = [environment / name for name in ("installed", "installed-for-tests")[: 1 + for_tests]]
    usable = succeeds(python, "-I", "-c", "import pip", quietly=True)
    if usable and all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return python
    if sentence := too_old():
        sys.exit(sentence)
    if not usable:
        print("Making an environment for Table Companion...", file=sys.stderr, flush=True)
        broken = not succeeds(python, "-V", quietly=True)  # its Python was removed or upgraded
        if not succeeds(sys.executable, "-m", "venv", *(["--clear"] if broken else []), environment):
            sys.exit(NO_VENV.format(folder=environment))
    log = environment / "install.log"
    if not install(python, f"{root}[test]" if for_tests else str(root), log):
        print(*log.read_text(errors="replace").splitlines()[-LINES_SHOWN:], sep="\n", file=sys.stderr)
        sys.exit(NO_PACKAGES.format(log=log))
    for stamp in stamps:
        stamp.write_text(wanted)
    return python


def main(arguments: list[str]) -> None:
    testing = arguments[:1] == ["test"]
    python = str(prepare(ROOT, for_tests=testing))
    if testing:
        os.chdir(ROOT)
        command = [python, "-m", "tools.release.checks", *arguments[1:]]
    else:
        command = [python, "-P", "-m", "companion", *arguments]  # -P: a folder called vision here is not ours
    if os.name != "nt":
        os.execv(python, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child too, which ends in its own time
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
