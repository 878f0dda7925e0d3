"""The best plays for a hand: words are grown slot by slot, laying a card wherever one can give the next character."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from heapq import nlargest
from itertools import permutations
from typing import NamedTuple

from companion.errors import BadInput
from companion.games.otto.row import CHARACTER_OFFSETS, WIDTH, characters, first_apart, showing
from companion.games.otto.scoring import span_at, spans, sum_of
from companion.rules.moves import Card
from companion.rules.position import Hint, Hints
from companion.words import Judge
from vision.signs import UNREAD

MOST_HELD = 40
MOST_IN_A_HINT = 4
MOST_STEPS = 60_000  # about a second; with a large hand, plays of many cards may be missed
RUDE_LENGTHS = range(3, 13)
OLD = -1  # the source of a character that shows already
CARD_BITS = sum(1 << offset for offset in CHARACTER_OFFSETS)  # a bit for each slot that a card covers

Laid = tuple[tuple[int, int], ...]  # a card's index in the hand, and its slot counted from the word's first


class _Stem(NamedTuple):
    pattern: str
    sources: tuple[int, ...]  # the card that gives each character
    laid: Laid
    kept: int = 0  # a bit for each old character, counted from WIDTH slots before the word


def best_plays(
    table: Sequence[Card], hand: Sequence[Card], judge: Judge, *, best_mark: bool = False, limit: int = 8
) -> Hints:
    """One play for each word: most points first, then most cards laid, then the commonest word."""
    if len(hand) > MOST_HELD:
        raise BadInput("games.out_of_range", name="hand", value=len(hand), least=1, most=MOST_HELD)
    search, best, least = _BestPlaySearch(table, hand, judge, best_mark), dict[str, Hint](), 0
    passes = (2, len(hand)) if len(hand) <= MOST_IN_A_HINT else (2, 3, MOST_IN_A_HINT)  # the last may be cut short
    for count in dict.fromkeys(passes):
        for stem, start in search.stems(count):
            if search.most_points(stem, start) < least or not (hint := search.hint(stem, start)):
                continue
            better = hint.word not in best or _worth(hint) > _worth(best[hint.word])
            if better and not offends(table, hint, judge, best_mark=best_mark):
                best[hint.word] = hint
                least = nlargest(limit, (kept.span.points for kept in best.values()))[-1] if len(best) >= limit else 0
    found = sorted(best.values(), key=lambda hint: (_worth(hint), -judge.rank(hint.word)), reverse=True)
    hints = Hints(found[:limit])
    hints.complete = search.steps_left > 0 and len(hand) <= MOST_IN_A_HINT
    return hints


def offends(table: Sequence[Card], hint: Hint, judge: Judge, *, best_mark: bool) -> bool:
    """The table is shown the word that scores most, which need not be the hinted one."""
    rivals = spans(table, hint.cards, RUDE_LENGTHS, best_mark=best_mark)
    words = (judge.best_match(span.pattern) for span in rivals if span.points >= hint.span.points)
    return any(word and judge.is_offensive(word) for word in words)


def _worth(hint: Hint) -> tuple[int, int]:
    return hint.span.points, len(hint.cards)


@lru_cache(maxsize=4096)
def _slots_of(card: int, sources: tuple[int, ...]) -> int:
    return sum(1 << slot + WIDTH for slot, source in enumerate(sources) if source == card)


class _BestPlaySearch:
    def __init__(self, table: Sequence[Card], hand: Sequence[Card], judge: Judge, best_mark: bool) -> None:
        self.table, self.hand, self.judge, self.best_mark = tuple(table), hand, judge, best_mark
        self.row = showing(table)
        self.old = {slot: shown.character for slot, shown in self.row.items() if shown.character != UNREAD}
        self.faces = [characters(Card(card.face), -1 - index) for index, card in enumerate(hand)]
        showing_somewhere = {shown.character for part in (self.row, *self.faces) for shown in part.values()}
        self.following = cache(partial(judge.next_characters, among="".join(showing_somewhere - {UNREAD})))
        self.word_for = cache(self._word_for)
        self.new_cards = cache(self._new_cards)
        self.steps_left = MOST_STEPS

    def stems(self, count: int) -> Iterator[tuple[_Stem, int]]:
        """Words of at most this many new cards, each with its first slot."""
        openings = defaultdict(list)  # what comes before a word's first old character fits anywhere
        for stem in self._grown(_Stem("", (), ()), None, count):
            if not any(len(stem.pattern) - at in CHARACTER_OFFSETS for _, at in stem.laid):
                openings[stem.pattern].append(stem)
        for slot, character in self.old.items():
            for pattern in [pattern for pattern in openings if character in self.following(pattern)]:
                start = slot - len(pattern)
                for opening in openings[pattern]:
                    anchored = _Stem(
                        pattern + character, (*opening.sources, OLD), opening.laid, 1 << len(pattern) + WIDTH
                    )
                    for stem in self._grown(anchored, start, count):
                        if stem.laid and stem.kept.bit_count() > 1 and self.word_for(stem.pattern):
                            yield stem, start
            if self.steps_left <= 0:
                return

    def _grown(self, first: _Stem, start: int | None, count: int) -> Iterator[_Stem]:
        """This beginning of a word, and every longer one. With no `start` in the row, it uses no old character."""
        stems = [first]
        while stems and self.steps_left > 0:
            self.steps_left -= 1
            yield (stem := stems.pop())
            pattern, sources, laid, kept = stem
            if not (following := self.following(pattern)):
                continue
            slot = len(pattern)
            covering = [(card, at) for card, at in laid if slot - at in CHARACTER_OFFSETS]
            old = None if covering or start is None else self.old.get(start + slot)
            if old and old in following:
                stems.append(_Stem(pattern + old, (*sources, OLD), laid, kept | 1 << slot + WIDTH))
            # The card that shows here lies above those that cover this slot, so it must not hide what they show.
            showing_of = {card: _slots_of(card, sources) for card, _ in covering}
            in_view = kept + sum(showing_of.values())
            for card, at in covering:
                character = self.faces[card][slot - at].character
                if character in following and not (in_view - showing_of[card]) & (CARD_BITS << at + WIDTH):
                    stems.append(_Stem(pattern + character, (*sources, card), laid, kept))
            if len(laid) < count:
                used = [card for card, _ in laid]
                for longer, card, at in self.new_cards(pattern):
                    if card not in used and not in_view & (CARD_BITS << at + WIDTH):
                        stems.append(_Stem(longer, (*sources, card), (*laid, (card, at)), kept))

    def _new_cards(self, pattern: str) -> list[tuple[str, int, int]]:
        """Each way for a further card to give the next character: the longer pattern, the card and its slot."""
        following = self.following(pattern)
        return [
            (pattern + shown.character, card, len(pattern) - offset)
            for card, face in enumerate(self.faces)
            for offset, shown in face.items()
            if shown.character in following
        ]

    def most_points(self, stem: _Stem, start: int) -> int:
        """What the word scores at most. That is much quicker to say than whether its cards can be stacked."""
        slots, marks = dict(stem.laid), {}
        for index, card in enumerate(stem.sources):
            shown = self.row[start + index] if card == OLD else self.faces[card][index - slots[card]]
            marks[shown.card, shown.pair] = shown.mark
        return sum_of(len(stem.pattern), marks.values(), spread=True).points

    def hint(self, stem: _Stem, start: int) -> Hint | None:
        """The play, if some order of its cards shows the word and keeps to the rules."""
        for order in permutations(stem.laid):
            on_top = {at + offset: card for card, at in order for offset in CHARACTER_OFFSETS}
            if any(on_top.get(index, OLD) != source for index, source in enumerate(stem.sources)):
                continue
            cards = tuple(Card(self.hand[card].face, start + at) for card, at in order)
            if not first_apart(self.table, cards):
                row, new = (
                    self.row | showing(cards, len(self.table)),
                    range(len(self.table), len(self.table) + len(cards)),
                )
                span = span_at(row, start, start + len(stem.pattern), new, best_mark=self.best_mark)
                return Hint(self.word_for(stem.pattern), cards, span) if span else None
        return None

    def _word_for(self, pattern: str) -> str:
        word = self.judge.best_match(pattern)  # offensive words come last
        return "" if word is None or self.judge.is_offensive(word) else word
