"""How the camera is doing, as screens tell it."""

from dataclasses import dataclass
from enum import StrEnum

from calibration.advice import Advice
from companion.referee.contract import Message
from vision.errors import CodedError


class Status(StrEnum):
    NO_CAMERA = "no-camera"  # the game is played by taps
    CONNECTING = "connecting"  # a camera is opening, or the phone has sent nothing yet
    WATCHING = "watching"
    ARM = "arm"
    QUESTION = "question"
    LOST = "lost"
    ENDED = "ended"  # a recording has played to its end
    PAUSED = "paused"


class SourceKind(StrEnum):
    NONE = "none"
    CAMERA = "camera"  # a webcam or a stream
    PHONE = "phone"
    RECORDING = "recording"


class Way(StrEnum):
    """To play."""

    STAND = "stand"
    HAND = "hand"
    NONE = "none"


@dataclass(frozen=True)
class CameraState:
    kind: SourceKind = SourceKind.NONE
    name: str = ""
    status: Status = Status.NO_CAMERA  # or CONNECTING, WATCHING, LOST, ENDED
    trouble: Message | None = None  # why it is lost
    by_photos: bool = False  # with no source, somebody photographs the table

    @property
    def way(self) -> Way:
        return Way.STAND if self.kind is not SourceKind.NONE else Way.HAND if self.by_photos else Way.NONE


def notice_of(cause: CodedError | Advice) -> Message:
    """A fault that lasts, as a message that screens show for as long as it does."""
    values = ((name, value if isinstance(value, int) else str(value)) for name, value in cause.values.items())
    return Message(cause.code, tuple(values))
