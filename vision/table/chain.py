"""The chain on the map, with its history: when each card came, which were taken back, and which were cleared away."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import count, pairwise
from statistics import median

from vision.cards import FoundCard, FoundPile, Reading
from vision.layout.groups import groups_of
from vision.layout.spiral import chain_among, with_holes_filled
from vision.observation import Observation, TableCard
from vision.table.centrality import centrality
from vision.table.registration import carried

# In steps from one card to the next
FARTHEST, NEXT_TO, ROOM = 2.6, 1.6, 1.4
USUAL_STEP = 1.3  # card widths
SAME_PLACE = 0.6  # card widths

TAIL = 10  # cards: only so many are put in order again, as long as the others lie as they did
MOST_TAKEN_BACK = 8  # cards; when more go from the end, the round is being swept away
LEGIBLE = 0.5  # the confidence under which a last card may be a finger
WAITING_S = 3.0  # before such a card counts, or one in line beyond a hole
BEYOND_A_HOLE_S = 6.0  # and one beyond a hole that is round a bend
STEADY_S = 0.9
PLAYED_ON_S = 7.0  # a card counts wherever it lies once another is laid after it, this much later
SAME_REACH_S = 2.5
APART_S = 25.0  # before a card counts that lies apart, since people put cards nearby and then slide them in
LAID_TOGETHER_S = 12.0  # a card that lay there longer than this before the chain's last is somebody's own
LAID_AGAIN_S = 8.0  # within which a letter that comes back was only being moved
RECOGNISED = 0.7  # the share of its letters by which a chain is known in another place
LOYALTY = 1.0


@dataclass(frozen=True)
class Link:
    key: int  # stays the same when the card is moved or read anew
    id: int | None  # on the map; None where only a hole shows
    card: FoundCard
    since: float
    cleared: int = 0  # how many cards had left the table when it came
    lifted: float = math.inf


class Chain:
    def __init__(self) -> None:
        self.round = 0  # rises with each chain that is begun after another was swept away
        self.links: list[Link] = []  # all of the round's
        self.cleared = 0  # how many of the first ones have left the table
        self.taken_back: list[list[Link]] = [[]]  # those that went from the end between one card laid and the next
        self.swept = False
        self.told: dict[int, str] = {}  # the faces that people have given, by key
        self._struck: set[int | None] = set()
        self._keys = count(1)
        self._layout: list[tuple[int, str]] = []
        self._waits = False
        self._proposed: tuple[list[int], float] = [], 0.0  # the latest order that was found, and since when

    def see(self, seen: Observation, *, may_lift: bool = True) -> None:
        if seen.shift:
            self.links = [replace(link, card=carried(link.card, seen.shift)) for link in self.links]
        layout = [(lying.id, lying.card.letter) for lying in seen.cards]
        on_map = {lying.id: lying for lying in seen.cards if lying.id not in self._struck}
        self.links = [replace(link, card=on_map[link.id].card) if link.id in on_map else link for link in self.links]
        if layout == self._layout and not self._waits:
            return
        self._layout, self._waits, self._seen, self._on_map = layout, False, seen, on_map
        present = [index for index, link in enumerate(self.links) if link.id in on_map]
        order = self._found_elsewhere() if 2 * len(present) < len(self.links) - self.cleared + 1 else []
        if not order and present:
            order = self._in_order(present)
        if not order and not self.swept:
            self._put_back()
        beginning = self._new_beginning(order) if self._may_be_mistaken() or not order else []
        if not (order := beginning or order) or self._is_unsteady(order):
            return
        if beginning:
            self.round += not self.round or not self._may_be_mistaken()
            self.links, self.cleared, self.taken_back = [], 0, [[]]
        latest = self.links[-1:]
        self._take(order, MOST_TAKEN_BACK if may_lift else 0)
        self._waits |= latest != self.links[-1:]  # cards that were laid with a new last one may follow it

    def _is_unsteady(self, order: Sequence[TableCard]) -> bool:
        """Cards come and go at the end at once. Any other change has to last, since cards are often slid about."""
        ids, known = [lying.id for lying in order], [link.id or -link.key for link in self.links[self.cleared :]]
        if ids != self._proposed[0]:
            self._proposed = ids, self._seen.time
        is_at_the_end = all(new == old for new, old in zip(ids, known, strict=False))
        is_unsteady = not is_at_the_end and self._seen.time < self._proposed[1] + STEADY_S
        self._waits |= is_unsteady
        return is_unsteady

    def insert(self, index: int, letter: str) -> None:
        """People say that such a card lies there."""
        before, after = self.links[max(0, index - 1)], self.links[min(index, len(self.links) - 1)]
        x, y = (before.card.x + after.card.x) / 2, (before.card.y + after.card.y) / 2
        card = FoundCard(((letter, 1.0),), x, y, before.card.size, before.card.angle)
        self.links.insert(index, Link(next(self._keys), None, card, after.since, after.cleared))
        self.told[self.links[index].key] = letter

    def strike(self, link: Link) -> None:
        """People say that it is no card of the chain."""
        self.links = [other for other in self.links if other.key != link.key]
        self._struck.add(link.id)

    # Which cards, and in which order

    def _in_order(self, present: list[int]) -> list[TableCard]:
        """With the cards that have come, and those that are remembered under whatever hides them."""
        links, width = self.links[present[0] : present[-1] + 1], self._seen.card_width
        step = self._step([self._on_map[link.id] for link in links if link.id in self._on_map])
        known = [
            self._on_map[link.id] if link.id in self._on_map else TableCard(link.id or -link.key, link.card)
            for index, link in enumerate(links)
            if link.id in self._on_map or self._may_be_hidden(link, links[index - 1], links[index + 1], step)
        ]
        lost = [TableCard(0, link.card) for link in self.links[self.cleared :] if link.id not in self._on_map]
        strays = [
            lying
            for lying in self._on_map.values()
            if all(lying.id != link.id for link in links)
            and (lying.since > links[-1].since - LAID_TOGETHER_S or _is_near(lying.card, lost, SAME_PLACE * width))
        ]
        is_intact = len(known) == len(links) and not any(_is_near(lying.card, strays, step) for lying in known[:-TAIL])
        head, known = (known[:-TAIL], known[-TAIL:]) if is_intact else ([], known)
        cards = [*known, *strays]
        near = {
            index
            for group in groups_of([lying.card for lying in cards], FARTHEST * step)
            if group[0] < len(known)
            for index in group
        }
        order = self._ordered([cards[index] for index in sorted(near)], len(known))
        if not (places := [index for index, lying in enumerate(order) if lying in known]):
            return [*head, *known]
        # A later card beside the first one is the next turn of the spiral.
        first = places[0]
        if not head and present[0] == self.cleared:
            while first and order[first - 1].id and order[first - 1].since <= links[0].since + WAITING_S:
                first -= 1
        elif not head:  # the first ones, which had been lost from the map
            while first and _is_near(order[first - 1].card, lost, SAME_PLACE * width):
                first -= 1
        return [*head, *self._without_stragglers(order[first:], places[-1] + 1 - first, step)]

    def _may_be_hidden(self, link: Link, before: Link, after: Link, step: float) -> bool:
        """Whether there is still room for a card that is not on the map."""
        if _is_near(link.card, self._on_map.values(), SAME_PLACE * self._seen.card_width):
            return False
        alike = (lying for lying in self._on_map.values() if lying.card.letter == link.card.letter)
        if _is_near(link.card, (lying for lying in alike if lying.since > self.links[-1].since), FARTHEST * step):
            return False  # it has been moved there
        return link.key in self.told or math.dist(before.card.centre, after.card.centre) > ROOM * step

    def _ordered(self, cards: Sequence[TableCard], known: int) -> list[TableCard]:
        deck, by_card = self._seen.deck, {id(lying.card): lying for lying in cards}
        piles = (FoundPile(deck.x, deck.y, deck.width, 1.0),) if deck else ()
        latest = self.links[-1].since if known else math.inf
        favoured = [index for index, lying in enumerate(cards) if abs(lying.since - latest) < SAME_REACH_S]
        chain = chain_among(Reading(tuple(lying.card for lying in cards), piles=piles), known, favoured)
        return [by_card.get(id(card)) or TableCard(0, card) for card in with_holes_filled(chain, [], None)]

    def _step(self, chain: Sequence[TableCard]) -> float:
        steps = [math.dist(before.card.centre, after.card.centre) for before, after in pairwise(chain[-6:])]
        return median([*steps, USUAL_STEP * self._seen.card_width] if len(steps) < 4 else steps)

    def _without_stragglers(self, order: list[TableCard], first_new: int, step: float) -> list[TableCard]:
        """New cards at the end count once they lie next to the chain, or have lain there for long enough."""
        last, now = first_new - 1, self._seen.time
        for index in range(first_new, len(order)):
            lying = order[index]
            if not lying.id:
                continue
            way = _offset(order[last], lying)
            is_in_line = (
                last > 0
                and abs(way / abs(way) - (before := _offset(order[last - 1], order[last])) / abs(before)) < 0.75
            )
            patience = 0.0 if abs(way) < NEXT_TO * step else WAITING_S if is_in_line else APART_S
            patience = min(patience, BEYOND_A_HOLE_S) if index == last + 2 else patience
            if index == len(order) - 1 and (not lying.card.letter or lying.card.confidence < LEGIBLE):
                patience = max(patience, WAITING_S if is_in_line else APART_S)
            if max(later.since for later in order[index:]) > lying.since + PLAYED_ON_S:
                patience = 0.0
            hole_hidden = any(self._seen.is_covered(hole.card.centre) for hole in order[last + 1 : index])
            if now - lying.since < patience or hole_hidden:
                self._waits = True
                break
            last = index
        return order[: last + 1]

    def _groups(self) -> list[list[TableCard]]:
        cards = [lying for lying in self._on_map.values() if lying.card.letter and lying.card.confidence > LEGIBLE]
        groups = groups_of([lying.card for lying in cards], NEXT_TO * USUAL_STEP * self._seen.card_width)
        return [[cards[index] for index in group] for group in groups]

    def _found_elsewhere(self) -> list[TableCard]:
        """The chain, or the end of it that a reshuffle keeps, after a move that the map did not follow."""
        lying, best = self.links[self.cleared :], list[TableCard]()
        letters, most = [link.card.letter for link in lying], sum(link.id in self._on_map for link in lying)
        for group in self._groups() if lying else ():
            if max(card.since for card in group) <= lying[-1].since or (self.swept and len(group) < 3):
                continue
            order = self._ordered(group, 0)
            for cards in (order, order[::-1]):
                blocks = SequenceMatcher(
                    None, letters, [card.card.letter for card in cards], False
                ).get_matching_blocks()
                shared = sum(block.size for block in blocks)
                reaches_the_end = shared and blocks[-2].a + blocks[-2].size >= len(letters) - 1
                enough = max(min(2, len(letters)), RECOGNISED * min(len(letters), len(cards)), most + 1)
                if reaches_the_end and shared >= enough:
                    best, most = cards, shared
        return best

    def _may_be_mistaken(self) -> bool:
        return len({round(link.since / WAITING_S) for link in self.links}) < 3

    def _new_beginning(self, order: list[TableCard]) -> list[TableCard]:
        """Play begins in the middle of the table. Until it has gone on, that may have been a box or a child's hand."""
        ids = {lying.id for lying in order}
        others = [group for group in self._groups() if not ids & {lying.id for lying in group}]
        best = max(others, key=lambda group: centrality(group, self._seen), default=[])
        least = centrality([lying for lying in order if lying.id > 0], self._seen) + LOYALTY if order else 0.0
        if not best or centrality(best, self._seen) <= max(least, 0.0):
            return []
        if not self._may_be_mistaken() and min(lying.since for lying in best) <= self.links[-1].since:
            return []  # leftover cards of the round that is being swept away
        cards = self._ordered(best, 0)
        real = [lying for lying in cards if lying.id]
        return cards[::-1] if real[0].since > real[-1].since + WAITING_S / 2 else cards

    # What that means for the cards that were known

    def _put_back(self) -> None:
        """What went from the end just before all the rest was not taken back."""
        self.swept = bool(self.links)
        self.links += [replace(link, lifted=math.inf) for link in self.taken_back[-1]]
        self.taken_back[-1] = []

    def _take(self, order: Sequence[TableCard], most_lifted: int) -> None:
        old, both = self.links, {link.id or -link.key for link in self.links} & {lying.id for lying in order}
        # Cards are the same by their ids or, where those are lost, by their letters.
        first = next((index for index, link in enumerate(old) if (link.id or -link.key) in both), self.cleared)
        first = min(first, self.cleared)
        before = [name if (name := link.id or -link.key) in both else link.card.letter for link in old[first:]]
        after = [lying.id if lying.id in both else lying.card.letter for lying in order]
        changes = SequenceMatcher(None, before, after, False).get_opcodes()
        links, cleared, gone, come = old[:first], first, list[Link](), list[TableCard]()
        for number, (kind, start, stop, new_start, new_stop) in enumerate(changes):
            was, now = old[first + start : first + stop], order[new_start:new_stop]
            if kind != "equal" and number == len(changes) - 1:
                gone, come = was, list(now)
            elif kind == "delete" and not number:
                was = [link for link in was if link.since <= old[first + stop].since]  # later ones never were its start
                links, cleared = links + was, cleared + len(was)
            else:
                since = (was or old[first + stop :] or old)[-1 if was else 0].since
                links += [self._link(lying, was[at] if at < len(was) else None, since) for at, lying in enumerate(now)]
        if gone and len(gone) + len(self.taken_back[-1]) > most_lifted and not come:
            return None if self.swept else self._put_back()
        self.swept, self.cleared = False, cleared
        self.taken_back[-1][:0] = [replace(link, lifted=self._seen.time) for link in gone]
        self.links = links + self._laid(come, links)
        return None

    def _laid(self, come: Sequence[TableCard], links: Sequence[Link]) -> list[Link]:
        """New cards at the end. One that was lifted a moment ago keeps its history."""
        lifted, again = self.taken_back[-1], []
        for lying in come:
            recent = (link for link in lifted if lying.since - link.lifted < LAID_AGAIN_S)
            same = next((link for link in lifted if link.id == lying.id), None)
            same = same or next((link for link in recent if link.card.letter == lying.card.letter), None)
            if same is None:
                break
            lifted.remove(same)
            again.append(same)
        again.sort(key=lambda link: (link.since, link.key))
        new = [self._link(lying, link, link.since) for lying, link in zip(come, again, strict=False)]
        for index, lying in enumerate(come[len(again) :], len(again)):
            since = next((later.since for later in come[index:] if later.id > 0), 0.0)  # a hole came with the next card
            new.append(self._link(lying, None, max([since, *(link.since for link in (*links[-1:], *new[-1:]))])))
        if len(come) > len(again) and lifted:
            self.taken_back.append([])
        return new

    def _link(self, lying: TableCard, old: Link | None, since: float) -> Link:
        on_map = lying.id if lying.id > 0 else None
        if old is None:
            return Link(next(self._keys), on_map, lying.card, since, self.cleared)
        card = lying.card if lying.card.letter else replace(lying.card, ranked=old.card.ranked)
        return replace(old, id=on_map or old.id, card=card, lifted=math.inf)


def _is_near(card: FoundCard, others: Iterable[TableCard], reach: float) -> bool:
    return any(math.dist(card.centre, other.card.centre) < reach for other in others)


def _offset(start: TableCard, end: TableCard) -> complex:
    return complex(*end.card.centre) - complex(*start.card.centre) or 1e-3
