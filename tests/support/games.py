"""Games for tests: played command by command, typed as a record, or played at random."""

import json
import random
from dataclasses import replace

from companion.errors import BadInput
from companion.rules import commands, moves
from companion.rules.commands import Enter, Misfit
from companion.rules.decide import decide
from companion.rules.encoding import decode, encode
from companion.rules.events import Event, Source
from companion.rules.fold import fold
from companion.rules.header import Header
from companion.rules.judging import choices, judge_for
from companion.rules.record.reading import read_record
from companion.rules.setup import new_header
from companion.rules.state import Game


class Table:
    def __init__(self, game="wordspiel", players=("Ida", "Jo", "Kim"), **house):
        self.first_header = new_header(game, players, **house)
        self.game = Game(self.first_header)
        self.judge = judge_for(self.game.header)
        self.log = []

    def do(self, command):
        events = decide(self.game, command, self.judge)
        self.game = fold(self.game, events)
        self.log += events
        return events

    def enter(self, move, **options):
        """Returns the id of the sheet's last entry."""
        self.do(Enter(move, **options))
        return self.game.steps[-1].id

    def find(self, entry_id):
        return self.game.find(entry_id)

    def cards(self, text):
        return self.game.rules.parse_cards(text)

    def start(self, text, **options):
        return self.enter(moves.Start(self.cards(text)), **options)

    def play(self, text, player="", named="", **options):
        return self.enter(moves.Play(player, self.cards(text), named), **options)

    @property
    def hands(self):
        return list(self.game.position.hands.values())

    @property
    def sequence(self):
        return self.game.rules.sequence(self.game.position)

    def restarted(self):
        """The game as it comes back from a log stored as JSON."""
        header, *events = json.loads(json.dumps([encode(self.first_header), *map(encode, self.log)]))
        return fold(Game(decode(header, Header)), decode(events, list[Event]))


def typed(text, **options):
    """The game of a record in which ` / ` may stand for a line end."""
    return read_record(text.replace(" / ", "\n"), **options).game


NAMES = ("Ida", "Jo Jo", "Kim", "Léa", "start", 'Max, "the #1"', "李雷", "Ida play", "7")
SYLLABLES = ("S", "E", "T", "ON", "AT", "ED", "ING", "O", "RE", "ZX", "IT", "A", "_", "[QU]")
PAIRS = ("ST", "AR", "ER", "IN", "TE", "ON", "?E", "A?", "ES2", "RA3", "DO", "LI2", "N_")


class RandomTable(Table):
    """`fair` keeps to typed, legal moves. Otherwise people and the camera also err, correct and undo."""

    def __init__(self, game, seed, *, fair=False):
        self.random = pick = random.Random(seed)
        self.fair = fair
        players = pick.sample(NAMES[: pick.choice((4, len(NAMES)))], pick.randint(2, 4))
        house = {"hand": pick.randint(2, 7), "own_hands": ((players[0], 4),) * pick.randint(0, 1)}
        if game == "otto":
            house |= {"deck": 45, "best_mark": pick.random() < 0.3}
        else:
            house |= {"rounds": 3, "challenge_penalty": pick.random() < 0.5}
        super().__init__(game, players, **house)

    def step(self):
        """Tries one command; a refused one changes nothing."""
        pick = self.random
        if self.fair:
            command = Enter(self.some_turn() if pick.random() < 0.7 else self.some_side_move())
        else:
            command = self.some_correction() if self.game.steps and pick.random() < 0.35 else self.some_entry()
            command = replace(command, source=pick.choice(list(Source)), at=float(len(self.log)))
        try:
            self.do(command)
        except BadInput:
            return False
        return True

    def some_cards(self, count):
        pick, table = self.random, self.game.position.table
        if self.game.header.game == "wordspiel":
            cards = self.cards("".join(pick.choices(SYLLABLES, k=count)))
        else:
            near = table[-1].slot if table else 0
            faces = ("-".join(pick.choices(PAIRS, k=2)) for _ in range(count))
            cards = self.cards(" ".join(f"{face}@{near + pick.randint(-5, 5)}" for face in faces))
        return tuple(replace(card, place=moves.Place(pick.random(), 2.0), read=card.face) for card in cards)

    def some_turn(self):
        pick = self.random
        player = "" if self.fair or pick.random() < 0.9 else pick.choice(self.game.position.seats)
        if not self.game.position.playing and pick.random() < 0.8:
            return moves.Start(self.some_cards(1)[:1])
        plays = [moves.Play(player, self.some_cards(pick.randint(1, 2)))] * 3
        return pick.choice([*plays, self.game.rules.idle_turn(player), moves.Flip(player, self.some_cards(1)[:1])])

    def some_side_move(self):
        pick, position = self.random, self.game.position
        player = pick.choice(position.seats)
        usual = [moves.Challenge(player, pick.choice((None, True, False))), moves.Trade(player), moves.Clear()]
        if self.fair:
            return pick.choice(usual)
        unusual = [
            moves.Challenge(stands=False),
            moves.Clear(pick.randint(1, 4)),
            moves.Count(((player, pick.randint(0, 5)),)),
            moves.Missed(self.some_cards(2)),
            moves.Pile(pick.randint(0, 30)),
            moves.Out(player),
            moves.Confirm(),
            moves.Join(pick.choice(NAMES), pick.choice(("", player))),
            moves.Leave(player),
            moves.Seats(tuple(pick.sample(position.players, len(position.players)))),
            moves.Start(self.some_cards(pick.randint(1, 3))[pick.randint(0, 1) :], player),
        ]
        return moves.Finish() if pick.random() < 0.02 else pick.choice(usual * 3 + unusual)

    def some_entry(self):
        pick = self.random
        move = self.some_turn() if pick.random() < 0.65 else self.some_side_move()
        return Enter(move, misfit=pick.choice([Misfit.REFUSE] * 3 + list(Misfit)))

    def some_correction(self):
        pick, game = self.random, self.game
        step, player = pick.choice(game.steps[-8:]), pick.choice(game.position.seats)
        word = pick.choice(["", *(choice.word.text for choice in choices(game, step))])
        return pick.choice(
            [
                replace(self.some_entry(), before=step.id),
                commands.Amend(step.id, self.some_turn()),
                commands.Amend(step.id, self.some_side_move()),
                commands.Remove(step.id),
                commands.SetCard(step.id, pick.randint(0, 1), game.rules.write_cards(self.some_cards(1)[:1])),
                commands.SetPlayer(step.id, player),
                commands.NameWord(step.id, word, pick.choice((None, True, False))),
                commands.Resolve(step.id, pick.choice(list(Misfit))),
                commands.Reseat(tuple(pick.sample(game.header.players, len(game.header.players)))),
                commands.ChangeHouseRules(replace(game.header.house, hand=pick.randint(3, 6), hints=True)),
                commands.Undo(),
                commands.Undo(),
                commands.Redo(),
            ]
        )
