"""Otto games for the referee's tests, told as what hands do."""

from dataclasses import replace

import numpy as np

from companion.games.decide import decide
from companion.games.fold import fold
from companion.games.judging import judge_for
from companion.games.otto.row import parse_cards
from companion.games.setup import new_header
from companion.games.state import Game
from companion.messages import say
from tools.simulator.films.otto_observations import FLAWLESS, Follower, Onlooker
from tools.simulator.films.otto_plans import Act, Deed

PLAYERS = ("Ann", "Bob", "Cy")


class WatchedTable(Follower):
    def __init__(self, start="BL-AS", errors=FLAWLESS, **house):
        header = new_header("otto", PLAYERS, **house)
        super().__init__(Game(header), judge_for(header))
        self.onlooker = Onlooker(np.random.default_rng(1), len(PLAYERS), errors)
        self.watching = True
        self.show(start)

    def show(self, cards):
        """All at once, these cards lie there."""
        self.see(self.onlooker.opening(parse_cards(cards)))

    def see(self, observations, change=lambda observation: observation):
        for observation in observations:
            if self.watching:
                self.observe(change(observation))

    def act(self, deed, player="Ann", cards="", **reach):
        act = Act(deed, PLAYERS.index(player), 1.0, parse_cards(cards) if cards else ())
        self.see(
            self.onlooker.watching(act),
            lambda seen: replace(seen, reaches=tuple(replace(one, **reach) for one in seen.reaches)),
        )

    def draw(self, player, **reach):
        self.act(Deed.DRAW, player, **reach)

    def lay(self, player, cards):
        self.act(Deed.LAY, player, cards)

    def play(self, player, *handfuls):
        self.draw(player)
        for cards in handfuls:
            self.lay(player, cards)

    def wait(self, seconds=4):
        self.see(self.onlooker.waiting(seconds))

    def tap(self, command):
        self.game = fold(self.game, decide(self.game, command, self.judge))

    def come_back(self):
        self.watching = True
        self.ruling = replace(self.ruling, memory=self.referee.interrupt(self.ruling.memory, self.game))
        self.wait()

    def answer(self, text):
        question = self.ruling.question
        choice = [sentence(one) for one in question.choices].index(text)
        self.carry_out(self.referee.answer(self.ruling.memory, self.game, question.id, choice))
        self.wait()

    @property
    def question(self):
        return self.ruling.question and sentence(self.ruling.question.text)

    @property
    def turns(self):
        write = self.game.rules.write_cards
        return [f"{step.player} {write(step.cards) or step.action}" for step in self.game.steps if step.player]


def sentence(message):
    return say(message.code, **dict(message.values))
