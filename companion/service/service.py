"""The one object that routes talk to. It holds the program's parts, takes taps and gives snapshots, on any thread."""

import time
from collections.abc import Callable

from companion.camera.feed import Feed
from companion.camera.pipeline import Pipeline
from companion.errors import BadInput
from companion.rules.commands import Command
from companion.rules.state import Game
from companion.service.current import CurrentGame
from companion.service.games import Games
from companion.service.snapshots import Snapshots
from companion.service.sources import Sources
from companion.service.table_camera import TableCamera
from companion.session.snapshot import Snapshot
from companion.store import Store
from companion.words import Judge


class Service:
    def __init__(
        self, store: Store, clock: Callable[[], float] = time.monotonic, pipeline: Pipeline | None = None
    ) -> None:
        self.data_dir = store.folder
        self.archive = store.archive
        self.house_words = store.house_words
        self.clock = clock
        self.feed = Feed(store.settings)
        self.pipeline = pipeline or Pipeline(store.folder / "profiles")
        self.camera = TableCamera(store.settings, self.feed, self.pipeline, lambda: self.clock())
        self.games = Games(store, self.camera, self.pipeline)
        self.sources = Sources(self.camera, self.games)
        self._snapshots = Snapshots()

    @property
    def current(self) -> CurrentGame | None:
        return self.games.current

    def snapshot(self) -> Snapshot:
        return self._snapshots.latest(lambda: (self.current, self.feed.state, self.pipeline.status, self.camera.aiming))

    def judge(self, game: Game) -> Judge:
        return self.house_words.judge_for(game.header)

    def submit(self, command: Command, game_id: str = "") -> None:
        """Give each command a `request` id, and the `revision` and id of the game that the screen showed."""
        current = self.games.playing
        if game_id not in ("", current.id):
            raise BadInput("games.stale")
        current.tick()
        current.session.submit(command)
