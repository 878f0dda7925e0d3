"""Tables of constructed observations, followed by the real referee and the real rules."""

import math
from dataclasses import replace
from itertools import count

from companion.games.otto.row import parse_cards, showing
from companion.referee.referee import Referee
from companion.rules.commands import Enter
from companion.rules.judging import judge_for
from companion.rules.report import report
from companion.rules.setup import new_header
from companion.rules.state import Game
from companion.session.scorekeeper import Scorekeeper
from vision.cards import FoundCard
from vision.observation import Arm, Deck, Observation, TableCard, Touch, shifted

SIZE = (1920, 1080)
CARD_WIDTH = 60
PLAYERS = ("Ann", "Bob", "Cy")


class WatchedTable:
    deck = Deck(960, 540, CARD_WIDTH)

    def __init__(self, game, players, house):
        self.judge = judge_for(header := new_header(game, players, **house))
        self.keeper = Scorekeeper(Game(header), lambda _: self.judge)
        self.referee = Referee(self.game, self.judge)
        self.bearings = {name: 20 + 360 * seat / len(players) for seat, name in enumerate(players)}
        self.cards, self.ids, self.covered = {}, count(1), ()
        self.time, self.asked, self.pictures = 0.0, [], {}
        self.watching, self.away_since = True, None

    @property
    def game(self):
        return self.keeper.game

    def reach(self, player, laid=(), at_deck=None, carried=None, seconds=5.0, partner=None, colours=()):
        """`at_deck` is how many card widths from the deck's middle the fingers stop first."""
        self.time += seconds
        waiting = {key: self.cards.pop(key) for key in laid}
        hand, arm = next(self.ids), Arm(self.bearings[player], colours)
        if partner and laid:
            self._touch(next(self.ids), (600, 300), Arm(self.bearings[partner]))
        if at_deck is not None:
            self._touch(hand, (self.deck.x + at_deck * CARD_WIDTH, self.deck.y), arm, carried)
        for lying in waiting.values():
            self._touch(hand, lying.card.centre, arm)
        if partner and not laid:
            self._touch(next(self.ids), (600, 300), Arm(self.bearings[partner]))
        self.cards |= {key: replace(lying, since=self.time) for key, lying in waiting.items()}
        self.see(read=True)
        self.wait(1)

    def _touch(self, hand, place, arm, carried=None):
        touch = Touch(next(self.ids), hand, *place, self.time, self.time + 0.5, arm, reaching=True, carried=carried)
        self.time += 0.9
        self.see(touches=(touch,))

    def draw(self, player, **how):
        self.reach(player, **{"at_deck": 0.1, "carried": 0.6} | how)

    def square(self, player, **how):
        self.reach(player, at_deck=0.1, carried=0.0, **how)

    def wait(self, seconds, **news):
        for _ in range(seconds):
            self.time += 1
            self.see(**news)

    def see(self, **news):
        if self.watching:
            cards = tuple(replace(lying, seen=self.time) for _, lying in sorted(self.cards.items()))
            seen = Observation(self.time, SIZE, cards, CARD_WIDTH, self.deck, covered=self.covered, **news)
            self.carry_out(self.referee.observe(self.game, seen, self.judge))
            if self.call.commands:
                self.carry_out(
                    self.referee.observe(self.game, replace(seen, touches=(), read=False, missed=0), self.judge)
                )

    def look_away(self):
        self.watching, self.away_since = False, self.time

    def look_back(self):
        self.time += 1
        self.watching = True
        new = [key for key, lying in self.cards.items() if lying.since > self.away_since]
        self.cards |= {key: replace(self.cards[key], since=self.time) for key in new}
        self.see(read=True, missed=self.time - self.away_since)

    def restart(self):
        """With another watcher, whose ids mean nothing to the log."""
        self.referee, self.watching = Referee(self.game, self.judge), True
        self.time += 1
        self.renew(list(self.cards))
        self.see(read=True)

    def renew(self, keys, shift=(1, 0, 0, 0, 1, 0)):
        """These cards come back under new ids, perhaps in other places."""
        renamed = {key: next(self.ids) for key in keys}
        for old, new in renamed.items():
            lying = self.cards.pop(old)
            x, y = shifted(lying.card.centre, (*shift, 0, 0, 1))
            self.cards[new] = replace(lying, id=new, card=replace(lying.card, x=x, y=y), since=self.time)
        return renamed

    def tap(self, command):
        self.keeper.submit(command if hasattr(command, "source") else Enter(command))
        self.time += 0.5
        self.see()

    def answer(self, answer):
        assert self.call.question.is_answered_by(answer, self.game.position.players), self.call.question
        self.carry_out(self.referee.answer(self.game, answer))
        self.wait(1)

    def finish(self):
        for _ in range(2):
            self.carry_out(self.referee.finish(self.game))

    @property
    def question(self):
        return self.call.question and (self.call.question.ask.value, self.call.question.shown)

    @property
    def warnings(self):
        return [warning.code for warning in self.call.warnings]

    @property
    def turns(self):
        """Of the latest round, as in "Ann play UN"; a withdrawn play ends in "!", an inferred turn in "?"."""
        return [
            " ".join(filter(None, (turn["player"], turn["action"], turn.get("cards"))))
            + "!" * ("withdrawn" in turn)
            + "?" * ("inferred" in turn)
            for turn in report(self.game)["rounds"][-1]["turns"]
        ]

    @property
    def hands(self):
        return list(self.game.position.hands.values())

    @property
    def sequence(self):
        return self.game.rules.sequence(self.game.position)

    def carry_out(self, call):
        self.call = call
        self.pictures |= {picture.turn: picture.cards for picture in call.pictures}
        if call.question and not call.question.ends_round and self.question not in self.asked:
            self.asked.append(self.question)
        for command in call.commands:
            self.keeper.submit(replace(command, at=self.time))
        if call.commands and (outlook := self.referee._transcript.outlook) and not self.game.flagged:
            assert list(outlook.best.hands) == self.hands, "the account and the rules count alike"


class SpiralTable(WatchedTable):
    def __init__(self, start="F", players=PLAYERS, **house):
        super().__init__("wordspiel", players, house)
        self.chain = []
        self.put(start)
        self.see(read=True)

    def place(self, index):
        turned = math.sqrt(7.0**2 + 9 * index)
        return self.deck.x + 16 * turned * math.cos(turned), self.deck.y + 16 * turned * math.sin(turned)

    def lying(self, letter, place, confidence=0.99, angle=0.0):
        key, ranked = next(self.ids), ((letter.strip("_"), confidence), ("W", min(0.3, 1 - confidence)))
        self.cards[key] = TableCard(key, FoundCard(ranked, *place, 30, angle), since=self.time)
        return key

    def put(self, letters, confidence=0.99):
        """A space leaves the place of a card empty."""
        for letter in letters:
            x, y = self.place(len(self.chain))
            outwards = math.degrees(math.atan2(x - self.deck.x, self.deck.y - y))
            self.chain.append(None if letter == " " else self.lying(letter, (x, y), confidence, outwards))
        return tuple(key for key in self.chain[len(self.chain) - len(letters) :] if key is not None)

    def take(self, number):
        for _ in range(number):
            self.cards.pop(self.chain.pop(), None)

    def renew(self, keys, shift=(1, 0, 0, 0, 1, 0)):
        renamed = super().renew(keys, shift)
        self.chain = [renamed.get(key, key) for key in self.chain]
        return tuple(renamed.values())

    def play(self, player, letters, **how):
        self.reach(player, self.put(letters), **how)

    def flip(self, player, letter):
        self.play(player, letter, at_deck=0.1, carried=0.0)

    def lift(self, player, number, seconds=3):
        self.wait(seconds)
        self.take(number)
        self.reach(player, seconds=0.5)

    def sweep(self, player="Ann"):
        while self.chain:
            self.lift(player, min(4, len(self.chain)), seconds=1)

    def show(self, player, number, radius=400):
        """Leftover cards, in a row before their holder."""
        way = complex(math.sin(math.radians(self.bearings[player])), -math.cos(math.radians(self.bearings[player])))
        places = (complex(*self.deck.centre) + way * (radius + 65j * (k - (number - 1) / 2)) for k in range(number))
        self.time += 1
        for place in places:
            if 0 < place.real < SIZE[0] and 0 < place.imag < SIZE[1]:
                self.lying("E", (place.real, place.imag))
        self.wait(3, read=True)


def after_a_lap(**house):
    """F-UN-ITE-ST lies there, everyone's seat is known, and it is Ann's turn."""
    table = SpiralTable(**house)
    for player, letters in (("Ann", "UN"), ("Bob", "ITE"), ("Cy", "ST")):
        table.play(player, letters)
    return table


class RowTable(WatchedTable):
    deck = Deck(960, 380, CARD_WIDTH)

    def __init__(self, start="BL-AS", players=PLAYERS, **house):
        super().__init__("otto", players, house)
        self.stack, self.owners = [], {}
        self.put(start)
        self.look_again()

    def put(self, cards="", unseen_marks=()):
        """Each character that another card shows than before is new print."""
        self.stack += [(next(self.ids), card) for card in (parse_cards(cards) if cards else ())]
        old, self.cards = {self.owners[key][0]: lying for key, lying in self.cards.items()}, {}
        for slot, shown in showing(card for _, card in self.stack).items():
            owner, factor = (self.stack[shown.card][0], slot), 1 if slot in unseen_marks else shown.mark
            card = FoundCard(((shown.character, 0.999),), 900 + 28 * slot, 540, 22, 0)
            lying = old.get(owner) or TableCard(next(self.ids), card, since=self.time)
            self.cards[lying.id], self.owners[lying.id] = lying, (owner, self.owners.get(lying.id, (0, factor))[1])
        return tuple(key for key, lying in self.cards.items() if lying not in old.values())

    def renew(self, keys, shift=(1, 0, 0, 0, 1, 0)):
        renamed = super().renew(keys, shift)
        self.owners |= {new: self.owners[old] for old, new in renamed.items()}
        return tuple(renamed.values())

    def look_again(self):
        """At the marks."""
        for _ in range(3):
            for key, lying in self.cards.items():
                self.cards[key] = replace(lying, marks=(*lying.marks, (self.time, self.owners[key][1]))[-6:])
            self.see(read=True)
            self.time += 0.6

    def lay(self, player, cards, unseen_marks=(), **how):
        before = self.cards
        new = self.put(cards, unseen_marks)
        after, self.cards = self.cards, before
        self.time += how.pop("seconds", 4)
        for key in new[:1]:
            self._touch(next(self.ids), after[key].card.centre, Arm(self.bearings[player]))
        self.cards = after | {key: replace(after[key], since=self.time) for key in new}
        self.look_again()

    def play(self, player, *handfuls, **how):
        self.draw(player)
        for cards in handfuls:
            self.lay(player, cards, **how)

    def lift(self, player, number=1):
        del self.stack[-number:]
        self.lay(player, "")
