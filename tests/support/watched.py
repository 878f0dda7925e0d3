"""Tables of constructed observations, followed by the real referee and the real rules."""

import math
from dataclasses import replace
from itertools import count

from companion.errors import BadInput
from companion.games.otto.row import parse_cards, showing
from companion.messages import say
from companion.referee.referee import Referee
from companion.rules.commands import Enter
from companion.rules.judging import judge_for
from companion.rules.report import report
from companion.rules.setup import new_header
from companion.rules.state import Game
from companion.session.scorekeeper import Scorekeeper
from companion.words import LANGUAGES
from vision.cards import FoundCard
from vision.observation import Deck, Observation, Pause, Reach, TableCard, shifted

SIZE = (1920, 1080)
PLAYERS = ("Ann", "Bob", "Cy")


def sentence(message):
    told = [say(message.code, language, **dict(message.values)) for language in LANGUAGES]
    return told[0]


class WatchedTable:
    deck = Deck(960, 540, 60)

    def __init__(self, game, players, house):
        judge = judge_for(header := new_header(game, players, **house))
        self.keeper = Scorekeeper(Game(header), lambda _: judge)
        self.referee = Referee(self.game, judge)
        self.bearings = {name: 20 + 360 * seat / len(players) for seat, name in enumerate(players)}
        self.cards, self.ids, self.covered = {}, count(), ()
        self.time, self.asked, self.pictures = 0.0, [], {}
        self.watching, self.away_since, self.refused = True, None, []

    @property
    def game(self):
        return self.keeper.game

    def reach(self, player, laid=(), at_deck=0.0, seconds=4.0, handed_by=None, **more):
        self.time += seconds
        pauses = tuple(Pause(*self.cards[key].card.centre, self.time, 0.4) for key in laid)
        sides = (self.bearings[handed_by],) if handed_by else ()
        reach = Reach(self.bearings[player], self.time - 1, self.time, pauses, at_deck, 0.8, laid=laid, stirred=sides)
        self.see(reaches=(replace(reach, **more),), read=True)

    def draw(self, player, **how):
        self.reach(player, **{"at_deck": 0.99, "carried": 0.99} | how)

    def square(self, player, **how):
        self.reach(player, at_deck=0.99, carried=0.02, deck_seconds=1.5, **how)

    def wait(self, seconds, **news):
        for _ in range(seconds):
            self.time += 1
            self.see(**news)

    def see(self, **news):
        if self.watching:
            while self.refused:
                self.carry_out(self.referee.refused(self.game, self.refused.pop()))
            cards = tuple(one for _, one in sorted(self.cards.items()))
            seen = Observation(self.time, SIZE, cards, self.deck, covered=self.covered, **news)
            self.carry_out(self.referee.observe(self.game, seen))

    def look_away(self):
        self.watching, self.away_since = False, self.time

    def look_back(self, missed=None):
        self.watching = True
        self.see(read=True, whole=True, missed=missed or self.time - self.away_since)

    def restart(self):
        """With another watcher, whose ids mean nothing to the log."""
        self.referee, self.watching = Referee(self.game, self.keeper.judge), True
        self.renew(list(self.cards))
        self.time += 1
        self.see(read=True, whole=True, moved=True)

    def renew(self, keys, shift=(1, 0, 0, 0, 1, 0)):
        """These cards come back under new ids, perhaps in other places."""
        renamed = {key: next(self.ids) for key in keys}
        for old, new in renamed.items():
            card = self.cards.pop(old)
            x, y = shifted(card.card.centre, shift)
            self.cards[new] = replace(card, id=new, card=replace(card.card, x=x, y=y))
        return renamed

    def tap(self, command):
        self.keeper.submit(command if hasattr(command, "source") else Enter(command))
        self.time += 0.5
        self.see()

    def answer(self, text):
        self.carry_out(self.referee.answer(self.game, self.call.question.id, self._choice(text)))
        self.wait(1)

    def _choice(self, text):
        assert text in self.choices, (self.question, self.choices, self.turns)
        return self.choices.index(text)

    def finish(self):
        self.carry_out(self.referee.finish(self.game))

    @property
    def question(self):
        return self.call.question and sentence(self.call.question.text)

    @property
    def choices(self):
        return [sentence(choice) for choice in self.call.question.choices]

    @property
    def warnings(self):
        return [warning.code for warning in self.call.warnings if sentence(warning)]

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
        self.pictures |= {one.turn: one.cards for one in call.pictures}
        if call.question and call.question.id not in self.asked:
            self.asked.append(call.question.id)
            assert self.question and self.choices
        for command in call.commands:
            try:
                self.keeper.submit(replace(command, at=self.time))
            except BadInput:
                self.refused.append(command)


class SpiralTable(WatchedTable):
    def __init__(self, start="F", players=PLAYERS, **house):
        super().__init__("wordspiel", players, house)
        self.chain = []
        self.put(start)
        self.see(read=True, whole=True, moved=True)

    def place(self, index):
        turned = math.sqrt(7.0**2 + 9 * index)
        return self.deck.x + 16 * turned * math.cos(turned), self.deck.y + 16 * turned * math.sin(turned)

    def lying(self, letter, place, confidence=0.99):
        key = next(self.ids)
        self.cards[key] = TableCard(
            key, FoundCard(((letter.strip("_"), confidence), ("W", min(0.3, 1 - confidence))), *place, 30, 0)
        )
        return key

    def put(self, letters, confidence=0.99):
        """A space leaves the place of a card empty."""
        for letter in letters:
            self.chain.append(None if letter == " " else self.lying(letter, self.place(len(self.chain)), confidence))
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
        self.play(player, letter, at_deck=0.99)

    def lift(self, player, number, **how):
        self.take(number)
        self.reach(player, **how)

    def sweep(self, player="Ann"):
        while self.chain:
            self.lift(player, min(4, len(self.chain)), seconds=2)

    def show(self, player, number, radius=400):
        """Leftover cards, in a row before their holder."""
        way = complex(math.sin(math.radians(self.bearings[player])), -math.cos(math.radians(self.bearings[player])))
        places = (complex(*self.deck.centre) + way * (radius + 65j * (k - (number - 1) / 2)) for k in range(number))
        for place in places:
            if 0 < place.real < SIZE[0] and 0 < place.imag < SIZE[1]:
                self.lying("E", (place.real, place.imag))
        self.wait(1, read=True)


def after_a_lap(**house):
    """F-UN-ITE-ST lies there, everyone's seat is known, and it is Ann's turn."""
    table = SpiralTable(**house)
    for player, letters in (("Ann", "UN"), ("Bob", "ITE"), ("Cy", "ST")):
        table.play(player, letters)
    return table


class RowTable(WatchedTable):
    deck = Deck(960, 340, 70)

    def __init__(self, start="BL-AS", players=PLAYERS, **house):
        super().__init__("otto", players, house)
        self.stack, self.owners = [], {}
        self.put(start)
        self.see(read=True, whole=True, moved=True)
        self.look_again()

    def put(self, cards="", unseen_marks=()):
        """Each character that another card shows than before is new print."""
        self.stack += [(next(self.ids), card) for card in (parse_cards(cards) if cards else ())]
        old, self.cards = {self.owners[key]: one for key, one in self.cards.items()}, {}
        for slot, shown in showing(card for _, card in self.stack).items():
            owner, factor = (self.stack[shown.card][0], slot), 1 if slot in unseen_marks else shown.mark
            card = FoundCard(((shown.character, 0.99),), 900 + 28 * slot, 540, 22, 0)
            one = old.get(owner) or TableCard(next(self.ids), card, slot=slot, factors=(factor,))
            self.cards[one.id], self.owners[one.id] = one, owner
        return tuple(key for key, one in self.cards.items() if one not in old.values())

    def renew(self, keys, shift=(1, 0, 0, 0, 1, 0)):
        renamed = super().renew(keys, shift)
        self.owners |= {new: self.owners[old] for old, new in renamed.items()}
        return tuple(renamed.values())

    def look_again(self):
        self.cards = {
            key: replace(one, looks=one.looks + 1, factors=(*one.factors, one.factors[-1])[-5:])
            for key, one in self.cards.items()
        }
        self.time += 0.6
        self.see(read=True)

    def lay(self, player, cards, unseen_marks=(), **how):
        self.reach(player, self.put(cards, unseen_marks), **how)
        self.look_again()

    def play(self, player, *handfuls, **how):
        self.draw(player)
        for cards in handfuls:
            self.lay(player, cards, **how)

    def lift(self, player, number=1):
        del self.stack[-number:]
        self.lay(player, "")
