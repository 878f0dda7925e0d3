"""Which runs of an Otto row may be a turn's word, and what they score."""

from collections.abc import Collection, Iterator, Sequence

from companion.games.otto.row import WIDTH, Row, showing
from companion.rules.moves import Card
from companion.rules.position import Span, Sum

SHORTEST_WORD = 3
FROM_AN_OLDER_CARD = 2  # characters
PLAIN_CARDS = 2  # a word on more cards than this scores double


def sum_of(letters: int, marks: Collection[int], *, spread: bool, best_mark: bool = False) -> Sum:
    counted = (max(marks),) if best_mark and marks else tuple(marks)
    reasons = ("otto.for-mark",) * len(counted)
    return Sum(letters, (*counted, 2), (*reasons, "otto.for-spread")) if spread else Sum(letters, counted, reasons)


def span_at(row: Row, start: int, stop: int, laid: range, *, best_mark: bool = False) -> Span | None:
    """The run of these slots, if the rules let it be the word. `laid` are the new cards' places in the stack."""
    return next(_spans_from(row, start, range(stop - start, stop - start + 1), laid, best_mark), None)


def spans(table: Sequence[Card], cards: Sequence[Card], lengths: range, *, best_mark: bool) -> list[Span]:
    """The one that scores most comes first, then the longest, then the leftmost."""
    row, laid = showing([*table, *cards]), range(len(table), len(table) + len(cards))
    starts = range(cards[-1].slot - max(lengths) + 1, cards[-1].slot + WIDTH)
    found = (span for start in starts for span in _spans_from(row, start, lengths, laid, best_mark))
    return sorted(found, key=lambda span: (-span.points, -len(span.pattern), span.start))


def _spans_from(row: Row, start: int, lengths: range, laid: range, best_mark: bool) -> Iterator[Span]:
    pattern, counts, marks = "", dict[int, int](), dict[tuple[int, int], int]()
    unused, anchored = set(laid), False
    for slot in range(start, start + lengths[-1]):
        if not (shown := row.get(slot)):
            return
        pattern += shown.character
        counts[shown.card] = counts.get(shown.card, 0) + 1
        unused.discard(shown.card)
        anchored = anchored or (shown.card not in laid and counts[shown.card] >= FROM_AN_OLDER_CARD)
        if shown.mark > 1:
            marks[shown.card, shown.pair] = shown.mark
        if anchored and not unused and len(pattern) >= max(SHORTEST_WORD, lengths.start):
            total = sum_of(len(pattern), marks.values(), spread=len(counts) > PLAIN_CARDS, best_mark=best_mark)
            yield Span(pattern, start, slot + 1, total)
