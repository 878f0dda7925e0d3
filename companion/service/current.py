"""The game on the table: its session, with the clock and the pictures that only a live game has."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from companion.camera.corrected_letters import CorrectedLetters
from companion.camera.pipeline import Followed, Pipeline
from companion.camera.recorder import Recorder
from companion.camera.turn_pictures import TurnPictures
from companion.errors import BadInput
from companion.games import catalog
from companion.rules.commands import Enter
from companion.session.photograph import Photographed
from companion.session.scorekeeper import Scorekeeper
from companion.session.session import Session
from companion.session.snapshot import CardsInView
from companion.store import Store
from companion.store.log import Origin
from companion.store.misread import Misread
from vision.cards import Image
from vision.sources.source import Frame


@dataclass(frozen=True)
class Stopwatch:
    """A game's own time: seconds of play, which stand still through a pause and go on after a restart."""

    seconds: float  # what it showed at the moment `since`
    since: float  # on the computer's clock
    running: bool = True

    def at(self, moment: float) -> float:
        return self.seconds + (moment - self.since if self.running else 0.0)

    def switched(self, running: bool, moment: float) -> "Stopwatch":
        return (
            self if running == self.running else replace(self, seconds=self.at(moment), since=moment, running=running)
        )


class CurrentGame:
    def __init__(self, store: Store, game_id: str, pipeline: Pipeline, clock: Callable[[], float]) -> None:
        stored = store.log.load(game_id)
        write, requests = partial(store.log.append, game_id), (event.request for event in stored.events)
        keeper = Scorekeeper(stored.game, store.house_words.judge_for, write, requests)
        played = max((event.at or 0.0 for event in stored.events), default=0.0)
        self.id = game_id
        self.demo = stored.listing.origin is Origin.DEMO
        self.session = Session(keeper, pipeline, played)
        self.pictures = TurnPictures(store.pictures, game_id)
        self.recorder = Recorder()
        self.followed: Followed | None = None
        self.view = CardsInView()
        self.photographer = ""  # from whose seat the hands were last photographed
        self.misread: Misread | None = None  # the report that was last previewed
        self._corrected = None if self.demo else CorrectedLetters(pipeline, game_id)
        self._log, self._pipeline, self._clock = store.log, pipeline, clock
        self._stopwatch = Stopwatch(played, clock())
        self._last_frame: float | None = None

    @property
    def by_taps_only(self) -> bool:
        header = self.session.game.header
        return header.house.scores_only or not catalog.find(header.game).has("camera")

    def seconds(self, moment: float | None = None) -> float:
        """Of play, at a moment on the computer's clock; by default now."""
        return self._stopwatch.at(self._clock() if moment is None else moment)

    def tick(self) -> None:
        self.session.tick(self.seconds())

    def pause(self, *, paused: bool) -> None:
        with self.session.lock:
            self._stopwatch = self._stopwatch.switched(not paused, self._clock())
            self.session.pause(paused=paused)

    def hold_timer(self, holder: str, *, held: bool = True) -> None:
        """While a challenge or a correction is open on a screen. Renew it every few seconds, or it lapses."""
        with self.session.lock:
            self.tick()
            (self.session.timer.hold if held else self.session.timer.release)(holder)

    def restart_timer(self) -> None:
        with self.session.lock:
            self.tick()
            self.session.timer.restart()

    def prepare_misread(self) -> Misread:
        shots, stored = self.recorder.shots, self._log.load(self.id)
        self.misread = Misread(stored.header, stored.events, shots)
        return self.misread

    def wake(self, last_awake: float) -> None:
        """The computer has slept since that moment, which is no time of play."""
        with self.session.lock:
            self._stopwatch = Stopwatch(self.seconds(last_awake), self._clock(), self._stopwatch.running)
            self.session.interrupt()

    def step(self, frame: Frame) -> None:
        """The frame's time is in seconds of play."""
        if self._last_frame is not None:
            frame = Frame(max(frame.time, self._last_frame), frame.image)
        self._last_frame = frame.time
        before = self.session.game.revision
        followed = self.followed = self.session.step(frame)
        if followed is None:
            return
        game = self.session.game
        self.view = _view_of(followed)
        self.pictures.update(followed, game)
        self.recorder.add(followed.frame, before)
        if self._corrected:
            self._corrected.update(followed, game)

    def enter_photo(self, image: Image, request: str) -> None:
        """Enters the cards that a photograph of the table shows and the log does not have yet."""
        session, game = self.session, self.session.game
        if session.keeper.has_logged(request):
            return
        plugin = catalog.find(game.header.game)
        frame = self._pipeline.photograph(image, plugin.part("camera").LAYOUT)
        found: Photographed = plugin.part("photo").turn_in(game, frame.observation, session.keeper.judge)
        if not found.moves:
            raise BadInput("session.photo_nothing_new")
        self.tick()
        for move in found.moves:
            entry, is_last = f"photo-{game.revision}", move is found.moves[-1]
            command = Enter(move, entry, doubted=is_last and found.doubted, revision=game.revision)
            session.submit(replace(command, request=request) if is_last else command)
            game = session.game
        self.pictures.add_photo(frame, found.cards, entry, game.position.round)

    def stop_following(self) -> None:
        """The game has ended by a tap, so the last frame is its final picture."""
        if followed := self.followed:
            self.pictures.update(replace(followed, evidence=()), self.session.game)
            self.session.look_away()
        self.followed = None


def _view_of(followed: Followed) -> CardsInView:
    seen = followed.frame.observation
    on_map = {lying.id: lying.card for lying in seen.cards}
    return CardsInView(seen.size, tuple(on_map[key] for key in followed.in_play if key in on_map))
