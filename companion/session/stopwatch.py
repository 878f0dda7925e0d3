"""A game's own time: seconds of play, which stand still through a pause and go on after a restart."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Stopwatch:
    seconds: float  # what it showed at the moment `since`
    since: float  # on the computer's clock
    running: bool = True

    def at(self, moment: float) -> float:
        return self.seconds + (moment - self.since if self.running else 0.0)

    def switched(self, running: bool, moment: float) -> "Stopwatch":
        return (
            self if running == self.running else replace(self, seconds=self.at(moment), since=moment, running=running)
        )
