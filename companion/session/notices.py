"""Faults that last, as messages that screens show for as long as they do."""

from calibration.advice import Advice
from companion.errors import BadInput
from companion.referee.contract import Message
from vision.errors import VisionError


def notice_of(cause: BadInput | VisionError | Advice) -> Message:
    values = ((name, value if isinstance(value, int) else str(value)) for name, value in cause.values.items())
    return Message(cause.code, tuple(values))
