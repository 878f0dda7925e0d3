"""What screens may know of the table at one moment. All of it is frozen, so any thread may read it."""

from dataclasses import dataclass

from companion.camera.state import CameraState, Status
from companion.referee.contract import Message, Question
from companion.rules.state import Game
from vision.cards import FoundCard


@dataclass(frozen=True)
class TimerState:
    player: str
    seconds: int
    left: float  # when the snapshot was taken; it stays at 0 until the turn is taken
    running: bool


@dataclass(frozen=True)
class CardsInView:
    """The cards in play, where the map has them. Any other card may be a secret, and never reaches a screen."""

    size: tuple[int, int] | None = None  # of the frames; the live picture has this shape, but may be smaller
    cards: tuple[FoundCard, ...] = ()  # first to last


@dataclass(frozen=True)
class News:
    """An entry that has just been made, and may be spoken. Restarts, undo, redo and corrections make none."""

    serial: int  # rises through one run of the game; announce those above the highest that a page loaded with
    entry: str


@dataclass(frozen=True)
class Snapshot:
    revision: int = 0  # rises with every change but the timer's counting down, through restarts too
    status: Status = Status.NO_CAMERA
    camera: CameraState = CameraState()
    game_id: str | None = None
    game: Game | None = None
    demo: bool = False
    question: Question | None = None
    notices: tuple[Message, ...] = ()
    timer: TimerState | None = None
    view: CardsInView = CardsInView()
    news: tuple[News, ...] = ()
    pictures: int = 0  # rises when a turn's picture is saved or replaced
