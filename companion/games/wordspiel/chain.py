"""Where a chain's cards lie, and the ways in which it can have come to look as it does now."""

import cmath
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import Any

from companion.referee.evidence import Evidence
from companion.referee.weights import Cues, Weights, together
from companion.rules.moves import Card
from vision.observation import TableCard
from vision.signs import UNREAD
from vision.watching.loose import POSSIBLE_SIZES

# Distances are in strides, the usual step from one card to the next.
SAME_PLACE = 0.45
ONE_GROUP = 1.6
FAR_FROM_THE_CHAIN = 5.0
LONGEST_STEP = 6.0  # where a chain that met the table's edge goes on
STRIDE_SPREAD = (
    0.3  # of the logarithm of a step's length, until the chain shows how evenly these people lay their cards
)
IN_LINE = 2.5  # the cost of a step that leaves no doubt that a card was meant for the chain
LEAP = 5.0  # the cost of one that looks like a card put down for a moment
HOPE = 4.0  # what a card is worth to a trial, until the strays are counted
TRIALS, BEHIND = 8, 12.0  # how many are kept, and how much more than the best they may cost
SURE_LINK = 0.8
PLAIN = 0.96  # the confidence of a letter that is beyond doubt
FEWEST_SIZES = 3  # of its own cards, by which a chain knows the size of its letters
UNSEEN = -1  # the id of a card that is not in view


@dataclass(frozen=True)
class Link:
    face: str  # as the camera read it; until then, as the log has it
    id: int = UNSEEN
    place: complex | None = field(default=None, compare=False)  # None until it has been seen
    missing: bool = False  # its place lies open, and shows no such card


@dataclass(frozen=True)
class Shown:
    """Cards that lie face up before one seat after the round."""

    bearing: float
    count: int
    whole: bool  # none of them can be out of sight
    since: float
    new: bool  # they were laid out after the round had ended
    frayed: bool = False  # something that may be a further card was seen at an end


@dataclass(frozen=True)
class Chain:
    links: tuple[Link, ...] = ()
    shown: tuple[Shown, ...] = ()
    left_out: float = field(default=0.0, compare=False)  # the cards among those in play that are no part of it

    @cached_property
    def _hash(self) -> int:
        return hash((self.links, self.shown))

    def __hash__(self) -> int:
        return self._hash


@dataclass(frozen=True)
class Trial:
    """The chain as far as it has been followed through a view."""

    links: tuple[Link, ...]
    cost: float = 0.0
    cues: Cues = field(default_factory=dict)
    used: frozenset[int] = frozenset()
    revised: tuple[tuple[int, tuple[Card, ...]], ...] = ()
    laid: tuple[Card, ...] = ()
    slid: complex = 0j  # by how much the latest card had moved
    leaps: bool = False


def face_of(one: TableCard) -> str:
    return one.card.letter or UNREAD


def card_of(face: str) -> Card:
    return Card(face, read=face)


def place_of(one: TableCard) -> complex:
    return complex(*one.card.centre)


def link_of(one: TableCard) -> Link:
    return Link(face_of(one), one.id, place_of(one))


def groups(cards: Sequence[TableCard], within: float) -> list[list[TableCard]]:
    """Those that lie together."""
    found: list[list[TableCard]] = []
    for one in cards:
        near = [group for group in found if any(abs(place_of(one) - place_of(other)) < within for other in group)]
        found = [
            *(group for group in found if not any(group is other for other in near)),
            [*itertools.chain(*near), one],
        ]
    return found


def _is_on_the_deck(one: TableCard, evidence: Evidence) -> bool:
    """The print on a card's back may pass for a letter."""
    deck = evidence.seen.deck
    if deck is None or deck.empty or one.card.confidence > PLAIN:
        return False
    return math.dist(one.card.centre, deck.centre) < SAME_PLACE * deck.width


class Follower:
    """Lines one chain up with one view. Cards are conserved: one that moved is not one lifted and another laid."""

    def __init__(self, links: tuple[Link, ...], first: int, evidence: Evidence, weights: Weights) -> None:
        """The links before `first` have been cleared away."""
        self._links, self._first, self._evidence, self._weights = links, first, evidence, weights
        known = {link.id for link in links[first:]}
        sizes = [evidence.cards[key].card.size for key in known if key in evidence.cards]
        if len(sizes) < FEWEST_SIZES:
            sure = [one for one in evidence.seen.cards if one.card.confidence > PLAIN and one.card.letter]
            sizes = [one.card.size for one in [one for one in sure if evidence.central.get(one.id)] or sure] or sizes
        size = median(sizes) if sizes else None
        self.free = {
            one.id: one
            for one in evidence.seen.cards
            if one.id not in known
            and (size is None or POSSIBLE_SIZES[0] < one.card.size / size < POSSIBLE_SIZES[1])
            and not _is_on_the_deck(one, evidence)
        }
        steps = [
            abs(a.place - b.place)
            for a, b in itertools.pairwise(links[-10:])
            if a.place is not None and b.place is not None
        ]
        self.stride = median([*steps, *[1.2 * evidence.width] * (2 if len(steps) < 3 else 0)])
        uneven = sum(min(math.log(max(step, 1e-3) / self.stride) ** 2, STRIDE_SPREAD**2) for step in steps)
        self._spread = 0.06 + math.sqrt((uneven + STRIDE_SPREAD**2) / (len(steps) + 1))

    @cached_property
    def _worth(self) -> dict[int, float]:
        """How much each free card needs explaining. Far from the chain's end, people keep cards of their own."""
        deck, ends = self._evidence.seen.deck, [link.place for link in self._links[1:][-3:] if link.place is not None]
        middle = complex(*deck.centre) if deck else complex(*self._evidence.seen.size) / 2
        worth: dict[int, float] = {}
        for group in groups(list(self.free.values()), ONE_GROUP * self.stride):
            away = min(abs(place_of(one) - end) for one in group for end in ends or [middle]) / self.stride
            by_hand = (
                self._evidence.reach
                and away < LONGEST_STEP
                and any(one.id in self._evidence.reach.laid for one in group)
            )
            near = min(1.0, max(0.05, (FAR_FROM_THE_CHAIN - away) / 2, 0.9 * bool(by_hand)))
            worth |= {one.id: near * (one.card.confidence if one.card.letter else 0.3) for one in group}
        return worth

    def trials(self, loose: int) -> list[Trial]:
        """Whole accounts of the view, the likeliest first."""
        links, seen = self._links, self._evidence.cards
        holes = {index for index in range(self._first + 1, len(links)) if any(self._fillers(index))}
        beam, ended = [Trial(links[: self._first])], []
        for index, link in enumerate(links[self._first :], self._first):
            if link.id in seen and index not in holes:
                beam = [self._still_there(trial, index, seen[link.id]) for trial in beam]
                continue
            if index >= len(links) - loose and all(other.id not in seen for other in links[index:]):
                ended += [self._lifted(trial, index) for trial in beam]
            if index in holes:
                beam = [*beam, *(filled for trial in beam for filled in self._filled(trial, index))]
            beam = _best([found for trial in beam for found in self._found(trial, index, index >= len(links) - loose)])
        return self.extended(_best([*beam, *ended]))

    def extended(self, trials: list[Trial]) -> list[Trial]:
        """With the new cards that may have been laid on from there."""
        done, newest = list[Trial](), trials if self._evidence.fresh else []
        while newest:
            least = min(trial.cost for trial in (*trials, *done))
            newest = _best([longer for trial in newest for longer in self._laying(trial, least + BEHIND)])
            done += [
                trial
                for trial in newest
                if any(link.id in self._evidence.fresh for link in trial.links[-len(trial.laid) :])
            ]
        done = [
            self._with(trial, self.strays(trial), hope=-HOPE * len(trial.used))
            for trial in (*trials, *_best(done, 2 * TRIALS))
        ]
        return _best(done, 6)

    def in_line(self, links: Sequence[Link], cards: Sequence[TableCard]) -> TableCard | None:
        """The one of these cards that lies where the next would be laid."""
        if not any(link.place is not None for link in links[-4:]):
            return None
        costs = [(self._weights.cost(self._step(links, place_of(one))), one.id) for one in cards if one.card.letter]
        return self._evidence.cards[min(costs)[1]] if costs and min(costs)[0] < IN_LINE else None

    def _with(self, trial: Trial, cues: Cues, hope: float = 0.0, **changes: Any) -> Trial:
        cost = trial.cost + self._weights.cost(cues) - hope
        fields: dict[str, Any] = {**vars(trial), **changes, "cost": cost, "cues": together(trial.cues, cues)}
        return Trial(**fields)

    def _still_there(self, trial: Trial, index: int, one: TableCard) -> Trial:
        """Later looks may have made out another letter."""
        link, revised = self._links[index], trial.revised
        if one.card.letter and one.card.letter != link.face:
            link, revised = link_of(one), _revising(revised, index, card_of(face_of(one)))
        return Trial((*trial.links, link), trial.cost, trial.cues, trial.used, revised, (), 0j)

    def _found(self, trial: Trial, index: int, is_loose: bool) -> Iterator[Trial]:
        link, evidence = self._links[index], self._evidence
        if link.id in evidence.cards:
            yield self._still_there(trial, index, evidence.cards[link.id])
            return
        hidden = link.place is not None and evidence.is_covered((link.place.real, link.place.imag))
        if link.place is None:
            yield self._with(trial, {"not_found": 1}, links=(*trial.links, link))
        else:
            missing = link.missing or not hidden
            cues = (
                {"vanished": 0.15 if trial.links[-1:] and trial.links[-1].missing else 1.0}
                if missing > link.missing
                else {}
            )
            yield self._with(trial, cues, links=(*trial.links, Link(link.face, UNSEEN, link.place, missing)))
            if link.face == UNREAD and link.id != UNSEEN and not hidden and index:
                yield self._with(trial, {"phantom": 1}, revised=(*trial.revised, (index, ())))
        for one in self.free.values():
            if one.id not in trial.used:
                yield from self._in_its_stead(trial, index, one, is_loose)

    def _in_its_stead(self, trial: Trial, index: int, one: TableCard, is_loose: bool) -> Iterator[Trial]:
        """A card with a new id is that card of the chain, or has been put in its place."""
        link, place, used = self._links[index], place_of(one), trial.used | {one.id}
        revised = _revising(trial.revised, index, card_of(face_of(one)))
        is_there = link.place is not None and abs(place - link.place) < SAME_PLACE * self.stride
        if is_loose and is_there and face_of(one) not in (link.face, UNREAD):
            cues = {"exchanged": 1, "unsure_card": 1 - one.card.confidence}
            yield self._with(trial, cues, HOPE, links=(*trial.links, link_of(one)), used=used, revised=revised)
        if (same := self._as_the_same(trial, link, one)) is not None:
            is_read = link.face == UNREAD or (one.card.letter and one.card.confidence > 0.5)
            links = (*trial.links, link_of(one) if is_read else Link(link.face, one.id, place))
            slid = 0j if link.place is None else place - link.place
            revised = revised if link.face == UNREAD != face_of(one) else trial.revised
            yield self._with(trial, same, HOPE, links=links, used=used, revised=revised, slid=slid)

    def _as_the_same(self, trial: Trial, link: Link, one: TableCard) -> Cues | None:
        """What it takes for this card in view to be that card of the chain."""
        place = place_of(one)
        moved = None if link.place is None else abs(place - link.place) / self.stride
        chance = dict(one.card.ranked).get(link.face, 0.0) + 0.2 * (1 - one.card.confidence)
        letter = {"letter": 1.5 if UNREAD in (link.face, face_of(one)) else -math.log(min(1.0, chance + 1e-4))}
        if moved is not None and moved < SAME_PLACE:
            return letter | {"nudged": 1}
        if letter["letter"] > 4 and (moved is not None or not trial.links):
            return None
        cues = together(
            letter, self._step(trial.links, place), {} if moved is None else {"adopted": self._evidence.age(one.id)}
        )
        if link.place is None:
            return cues
        alone, with_the_last = (abs(place - link.place - slid) / self.stride for slid in (0j, trial.slid))
        return together(cues, {"moved": min(1.0 + 0.3 * alone, 0.2 + 1.5 * with_the_last, 2.5)})

    def _lifted(self, trial: Trial, index: int) -> Trial:
        rest, evidence = self._links[index:], self._evidence
        hidden = sum(link.place is None or evidence.is_covered((link.place.real, link.place.imag)) for link in rest)
        cues = {
            "lifted": 1,
            "lifted_hidden": hidden,
            "no_arm": float(evidence.arm is None),
        }
        if index and trial.links[-1].missing > self._links[index - 1].missing:  # what hides those hides these
            cues["lifted_hidden"] = len(rest)
        cues["start_lifted"] = float(not index)
        return self._with(trial, cues, revised=(*trial.revised, *((at, ()) for at in range(index, len(self._links)))))

    def _fillers(self, index: int) -> Iterator[TableCard]:
        """New cards that lie in a gap between this card and the one before."""
        before, after = self._links[index - 1].place, self._links[index].place
        if before is None or after is None or abs(after - before) < 1.45 * self.stride:
            return
        for key in self._evidence.fresh & self.free.keys():
            steps = abs(place_of(self.free[key]) - before), abs(after - place_of(self.free[key]))
            if sum(steps) < 1.25 * abs(after - before) and min(steps) > SAME_PLACE * self.stride:
                yield self.free[key]

    def _filled(self, trial: Trial, index: int) -> Iterator[Trial]:
        """A card that was missed belongs to the turn before it, or to the one after."""
        for one in self._fillers(index):
            if one.id not in trial.used and not any(at in (index - 1, index) for at, _ in trial.revised):
                new, (before, after) = (
                    card_of(face_of(one)),
                    (card_of(link.face) for link in self._links[index - 1 : index + 1]),
                )
                cues = {"late_card": 1, "unread_card": float(not one.card.letter)}
                for revision in ((index - 1, (before, new)), (index, (new, after))):
                    changes = {"links": (*trial.links, link_of(one)), "revised": (*trial.revised, revision)}
                    yield self._with(trial, cues, HOPE, used=trial.used | {one.id}, **changes)

    def _laying(self, trial: Trial, limit: float) -> Iterator[Trial]:
        end = trial.links[-1].place if trial.links else None
        for one in self.free.values() if end is not None else ():
            assert end is not None
            place = place_of(one)
            if one.id in trial.used or not 0.25 < abs(place - end) / self.stride < LONGEST_STEP:
                continue
            cues = {"unread_card": 1.0} if not one.card.letter else {"unsure_card": 1 - one.card.confidence}
            cues |= {"adopted": self._evidence.age(one.id), "held": float(one.covered)}
            used, step = trial.used | {one.id}, self._step(trial.links, place)
            if trial.cost + min(self._weights.cost(step), 6.0) - HOPE > limit or (
                self._worth[one.id] < 0.2 and abs(place - end) > 3 * self.stride
            ):
                continue
            leaps = trial.leaps or self._weights.cost(step) > LEAP
            laid = (*trial.laid, card_of(face_of(one)))
            yield self._with(
                trial, together(cues, step), HOPE, links=(*trial.links, link_of(one)), used=used, laid=laid, leaps=leaps
            )
            if 1.55 < abs(place - end) / self.stride < 2.5:  # there is room for a card that was not found
                middle = Link(UNREAD, UNSEEN, (place + end) / 2, missing=True)
                steps = together(self._step(trial.links, (place + end) / 2), self._step((*trial.links, middle), place))
                links, laid = (*trial.links, middle, link_of(one)), (*trial.laid, card_of(UNREAD), laid[-1])
                yield self._with(trial, together(cues, steps, {"hole": 1}), HOPE, links=links, used=used, laid=laid)

    def _step(self, links: Sequence[Link], place: complex) -> Mapping[str, float]:
        """How unlike the next card's place this is."""
        placed = [(back, link.place) for back, link in enumerate(reversed(links[-4:]), 1) if link.place is not None]
        if not placed:
            return {}
        strides, end = placed[0]
        stretch = abs(math.log(max(abs(place - end), 1e-3) / (strides * self.stride)))
        heading = end - placed[1][1] if len(placed) > 1 else 0j
        turn = cmath.phase((place - end) / heading) if heading else 0.0
        return {"step": min((stretch / self._spread) ** 2 / 2, 3 + 4.5 * stretch), "bend": min(turn**2, 6.0)}

    def left_out(self, links: Sequence[Link]) -> float:
        """It counts for as long as they lie there, so that losing the chain never makes the rest of a round cheap."""
        evidence, own = self._evidence, {link.id for link in links}
        return sum(
            evidence.central[key] * (one.card.confidence if one.card.letter else 0.2) * (1 + evidence.age(key)) / 2
            for key, one in self.free.items()
            if key not in own
        )

    def strays(self, trial: Trial) -> Cues:
        """New cards that are no part of the chain. Several together are little stranger than one."""
        left = [one for one in self.free.values() if one.id not in trial.used]
        new = [one for one in left if one.id in self._evidence.fresh and not one.covered]
        goes_on = trial.laid and self.in_line(trial.links, [one for one in left if one not in new])
        old = {"old_in_line": float(bool(goes_on)), "left_out": self.left_out(trial.links)}
        if not new:
            return old
        weight = {one.id: self._worth[one.id] for one in new}
        apart = (group for group in groups(left, ONE_GROUP * self.stride) if all(one.id in weight for one in group))
        next_one = self.in_line(trial.links, new)
        return old | {
            "stray": sum(weight.values()),
            "stray_group": sum(max(weight[one.id] for one in group) for group in apart),
            "stray_in_line": weight[next_one.id] if next_one else 0.0,
        }


def _revising(
    revised: tuple[tuple[int, tuple[Card, ...]], ...], index: int, card: Card
) -> tuple[tuple[int, tuple[Card, ...]], ...]:
    """With another letter for a card, which a missed one may just have been put before."""
    before = next((cards[:-1] for at, cards in revised if at == index), ())
    return *(one for one in revised if one[0] != index), (index, (*before, card))


def _best(trials: list[Trial], most: int = TRIALS) -> list[Trial]:
    trials = sorted(trials, key=lambda trial: trial.cost)[:most]
    return [trial for trial in trials if trial.cost < trials[0].cost + BEHIND]
