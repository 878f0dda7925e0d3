"""Short scripted scenes, drawn small and given to the real watcher. Letters come from the simulator."""

import numpy as np

from tools.simulator import tables
from tools.simulator.camera import Camera
from tools.simulator.decks import Deck
from tools.simulator.films.oracle import Oracle
from tools.simulator.films.projector import Projector
from tools.simulator.films.stage import Stage, Stop, Thing
from tools.simulator.layouts import spiral_places
from vision.watching.loose import LooseCards
from vision.watching.watcher import Watcher


class FilmedTable:
    def __init__(self, letters="FUN", surface=tables.wood, roughness=0.0, seed=3):
        rng = np.random.default_rng(seed)
        self.deck = Deck(np.random.default_rng(56))
        self.places = spiral_places(
            rng, 12, self.deck.width, self.deck.height, shape="round", facing="out", spacing=1.1
        )
        self.stage = Stage(rng, Camera(640, 360, 0.45), surface(rng, 256), 3, roughness)
        self.chain = []
        self.stage.put(Thing(self.deck.back(), 0, 0), *(stop.lay[0] for stop in self.laying(letters)))
        self.stage.wait(0.5)
        self.drawing = Stop(0, 0, seconds=0.5)

    def laying(self, letters):
        new = [Thing(self.deck.face(one), *self.places[len(self.chain) + k]) for k, one in enumerate(letters)]
        self.chain += new
        return [Stop(card.x, card.y, lay=[card], brings=card.sprite) for card in new]

    def watch(self, sees_piles=True, misses="", rate=10, alter=lambda time, image: image):
        """Returns the reaches that did anything, as ("IT", whether the fingers were at the deck)."""
        self.stage.wait(1.0)
        projector = Projector(self.stage, rate=rate)
        self.reader = Oracle(projector, sees_piles, misses)
        watcher = Watcher(LooseCards(self.reader))
        self.observations = [watcher.step(alter(time, image), time) for time, image in projector.frames()]
        letters = {one.id: one.card.letter for seen in self.observations for one in seen.cards}
        self.reaches = [reach for seen in self.observations[1:] for reach in seen.reaches]
        deeds = [("".join(sorted(map(letters.get, one.laid))), one.at_deck > 0.5) for one in self.reaches]
        return [deed for deed in deeds if deed != ("", False)]

    @property
    def letters(self):
        return "".join(sorted(one.card.letter for one in self.observations[-1].cards))

    @property
    def kept_its_ids(self):
        first, last = ({one.id: one.card.letter for one in self.observations[index].cards} for index in (0, -1))
        return len(first) > 0 and first.items() <= last.items()
