"""A service whose clock, pipeline and referee do as a test says, for testing what lies between them."""

from collections import deque
from dataclasses import replace
from itertools import count

import numpy as np

from companion.camera.pipeline import Pipeline, SeenFrame
from companion.referee.contract import Call
from companion.rules.commands import Enter
from companion.rules.events import Source
from companion.rules.moves import Card, Play, Start
from companion.rules.setup import new_header
from companion.service.service import Service
from vision.observation import Observation
from vision.sources.source import Frame

WIDTH, HEIGHT = 640, 360
WHOLE = ((0, 0), (WIDTH, 0), (WIDTH, HEIGHT), (0, HEIGHT))
REQUESTS = count()


def cards(letters):
    return tuple(Card(letter, read=letter) for letter in letters)


def seen(move, entry=""):
    return Enter(move, id=entry, source=Source.CAMERA)


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


class ScriptedPipeline(Pipeline):
    def __init__(self):
        super().__init__()
        self.table = Observation(0, (WIDTH, HEIGHT))
        self.looks = []  # (frame, whether frames were missed before it)
        self.while_looking = lambda: None
        self._fresh = True

    def use_camera(self, name):
        self.forget()

    def aim(self, frame, layout):
        return SeenFrame(frame.image, WHOLE, Observation(frame.time, (WIDTH, HEIGHT)))

    def follow(self, frame, layout, *, missed=False):
        self.while_looking()
        self.looks.append((frame, missed))
        fresh, self._fresh = self._fresh, False
        return SeenFrame(frame.image, WHOLE, replace(self.table, time=frame.time), fresh)

    def forget(self):
        self._fresh = True


class ScriptedReferee:
    """Gives the calls in `script`, one at a time, and then repeats the last without its commands."""

    def __init__(self):
        self.script = deque()
        self.calls = []
        self._last = Call()

    def begin(self, game, judge):
        self.calls.append("begin")
        return self

    def observe(self, game, observation, judge):
        return self._next()

    def answer(self, game, answer):
        self.calls.append(answer)
        return self._next()

    def finish(self, game):
        self.calls.append("finish")
        return self._next()

    def _next(self):
        self._last = self.script.popleft() if self.script else replace(self._last, commands=(), pictures=())
        return self._last


class Evening:
    """A WordSpiel game between Ann and Bob, with a phone as the camera."""

    def __init__(self, store, referee, clock=None):
        self.store, self.referee, self.pipeline, self.clock = store, referee, ScriptedPipeline(), clock or Clock()
        self.service = Service(store, self.clock, self.pipeline)
        self.image = np.full((HEIGHT, WIDTH, 3), 90, np.uint8)

    def begin(self, **house):
        self.service.sources.choose("browser")
        self.id = self.service.games.start(new_header("wordspiel", ["Ann", "Bob"], **house))
        self.tap(Start(cards("F")))
        return self

    @property
    def game(self):
        return self.service.snapshot().game

    @property
    def turns(self):
        return [
            (turn.player, turn.action, "".join(card.face for card in turn.cards)) for turn in self.game.rounds[-1].turns
        ]

    def send(self, command):
        self.service.submit(replace(command, request=command.request or f"r{next(REQUESTS)}"))

    def tap(self, move, **how):
        self.send(Enter(move, **how))

    def play(self, letters, **how):
        self.tap(Play("", cards(letters)), **how)

    def frame(self, *commands, after=0.1, **call):
        if commands or call:
            self.referee.script.append(Call(commands, **call))
        self.clock.now += after
        self.service.camera.step(Frame(self.clock.now, self.image), self.service.feed.choice)
