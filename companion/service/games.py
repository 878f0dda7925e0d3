"""Which game is on the table: starting, resuming, pausing and clearing one. For any thread."""

from contextlib import suppress

from companion.camera.pipeline import Pipeline
from companion.errors import BadInput
from companion.rules.commands import Rename
from companion.rules.header import Header
from companion.service import demo
from companion.service.current import CurrentGame
from companion.service.table_camera import TableCamera
from companion.store import Store
from companion.store.faults import StoreError
from companion.store.log import Origin

PAUSED = "paused"  # the setting that names the game that is paused


class Games:
    def __init__(self, store: Store, camera: TableCamera, pipeline: Pipeline) -> None:
        self._store, self._camera, self._pipeline, self._lock = store, camera, pipeline, camera.lock

    @property
    def current(self) -> CurrentGame | None:
        return self._camera.game

    @property
    def playing(self) -> CurrentGame:
        """The current game, for whatever makes no sense without one."""
        if (current := self.current) is None:
            raise BadInput("session.no_game")
        return current

    def start(self, header: Header, request: str = "", *, by_host: bool = True) -> str:
        """Gives the game's id. An unfinished game that was on the table stays among the past games."""
        with self._lock:
            if repeated := self._store.log.created_by(request):
                return repeated
            unused = self.current if self.current and not self.current.session.game.revision else None
            if unused and not unused.demo and unused.session.game.header == header:
                return unused.id  # two people tapped "start"
            game_id = self._store.log.create(header, Origin.TABLE, request=request)
            self._store.players.meet(game_id, header.players, listed=by_host)
            self._take_up(game_id)
            if unused:
                self._store.archive.delete(unused.id)
            return game_id

    def start_demo(self) -> str:
        with self._lock:
            earlier = self._store.log.newest_of(Origin.DEMO)
            game_id = self._store.log.create(demo.header(), Origin.DEMO)
            self._take_up(game_id)
            if earlier:
                self._store.archive.delete(earlier.id)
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
        with self._pipeline.calibrator() as calibrator:
            calibrator.decks.forget_game(game_id)
        self._store.archive.delete(game_id)

    def follow_names(self) -> None:
        """Gives the players on the table the names that they have now."""
        with self._lock:
            if current := self.current:
                players, seats = self._store.players, current.session.game.position.seats
                names = tuple((name, players.name_now(current.id, name)) for name in seats)
                if any(old != new for old, new in names):
                    players.note_new_names(current.id, seats)
                    current.session.submit(Rename(names))
                    current.session.look_away()

    def pause(self, *, paused: bool = True) -> None:
        """Stops the timer and the camera. Afterwards the table is checked against the log."""
        with self._lock:
            current = self.playing
            current.pause(paused=paused)
            self._camera.set_aside = None
            with suppress(StoreError):  # a full disk is no reason to keep the camera on
                self._store.settings.set(PAUSED, current.id if paused else "")

    def _take_up(self, game_id: str | None) -> None:
        following = CurrentGame(self._store, game_id, self._pipeline, self._camera.clock) if game_id else None
        self._store.log.put_on_the_table(game_id)
        before, self._camera.game = self.current, following
        if following:
            following.pause(paused=self._store.settings.get(PAUSED) == following.id)
            self._camera.aim_for(following.session.game.header.game)
            self.follow_names()
        if following and following.demo:
            self._camera.feed.borrow(demo.film)
        elif before and before.demo:
            self._camera.feed.give_back()
        self._camera.cue_recording()
