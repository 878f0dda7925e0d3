"""Which source the frames should come from, and how it is doing. The runner does the opening and the reading."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace

from companion.camera.state import CameraState, SourceKind, Status, notice_of
from companion.errors import BadInput
from companion.store.settings import Settings
from vision.errors import VisionError
from vision.sources.cameras import list_cameras
from vision.sources.choose import BROWSER, choose_source
from vision.sources.pushed import PushedFrames
from vision.sources.source import FrameSource
from vision.sources.webcam import Webcam

SETTING = "source"
NO_SOURCE, PHOTOS = "none", "photos"


@dataclass(frozen=True, eq=False)
class SourceChoice:
    """One use of a source. A new one, even of the same source, makes the runner start it afresh."""

    source: FrameSource
    make: Callable[[], FrameSource]  # another such source, should this one hang for good
    begins: float = 0.0  # for a recording: the seconds of play at which its first frame falls
    skip: float = 0.0  # seconds of it that were followed before a restart


class Feed:
    def __init__(self, settings: Settings) -> None:
        self.choice: SourceChoice | None = None
        self.state = CameraState()
        self._settings = settings
        self._lock = threading.RLock()
        self._own: Callable[[], FrameSource] | None = None
        self._filming: str | None = None
        self._by_photos = False

    def use(self, make: Callable[[], FrameSource] | None) -> None:
        self.borrow(make)
        self._own, self._filming = make, None

    def give_back(self) -> None:
        self.borrow(self._own)

    def borrow(self, make: Callable[[], FrameSource] | None) -> None:
        """Uses another source until `give_back`, as the demo does."""
        choice = SourceChoice(make(), make) if make else None
        with self._lock:
            self.choice = choice
            self.state = (
                state_of(choice.source, Status.CONNECTING) if choice else CameraState(by_photos=self._by_photos)
            )

    def choose(self, name: str | None, *, remember: bool, by_photos: bool = False) -> None:
        """Anything that `--source` takes, or None for no camera. A recording is never remembered for the next run."""
        self._by_photos = by_photos
        self.use(None if name is None else lambda: choose_source(name))
        if remember and self.state.kind is not SourceKind.RECORDING:
            self._settings.set(SETTING, name if name is not None else PHOTOS if by_photos else NO_SOURCE)

    def use_usual(self) -> None:
        """What was chosen last time. If that camera has gone, or nothing was chosen, the first camera."""
        name, cameras = self._settings.get(SETTING), [camera.name for camera in list_cameras()]
        self._by_photos = name == PHOTOS
        if name == BROWSER or "://" in name:
            self.use(lambda: choose_source(name))
        elif name not in (NO_SOURCE, PHOTOS) and cameras:
            self.use(lambda: Webcam(name if name in cameras else cameras[0]))
        else:
            self.use(None)

    def cue(self, begins: float, skip: float) -> None:
        """Plays the recording again, from `skip` seconds in."""
        with self._lock:
            if choice := self.choice:
                self.choice = SourceChoice(choice.make(), choice.make, begins, skip)
                self.state = state_of(choice.source, Status.CONNECTING)

    def abandon(self, choice: SourceChoice) -> None:
        """The source hangs, and cannot be closed while it does; a new one takes its place."""
        with self._lock:
            if choice is self.choice:
                self.choice = replace(choice, source=choice.make())

    def report(self, choice: SourceChoice, status: Status, cause: VisionError | None = None) -> None:
        with self._lock:
            if choice is self.choice:
                self.state = replace(state_of(choice.source, status), trouble=notice_of(cause) if cause else None)

    def is_filming(self, phone: str) -> bool:
        return self.state.kind is SourceKind.PHONE and self._filming == phone

    def push(self, picture: bytes, phone: str = "") -> bool:
        """The first phone stays the camera until the host chooses anew: another may be looking at someone's cards."""
        choice = self.choice
        if choice is None or not isinstance(choice.source, PushedFrames):
            raise BadInput("session.phone_not_chosen")
        if self._filming not in (None, phone):
            return False
        choice.source.push(picture)
        self._filming = phone
        return True


def state_of(source: FrameSource, status: Status) -> CameraState:
    if isinstance(source, PushedFrames):
        return CameraState(SourceKind.PHONE, source.name, status)
    return CameraState(SourceKind.CAMERA if source.live else SourceKind.RECORDING, source.name, status)
