"""One beam of hypotheses. Those that agree on the position merge, so a turn's cost does not grow with the game."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import replace

from companion.referee.evidence import Evidence
from companion.referee.hypothesis import Hypothesis, Player
from companion.referee.proposals import Proposer
from companion.referee.sheet import said_of
from companion.referee.weights import together
from companion.rules.events import Entry, Source
from vision.observation import Shift

BEAM_WIDTH = 36
VARIANTS = 5  # of one tally, so that they do not crowd out the accounts that have another
MOST_STRAIN = 8.0  # of cost, for far-fetched things in one round
MARGIN = 13.0  # of cost: how far behind the best an account may fall, and still be there if later turns bear it out


class Search:
    def __init__(self, player: Player, first: Hypothesis) -> None:
        self.player = player
        self.beam = [first]  # the likeliest first

    @property
    def best(self) -> Hypothesis:
        return self.beam[0]

    def advance(self, evidence: Evidence, fixed: Collection[str]) -> None:
        proposer = Proposer(self.player, evidence, fixed, MARGIN)
        found = [successor for one in self.beam for successor in proposer.successors(one)]
        self.keep(
            self._checked(_suspecting(one), evidence, evidence.time) for one in found if one.cost <= proposer.limit
        )

    def check(self, evidence: Evidence, now: float) -> None:
        """Some things only count once they have lain there for a while."""
        self.keep(self._checked(one, evidence, now) for one in self.beam)

    def shift(self, shift: Shift | None) -> None:
        """The camera moved. With no shift nobody knows how, so places and sides have to be found again."""
        pictures = {one.picture: self.player.model.shifted(one.picture, shift) for one in self.beam}
        turn = math.degrees(math.atan2(shift[3], shift[0])) if shift else None
        self.beam = [replace(one, picture=pictures[one.picture], seats=one.seats.turned(turn)) for one in self.beam]

    def keep(self, hypotheses: Iterable[Hypothesis]) -> None:
        """With none to keep, the beam stays as it is."""
        alike: dict[Hashable, list[Hypothesis]] = defaultdict(list)
        for one in sorted(hypotheses, key=lambda one: one.cost):
            alike[one.key].append(one)
        merged = sorted((_merged(group) for group in alike.values()), key=lambda one: one.cost)
        kept, variants = list[Hypothesis](), Counter[Hashable]()
        for one in merged:
            variants[tally := (one.stake, one.position.turn)] += 1
            if variants[tally] <= VARIANTS and one.cost < merged[0].cost + MARGIN:
                kept.append(one)
        self.beam = kept[:BEAM_WIDTH] or self.beam

    def agree(self, entry: str, said: Hashable) -> None:
        """Keeps the accounts that have this for an entry; None is that there was no such entry."""
        self.keep(one for one in self.beam if said_of(one, entry) == said)

    def chance(self, holds: Callable[[Hypothesis], bool]) -> float:
        return sum(share for one, share in zip(self.beam, shares(self.beam), strict=True) if holds(one))

    @property
    def doubt(self) -> float:
        """The probability that a score or a hand count is other than the best account has it."""
        return self.chance(lambda one: one.stake != self.best.stake)

    def _checked(self, one: Hypothesis, evidence: Evidence, now: float) -> Hypothesis:
        check = self.player.model.check(one.picture, one.position, one.seats, evidence, now)
        if check == one.check and not check.move:
            return one
        closing = None
        if check.move:
            entry = Entry(f"count-{one.position.round}", check.move, Source.CAMERA)
            closing = self.player.step(one.position, entry)
        return self.player.charged(one, together(check.cues, less=one.check.cues), check=check, closing=closing)


def shares(hypotheses: Sequence[Hypothesis]) -> list[float]:
    least = min(one.cost for one in hypotheses)
    weights = [math.exp(least - one.cost) for one in hypotheses]
    total = sum(weights)
    return [weight / total for weight in weights]


def _suspecting(one: Hypothesis) -> Hypothesis:
    if one.strain < MOST_STRAIN or one.latest is None:
        return one
    return replace(one, suspect=(*one.suspect, one.steps[one.latest].id), strain=0.0)


def _merged(group: list[Hypothesis]) -> Hypothesis:
    return group[0] if len(group) == 1 else replace(group[0], cost=group[0].cost + math.log(shares(group)[0]))
