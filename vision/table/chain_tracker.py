"""Follows the chain from one look at the map to the next. Costs are negative log odds."""

import math
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import count

from vision.cards import SURE, FoundCard
from vision.observation import Observation, TableCard
from vision.table.chain import Chain, Link
from vision.table.chain_order import ChainFinder
from vision.table.history import Change, History

LAID, LIFTED, REPLACED = 3.0, 1.5, 3.0  # for each card: at the end, from the end, and anywhere else
CLEARED, SWEPT = 6.0, 4.0
MOST_TAKEN_BACK = 8  # cards; when more go from the end, the round is being swept away
LAID_AGAIN_S = 8.0  # within which a letter that comes back was only being moved


class ChainTracker:
    def __init__(self) -> None:
        self.told: dict[int, str] = {}  # the faces that people have given, by key
        self._struck: set[int] = set()  # ids of what people have said to be no card of the chain
        self._history = History(Chain(), Chain().summary)
        self._keys: dict[int, int] = {}  # that each card on the map was first linked under
        self._numbers = count(1)
        self._layout: list[tuple[int, str]] = []
        self._waits = False

    @property
    def chain(self) -> Chain:
        return self._history.state

    def see(self, seen: Observation, *, may_lift: bool = True, may_leap: bool = True) -> None:
        """Unless it `may_leap`, the chain only takes cards that lie right next to its end."""
        if shift := seen.shift:
            self._history.amend_all(lambda chain: chain.shifted(shift))
        on_map = {lying.id: lying for lying in seen.cards if lying.id not in self._struck and not _is_deck(lying, seen)}
        layout = [(lying.id, lying.card.letter) for lying in seen.cards]
        if layout == self._layout and not self._waits:
            self._history.amend(self.chain.as_read(on_map, seen.card_width))
            return
        self._layout, self._waits, last_key = layout, False, [link.key for link in self.chain.links[-1:]]
        most_lifted = MOST_TAKEN_BACK if may_lift else 0
        self._history.see(seen.time, lambda chain: self._change(chain, seen, on_map, most_lifted, may_leap))
        # Cards that were laid with a new last one may follow it.
        self._waits |= self._history.waits or last_key != [link.key for link in self.chain.links[-1:]]

    def insert(self, index: int, letter: str) -> None:
        """People say that such a card lies there."""
        links, key = self.chain.links, next(self._numbers)
        before, after = links[max(0, index - 1)], links[min(index, len(links) - 1)]
        x, y = (before.card.x + after.card.x) / 2, (before.card.y + after.card.y) / 2
        card = FoundCard(((letter, 1.0),), x, y, before.card.size, before.card.angle)
        self._settle((*links[:index], Link(key, -key, card, after.since, after.cleared), *links[index:]))
        self.told[key] = letter

    def strike(self, link: Link) -> None:
        """People say that it is no card of the chain."""
        self._settle(tuple(other for other in self.chain.links if other.key != link.key))
        self._struck.add(link.id)

    def _settle(self, links: tuple[Link, ...]) -> None:
        chain = replace(self.chain, links=links)
        self._history = History(chain, chain.summary)

    def _change(
        self, chain: Chain, seen: Observation, on_map: dict[int, TableCard], most_lifted: int, may_leap: bool
    ) -> Change[Chain]:
        chain = chain.as_read(on_map, seen.card_width)
        finder = ChainFinder(chain, seen, on_map, self.told, may_leap)
        order = finder.going_on()
        self._waits |= finder.waits
        if again := finder.afresh(order):
            taken_back = (*filter(None, chain.taken_back), ())
            change = self._relinked(Chain(chain.round, taken_back=taken_back), again, seen.time, 0)
            return replace(change, cost=REPLACED + LAID * (len(again) - len(order)), oddity=REPLACED)
        if beginning := finder.beginning(order):
            oddity = SWEPT if chain.links and not chain.swept else 0.0
            begun = Chain(chain.round if chain.round and finder.may_be_mistaken else chain.round + 1)
            change = self._relinked(begun, beginning, seen.time, 0)
            return replace(change, cost=change.cost + oddity, oddity=oddity)
        return self._relinked(chain, order, seen.time, most_lifted) if order else _sweeping(chain)

    def _relinked(self, chain: Chain, order: Sequence[TableCard], time: float, most_lifted: int) -> Change[Chain]:
        """Cards are the same by their ids or, where those are lost, by their letters."""
        old, both = chain.links, {link.id for link in chain.links} & {lying.id for lying in order}
        first = min(chain.cleared, next((index for index, link in enumerate(old) if link.id in both), chain.cleared))
        before = [link.id if link.id in both else link.card.letter for link in old[first:]]
        after = [lying.id if lying.id in both else lying.card.letter for lying in order]
        edits = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        links, cleared, oddity = list(old[:first]), first, 0.0
        gone: Sequence[Link] = ()
        come: Sequence[TableCard] = ()
        for number, (kind, start, stop, new_start, new_stop) in enumerate(edits):
            was, now = old[first + start : first + stop], order[new_start:new_stop]
            if kind != "equal" and number == len(edits) - 1:
                gone, come = was, now
            elif kind == "delete" and not number:
                links += [link for link in was if link.since <= old[first + stop].since]  # no later one was its start
                cleared, oddity = len(links), CLEARED
            else:
                since = was[-1].since if was else old[min(first + stop, len(old) - 1)].since
                links += [_moved(link, lying) for link, lying in zip(was, now, strict=False)]
                links += [self._new_link(lying, since, chain) for lying in now[len(was) :]]
                oddity += 0 if kind == "equal" else REPLACED * max(len(was), len(now))
        lifted = [*(replace(link, lifted=time) for link in gone), *chain.taken_back[-1]]
        if gone and len(lifted) > most_lifted and not come:
            return _sweeping(chain)
        again = _laid_again(come, lifted)
        links += [_moved(link, lying) for link, lying in zip(again, come, strict=False)]
        chain = replace(chain, cleared=cleared, swept=False)
        for index in range(len(again), len(come)):
            since = next((later.since for later in come[index:] if later.id > 0), 0.0)  # a hole came with the next card
            links.append(self._new_link(come[index], max(since, links[-1].since if links else 0.0), chain))
        lifted, new = [link for link in lifted if link not in again], len(come) - len(again)
        taken_back = (*chain.taken_back[:-1], tuple(lifted), *([()] if new and lifted else []))
        chain, oddity = replace(chain, links=tuple(links), taken_back=taken_back), oddity + LIFTED * len(gone)
        return Change(chain, chain.summary, oddity + LAID * len(come), oddity)

    def _new_link(self, lying: TableCard, since: float, chain: Chain) -> Link:
        """It gets the same key in every explanation, so that the log's entries keep their names."""
        key = self._keys.get(lying.id) if lying.id > 0 else None
        if key is None or any(link.key == key for links in (chain.links, *chain.taken_back) for link in links):
            key = self._keys[lying.id] = next(self._numbers)
        return Link(key, lying.id if lying.id > 0 else -key, lying.card, since, chain.cleared)


def _is_deck(lying: TableCard, seen: Observation) -> bool:
    """The print on a card's back can pass for a letter."""
    is_on_it = seen.deck and math.dist(lying.card.centre, seen.deck.centre) < seen.deck.width / 2
    return bool(is_on_it) and lying.card.confidence < SURE


def _sweeping(chain: Chain) -> Change[Chain]:
    swept = chain.as_swept()
    cost = 0.0 if swept is chain else SWEPT
    return Change(swept, swept.summary, cost, cost)


def _moved(link: Link, lying: TableCard) -> Link:
    card = lying.card if lying.card.letter else replace(lying.card, ranked=link.card.ranked)
    return replace(link, id=lying.id if lying.id > 0 else link.id, card=card, lifted=math.inf)


def _laid_again(come: Sequence[TableCard], lifted: Sequence[Link]) -> list[Link]:
    """Those of the lifted cards that are the first of the new ones, oldest first. They keep their past."""
    again: list[Link] = []
    for lying in come:
        left = [link for link in lifted if link not in again]
        same = [link for link in left if link.id == lying.id] or [
            link for link in left if link.card.letter == lying.card.letter and lying.since - link.lifted < LAID_AGAIN_S
        ]
        if not same:
            break
        again.append(same[0])
    return sorted(again, key=lambda link: (link.since, link.key))
