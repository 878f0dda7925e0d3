"""From frames to observations."""

from vision.cards import Image
from vision.observation import Observation
from vision.watching.tracker import Tracker


class Watcher:
    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker

    def step(self, image: Image, time: float) -> Observation:
        return Observation(time, (image.shape[1], image.shape[0]))

    def interrupt(self) -> None:
        """Frames were missed: the next one is compared with the last that was seen, and read afresh."""
