"""WordSpiel acted out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from companion.rules.moves import Challenge, Clear, Draw, Flip, Play, Trade
from companion.rules.state import Round, Step
from tools.simulator.films import laying as ways
from tools.simulator.films.acting import Acting
from tools.simulator.films.packs import fan
from tools.simulator.films.people import laying, lifting, shifted, spot, stop_at
from tools.simulator.films.scripts import some_letter
from tools.simulator.films.stage import Stop, Thing
from tools.simulator.layouts import Place


class WordSpielActing(Acting):
    _tidied = 0  # the cards before this one have been closed up

    def play(self, spirals: Sequence[list[Place]]) -> None:
        people = self.people
        for number, (played, spiral) in enumerate(zip(self.game.rounds, spirals, strict=True)):
            if number:
                self._sweep()
            people.places, people.cards, self._tidied = list(spiral), [], 0
            self._start(played, dealt_on_film=number > 0)
            for step in played.steps[1:]:
                self._act(step)
                self.done[step.id] = self.stage.now
            people.pause(1.5, 3)
            if people.happens("showdown"):
                self._showdown(played)
                self.showdowns[number] = self.stage.now
            self.stage.wait(self.rng.uniform(2.5, 4))

    def other_cards(self, step: Step, player: str) -> list[Thing]:
        count = min(self.held_before(step, player), int(self.rng.integers(1, 4)))
        return self.people.next_cards(self._letters(count))

    def _letters(self, count: int) -> list[str]:
        return [some_letter(self.rng) for _ in range(count)]

    def _act(self, step: Step) -> None:
        people = self.people
        match step.move:
            case Trade(player, count):
                people.think()
                self._trade(self.seat(player), count)
            case Challenge(play=play):
                self._take_back(self.game.steps[self.game.index(play)])
            case Clear():
                people.note("reshuffle")
                self.clear(step)
                self._tidied = 0
                people.reach(people.anyone(), [stop_at(spot(people.pile), people.pack.back, 1)])
            case _:
                self.press_timer(step)
                if self.lead_in(step):
                    self._rearrange()
                    self.dither(step)
                with self.timing(step):
                    self._turn(step)

    def _turn(self, step: Step) -> None:
        people, seat = self.people, self.seat(step.player)
        cards = people.next_cards([card.face for card in step.cards])
        match step.move:
            case Draw():
                people.draw(seat, self.into_hand(step.player))
            case Flip():
                self._turn_up(seat, cards[0])
            case Play():
                self.note_bluff(step)
                ways.lay(people, seat, cards, self.out_of_hand(step))

    def _turn_up(self, seat: int, card: Thing) -> None:
        people = self.people
        shown = people.drawn() if self.rng.random() < 0.5 else card.sprite
        people.reach(seat, [people.at_deck(), replace(laying(card), brings=shown)])
        people.cards.append(card)

    def _take_back(self, play: Step) -> None:
        people, seat, count = self.people, self.seat(play.player), len(play.cards)
        people.pause(2.5, 7)
        cards, people.cards = people.cards[-count:], people.cards[:-count]
        lift, held = ways.lifting_all(people, cards), fan([card.sprite for card in cards])
        if self.rng.random() < 0.5:
            people.reach(seat, [*lift, replace(people.at_deck(), brings=held)], people.drawn())
        else:
            people.reach(seat, lift, held)
            people.pause(0.3, 3)
            people.draw(seat)

    def _trade(self, seat: int, count: int) -> None:
        people, back = self.people, self.people.pack.back
        people.note("trades")
        old = [Thing(back, *place) for place in people.row_before(seat, count, self.rng.choice([0.08, 0.4, 1.1]))]
        put = [Stop(old[0].x, old[0].y, lay=old, brings=fan([back] * count))]
        if self.rng.random() < 0.5:
            people.reach(seat, put)
            people.pause(0.2, 2)
            put = []
        if self.rng.random() < 0.5:
            visit = replace(people.at_deck(), seconds=0.2 + count * self.rng.uniform(0.2, 0.45))
            people.reach(seat, [*put, visit], people.drawn() and fan([back] * count))
            return
        for number in range(count):
            people.pause(0, 1.2 * bool(number))
            people.reach(seat, [*put * (number == 0), people.at_deck()], people.drawn())

    def _rearrange(self) -> None:
        people, rng, count = self.people, self.rng, len(self.people.cards)
        busy = len(self.stage.motions)
        first = max(self._tidied, count - int(rng.integers(2, 6)), 1)
        if first < count and people.happens("tidying"):
            people.rearrange(people.anyone(), first, _closed_up(people.places, first, count, rng.uniform(0.86, 0.94)))
            self._tidied = count
        if people.happens("straightening"):
            index = int(rng.integers(count))
            old = people.cards[index:]
            people.cards[index] = new = shifted(old[0], people.about(3), rng.normal(0, 7))
            people.reach(people.anyone(), [Stop(new.x, new.y, lay=people.cards[index:], take=old)])
        if count > 8 and people.happens("bend"):
            people.push(people.anyone(), count - int(rng.integers(2, 5)), people.about(7), rng.normal(0, 1.5))
        if len(self.stage.motions) > busy:
            people.think()

    def _showdown(self, played: Round) -> None:
        """People do this at the same time, more or less."""
        people, stage, rng = self.people, self.stage, self.rng
        willing, began, ends = 1.0 if rng.random() < 0.7 else 0.6, stage.now, [stage.now]
        for player, count in played.position.hands.items():
            if not count or player == self.child or rng.random() > willing:
                continue
            seat, runs_off, stage.now = self.seat(player), bool(rng.random() < 0.15), began + rng.uniform(0, 3)
            places = people.row_before(seat, count, rng.uniform(0.85, 1.2 if count < 9 else 0.95), runs_off)
            faces = map(people.pack.face, self._letters(count))
            cards = [Thing(face, *place) for face, place in zip(faces, places, strict=True)]
            if not all(stage.shows(spot(card)) for card in cards):
                people.note("showdown-runs-off")
            people.reach(seat, [replace(laying(card), seconds=0.1) for card in cards])
            ends.append(stage.now)
        stage.now = max(ends)

    def _sweep(self) -> None:
        people = self.people
        cards = [thing for thing in people.lying if thing not in people.props]
        people.gather(cards if self.rng.random() < 0.6 else cards[::-1], range(self.stage.players))
        people.pause(1.5, 4)

    def _start(self, played: Round, dealt_on_film: bool) -> None:
        people, rng, start = self.people, self.rng, played.steps[0]
        dealer, back = self.seat(start.position.dealer), people.pack.back
        people.pile = shifted(Thing(back, 0, 0, rng.uniform(0, 360), is_deck=True), people.about(4))
        spread = self.spread_open_hand(played, self._letters(played.position.hands[self.child])) if self.child else []
        card, hands = people.next_cards([start.cards[0].face])[0], list[Thing]()
        if dealt_on_film:
            hands = [Thing(back, *people.row_before(seat, 1, 1)[0]) for seat in range(self.stage.players)]
            people.reach(dealer, [*(replace(laying(hand), seconds=0.2) for hand in hands), laying(people.pile)])
        else:
            people.put(people.pile, *(stop.lay[0] for stop in spread))
        late = {seat for seat in range(len(hands)) if rng.random() < 0.25}
        self._pick_up({seat: hand for seat, hand in enumerate(hands) if seat not in late})
        if dealt_on_film and spread:
            people.reach(self.seat(self.child), [replace(stop, seconds=0.1) for stop in spread])
        if dealt_on_film or people.happens("late-start"):
            people.pause(1.5, 3)
            self._turn_up(dealer, card)
        else:
            people.put(card)
            people.cards.append(card)
        self.done[start.id] = self.stage.now
        self._pick_up({seat: hands[seat] for seat in late})
        self.stage.wait(1)

    def _pick_up(self, hands: dict[int, Thing]) -> None:
        for seat, hand in hands.items():
            self.people.reach(seat, [lifting(hand)], hand.sprite)
            self.stage.wait(-0.3)
        self.stage.wait(0.3 * bool(hands))


def _closed_up(places: Sequence[Place], first: int, stop: int, share: float) -> list[Place]:
    """The places from `first` on, along the same track, with shorter steps up to `stop`."""
    steps = np.where(np.arange(first, len(places)) < stop, share, 1)
    xs, ys, angles = np.array(places).T
    along = [
        np.interp(first - 1 + steps.cumsum(), range(len(places)), v) for v in (xs, ys, np.unwrap(angles, period=360))
    ]
    return list(zip(*(values.tolist() for values in along), strict=True))
