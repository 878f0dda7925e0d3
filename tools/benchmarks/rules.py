"""What a turn, a long game, a verdict and Otto's best play cost. Times are processor time."""

import random
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from statistics import median

from companion.games.otto.best_play import best_plays
from companion.games.otto.row import parse_cards
from companion.printing.decks import faces
from companion.rules.commands import Command, Enter, SetCard
from companion.rules.decide import decide
from companion.rules.fold import fold
from companion.rules.judging import judge_for
from companion.rules.moves import Play, Start
from companion.rules.record.reading import read_record
from companion.rules.setup import new_header
from companion.rules.state import Game
from companion.words import LANGUAGES, Judge
from companion.words.nearest import nearest


def milliseconds(action: Callable[[], object], repeats: int = 1) -> float:
    began = time.process_time()
    for _ in range(repeats):
        action()
    return (time.process_time() - began) * 1000 / repeats


def taken(game: Game, command: Command, judge: Judge) -> Game:
    return fold(game, decide(game, command, judge))


def turn_costs() -> None:
    """Five rounds of 100 one-card plays."""
    game = Game(new_header("wordspiel", "ABCD", hand=26))
    judge, pick, costs = judge_for(game.header), random.Random(0), {}
    while not game.finished:
        cards = game.rules.parse_cards(pick.choice("ETAOINSRL"))
        command = Enter(Play("", cards) if game.position.playing else Start(cards))
        moment = game.position.round, len(game.position.cards)
        if moment in ((1, 10), (1, 100), (5, 10), (5, 100)):
            costs[moment] = median(milliseconds(partial(taken, game, command, judge), 50) for _ in range(5))
        game = taken(game, command, judge)
    for (number, down), cost in costs.items():
        print(f"round {number}, {down:3} cards down: {cost:.2f} ms a turn, {cost / costs[1, 10]:.2f} times the first")


def best_play_costs() -> None:
    judge, pick = Judge(abbreviations=False), random.Random(0)

    def face() -> str:
        return pick.choice(faces("otto", "en"))

    def search(held: int, judge: Judge) -> Callable[[], object]:
        row = parse_cards(" ".join(f"{face()}@{2 * index - 4 * (index % 2)}" for index in range(12)))
        return partial(best_plays, row, parse_cards(" ".join(face() for _ in range(held))), judge)

    first = search(2, Judge(LANGUAGES, abbreviations=False))
    cold, warm = milliseconds(first), milliseconds(first)
    print(f"the first best play in three languages: {cold:.0f} ms, {cold / warm:.1f} times the same again")
    for held in (2, 4, 8):
        times = [milliseconds(search(held, judge)) for _ in range(9)]
        print(f"best play for {held} cards on a row of 12: median {median(times):.0f} ms, worst {max(times):.0f} ms")


def wordspiel_round(turns: int) -> str:
    return "game wordspiel\nplayers A, B\nstart S\n" + "A flip E\nB draw\nA flip T\nB play O\n" * (turns // 4)


def otto_row(cards: int) -> str:
    pick, lines = random.Random(0), ["game otto\nplayers A, B\nstart ON-KA"]
    for index in range(1, cards):
        lines += [f"{'BA'[index % 2]} play {pick.choice(faces('otto', 'en'))}@{2 * index}", "pile 50"]
    return "\n".join(lines)


def growth() -> None:
    """Ten times the game should cost ten times as much, to score and to correct at its first play."""
    read_record(otto_row(20))  # loads the words
    for name, record, sizes in (("WordSpiel", wordspiel_round, (800, 8000)), ("Otto", otto_row, (60, 600))):
        for size in sizes:
            scoring = milliseconds(partial(read_record, record(size)))
            tracemalloc.start()
            game = read_record(record(size)).game
            megabytes = tracemalloc.get_traced_memory()[1] / 10**6
            tracemalloc.stop()
            first = game.steps[1]
            correction = SetCard(first.id, 0, "Q" + first.cards[0].face[1:])
            mending = milliseconds(partial(taken, game, correction, judge_for(game.header)))
            print(
                f"{name}, {size} turns: scored in {scoring:.0f} ms and {megabytes:.1f} MB, mended in {mending:.0f} ms"
            )


def judging_costs() -> None:
    judge, pick = Judge(), random.Random(0)
    known = pick.sample(list(judge.lists[0].ranks), 2000)
    unknown = ["".join(pick.sample(word, len(word))) for word in known]
    usual = milliseconds(lambda: [judge.verdict(word) for word in known]) / len(known)
    slow = milliseconds(lambda: [nearest(judge, word) for word in unknown]) / len(unknown)
    print(f"a verdict: {usual:.2f} ms; the words nearest to an unknown one: {slow:.2f} ms")


def main() -> None:
    turn_costs()
    growth()
    judging_costs()
    best_play_costs()


if __name__ == "__main__":
    main()
