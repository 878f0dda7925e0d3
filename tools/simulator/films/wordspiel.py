"""WordSpiel acted out on a stage, with the things that go wrong at a real table."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from companion.words import Judge
from tools.simulator import props, tables
from tools.simulator.decks import Deck
from tools.simulator.films.plans import NAMES, Round, Turn, find_play, plan_round, some_letter
from tools.simulator.films.stage import Stage, Stop, Thing
from tools.simulator.layouts import Place, spiral_places
from tools.simulator.scenes import fitting_camera
from tools.simulator.sprites import Sprite
from tools.simulator.typefaces import PORTABLE, Families

ELBOW_ROOM = 80  # millimetres between the cards and the picture's edge
# How often each happens in a turn, at the roughest table.
MISHAPS = {
    "two reaches": 0.2,
    "hasty": 0.15,  # the next arm comes in before the last has left
    "pass over": 0.08,
    "hesitation": 0.04,
    "tidy": 0.08,
    "trade": 0.06,
    "change of mind": 0.05,
    "out of turn": 0.02,
    "resting hand": 0.04,
    "mug": 0.04,
    "phone on the cards": 0.015,
    "slide": 0.02,
    "bend": 0.02,
    "reshuffle": 0.03,
    "knock": 0.03,
    "lamp": 0.05,
    "shadow": 0.08,
}


@dataclass
class Film:
    stage: Stage
    rounds: Sequence[Round]
    done: list[float] = field(default_factory=list)  # when each turn's arm has left

    @property
    def players(self) -> tuple[str, ...]:
        return NAMES[: self.stage.players]

    @property
    def scores(self) -> dict[str, int]:
        return {name: sum(one.hands[seat] for one in self.rounds) for seat, name in enumerate(self.players)}


def random_film(
    seed: int,
    judge: Judge,
    rounds: int = 1,
    *,
    roughness: float = 1.0,
    size: tuple[int, int] = (1280, 720),
    families: Families = PORTABLE,
    hand: int = 10,
) -> Film:
    rng = np.random.default_rng(seed)
    players = int(rng.integers(2, 7))
    plans = [plan_round(rng, judge, players, number % players, hand) for number in range(rounds)]
    deck = Deck(rng, families=families, held_out=True)
    while deck.letter_size < 0.42 * deck.width:  # smaller letters would need a finer camera for a whole spiral
        deck = Deck(rng, families=families, held_out=True)
    spacing = rng.uniform(min(1.0, 0.6 + 0.6 * deck.letter_size / deck.width), 1.2)
    spirals = [spiral_places(rng, len(plan.sequence) + 5, deck.width, deck.height, spacing=spacing) for plan in plans]
    room = [(deck.back(), x, y + math.copysign(ELBOW_ROOM, y), 0.0) for spiral in spirals for x, y, _ in spiral]
    room += [(deck.back(), 0.0, y, 0.0) for y in (-280.0, 280.0)]
    camera = fitting_camera(room, size, rng.uniform(0, 15 + 15 * roughness))
    surface = tables.PORTABLE[rng.integers(len(tables.PORTABLE))](rng, 768)
    chances = {name: chance * roughness for name, chance in MISHAPS.items()}
    return Cast(Stage(rng, camera, surface, players, roughness), deck, judge, chances).play(plans, spirals)


class Cast:
    """The players, who know where every card lies."""

    def __init__(self, stage: Stage, deck: Deck, judge: Judge, chances: dict[str, float], pace: float = 1.0) -> None:
        self._stage, self._rng, self._deck, self._judge = stage, stage.rng, deck, judge
        self._chances, self._pace = chances, pace
        self._pile = Thing(deck.back(), 0, 0, self._rng.uniform(0, 360))
        self._chain: list[Thing] = []
        self._letters = ""
        self._places: list[Place] = []  # of the chain's cards, those to come included
        self._traded: list[tuple[int, Thing]] = []
        self._props = [self._at_side(prop(self._rng, PORTABLE), 90 * k) for k, prop in enumerate(props.HOUSEHOLD)]

    def play(self, plans: Sequence[Round], spirals: Sequence[list[Place]]) -> Film:
        stage = self._stage
        film = Film(stage, plans)
        for index, seat in enumerate(stage.seats):
            if self._rng.random() < 0.35 * stage.roughness:
                faces = [self._deck.face(some_letter(self._rng)) for _ in range(4)]
                stage.seats[index] = replace(
                    seat, other_hand=faces if self._rng.random() < 0.5 else [self._deck.back()] * 4
                )
        for number, (plan, spiral) in enumerate(zip(plans, spirals, strict=True)):
            if number:
                self._sweep()
            self._places, self._chain, self._letters = list(spiral), [], ""
            if number:
                self._deal((number - 1) % stage.players, plan.start)
            else:
                stage.put(*self._props, self._pile, *self._laying(plan.start)[0].lay)
            for index, turn in enumerate(plan.turns):
                self._between(turn.seat, index, hasty=index > 0)
                film.done.append(self._take_turn(turn))
            stage.wait(self._rng.uniform(3, 6))
        return film

    def _happens(self, mishap: str) -> bool:
        return self._rng.random() < self._chances.get(mishap, 0)

    def _think(self) -> None:
        self._stage.wait(self._pace * (0.6 + self._rng.gamma(2, 0.7)))

    def _take_turn(self, turn: Turn) -> float:
        stage, back = self._stage, self._deck.back()
        draw = Stop(self._pile.x, self._pile.y, at_deck=True)
        if self._happens("change of mind") and turn.action == "play":
            self._lay_and_lift(turn.seat)
        if turn.action == "draw":
            return stage.reach(turn.seat, [draw], back)
        stops = self._laying(turn.cards)
        if turn.action == "flip":
            return stage.reach(
                turn.seat, [draw, replace(stops[0], brings=back if self._rng.random() < 0.5 else stops[0].brings)]
            )
        while len(stops) > 1 and self._happens("two reaches"):
            first = int(self._rng.integers(1, len(stops)))
            stage.reach(turn.seat, stops[:first])
            stage.wait(self._rng.uniform(0.2, 3))
            stops = stops[first:]
        done = stage.reach(turn.seat, stops)
        if not turn.withdrawn:
            return done
        stage.wait(self._rng.uniform(3, 8))
        lift = self._lifting(len(turn.cards))
        if self._rng.random() < 0.5:
            return stage.reach(turn.seat, [*lift, draw], back)
        stage.reach(turn.seat, lift)
        stage.wait(self._rng.uniform(0.3, 3))
        return stage.reach(turn.seat, [draw], back)

    def _laying(self, letters: str) -> list[Stop]:
        stops = []
        for letter in letters:
            x, y, angle = self._places[len(self._chain)]
            card = Thing(self._deck.face(letter), x + self._rng.normal(0, 1.5), y + self._rng.normal(0, 1.5), angle)
            self._chain.append(card)
            self._letters += letter
            stops.append(Stop(x, y, lay=[card], brings=card.sprite))
        return stops

    def _lifting(self, count: int) -> list[Stop]:
        cards = self._chain[: -count - 1 : -1]
        self._chain, self._letters = self._chain[:-count], self._letters[:-count]
        if self._rng.random() < 0.5:
            return [Stop(cards[count // 2].x, cards[count // 2].y, take=cards)]
        return [Stop(card.x, card.y, take=[card]) for card in cards]

    def _lay_and_lift(self, seat: int) -> None:
        letters = find_play(self._rng, self._judge, self._letters, 2) or "S"
        self._stage.reach(seat, self._laying(letters))
        self._think()
        self._stage.reach(seat, self._lifting(len(letters)))
        self._think()

    def _between(self, next_seat: int, turns: int, hasty: bool) -> None:
        stage, rng = self._stage, self._rng
        for mishap, happen in (("knock", stage.knock), ("lamp", stage.switch_lamp), ("shadow", stage.pass_shadow)):
            if self._happens(mishap):
                delay = rng.uniform(0.3, 4)
                stage.wait(delay)
                happen()
                stage.wait(-delay)
        if hasty and self._happens("hasty"):
            stage.wait(-rng.uniform(0, 0.5))
            return
        self._think()
        anyone, other = (
            int(rng.integers(stage.players)),
            (next_seat + int(rng.integers(1, stage.players))) % stage.players,
        )
        busy = len(stage.motions)
        self._fidget(anyone)
        if turns and sum(seat == other for seat, _ in self._traded) < 3 and self._happens("trade"):
            self._trade(other)
        if turns > stage.players > 2 and (other + 1) % stage.players != next_seat and self._happens("out of turn"):
            self._lay_and_lift(other)
        if len(self._chain) > 8:
            self._rearrange(anyone)
        if len(stage.motions) > busy:
            self._think()

    def _fidget(self, seat: int) -> None:
        stage, rng = self._stage, self._rng
        if self._happens("pass over"):
            x, y = np.array(stage.seats[seat].home) / math.hypot(*stage.seats[seat].home) * -rng.uniform(130, 260)
            stage.reach(seat, [Stop(x, y)])
        if self._happens("hesitation"):
            x, y = np.array(stage.seats[seat].home) / math.hypot(*stage.seats[seat].home) * rng.uniform(70, 150)
            stage.reach(seat, [Stop(x, y, seconds=rng.uniform(0.3, 1.5))])
        if self._happens("tidy"):
            index = int(rng.integers(len(self._chain)))
            self._move(seat, index, index + 1, complex(*rng.normal(0, 3, 2)), rng.normal(0, 7))
        if self._happens("resting hand"):
            card = self._chain[rng.integers(len(self._chain))]
            stage.reach(seat, [Stop(1.1 * card.x, 1.1 * card.y, seconds=rng.uniform(3, 12))])
            stage.wait(-rng.uniform(0, 1))
        if self._happens("mug"):
            old = self._props[0]
            self._props[0] = new = self._at_side(old.sprite, rng.choice([0, 180]) + rng.uniform(20, 60))
            stage.reach(seat, [Stop(old.x, old.y, take=[old]), Stop(new.x, new.y, lay=[new], brings=old.sprite)])
        if self._happens("phone on the cards"):
            card = self._chain[max(0, len(self._chain) - int(rng.integers(1, 6)))]
            phone = Thing(self._props[1].sprite, card.x, card.y, rng.uniform(0, 360))
            stage.reach(seat, [Stop(card.x, card.y, lay=[phone], brings=phone.sprite)])
            stage.wait(rng.uniform(2, 6))
            stage.reach(seat, [Stop(card.x, card.y, take=[phone])], phone.sprite)

    def _rearrange(self, seat: int) -> None:
        rng, count = self._rng, len(self._chain)
        if self._happens("slide"):
            self._move(seat, 0, len(self._places), complex(*rng.normal(0, 16, 2)), rng.normal(0, 3))
        if self._happens("bend"):
            self._move(
                seat,
                count - int(rng.integers(2, 5)),
                len(self._places),
                complex(*rng.normal(0, 8, 2)),
                rng.normal(0, 2),
            )
        if count > 16 and self._happens("reshuffle"):
            old, self._chain, self._places = self._chain[:-7], self._chain[-7:], self._places[count - 7 :]
            self._gather(old, [seat])
            for _ in range(2):
                self._stage.reach(seat, [Stop(self._pile.x, self._pile.y, at_deck=True)])
                self._stage.wait(rng.uniform(0.5, 3))

    def _move(self, seat: int, first: int, stop: int, by: complex, degrees: float) -> None:
        """Turns part of the chain around its first card and shifts it; the cards to come follow on from there."""
        pivot, turn = complex(self._chain[first].x, self._chain[first].y), np.exp(1j * math.radians(degrees))

        def moved(x: float, y: float, angle: float) -> Place:
            place = (complex(x, y) - pivot) * turn + pivot + by
            return place.real, place.imag, angle + degrees

        old = self._chain[first:]
        self._chain[first:stop] = [
            Thing(one.sprite, *moved(one.x, one.y, one.angle)) for one in self._chain[first:stop]
        ]
        self._places[first:stop] = [moved(*place) for place in self._places[first:stop]]
        self._stage.reach(seat, [Stop(pivot.real, pivot.imag, lay=self._chain[first:], take=old)])

    def _trade(self, seat: int) -> None:
        home = np.array(self._stage.seats[seat].home)
        way = home / np.hypot(*home)
        x, y = way * (self._stage.edge(way) - 25) + self._rng.normal(0, 10, 2)
        old = Thing(self._deck.back(), x, y, self._rng.uniform(0, 360))
        self._traded.append((seat, old))
        stops = [Stop(x, y, lay=[old], brings=old.sprite), Stop(self._pile.x, self._pile.y, at_deck=True)]
        self._stage.reach(seat, stops, old.sprite)

    def _gather(self, cards: list[Thing], seats: Sequence[int]) -> None:
        while cards:
            count = int(self._rng.integers(3, 10))
            handful, cards = cards[-count:], cards[:-count]
            stops = [Stop(part[0].x, part[0].y, take=part) for part in (handful[-2:], handful[:-2]) if part]
            self._stage.reach(int(self._rng.choice(seats)), stops, self._deck.back())
            self._stage.wait(self._rng.uniform(0, 0.6))

    def _sweep(self) -> None:
        cards = self._chain if self._rng.random() < 0.6 else self._chain[::-1]
        self._gather([self._pile, *(card for _, card in self._traded), *cards], range(self._stage.players))
        self._traded = []
        self._stage.wait(self._rng.uniform(2, 5))

    def _deal(self, dealer: int, letter: str) -> None:
        stage, back = self._stage, self._deck.back()
        ways = [np.array(seat.home) / math.hypot(*seat.home) for seat in stage.seats]
        hands = [self._lying(back, way * (stage.edge(way) - 110)) for way in ways]
        stage.reach(dealer, [Stop(hand.x, hand.y, lay=[hand], brings=back, seconds=0.2) for hand in hands])
        self._pile = self._lying(back, self._rng.normal(0, 5, 2))
        stage.reach(dealer, [Stop(self._pile.x, self._pile.y, lay=[self._pile], brings=back)])
        late = Counter(self._rng.integers(stage.players, size=2).tolist())
        for seat, hand in enumerate(hands):
            if not late[seat]:
                stage.reach(seat, [Stop(hand.x, hand.y, take=[hand])], back)
        self._think()
        stage.reach(dealer, [Stop(self._pile.x, self._pile.y, at_deck=True), *self._laying(letter)])
        for seat in late:
            stage.reach(seat, [Stop(hands[seat].x, hands[seat].y, take=[hands[seat]])], back)

    def _at_side(self, sprite: Sprite, degrees: float) -> Thing:
        bearing = math.radians({90: 160, 270: 340}.get(int(degrees), degrees + 20))
        way = np.array([math.cos(bearing), math.sin(bearing)])
        return self._lying(sprite, way * (self._stage.edge(way) - 40))

    def _lying(self, sprite: Sprite, place: np.ndarray) -> Thing:
        return Thing(sprite, place[0], place[1], self._rng.uniform(0, 360))
