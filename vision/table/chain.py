"""The chain on the map, with its past: when each card came, which were taken back, and which were cleared away."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from vision.cards import FoundCard
from vision.observation import Homography, TableCard
from vision.table.registration import carried

SAME_PLACE = 0.6  # card widths
LAST_CLEARED = 3  # cards, which may turn out to have been only hidden


@dataclass(frozen=True)
class Link:
    key: int  # stays the same when the card is moved or read anew
    id: int  # on the map; negative where only a hole shows
    card: FoundCard
    since: float
    cleared: int = 0  # how many cards had left the table when it came
    lifted: float = math.inf  # when it was taken back


@dataclass(frozen=True)
class Chain:
    round: int = 0  # rises with each chain that is begun after another was swept away
    links: tuple[Link, ...] = ()  # all of the round's
    cleared: int = 0  # how many of the first ones have left the table
    taken_back: tuple[tuple[Link, ...], ...] = ((),)  # those that went from the end between one card and the next
    swept: bool = False

    @property
    def lying(self) -> tuple[Link, ...]:
        return self.links[self.cleared :]

    @property
    def summary(self) -> Hashable:
        return self.round, self.cleared, self.swept, tuple(link.key for link in self.links)

    def shifted(self, shift: Homography) -> "Chain":
        return replace(self, links=tuple(replace(link, card=carried(link.card, shift)) for link in self.links))

    def as_read(self, on_map: dict[int, TableCard], card_width: float) -> "Chain":
        """With the latest readings. A card that the map had lost is found again by its letter and its place."""
        links, linked = list(self.links), {link.id for link in self.links}
        free = [lying for lying in on_map.values() if lying.id not in linked]
        for index in range(max(0, self.cleared - LAST_CLEARED), len(links)):
            link = links[index]
            if (lying := on_map.get(link.id)) is None and not self.swept:
                alike = (other for other in free if other.card.letter == link.card.letter)
                lying = next((other for other in alike if is_near(link.card, [other], SAME_PLACE * card_width)), None)
                free = [other for other in free if other is not lying]
            if lying and (lying.id != link.id or lying.card is not link.card):
                links[index] = replace(link, id=lying.id, card=lying.card)
        return replace(self, links=tuple(links))

    def as_swept(self) -> "Chain":
        """What went from the end just before all the rest was not taken back."""
        if self.swept or not self.links:
            return self
        last = tuple(replace(link, lifted=math.inf) for link in self.taken_back[-1])
        return replace(self, links=self.links + last, taken_back=(*self.taken_back[:-1], ()), swept=True)


def is_near(card: FoundCard, others: Iterable[TableCard] | Sequence[Link], reach: float) -> bool:
    return any(math.dist(card.centre, other.card.centre) < reach for other in others)
