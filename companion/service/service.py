"""The one object that routes talk to. Any thread may call it; `step`, `tick` and their kin are the runner's."""

import json
import math
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace

from calibration.calibrator import Calibrator, SetupStatus
from companion.camera.feed import Feed, SourceChoice
from companion.camera.live_picture import LivePicture
from companion.camera.pipeline import Pipeline, SeenFrame
from companion.camera.state import SourceKind
from companion.errors import BadInput
from companion.games import catalog
from companion.referee.contract import Answer
from companion.rules.commands import Command, Rename
from companion.rules.header import Header
from companion.rules.state import Game
from companion.service import demo
from companion.service.current import CurrentGame
from companion.service.snapshots import SHOWING, Snapshots
from companion.session.snapshot import Snapshot
from companion.store import Store
from companion.store.faults import StoreError
from companion.store.log import Origin
from companion.store.misread import Misread
from companion.words import Judge
from vision.cards import Image
from vision.layout import Arrangement
from vision.sources.source import Frame

# Names of settings
RECORDING = "recording"  # which recording the latest game was followed from
PAUSED = "paused"  # the game that is paused


class Service:
    def __init__(
        self, store: Store, clock: Callable[[], float] = time.monotonic, pipeline: Pipeline | None = None
    ) -> None:
        self.data_dir = store.folder
        self.archive = store.archive
        self.house_words = store.house_words
        self.settings = store.settings
        self.feed = Feed(store.settings)
        self.clock = clock
        self.current: CurrentGame | None = None
        self.misread: Misread | None = None  # the report that was last previewed
        self._aiming_for = catalog.GAMES[0]
        self._store = store
        self._pipeline = pipeline or Pipeline(store.folder / "profiles")
        self._snapshots = Snapshots()
        self._live_picture = LivePicture()
        self._aimed: SeenFrame | None = None  # the latest frame, while no game is followed
        self._set_aside: CurrentGame | None = None  # paused while the camera is aimed for a new game
        self._lock = threading.RLock()  # for changing the game or the source
        self._watched: SourceChoice | None = None

    # What screens see

    def snapshot(self) -> Snapshot:
        return self._snapshots.latest(lambda: (self.current, self.feed.state, self.setup_status, self._aiming()))

    def picture(self, *, whole: bool = False) -> bytes | None:
        """The live picture as a JPEG, in which only the cards in play can be made out. With no game on, it can be
        had `whole`, for aiming."""
        current = self.current
        aside = current is not None and current is self._set_aside  # its players may still hold their cards
        if self.feed.state.status not in SHOWING or (current and current.session.paused and not aside):
            return None
        if aiming := self._aiming():
            return self._live_picture.for_aiming(aiming, whole=whole and not aside)
        followed = current.followed if current else None
        return self._live_picture.of_game(followed) if followed else None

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
        with self.calibrator() as calibrator:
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
        current = self._game()
        if game_id not in ("", current.id):
            raise BadInput("games.stale")
        current.tick()
        current.session.submit(command)

    def pause(self, *, paused: bool = True) -> None:
        """Stops the timer and the camera. Afterwards the table is checked against the log."""
        with self._lock:
            current = self._game()
            current.pause(paused=paused)
            self._set_aside = None
            with suppress(StoreError):  # a full disk is no reason to keep the camera on
                self.settings.set(PAUSED, current.id if paused else "")

    def answer(self, question: str, answer: Answer) -> None:
        self._game().session.answer(question, answer)

    def enter_photo(self, image: Image, request: str = "") -> None:
        self._game().enter_photo(image, request)

    def hold_timer(self, holder: str, *, held: bool = True) -> None:
        """While a challenge or a correction is open on a screen. Renew it every few seconds, or it lapses."""
        if current := self.current:
            with current.session.lock:
                current.tick()
                (current.session.timer.hold if held else current.session.timer.release)(holder)

    def check_table(self) -> None:
        """Has the camera read the whole table again and compare it with the log."""
        self._game().session.interrupt()

    def prepare_misread(self) -> Misread:
        current = self._game()
        shots, stored = current.recorder.shots, self._store.log.load(current.id)
        self.misread = Misread(stored.header, stored.events, shots)
        return self.misread

    # The camera

    def choose_source(self, name: str | None) -> None:
        """A camera's name, "browser" for a phone, anything else that `--source` takes, or None for no camera."""
        with self._lock:
            if self.current and self.current.demo:
                self.put_away()
            self.feed.choose(name, remember=True)
            if self.current:
                self.current.session.look_away()
            self._cue_recording()

    def use_source_once(self, name: str) -> None:
        """For this run only, and for whatever game is on the table."""
        with self._lock:
            self.feed.choose(name, remember=False)
            self._cue_recording()

    def aim_anew(self, game: str) -> None:
        """For a new game. One that the camera still follows is paused, or the cards laid out would be its turns."""
        with self._lock:
            if (current := self.current) and current.demo:
                self.put_away()
            elif current and not current.session.game.settled:
                if current.by_taps_only or not (self.feed.choice and self.feed.choice.source.live):
                    return
                self.pause()
                self._set_aside = current
            self.aim_for(game)

    def aim_for(self, game: str) -> None:
        """Says whose cards the set-up advice looks for."""
        if (plugin := catalog.find(game)).has("camera"):
            self._aiming_for = plugin

    def read(self, image: Image, game: str) -> Arrangement:
        """The cards of one photograph, in order."""
        with self.calibrator() as calibrator:
            return calibrator.read(image, catalog.find(game).part("camera").LAYOUT)

    def calibrator(self) -> AbstractContextManager[Calibrator]:
        """No frame is followed while this is held."""
        return self._pipeline.calibrator()

    @property
    def setup_status(self) -> SetupStatus:
        return self._pipeline.status

    # For the runner

    def step(self, frame: Frame, choice: SourceChoice) -> None:
        with self._lock:
            current = self.current
            if choice is not self.feed.choice or (current and current.by_taps_only):
                return
        if choice is not self._watched:
            self._pipeline.use_camera(choice.source.name)
            self._watched = choice
        if current is None or current is self._set_aside or (choice.source.live and current.session.game.settled):
            if current:
                current.stop_following()
            self._aimed = self._pipeline.aim(replace(frame, time=self.clock()), self._aiming_for.part("camera").LAYOUT)
        else:
            self._aimed = None
            seconds = current.seconds(frame.time) if choice.source.live else choice.begins + frame.time
            current.step(replace(frame, time=seconds))

    def seconds_until(self, moment: float) -> float | None:
        """Until that many seconds of play. None with no game, and endless while it is paused."""
        if (current := self.current) is None:
            return None
        return math.inf if current.session.paused else moment - current.seconds()

    def end_recording(self, choice: SourceChoice) -> None:
        if (current := self.current) and choice is self.feed.choice:
            current.session.finish()

    def _aiming(self) -> SeenFrame | None:
        current = self.current
        return self._aimed if current is None or current is self._set_aside or current.session.game.finished else None

    def _game(self) -> CurrentGame:
        if (current := self.current) is None:
            raise BadInput("session.no_game")
        return current

    def _take_up(self, game_id: str | None) -> None:
        following = CurrentGame(self._store, game_id, self._pipeline, self.clock) if game_id else None
        self._store.log.put_on_the_table(game_id)
        before, self.current, self.misread = self.current, following, None
        if following:
            following.pause(paused=self.settings.get(PAUSED) == following.id)
            self.aim_for(following.session.game.header.game)
            self.follow_names()
        if following and following.demo:
            self.feed.borrow(demo.film)
        elif before and before.demo:
            self.feed.give_back()
        self._cue_recording()

    def _cue_recording(self) -> None:
        """A recording plays from its start, unless this game was already following it before a restart."""
        if self.feed.state.kind is not SourceKind.RECORDING:
            return
        begins = skip = 0.0
        if current := self.current:
            this = [current.id, self.feed.state.name]
            *last, begins = json.loads(self.settings.get(RECORDING, "[0]"))
            if last == this:
                skip = current.seconds() - begins
            else:
                begins = current.seconds()
                self.settings.set(RECORDING, json.dumps([*this, begins]))
        self.feed.cue(begins, skip)
