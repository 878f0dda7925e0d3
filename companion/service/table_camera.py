"""Gives each frame to the game on the table or, with no game to follow, to the advice on aiming."""

import json
import math
import threading
from collections.abc import Callable
from dataclasses import replace

from companion.camera.feed import Feed, SourceChoice
from companion.camera.live_picture import LivePicture
from companion.camera.pipeline import Pipeline, SeenFrame
from companion.camera.state import SourceKind
from companion.games import catalog
from companion.service.current import CurrentGame
from companion.service.snapshots import SHOWING
from companion.store.settings import Settings
from vision.sources.source import Frame

RECORDING = "recording"  # the setting that says which recording the latest game was followed from


class TableCamera:
    def __init__(self, settings: Settings, feed: Feed, pipeline: Pipeline, clock: Callable[[], float]) -> None:
        self.feed, self.clock = feed, clock
        self.lock = threading.RLock()  # for changing the game or the source
        self.game: CurrentGame | None = None
        self.set_aside: CurrentGame | None = None  # paused while the camera is aimed for a new game
        self._settings, self._pipeline = settings, pipeline
        self._aiming_for = catalog.GAMES[0]
        self._aimed: SeenFrame | None = None  # the latest frame, while no game is followed
        self._live_picture = LivePicture()
        self._watched: SourceChoice | None = None

    @property
    def aiming(self) -> SeenFrame | None:
        game = self.game
        return self._aimed if game is None or game is self.set_aside or game.session.game.finished else None

    def picture(self, *, for_host: bool = False) -> bytes | None:
        """The live picture as a JPEG. Guests can make out only the cards in play; the host sees the table around
        them too, and all of it while no game is on."""
        game = self.game
        aside = game is not None and game is self.set_aside  # its players may still hold their cards
        if self.feed.state.status not in SHOWING or (game and game.session.paused and not aside):
            return None
        if aiming := self.aiming:
            return self._live_picture.for_aiming(aiming, whole=for_host and not aside)
        followed = game.followed if game else None
        return self._live_picture.of_game(followed, play_area=for_host) if followed else None

    def aim_for(self, game: str) -> None:
        """Says whose cards the set-up advice looks for."""
        if (plugin := catalog.find(game)).has("camera"):
            self._aiming_for = plugin

    def cue_recording(self) -> None:
        """A recording plays from its start, unless this game was already following it before a restart."""
        if self.feed.state.kind is not SourceKind.RECORDING:
            return
        begins = skip = 0.0
        if game := self.game:
            this = [game.id, self.feed.state.name]
            *last, begins = json.loads(self._settings.get(RECORDING, "[0]"))
            if last == this:
                skip = game.seconds() - begins
            else:
                begins = game.seconds()
                self._settings.set(RECORDING, json.dumps([*this, begins]))
        self.feed.cue(begins, skip)

    def step(self, frame: Frame, choice: SourceChoice) -> None:
        with self.lock:
            game = self.game
            if choice is not self.feed.choice or (game and game.by_taps_only):
                return
        if choice is not self._watched:
            self._pipeline.use_camera(choice.source.name)
            self._watched = choice
        if game is None or game is self.set_aside or (choice.source.live and game.session.game.closed):
            if game:
                game.stop_following()
            self._aimed = self._pipeline.aim(replace(frame, time=self.clock()), self._aiming_for.part("camera").LAYOUT)
        else:
            self._aimed = None
            seconds = game.seconds(frame.time) if choice.source.live else choice.begins + frame.time
            game.step(replace(frame, time=seconds))

    def seconds_until(self, moment: float) -> float | None:
        """Until that many seconds of play. None with no game, and endless while it is paused."""
        if (game := self.game) is None:
            return None
        return math.inf if game.session.paused else moment - game.seconds()

    def end_recording(self, choice: SourceChoice) -> None:
        if (game := self.game) and choice is self.feed.choice:
            game.session.finish()
