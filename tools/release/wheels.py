"""Checks that every dependency, and all that it needs, has a wheel for each computer that people own.

python -m tools.release.wheels     needs the package index, and the `test` extra

pip cannot do this: told of another platform, it still reads the requirements' markers for this one.
"""

import os
import subprocess
import sys
from pathlib import Path

from tools.release.launch import OLDEST_MACOS, ROOT

COMPUTERS = {
    "Windows": "x86_64-pc-windows-msvc",
    "Windows on ARM": "aarch64-pc-windows-msvc",
    "Mac with Apple silicon": "aarch64-apple-darwin",
    "Mac with Intel": "x86_64-apple-darwin",
    "Raspberry Pi, 64-bit": "aarch64-manylinux_2_36",  # the C library of Raspberry Pi OS 12
    "Linux": "x86_64-manylinux_2_28",
}
PYTHONS = ("3.11", "3.12", "3.13", "3.14")


def fault(project: Path, platform: str, python: str, *options: str) -> str:
    """uv's account of what has no wheel, or nothing. An older version's will do, as the launcher prefers those."""
    target = ("--python-platform", platform, "--python-version", python, "--python", sys.executable)
    macos = OLDEST_MACOS["arm64" if platform.startswith("aarch64") else "x86_64"]
    done = subprocess.run(
        [sys.executable, "-m", "uv", "pip", "compile", project, "--quiet", "--only-binary", ":all:", *target, *options],
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{macos}.0"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    return (done.stderr.strip() or "uv failed") if done.returncode else ""


def main() -> int:
    failed = False
    for computer, platform in COMPUTERS.items():
        for python in PYTHONS:
            cause = fault(ROOT / "pyproject.toml", platform, python)
            print(f"{computer}, Python {python}: {cause or 'ok'}", flush=True)
            failed |= bool(cause)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
