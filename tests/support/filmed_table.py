"""Short scripted scenes, drawn small and given to the real watcher and reader."""

import math

import numpy as np

from tools.simulator import tables
from tools.simulator.camera import Camera
from tools.simulator.decks import Deck
from tools.simulator.films.projector import Projector
from tools.simulator.films.stage import Stage, Stop, Thing
from tools.simulator.layouts import spiral_places
from vision.layout import SPIRAL
from vision.reading.reader import Reader
from vision.table.watcher import Watcher


class FilmedTable:
    def __init__(self, letters="FUN", surface=tables.wood, roughness=0.0, seed=3):
        rng = np.random.default_rng(seed)
        self.deck = Deck(np.random.default_rng(56))
        self.places = spiral_places(
            rng, 12, self.deck.width, self.deck.height, shape="round", facing="out", spacing=1.1
        )
        self.stage = Stage(rng, Camera(800, 448, 0.62), surface(rng, 256), 3, roughness)
        self.chain = []
        self.stage.put(Thing(self.deck.back(), 0, 0), *(stop.lay[0] for stop in self.laying(letters)))
        self.stage.wait(0.5)
        self.drawing = Stop(0, 0, seconds=0.5)

    def laying(self, letters):
        new = [Thing(self.deck.face(letter), *self.places[len(self.chain) + k]) for k, letter in enumerate(letters)]
        self.chain += new
        return [Stop(card.x, card.y, lay=[card], brings=card.sprite) for card in new]

    def watch(self, rate=10, alter=lambda time, image: image):
        """Returns the letters on the map at the end, in the order of the alphabet."""
        self.stage.wait(1.5)
        watcher = Watcher(Reader(), SPIRAL)
        self.observations = [
            watcher.step(alter(time, image), time) for time, image in Projector(self.stage, rate=rate).frames()
        ]
        self.touches = [touch for seen in self.observations for touch in seen.touches if touch.over]
        return "".join(sorted(lying.card.letter for lying in self.observations[-1].cards))

    @property
    def at_the_deck(self):
        last = self.observations[-1]
        return [touch for touch in self.touches if math.dist(touch.place, last.deck.centre) < 0.8 * last.card_width]

    @property
    def kept_its_ids(self):
        first, last = ({lying.id: lying.card.letter for lying in self.observations[at].cards} for at in (0, -1))
        return len(first) > 0 and first.items() <= last.items()
