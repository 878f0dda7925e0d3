"""What a check reports."""

from dataclasses import dataclass
from enum import Enum

from companion.messages import explain, say
from vision.errors import CodedError


class Level(Enum):
    FINE = "fine"
    WARNING = "warning"  # a game can be played all the same, if only by taps
    FAULT = "fault"


@dataclass(frozen=True)
class Finding:
    level: Level
    text: str
    remedy: str = ""


def fine(name: str, /, **values: object) -> Finding:
    return Finding(Level.FINE, say(f"doctor.{name}", **values))


def warning(name: str, remedy: str = "", /, **values: object) -> Finding:
    return Finding(Level.WARNING, say(f"doctor.{name}", **values), remedy and say(f"doctor.{remedy}", **values))


def failure(level: Level, error: CodedError, remedy: str = "") -> Finding:
    return Finding(level, explain(error), remedy and say(f"doctor.{remedy}"))


def system_of(platform: str) -> str:
    """The ending of the remedies' codes for a `sys.platform`."""
    return {"darwin": "macos", "win32": "windows"}.get(platform, "linux")
