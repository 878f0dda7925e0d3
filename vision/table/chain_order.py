"""Which of the cards on the map make the chain now, and in which order. A card with the id 0 stands for a hole."""

import math
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from statistics import fmean, median

from vision.cards import FoundPile, Reading
from vision.layout.groups import groups_of
from vision.layout.spiral import chain_among, with_holes_filled
from vision.observation import Observation, TableCard
from vision.table.centrality import centrality
from vision.table.chain import SAME_PLACE, Chain, Link, is_near

# In steps from one card to the next
FARTHEST, NEXT_TO, ROOM = 2.6, 1.6, 1.4
USUAL_STEP = 1.3  # card widths
STRAIGHT_ON = 0.75  # radians, by which a chain may bend and still be in line

TAIL = 10  # cards: only so many are put in order again, as long as the others lie as they did
LEGIBLE = 0.5  # the confidence under which a last card may be a finger
RECOGNISED = 0.7  # the share of its letters by which a chain is known in another place
PLAYED_ELSEWHERE = 2  # new cards beside the chain, and not at its end, that call its order into doubt
LONG_PLAY = 6  # cards
LOYALTY = 1.0  # the centrality by which other cards must beat those that are being followed

# Seconds for which a new card has to lie before it counts, if it is not plainly next in the chain
IN_LINE_S = 3.0
BEYOND_A_HOLE_S = 6.0
APART_S = 25.0  # people put cards nearby and then slide them in
PLAYED_ON_S = 7.0  # it counts wherever it lies once another is laid after it, this much later

SAME_REACH_S = 2.5
LAID_TOGETHER_S = 12.0  # a card that lay there longer than this before the chain's last is somebody's own


class ChainFinder:
    """For one chain and one look at the map. `told` has the keys of the cards that people have spoken for."""

    def __init__(
        self, chain: Chain, seen: Observation, on_map: dict[int, TableCard], told: Collection[int], may_leap: bool
    ) -> None:
        self._chain, self._seen, self._on_map, self._told = chain, seen, on_map, told
        self._may_leap = may_leap
        self.waits = False  # for a new card to have lain there long enough

    def going_on(self) -> list[TableCard]:
        """Empty if nothing shows of that chain."""
        present = [index for index, link in enumerate(self._chain.links) if link.id in self._on_map]
        moved = self._found_elsewhere() if 2 * len(present) <= len(self._chain.lying) else []
        return moved or (self._in_place(present[0], present[-1]) if present else [])

    def beginning(self, order: list[TableCard]) -> list[TableCard]:
        """Play begins in the middle of the table. Until it has gone on, that may have been a box or a child's hand."""
        if order and not self.may_be_mistaken:
            return []
        ids = {lying.id for lying in order}
        others = [group for group in self._groups() if not ids & {lying.id for lying in group}]
        best = max(others, key=lambda group: centrality(group, self._seen), default=[])
        latest = max((lying.since for lying in order), default=0.0)
        turns_since = len({round(lying.since / PLAYED_ON_S) for lying in best if lying.since > latest})
        loyalty = LOYALTY if turns_since <= PLAYED_ELSEWHERE else -LOYALTY
        least = centrality([lying for lying in order if lying.id > 0], self._seen) + loyalty if order else 0.0
        if not best or centrality(best, self._seen) <= max(least, 0.0):
            return []
        if not self.may_be_mistaken and min(lying.since for lying in best) <= self._chain.links[-1].since:
            return []  # leftover cards of the round that is being swept away
        return self._oldest_first(best)

    def afresh(self, order: list[TableCard]) -> list[TableCard]:
        """The chain as if seen for the first time, if play has gone on where that order has no end. Else empty."""
        if not order or self._chain.cleared or not self._may_leap:
            return []
        ids, latest = {lying.id for lying in order}, max(lying.since for lying in order)
        group = max(self._groups(), key=lambda group: sum(lying.id in ids for lying in group), default=[])
        later = {lying.id for lying in group if lying.id not in ids and lying.since > latest}
        if len(later) < PLAYED_ELSEWHERE or not any(lying.id in ids for lying in group):
            return []
        cards = self._oldest_first(group)
        has_gone_on = len(cards) > len(order) and {lying.id for lying in cards[-PLAYED_ELSEWHERE:]} <= later
        return cards if has_gone_on else []

    def _oldest_first(self, group: Sequence[TableCard]) -> list[TableCard]:
        cards = self._ordered(group, 0)
        times = [lying.since for lying in cards if lying.id]
        half = max(1, len(times) // 2)
        return cards[::-1] if fmean(times[:half]) > fmean(times[-half:]) + IN_LINE_S / 2 else cards

    @property
    def may_be_mistaken(self) -> bool:
        """Whether so little has been laid that these cards may be no game at all."""
        return len({round(link.since / IN_LINE_S) for link in self._chain.links}) < 3

    def _in_place(self, start: int, end: int) -> list[TableCard]:
        """Those links, with the cards that have come, and those that are remembered under whatever hides them."""
        links, on_map = self._chain.links[start : end + 1], self._on_map
        linked, same_place = {link.id for link in links}, SAME_PLACE * self._seen.card_width
        step = self._step([link for link in links if link.id in on_map])
        known = [
            on_map.get(link.id) or TableCard(link.id, link.card)
            for index, link in enumerate(links)
            if link.id in on_map or self._may_be_hidden(link, links[index - 1], links[index + 1], step)
        ]
        lost = [link for link in self._chain.lying if link.id not in on_map]
        age = links[-1].since - self._chain.links[0].since
        earliest = links[-1].since - min(LAID_TOGETHER_S, age / 2 + SAME_REACH_S)
        strays = [
            lying
            for lying in on_map.values()
            if lying.id not in linked and (lying.since > earliest or is_near(lying.card, lost, same_place))
        ]
        is_intact = len(known) == len(links) and not any(is_near(lying.card, strays, step) for lying in known[:-TAIL])
        head, known = (known[:-TAIL], known[-TAIL:]) if is_intact else ([], known)
        cards = [*known, *strays]
        groups = groups_of([lying.card for lying in cards], FARTHEST * step)
        near = sorted(index for group in groups if group[0] < len(known) for index in group)
        order = self._ordered([cards[index] for index in near], len(known))
        if not (places := [index for index, lying in enumerate(order) if lying in known]):
            return [*head, *known]

        def comes_first(lying: TableCard) -> bool:
            """A later card beside the first one is the next turn of the spiral."""
            if start == self._chain.cleared:
                return bool(lying.id) and _is_legible(lying) and lying.since <= links[0].since + IN_LINE_S
            return is_near(lying.card, lost, same_place)

        first = places[0]
        while first and not head and comes_first(order[first - 1]):
            first -= 1
        return [*head, *self._without_stragglers(order[first:], places[-1] + 1 - first, step)]

    def _may_be_hidden(self, link: Link, before: Link, after: Link, step: float) -> bool:
        """Whether there is still room for a card that is not on the map."""
        if is_near(link.card, self._on_map.values(), SAME_PLACE * self._seen.card_width):
            return False
        newer = (lying for lying in self._on_map.values() if lying.since > self._chain.links[-1].since)
        if is_near(link.card, (lying for lying in newer if lying.card.letter == link.card.letter), FARTHEST * step):
            return False  # it has been moved there
        is_doubled = any(
            other.card.letter == link.card.letter and other.since > link.since for other in (before, after)
        )
        if is_doubled and link.key not in self._told and not self._seen.is_covered(link.card.centre):
            return False  # for a moment the map had it both where it lay and where it was slid to
        return link.key in self._told or math.dist(before.card.centre, after.card.centre) > ROOM * step

    def _ordered(self, cards: Sequence[TableCard], known: int) -> list[TableCard]:
        """The first `known` of these cards were the chain a moment ago."""
        deck, by_card = self._seen.deck, {id(lying.card): lying for lying in cards}
        piles = (FoundPile(deck.x, deck.y, deck.width, 1.0),) if deck else ()
        latest = self._chain.links[-1].since if known else math.inf
        favoured = [index for index, lying in enumerate(cards) if abs(lying.since - latest) < SAME_REACH_S]
        chain = chain_among(Reading(tuple(lying.card for lying in cards), piles=piles), known, favoured)
        return [by_card.get(id(card)) or TableCard(0, card) for card in with_holes_filled(chain, [], None)]

    def _step(self, links: Sequence[Link]) -> float:
        steps = [math.dist(before.card.centre, after.card.centre) for before, after in pairwise(links[-6:])]
        return median([*steps, USUAL_STEP * self._seen.card_width] if len(steps) < 4 else steps)

    def _without_stragglers(self, order: list[TableCard], first_new: int, step: float) -> list[TableCard]:
        """New cards at the end count once they lie next to the chain, or have lain there for long enough."""
        last = first_new - 1
        for index in range(first_new, len(order)):
            if not order[index].id:
                continue
            is_hidden = any(self._seen.is_covered(hole.card.centre) for hole in order[last + 1 : index])
            patience = _patience(order, last, index, step)
            if is_hidden or (patience and not self._may_leap) or self._seen.time < order[index].since + patience:
                self.waits = True
                break
            last = index
        return order[: last + 1]

    def _groups(self) -> list[list[TableCard]]:
        cards = [lying for lying in self._on_map.values() if _is_legible(lying)]
        groups = groups_of([lying.card for lying in cards], NEXT_TO * USUAL_STEP * self._seen.card_width)
        return [[cards[index] for index in group] for group in groups]

    def _found_elsewhere(self) -> list[TableCard]:
        """The chain, or the end of it that a reshuffle keeps, after a move that the map did not follow."""
        links, best = self._chain.lying, list[TableCard]()
        letters, most = [link.card.letter for link in links], sum(link.id in self._on_map for link in links)
        fewest = min(3 if self._chain.swept else 2, len(self._chain.links))
        for group in self._groups() if links else ():
            if max(lying.since for lying in group) <= links[-1].since or (self._chain.swept and len(group) < 3):
                continue
            order = self._ordered(group, 0)
            # The first card tells which way a short chain runs.
            for cards in sorted((order, order[::-1]), key=lambda cards: cards[0].card.letter != letters[0]):
                matcher = SequenceMatcher(None, letters, [lying.card.letter for lying in cards], autojunk=False)
                blocks = matcher.get_matching_blocks()[:-1]
                shared = sum(block.size for block in blocks)
                enough = max(fewest, RECOGNISED * min(len(letters), len(cards)), (len(cards) - LONG_PLAY) / 3, most + 1)
                if shared >= enough and blocks[-1].a + blocks[-1].size >= len(letters) - 1:
                    best, most = cards, shared
        return best


def _patience(order: Sequence[TableCard], last: int, index: int, step: float) -> float:
    """How long the card at `index` has to lie before it counts as the one after `last`."""
    lying, way = order[index], _offset(order[last], order[index])
    if lying.since < order[last].since - SAME_REACH_S and abs(way) >= NEXT_TO * step:
        return math.inf  # the chain has only grown towards it
    if max(later.since for later in order[index:]) > lying.since + PLAYED_ON_S:
        return 0.0
    before = _offset(order[last - 1], order[last]) if last else -way
    is_in_line = abs(way / abs(way) - before / abs(before)) < STRAIGHT_ON
    if index == len(order) - 1 and not _is_legible(lying):
        return IN_LINE_S if is_in_line else APART_S
    if abs(way) < NEXT_TO * step:
        return 0.0
    return IN_LINE_S if is_in_line else BEYOND_A_HOLE_S if index == last + 2 else APART_S


def _is_legible(lying: TableCard) -> bool:
    return bool(lying.card.letter) and lying.card.confidence > LEGIBLE


def _offset(start: TableCard, end: TableCard) -> complex:
    return complex(*end.card.centre) - complex(*start.card.centre) or 1e-3
