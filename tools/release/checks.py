"""`./run test`: installs the system programs that it can, then runs every check. Arguments go to pytest alone."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator

from tools.release.programs import find_program

PYTHON = sys.executable
CHECKS = {
    "ruff check": [PYTHON, "-m", "ruff", "check", "."],
    "ruff format": [PYTHON, "-m", "ruff", "format", "--check", "."],
    "mypy": [PYTHON, "-m", "mypy"],
    "import-linter": [PYTHON, "-c", "from importlinter.cli import lint_imports_command; lint_imports_command()"],
}
SIDE_BY_SIDE = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]
DEBIAN_PACKAGES = {"tesseract": "tesseract-ocr", "chromium": "chromium", "strace": "strace"}


def ways_to_install(program: str) -> Iterator[list[list[str]]]:
    """Each way is a list of commands. None of them asks for a password."""
    if shutil.which("apt-get"):
        root = ([] if os.geteuid() == 0 else ["sudo", "-n"]) + ["env", "DEBIAN_FRONTEND=noninteractive"]
        install = ["apt-get", "install", "-y", "-q", "--no-install-recommends", DEBIAN_PACKAGES[program]]
        yield [[*root, "apt-get", "update", "-q"], [*root, *install]]
    if program == "tesseract" and shutil.which("brew"):
        yield [["brew", "install", "tesseract"]]
    if program == "chromium":
        yield [[PYTHON, "-m", "playwright", "install", "chromium"]]


def install(program: str) -> bool:
    for commands in ways_to_install(program):
        if find_program(program):
            break
        print(f"== Installing {program}", flush=True)
        for command in commands:
            if shutil.which(command[0]):
                subprocess.run(command, stdin=subprocess.DEVNULL, check=False)
    return find_program(program) is not None


def main(arguments: list[str]) -> int:
    missing = [program for program in DEBIAN_PACKAGES if not install(program)]
    failed = []
    pytest = [PYTHON, "-m", "pytest", *(arguments or SIDE_BY_SIDE)]
    for name, command in {**({} if arguments else CHECKS), "pytest": pytest}.items():
        print(f"== {name}", flush=True)
        if subprocess.run(command, check=False).returncode:
            failed.append(name)
    if missing:
        print(f"Could not install {' or '.join(missing)}. The tests that need it are named above.")
    print(f"Failed: {', '.join(failed)}" if failed else "All checks passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
