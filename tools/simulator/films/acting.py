"""What acting out a game takes, whichever game it is."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from companion.rules.moves import Play, Turn
from companion.rules.state import Game, Round, Step
from tools.simulator.films import laying
from tools.simulator.films.asides import ASIDES
from tools.simulator.films.open_hand import OpenHand
from tools.simulator.films.people import People, spot, stop_at
from tools.simulator.films.stage import Stop, Thing


class Acting:
    def __init__(self, people: People, game: Game, child: str) -> None:
        self.people, self.stage, self.rng, self.game, self.child = people, people.stage, people.rng, game, child
        self.began: dict[str, float] = {}
        self.done: dict[str, float] = {}
        self.showdowns: dict[int, float] = {}  # when the leftover cards lie face up, by round
        self.open_hand: OpenHand | None = None

    def seat(self, player: str) -> int:
        return self.game.header.players.index(player)

    def held_before(self, step: Step, player: str) -> int:
        return self.game.position_before(self.game.index(step.id)).hands[player]

    def other_cards(self, step: Step, player: str) -> list[Thing]:
        """Cards of their own that a player might lay before this step, and does not."""
        raise NotImplementedError

    @contextmanager
    def timing(self, step: Step) -> Iterator[None]:
        """The turn begins when the first arm that moves in this block sets out."""
        earlier = len(self.stage.motions)
        yield
        starts = [motion.path[0].time for motion in self.stage.motions[earlier:]]
        self.began.setdefault(step.id, min(starts, default=self.stage.now))

    def spread_open_hand(self, played: Round, left_over: Sequence[str]) -> list[Stop]:
        plays = [step for step in played.turns if step.player == self.child and isinstance(step.move, Play)]
        faces = [*(card.face for step in plays for card in step.cards), *left_over]
        held = [step.position.hands[self.child] for step in played.steps]
        self.open_hand = OpenHand(self.people, self.seat(self.child), faces, held[0], max(held) + 1)
        return [self.open_hand.add() for _ in range(held[0])]

    def into_hand(self, player: str) -> list[Stop]:
        return [self.open_hand.add()] if self.open_hand and player == self.child else []

    def out_of_hand(self, step: Step) -> list[Stop]:
        return self.open_hand.fetch(len(step.cards)) if self.open_hand and step.player == self.child else []

    def press_timer(self, step: Step) -> None:
        """Before each turn, by its player or the one before."""
        people = self.people
        if people.timer:
            people.pause(0.1, 1.5)
            people.note("timer")
            seat = (self.seat(step.player) - int(self.rng.integers(2))) % self.stage.players
            people.reach(seat, [stop_at(spot(people.timer), seconds=self.rng.uniform(0.15, 0.5))])

    def lead_in(self, step: Step) -> bool:
        """The time before a turn. Says whether there was any."""
        people, stage, seat = self.people, self.stage, self.seat(step.player)
        follows_a_turn = isinstance(self.game.steps[self.game.index(step.id) - 1].move, Turn)
        if follows_a_turn and people.happens("eager"):
            stage.wait(-self.rng.uniform(0.3, 1) * (stage.now - stage.motions[-1].path[-2].time))
            return False
        people.think()
        for name, aside in ASIDES.items():
            if people.happens(name):
                aside(people, seat if self.rng.random() < 0.3 else people.anyone())
                people.pause(0.2, 2.5)
        early = self.game.header.players[(seat + 1) % stage.players]
        if early != self.child and self.held_before(step, early) and people.happens("out-of-turn"):
            laying.lay_and_lift(people, self.seat(early), self.other_cards(step, early))
            people.think()
        return True

    def dither(self, step: Step) -> None:
        """What a player does with cards before making up their mind."""
        people, seat = self.people, self.seat(step.player)
        if step.player == self.child:
            return
        others = partial(self.other_cards, step, step.player)
        meant = people.next_cards([card.face for card in step.cards]) if isinstance(step.move, Play) else []
        if people.happens("hover"):
            laying.hover(people, seat, meant if meant and self.rng.random() < 0.5 else others())
            people.pause(0.3, 2.5)
        if people.happens("change-of-mind"):
            laying.lay_and_lift(people, seat, others())
            people.think()
        if people.happens("dropped"):
            laying.drop(people, seat, (meant or others())[0])
            people.pause(0.3, 2)

    def note_bluff(self, step: Step) -> None:
        if not step.valid:
            self.people.note("challenge" if self.game.challenge_of(step) else "bluff")

    def clear(self, step: Step) -> None:
        people = self.people
        gone = len(people.cards) - len(step.position.table)
        people.think()
        old, people.cards, people.places = people.cards[:gone], people.cards[gone:], people.places[gone:]
        people.gather(old, [people.anyone()])
