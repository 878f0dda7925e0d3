"""What the built app runs: `companion`, which opens the dashboard when it has no arguments."""

import os
import sys
from collections.abc import MutableMapping

from companion import cli


def restore_library_path(environment: MutableMapping[str, str]) -> None:
    """PyInstaller puts the app's own libraries first on Linux. A browser or Tesseract that inherits them may crash."""
    environment.pop("LD_LIBRARY_PATH", None)
    if original := environment.pop("LD_LIBRARY_PATH_ORIG", ""):
        environment["LD_LIBRARY_PATH"] = original


def main() -> None:
    restore_library_path(os.environ)
    try:
        cli.main()
    except SystemExit as ending:
        if os.name == "nt" and ending.code == cli.BAD_INPUT and not sys.argv[1:]:
            input("Press Enter to close.")  # after a double click, the window would go before it could be read
        raise


if __name__ == "__main__":
    main()
