"""The one object that routes talk to: which game is on the table, and which source is watched. For any thread."""

import time
from collections.abc import Callable
from contextlib import suppress

from companion.camera.feed import Feed
from companion.camera.pipeline import Pipeline
from companion.errors import BadInput
from companion.rules.commands import Command, Rename
from companion.rules.header import Header
from companion.rules.state import Game
from companion.service import demo
from companion.service.current import CurrentGame
from companion.service.snapshots import Snapshots
from companion.service.table_camera import TableCamera
from companion.session.snapshot import Snapshot
from companion.store import Store
from companion.store.faults import StoreError
from companion.store.log import Origin
from companion.words import Judge

PAUSED = "paused"  # the setting that names the game that is paused


class Service:
    def __init__(
        self, store: Store, clock: Callable[[], float] = time.monotonic, pipeline: Pipeline | None = None
    ) -> None:
        self.data_dir = store.folder
        self.archive = store.archive
        self.house_words = store.house_words
        self.settings = store.settings
        self.clock = clock
        self.feed = Feed(store.settings)
        self.pipeline = pipeline or Pipeline(store.folder / "profiles")
        self.camera = TableCamera(store.settings, self.feed, self.pipeline, lambda: self.clock())
        self._store, self._lock = store, self.camera.lock
        self._snapshots = Snapshots()

    @property
    def current(self) -> CurrentGame | None:
        return self.camera.game

    @property
    def playing(self) -> CurrentGame:
        """The current game, for whatever makes no sense without one."""
        if (current := self.current) is None:
            raise BadInput("session.no_game")
        return current

    def snapshot(self) -> Snapshot:
        return self._snapshots.latest(lambda: (self.current, self.feed.state, self.pipeline.status, self.camera.aiming))

    def judge(self, game: Game) -> Judge:
        return self.house_words.judge_for(game.header)

    # Games

    def start(self, header: Header, request: str = "", *, by_host: bool = True) -> str:
        """Gives the game's id. An unfinished game that was on the table stays among the past games."""
        with self._lock:
            if repeated := self._store.log.created_by(request):
                return repeated
            unused = self.current if self.current and not self.current.session.game.revision else None
            if unused and not unused.demo and unused.session.game.header == header:
                return unused.id  # two people tapped "start"
            game_id = self._store.log.create(header, Origin.TABLE, request=request)
            self.archive.players.meet(game_id, header.players, listed=by_host)
            self._take_up(game_id)
            if unused:
                self.archive.delete(unused.id)
            return game_id

    def start_demo(self) -> str:
        with self._lock:
            earlier = self._store.log.newest_of(Origin.DEMO)
            game_id = self._store.log.create(demo.header(), Origin.DEMO)
            self._take_up(game_id)
            if earlier:
                self.archive.delete(earlier.id)
            return game_id

    def resume(self, game_id: str) -> None:
        """Puts any past game back on the table, to play on or to correct it."""
        with self._lock:
            if not (self.current and self.current.id == game_id):
                self._take_up(game_id)

    def resume_unfinished(self) -> None:
        """Takes up the game that was on the table when the program last stopped, unless it was over and agreed on."""
        with self._lock:
            game_id = self._store.log.on_the_table()
            if game_id and not self._store.log.load(game_id).game.settled:
                self._take_up(game_id)

    def put_away(self) -> None:
        """Clears the table. The game stays among the past games; after the demo, the camera is back."""
        with self._lock:
            self._take_up(None)

    def delete(self, game_id: str) -> None:
        """With all that was taken from it. The log goes last: if this is cut short, it can be asked for again."""
        with self._lock:
            if (current := self.current) and current.id == game_id:
                self.put_away()
                current.pictures.close()
        with self.pipeline.calibrator() as calibrator:
            calibrator.decks.forget(game_id)
        self.archive.delete(game_id)

    def follow_names(self) -> None:
        """Gives the players on the table the names that they have now."""
        with self._lock:
            if current := self.current:
                players, seats = self.archive.players, current.session.game.position.seats
                names = tuple((name, players.name_now(current.id, name)) for name in seats)
                if any(old != new for old, new in names):
                    players.note_new_names(current.id, seats)
                    current.session.submit(Rename(names))
                    current.session.look_away()

    # Taps

    def submit(self, command: Command, game_id: str = "") -> None:
        """Give each command a `request` id, and the `revision` and id of the game that the screen showed."""
        current = self.playing
        if game_id not in ("", current.id):
            raise BadInput("games.stale")
        current.tick()
        current.session.submit(command)

    def pause(self, *, paused: bool = True) -> None:
        """Stops the timer and the camera. Afterwards the table is checked against the log."""
        with self._lock:
            current = self.playing
            current.pause(paused=paused)
            self.camera.set_aside = None
            with suppress(StoreError):  # a full disk is no reason to keep the camera on
                self.settings.set(PAUSED, current.id if paused else "")

    # The camera

    def choose_source(self, name: str | None, *, by_photos: bool = False) -> None:
        """A camera's name, "browser" for a phone, anything else that `--source` takes, or None for no camera."""
        with self._lock:
            if self.current and self.current.demo:
                self.put_away()
            self.feed.choose(name, remember=True, by_photos=by_photos)
            if self.current:
                self.current.session.look_away()
            self.camera.cue_recording()

    def use_source_once(self, name: str) -> None:
        """For this run only, and for whatever game is on the table."""
        with self._lock:
            self.feed.choose(name, remember=False)
            self.camera.cue_recording()

    def aim_anew(self, game: str) -> None:
        """For a new game. One that the camera still follows is paused, or the cards laid out would be its turns."""
        with self._lock:
            if (current := self.current) and current.demo:
                self.put_away()
            elif current and not current.session.game.closed:
                if current.by_taps_only or not (self.feed.choice and self.feed.choice.source.live):
                    return
                self.pause()
                self.camera.set_aside = current
            self.camera.aim_for(game)

    def _take_up(self, game_id: str | None) -> None:
        following = CurrentGame(self._store, game_id, self.pipeline, self.clock) if game_id else None
        self._store.log.put_on_the_table(game_id)
        before, self.camera.game = self.current, following
        if following:
            following.pause(paused=self.settings.get(PAUSED) == following.id)
            self.camera.aim_for(following.session.game.header.game)
            self.follow_names()
        if following and following.demo:
            self.feed.borrow(demo.film)
        elif before and before.demo:
            self.feed.give_back()
        self.camera.cue_recording()
