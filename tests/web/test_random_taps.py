"""Whole games, tapped at random on the pages with slips that are mended later, beside the game as it really went."""

import random
from contextlib import suppress
from functools import lru_cache

import pytest

from companion.rules.commands import Enter
from companion.rules.errors import IllegalMove
from companion.rules.moves import Challenge, Flip, Play, Start, Trade, Turn
from companion.rules.report import report
from tests.support.games import Table, typed
from tests.support.phone import Phone

PLAYERS = ("Ann", "Bob", "Cy")
HOUSE = {"wordspiel": {"hand": 4, "rounds": 3, "secret_bluffs": False}, "otto": {"deck": 28}}
SYLLABLES = ("S", "E", "T", "ON", "AT", "ED", "O", "RE", "ZX", "IT", "A")
PAIRS = ("ST", "AR", "ER", "IN", "TE", "ON", "ES2", "RA3", "DO", "ZX")
WORDS = ("TOP", "PEN", "NET", "TEAR", "ART", "EARN", "RNT", "TRUK", "KEEP", "PAT", "ATE", "ENT", "NAP", "RUK")
STEPS = 35


def plain(result):
    """A report without what depends on when and how it was entered."""
    rounds = [
        played | {"turns": [turn | {"at": None} for turn in played["turns"]], "challenges": len(played["challenges"])}
        for played in result["rounds"]
    ]
    return result | {"rounds": rounds}


@lru_cache(maxsize=1)
def entered(game, moves):
    table = Table(game, PLAYERS, **HOUSE[game])
    for move in moves:
        table.do(Enter(move))
    return table.game


class Evening:
    def __init__(self, dashboard, game, seed):
        self.dashboard, self.name, self.pick = dashboard, game, random.Random(seed)
        self.idle = "draw" if game == "wordspiel" else "pass"
        first = "E" if game == "wordspiel" else "ON-ES@0"
        self.phone = Phone(dashboard.begin(first, game=game, players=PLAYERS, **HOUSE[game]))
        self.moves = [Start(self.shown.rules.parse_cards(first))]
        self.mend = None  # mends the slip that is still in the log
        self.mended = 0

    @property
    def shown(self):
        return self.dashboard.game

    @property
    def real(self):
        """The game entered right the first time."""
        return entered(self.name, tuple(self.moves))

    def step(self):
        real, shown = self.real.position, self.shown.position
        cramped = any(real.hands[player] != shown.hands[player] for player in PLAYERS) and min(shown.hands.values()) < 2
        if self.mend and (real.playing != shown.playing or (real.playing and cramped) or self.pick.random() < 0.2):
            self.mend()
            self.mend, self.mended = None, self.mended + 1
            return
        actions = [self.turn] * 6 + [self.trade, self.step_out] if real.playing else [self.next_round, self.agree]
        if real.open_play and shown.open_play:
            actions += [self.lift] + [self.challenge] * 3 * (not shown.confirmed)
        self.pick.choice([*actions, self.undo_and_redo])()

    def cards(self, most=2):
        if self.name == "wordspiel":
            return self.pick.choice(SYLLABLES)[:most]
        slot = self.real.position.table[-1].slot + self.pick.choice((-2, 2))
        return f"{self.pick.choice(PAIRS)}-{self.pick.choice(PAIRS)}@{slot}"

    def turn(self):
        pick, phone, real, rules = self.pick, self.phone, self.real.position, self.shown.rules
        slip, index = not self.mend and pick.random() < 0.5, len(self.shown.steps)
        kind = pick.choice(["play"] * 4 + ["idle"] * 2 + ["flip"] * (self.name == "wordspiel"))
        cards = self.cards(1 if kind == "flip" else real.hands[real.turn])

        def entry():
            return next((step.id for step in self.shown.steps[index:] if isinstance(step.move, Turn)), None)

        def put_in():
            if entry():
                phone.pen(entry()).tap(f"A {self.idle}", -1)
            else:
                phone.tap(self.idle.title())

        if kind == "play":
            self.moves.append(Play("", rules.parse_cards(cards)))
            laid = "Q" + cards[1:] if slip else cards
            phone.lay(laid, reading=f"{len(laid)} {laid}")  # the cards, also where they might be a word that was said
            mend = lambda: phone.correct_letter(entry(), 0, cards[0])  # noqa: E731
        elif kind == "flip":
            self.moves.append(Flip("", rules.parse_cards(cards)))
            phone.tap("Draw") if slip else phone.lay(cards, "Flip")
            mend = lambda: phone.pen(entry()).lay(cards, "A flip…")  # noqa: E731
        else:
            self.moves.append(rules.idle_turn())
            mend = put_in
            if not slip:
                phone.tap(self.idle.title())
        assert not phone.refusal
        if slip:
            self.mend = mend
        elif pick.random() < 0.3:  # the same tap once more, from a screen that is behind
            phone.send(*phone.last).look()

    def challenge(self):
        self.moves.append(Challenge())
        self.phone.tap("Challenge").look()

    def lift(self):
        if not self.mend:
            player = self.shown.open_play.player
            del self.moves[max(index for index, move in enumerate(self.moves) if isinstance(move, Play)) :]
            while isinstance(self.shown.steps[-1].move, Trade):
                self.phone.pen(self.shown.steps[-1].id).tap("Nothing: remove it")
            self.phone.tap("More").tap(f"{player} took the cards back Free, and still their turn")

    def trade(self):
        player = self.pick.choice(PLAYERS)
        if self.name == "wordspiel" and not self.mend:
            self.moves.append(Trade(player))
            with suppress(IllegalMove):
                assert self.real
                self.phone.tap("More").tap("Someone traded cards").tap(player)
                return
            self.moves.pop()

    def step_out(self):
        position = self.shown.position
        if not self.mend and not position.open_play:
            player = position.after(position.turn)
            self.phone.tap("More").tap("Someone leaves").tap(player)
            self.phone.tap("More").tap("Someone joins").tap("Done", player=player)

    def agree(self):
        if self.phone.controls("That’s right"):
            self.phone.tap("That’s right")

    def next_round(self):
        if self.phone.controls("First card"):
            self.moves.append(Start(self.shown.rules.parse_cards("T")))
            self.phone.lay("T", "First card")

    def undo_and_redo(self):
        self.phone.tap("Undo").tap("Redo")

    def check(self):
        client, game, phone = self.dashboard.client, self.shown, self.phone
        result, position = client.get("/api/v1/game").json, game.position
        if not self.mend:
            assert plain(result) == plain(report(self.real)), "corrected, it is not the game as it went"
        if not game.flagged:
            held = sum(position.hands.values()) + sum(position.traded.values())
            assert held + len(position.table) + position.pile == game.header.house.deck, "cards were lost"
        assert phone.numbers(".total") == list(result["scores"].values()), "the screen has other scores"
        assert phone.numbers(".held") in ([], list(result["rounds"][-1]["hands"].values())), (
            "the screen has other hands"
        )
        crowned = [player for player in PLAYERS if player in phone.says("h1") and result["finished"]]
        assert crowned == (result["winners"] if position.confirmed else [])
        record = client.get(f"/games/{self.dashboard.id}/export.txt").text
        assert plain(report(typed(record))) == plain(result), "the export is another game"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("game", HOUSE)
def test_slips_that_are_mended_leave_no_trace(dashboard, game, seed):
    evening = Evening(dashboard, game, seed)
    for _ in range(STEPS):
        evening.step()
        evening.check()
    assert evening.mended


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("slip", ["missed", "mistyped", "taken for a draw", "typed twice"])
def test_a_game_typed_as_words_and_mended_later_is_the_game_typed_as_cards(dashboard, slip, seed):
    pick, real = random.Random(seed), Table(players=PLAYERS, hand=30)
    phone, mend, mended = Phone(dashboard.begin("C", hand=30)).lay("CAT"), None, 0
    real.start("C")
    real.play("AT", named="CAT")
    for _ in range(12):
        ways = [(word, count) for word in WORDS for count in (1, 2, 3) if real.sequence.endswith(word[:count])]
        word, shared = pick.choice([way for way in dict(ways).items() if way[0][way[1] :]] or [("ERN", 1)])
        real.play(word[shared:], named=word)
        if not mend and pick.random() < 0.4:
            mend = slip_up(dashboard, phone, slip, word)
            continue
        phone.lay(word)
        if mend and pick.random() < 0.6:
            mend().tap("Undo").tap("Redo")
            mend, mended = None, mended + 1
        assert mend or plain(report(dashboard.game)) == plain(report(real.game))
    assert mended


def slip_up(dashboard, phone, slip, word):
    """Enters the word wrongly, and returns what mends that."""
    index = len(dashboard.game.steps)

    def pen(later=0):
        return phone.pen(dashboard.game.steps[index + later].id)

    if slip == "missed":
        return lambda: pen().tap("Cards laid…", -1).tap("Enter", letters=word)
    if slip == "typed twice":
        phone.lay(word).lay(word)
        return lambda: pen(1).tap("Nothing: remove it")
    phone.lay(word[:-1] + "Q") if slip == "mistyped" else phone.tap("Draw")
    return lambda: pen().tap("Cards laid…").tap("Enter", letters=word)
