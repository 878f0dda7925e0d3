"""Which doubts are open, which of them the table is asked about, and which entries are marked meanwhile."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from companion.referee import doubts
from companion.referee.contract import Question
from companion.referee.doubts import Answer, Open, vouching
from companion.referee.questions import Dispute, dispute
from companion.referee.search import Search
from companion.referee.sheet import said_of, version
from companion.rules.commands import Command, Doubt
from companion.rules.events import CHECKED, Source
from companion.rules.moves import Start, Turn
from companion.rules.state import Game

# Probabilities that the score is wrong
PROVISIONAL, WORTH_ASKING = 0.03, 0.15
# The next turns often settle a doubt, so a question waits for this many, or for this many seconds.
WAIT_TURNS, WAIT_S = 2, 25.0
WAIT_AT_THE_END_S = 15.0  # for leftover cards to be laid out
LAG = 14  # turns; an older dispute leaves the search, and stays as a question
MOST_SET_ASIDE = 3


class Asking:
    def __init__(self) -> None:
        self.question: Question | None = None
        self._set_aside: list[Open] = []
        self._open: list[Open] = []
        self._since: dict[str, float] = {}  # when each question came up
        self._answered: set[str] = set()
        self._doubted: set[str] = set()  # the entries that the referee has marked
        self._denied: set[str] = set()  # those of them that stay marked until a person has put them right
        self._written: Collection[str] = ()

    def add(self, doubt: Open) -> None:
        self._set_aside.append(doubt)

    def answer(self, question: str, choice: int) -> Answer:
        """An answer to a question that is no longer open changes nothing."""
        asked = next((one for one in self._open if one.question.id == question), None)
        if asked is None:
            return ()
        self._answered.add(question)
        self._set_aside = [one for one in self._set_aside if one is not asked]
        if asked.question.choices[choice].code == "referee.something_else":
            self._denied.add(asked.entry)
        return asked.answer(choice)

    def before_starting_again(self, search: Search, game: Game, touched: Collection[str]) -> None:
        """A new search forgets the other accounts, so their disputes stay as questions, unless just settled."""
        for _ in range(MOST_SET_ASIDE):
            if (found := dispute(search.beam)) and found.chance >= PROVISIONAL:
                self._put_aside(search, found, game, keep=found.entry not in touched and found.anchor.id not in touched)

    def live_dispute(self, search: Search, game: Game) -> Dispute | None:
        """Old ones are set aside first, which narrows the search."""
        while (found := dispute(search.beam)) and _age(search, found) > LAG:
            self._put_aside(search, found, game)
        return found

    def update(
        self,
        search: Search,
        found: Dispute | None,
        others: Iterable[Open],
        game: Game,
        written: Sequence[str],
        now: float,
    ) -> list[Command]:
        """`others` are the doubts about the best account itself. Returns the marks to set and to clear."""
        self._written = written
        settled = {step.id for step in game.steps if CHECKED in step.entry.pinned}
        unsettled = {step.id for step in game.unsettled} | set(written).difference(self._doubted)
        self._set_aside = [one for one in self._set_aside if one.entry in unsettled - settled]
        disputed = [self._disputed(search, found, game, now)] if found and search.doubt >= PROVISIONAL else []
        others = (one for one in others if one.entry not in settled or one.outlasts_checks)
        every = (*self._set_aside, *disputed, *(self._when_due(one, found, game, now) for one in others))
        self._open = [one for one in every if one.question.id not in self._answered]
        self._since = {one.question.id: self._since.get(one.question.id, now) for one in self._open}
        # One that has been asked stays for as long as it is open.
        asked = self.question and self.question.id
        due = [one.question for one in self._open if one.due or one.question.id == asked]
        self.question = next((question for question in due if question.id == asked), due[0] if due else None)
        return list(self._marks(game, written)) if written else []

    def _disputed(self, search: Search, found: Dispute, game: Game, now: float) -> Open:
        best, waited = search.best, now - self._since.get(found.entry, now)
        if best.position.round_over and game.rules.words_score:
            due = now - best.active > doubts.ANOTHER_LOOK_S
        elif best.position.round_over:  # the table is asked for its counts anyway, and those settle a small doubt
            due = found.chance >= WORTH_ASKING and now - best.active > WAIT_AT_THE_END_S
        else:
            due = found.chance >= WORTH_ASKING and (_age(search, found) >= WAIT_TURNS or waited > WAIT_S)
        due = due or (now == math.inf and found.chance >= WORTH_ASKING)
        return Open(
            found.question(game.rules), lambda choice: self._choose(search, found, choice), found.anchor.id, due
        )

    def _when_due(self, doubt: Open, found: Dispute | None, game: Game, now: float) -> Open:
        name = doubt.question.id
        is_disputed = found is not None and name == f"{found.entry}-guess"  # the dispute offers more
        is_cleared = doubt.entry in self._doubted and game.find(doubt.entry) not in (None, *game.unsettled)
        waited = now == math.inf or now - self._since.get(name, now) > doubt.wait
        return replace(doubt, due=doubt.due and waited and not is_disputed and not is_cleared)

    def _choose(self, search: Search, found: Dispute, choice: int) -> Answer:
        if choice >= len(found.sides):
            offered = {one.key for side in found.sides for one in side}
            search.keep(found.sides[0] if all(one.key in offered for one in search.beam) else search.beam)
            return ()
        chosen = found.sides[choice][0]
        search.agree(found.entry, said_of(chosen, found.entry))
        step = version(chosen, found.entry)
        return vouching(step.id) if step and step.id in self._written and _age(search, found) else ()

    def _put_aside(self, search: Search, found: Dispute, game: Game, *, keep: bool = True) -> None:
        if keep and found.chance >= PROVISIONAL and found.entry not in self._answered:
            self.add(doubts.set_aside(found, game.rules, due=found.chance >= WORTH_ASKING))
        search.agree(found.entry, said_of(search.best, found.entry))

    def _marks(self, game: Game, written: Sequence[str]) -> Iterator[Command]:
        """A doubt about a turn that is not shown yet goes to the one before it."""
        wanted = {one.entry if one.entry in written else written[-1] for one in self._open if one.entry}
        marked = {step.id for step in game.steps if step.entry.doubted and step.id in written}
        known = self._doubted & {step.id for step in game.steps}
        yield from (Doubt(name, source=Source.CAMERA) for name in sorted(wanted - known - marked))
        yield from (
            Doubt(name, False, source=Source.CAMERA)
            for name in sorted((self._doubted & marked) - wanted - self._denied)
        )
        self._doubted = wanted


def _age(search: Search, found: Dispute) -> int:
    """In turns. Once another round is under way, nothing more will be learned."""
    later = list(takewhile(lambda step: step.id != found.anchor.id, reversed(found.sides[0][0].sheet)))
    is_over = any(isinstance(step.move, Start) for step in later) and search.best.position.turns_taken > 1
    return sum(isinstance(step.move, Turn) for step in later) + LAG * is_over
