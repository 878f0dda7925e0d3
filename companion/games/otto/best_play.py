"""The best plays for a hand: words are grown slot by slot, laying a card wherever one can give the next character."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations

from companion.games.moves import UNREAD, Card
from companion.games.otto.row import PAIR_OFFSETS, WIDTH, characters, showing, touching_slots
from companion.games.otto.scoring import SHORTEST_WORD, span_at
from companion.games.position import Hint
from companion.words import Judge

MOST_LAID = 5
STEPS = 150_000  # about a second; a hand that needs more is searched for plays of fewer cards
OLD = -1  # the source of a character that shows already
OFFSETS = tuple(offset + within for offset in PAIR_OFFSETS for within in (0, 1))

Laid = tuple[tuple[int, int], ...]  # a card's index in the hand, and its slot


def best_plays(
    table: Sequence[Card], hand: Sequence[Card], judge: Judge, *, best_mark: bool = False, limit: int = 8
) -> list[Hint]:
    """One play for each word: most points first, then most cards laid, then the commonest word."""
    search, best = _Search(table, hand, judge, best_mark), dict[str, Hint]()
    for count in range(1, min(len(hand), MOST_LAID) + 1):
        for hint in search.plays(count):
            if hint.word not in best or hint.span.points >= best[hint.word].span.points:
                best[hint.word] = hint
    return sorted(best.values(), key=lambda hint: (-hint.span.points, -len(hint.cards), judge.rank(hint.word)))[:limit]


class _Search:
    def __init__(self, table: Sequence[Card], hand: Sequence[Card], judge: Judge, best_mark: bool) -> None:
        self.table, self.hand, self.judge, self.best_mark = tuple(table), hand, judge, best_mark
        self.old = {slot: shown.character for slot, shown in showing(table).items() if shown.character != UNREAD}
        self.faces = [{at: shown.character for at, shown in characters(Card(card.face), 0).items()} for card in hand]
        self.can_begin = cache(judge.can_begin)
        self.word_for = cache(self._word_for)
        self.steps_left = STEPS

    def plays(self, count: int) -> Iterator[Hint]:
        """Those that lay exactly this many cards."""
        for start in range(min(self.old, default=0) - WIDTH * count, max(self.old, default=0)):
            yield from self._grow(start, "", (), (), count)

    def _grow(self, start: int, pattern: str, sources: tuple[int, ...], laid: Laid, count: int) -> Iterator[Hint]:
        self.steps_left -= 1
        complete = len(laid) == count and len(pattern) >= SHORTEST_WORD and sources.count(OLD) > 1
        if complete and (word := self.word_for(pattern)) and (hint := self._stacked(word, start, sources, laid)):
            yield hint
        if self.steps_left > 0:
            for character, source, now_laid in self._next_characters(start, sources, laid, count):
                if self.can_begin(pattern + character):
                    yield from self._grow(start, pattern + character, (*sources, source), now_laid, count)

    def _next_characters(
        self, start: int, sources: tuple[int, ...], laid: Laid, count: int
    ) -> Iterator[tuple[str, int, Laid]]:
        slot = start + len(sources)
        covering = [(self.faces[card][slot - at], card, laid) for card, at in laid if slot - at in OFFSETS]
        yield from covering
        if not covering and slot in self.old:
            yield self.old[slot], OLD, laid
        if len(laid) == count:
            return
        kept = {start + index for index, source in enumerate(sources) if source == OLD}
        used = {card for card, _ in laid}
        for offset in OFFSETS:
            if kept.isdisjoint(slot - offset + other for other in OFFSETS):
                for card, face in enumerate(self.faces):
                    if card not in used:
                        yield face[offset], card, (*laid, (card, slot - offset))

    def _stacked(self, word: str, start: int, sources: tuple[int, ...], laid: Laid) -> Hint | None:
        """The play, if some order of its cards shows the chosen characters and keeps to the rules."""
        for order in permutations(laid):
            on_top = {at + offset: card for card, at in order for offset in OFFSETS}
            if any(on_top.get(start + index, OLD) != source for index, source in enumerate(sources)):
                continue
            cards = tuple(Card(self.hand[card].face, at) for card, at in order)
            if all(card.slot in touching_slots(self.table + cards[:index]) for index, card in enumerate(cards)):
                new = range(len(self.table), len(self.table) + len(cards))
                span = span_at(showing(self.table + cards), start, start + len(word), new, best_mark=self.best_mark)
                return Hint(word, cards, span) if span else None
        return None

    def _word_for(self, pattern: str) -> str | None:
        word = self.judge.best_match(pattern)  # offensive words come last
        return None if word is None or self.judge.is_offensive(word) else word
