"""Otto acted out."""

import cmath
import math

from companion.rules.moves import Card, Clear, Turn
from companion.rules.state import Step
from tools.simulator.films import laying as ways
from tools.simulator.films.acting import Acting
from tools.simulator.films.people import laying
from tools.simulator.films.stage import Thing


class OttoActing(Acting):
    _drew_early = False

    def play(self, angle: float, left_over: dict[str, list[Card]]) -> None:
        people, steps = self.people, self.game.steps
        self._left_over = left_over
        self._set_table(angle)
        for index, step in enumerate(steps[1:], 1):
            if isinstance(step.move, Clear):
                people.pause(3, 6)
                with self.timing(steps[index + 1]):  # the row is no longer as the turn before left it
                    self.clear(step)
                self.done[step.id] = self.stage.now
            else:
                self._turn(step, next(iter(steps[index + 1 :]), None))
        people.pause(3.5, 5)

    def other_cards(self, step: Step, player: str) -> list[Thing]:
        people, coming = self.people, self.game.steps[self.game.index(step.id) :]
        held = [card for later in coming if later.player == player for card in later.cards]
        face = people.pack.face([*held, *self._left_over[player]][0].face)
        top = people.cards[-1]
        return [ways.elsewhere_in_row(people, Thing(face, top.x, top.y, top.angle))]

    def _set_table(self, angle: float) -> None:
        people, rng, pack, start = self.people, self.rng, self.people.pack, self.game.steps[0]
        way, slots = cmath.rect(1, math.radians(angle)), [card.slot for card in self.game.position.cards]
        middle, sloppy = (max(slots) + min(slots)) / 2, rng.uniform(0.6, 1.3)
        for slot in slots:
            where = (slot - middle + people.about(0.06 * sloppy)) * pack.width / 6 * way
            people.places.append((where.real, where.imag, angle + rng.normal(0, 1.2 * sloppy)))
        beside = complex(rng.normal(0, 70), rng.choice([-1, 1]) * pack.height * rng.uniform(1.9, 2.7)) * way
        people.pile = Thing(pack.back, beside.real, beside.imag, angle + rng.normal(0, 15), is_deck=True)
        people.put(people.pile)
        if self.child:
            spread = self.spread_open_hand(self.game.rounds[0], [card.face for card in self._left_over[self.child]])
            people.put(*(stop.lay[0] for stop in spread))
        people.cards = people.next_cards([start.cards[0].face])
        if people.happens("late-start"):
            people.pause(1.5, 3)
            people.reach(self.seat(start.position.dealer), [people.at_deck(), laying(people.cards[0])])
        else:
            people.put(*people.cards)
        self.done[start.id] = self.stage.now
        self.stage.wait(1)

    def _turn(self, step: Step, following: Step | None) -> None:
        people, seat = self.people, self.seat(step.player)
        drawn, self._drew_early = self._drew_early, False
        self.press_timer(step)
        unhurried = self.lead_in(step) if step.position.pile or not drawn else False
        late = not drawn and bool(step.cards) and step.player != self.child and people.happens("late-draw")
        if not step.cards:
            with self.timing(step):
                if not drawn:
                    self._draw(step)
            self.done[step.id] = self.stage.now
        elif not drawn and not late:
            self._draw(step)
            people.think()
        if unhurried:
            self.dither(step)
        if step.cards:
            if not late and following and isinstance(following.move, Turn) and people.happens("early-draw"):
                self._draw(following)
                self._drew_early = True
                people.pause(0.3, 2)
            self.note_bluff(step)
            cards = people.next_cards([card.face for card in step.cards])
            apart = len(cards) > 1 and not people.happens("one-reach")
            with self.timing(step):
                self.done[step.id] = ways.lay(people, seat, cards, self.out_of_hand(step), apart)
        if late:
            people.pause(0.2, 1.5)
            self._draw(step)

    def _draw(self, step: Step) -> None:
        self.people.draw(self.seat(step.player), self.into_hand(step.player), last_card=not step.position.pile)
