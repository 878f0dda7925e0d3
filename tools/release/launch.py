"""What `run` and `run.bat` start: makes the project's own environment, then runs `companion` or the checks in it.

Only the standard library is there yet. Progress goes to standard error, since standard output may have to be JSON.
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NO_VENV = """This Python could not make an environment in {folder}.
Check that the folder is writable. On Debian and Ubuntu, first run: sudo apt install python3-venv"""
NO_PACKAGES = """The packages could not be installed; the lines above say why.
The first start needs the internet and about 600 MB of disk. Run this again to carry on."""


def python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def succeeds(*command: str | Path, quietly: bool = False) -> bool:
    output = subprocess.DEVNULL if quietly else sys.stderr
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output).returncode == 0
    except OSError:
        return False


def prepare(root: Path, *, for_tests: bool) -> Path:
    """The environment's Python. It installs again only if the requirements changed or the folder was moved."""
    environment = root / ".venv"
    python = python_in(environment)
    wanted = hashlib.sha256((root / "pyproject.toml").read_bytes() + os.fsencode(root)).hexdigest()
    stamps = [environment / name for name in ("installed", "installed-for-tests")[: 1 + for_tests]]
    usable = succeeds(python, "-I", "-c", "import pip", quietly=True)
    if usable and all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return python
    if not usable:
        print("Making an environment for Table Companion...", file=sys.stderr, flush=True)
        broken = not succeeds(python, "-V", quietly=True)  # its Python was removed or upgraded
        if not succeeds(sys.executable, "-m", "venv", *(["--clear"] if broken else []), environment):
            sys.exit(NO_VENV.format(folder=environment))
    print("Installing its packages. This takes a minute or two, once.", file=sys.stderr, flush=True)
    install = ("-I", "-m", "pip", "install", "--disable-pip-version-check", "--prefer-binary", "--editable")
    if not succeeds(python, *install, f"{root}[test]" if for_tests else root):
        sys.exit(NO_PACKAGES)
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
