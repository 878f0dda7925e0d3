"""One account of the game so far: its moves, played through the real rules, where its cards lie and who sits where."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from companion.games import catalog
from companion.referee.model import Cards, Check, Model
from companion.referee.seats import SeatBearings
from companion.referee.weights import Cues, together
from companion.rules.advance import advance
from companion.rules.events import Entry, Ruling, Source
from companion.rules.judging import ruling_on, spans_of
from companion.rules.moves import Challenge, Move, Play, Start, Turn, action_of
from companion.rules.position import Position
from companion.rules.state import Step
from vision.signs import UNREAD

# Ranks of words: those that everybody thinks of, those that somebody does, and those that nobody does
FAMILIAR, COMMON, RARE = 4_000, 12_000, 80_000
FAR_FETCHED = 3.5  # the weight from which a cue is that, unless it is plain to see
PLAIN_TO_SEE = {"no_word", "trade", "stray_group", "not_in_deck", "slid", "row_cleared"}
Steps = tuple[Step, ...]


@dataclass(frozen=True, eq=False)
class Hypothesis:
    steps: Steps
    opening: Position  # before the first of them
    picture: Any
    seats: SeatBearings = field(default_factory=SeatBearings)
    cost: float = 0.0  # its negative log weight, with that of the accounts merged into it
    cues: Cues = field(default_factory=dict)  # all that it has had to assume
    active: float = -math.inf  # when an arm last worked on the latest turn
    wait: float = 0.0  # seconds from then before that is shown
    lifted: Step | None = None  # a play that was taken back, with nothing done since
    owed: str = ""  # who has yet to take a card that the steps already count
    check: Check = field(default_factory=Check)
    closing: Step | None = None  # the move of that check
    suspect: tuple[str, ...] = ()  # entries by which it had assumed so much that the truth may be in no account
    strain: float = 0.0  # how much of that it has assumed since, in this round

    @property
    def position(self) -> Position:
        return self.before(len(self.steps))

    def before(self, index: int) -> Position:
        return self.steps[index - 1].position if index else self.opening

    @cached_property
    def latest(self) -> int | None:
        """The index of this round's latest turn, or of its start."""
        indices = reversed(range(len(self.steps)))
        return next((index for index in indices if isinstance(self.steps[index].move, Turn | Start)), None)

    @cached_property
    def owners(self) -> list[tuple[int, int]]:
        """For each card of the round, the index of the step that laid it and its own in that step."""
        found: list[tuple[int, int]] = []
        fell = ""
        for index in reversed(range(len(self.steps))):
            step = self.steps[index]
            if isinstance(step.move, Challenge) and len(step.position.cards) < len(self.before(index).cards):
                fell = step.move.play
            elif step.id != fell:
                found += [(index, number) for number in reversed(range(len(step.cards)))]
            if isinstance(step.move, Start):
                break
        return found[::-1]

    @property
    def loose(self) -> int:
        """How many of the last cards were laid in the latest turn."""
        turn = None if self.latest is None else self.steps[self.latest]
        return len(turn.cards) if turn and self.owners and self.owners[-1][0] == self.latest else 0

    @cached_property
    def sheet(self) -> Steps:
        return (*self.steps, self.closing) if self.closing else self.steps

    @cached_property
    def stake(self) -> Hashable:
        """All that a score or a hand count depends on."""
        position = self.sheet[-1].position if self.sheet else self.opening
        earlier = tuple(tuple(result.scores.items()) for result in position.earlier)
        points = frozenset(pair for pair in position.points.items() if pair[1])
        return earlier, tuple(position.hands.values()), points, position.round_over

    @cached_property
    def key(self) -> Hashable:
        """Accounts that agree on this have the same future."""
        position, turn = self.position, None if self.latest is None else self.steps[self.latest]
        latest = turn and (turn.action, turn.player, len(turn.cards))
        return (
            self.stake,
            position.turn,
            latest,
            self.lifted and self.lifted.id,
            self.owed,
            self.seats.roughly,
            self.picture,
        )


class Player:
    """Plays hypotheses through the rules, and charges them for what people seldom do."""

    def __init__(self, model: Model[Any]) -> None:
        self.model, self.header, self.weights = model, model.header, model.weights
        self.rules = catalog.find(self.header.game).rules
        self._far_fetched = {name for name, weight in self.weights.items() if weight >= FAR_FETCHED} - PLAIN_TO_SEE
        self._rulings: dict[Hashable, Ruling] = {}
        self._rank = lru_cache(4096)(model.judge.rank)

    def charged(self, one: Hypothesis, cues: Cues, **changes: Any) -> Hypothesis:
        if not cues:
            return replace(one, **changes)
        cost = one.cost + self.weights.cost(cues)
        strain = one.strain + sum(self.weights[name] * cues[name] for name in self._far_fetched.intersection(cues))
        return replace(one, cost=cost, strain=strain, cues=together(one.cues, cues), **changes)

    def entered(
        self, one: Hypothesis, name: str, move: Move, *, seen: bool = True, allowed: bool = False
    ) -> Hypothesis:
        entry = Entry(name, move, Source.CAMERA if seen else Source.INFERRED, allowed=allowed)
        return self.retold(one, len(one.steps), [entry])

    def amended(self, one: Hypothesis, moves: dict[int, Move | None]) -> Hypothesis:
        """With other moves at these indices; None strikes one."""
        first, entries = min(moves), []
        for index, step in enumerate(one.steps[first:], first):
            move = moves.get(index, step.move)
            if move is not None:
                entries.append(step.entry if move is step.move else replace(step.entry, move=move))
        return self.retold(one, first, entries)

    def retold(self, one: Hypothesis, first: int, entries: Iterable[Entry]) -> Hypothesis:
        """With these entries in place of its steps from an index on."""
        position, steps = one.before(first), []
        for entry in entries:
            steps.append(self.step(position, entry))
            position = steps[-1].position
        cues = together(self._habits(steps), less=self._habits(one.steps[first:]))
        return self.charged(one, cues, steps=(*one.steps[:first], *steps))

    def step(self, position: Position, entry: Entry) -> Step:
        if isinstance(entry.move, Play) and entry.move.accepted is None:
            entry = replace(entry, ruling=self._ruling(position, entry.move))
        return advance(position, entry, self.header)

    def _ruling(self, position: Position, play: Play) -> Ruling:
        key = (
            faces(position.table[-32:] if not self.rules.words_score else position.table),
            faces(play.cards),
            play.named,
        )
        if key not in self._rulings:
            if len(self._rulings) > 4096:
                self._rulings.clear()
            self._rulings[key] = ruling_on(play, spans_of(self.header, position, play), self.model.judge)
        return self._rulings[key]

    def _habits(self, steps: Sequence[Step]) -> Cues:
        """Words only tell who laid which cards. They never change a letter."""
        return together({}, *map(self._cues_of, steps))

    def _cues_of(self, step: Step) -> Cues:
        cues = {action_of(step.move): 1.0, "fault": float(bool(step.fault))}
        if not isinstance(step.move, Play):
            return cues
        ruling, further = step.entry.ruling, len(step.cards) - 1
        words = [word for word in (ruling.word, *ruling.others) if word and word.valid]
        cues["further_card"] = further
        if not words:
            is_unread = step.unread and UNREAD in self.rules.sequence(step.position)  # not only hidden by a card
            return cues | ({"unread_word": 1} if is_unread else {"no_word": 1, "no_points": self.rules.words_score})
        rank = min(RARE if word.rare else self._rank(word.text) for word in words)
        return cues | {
            "odd_word": math.log(min(max(rank, FAMILIAR), RARE) / FAMILIAR),
            "short_word": float(all(len(word.text) < 3 for word in words)),
            # Any one card makes some word. Several seldom do by chance.
            "long_word": min(further, 3) * (not self.rules.words_score),
        }


def faces(cards: Cards) -> tuple[tuple[str, int], ...]:
    return tuple((card.face, card.slot) for card in cards)
