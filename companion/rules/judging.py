"""Where the rules meet the judge. Only `decide` comes here; a fold reads the verdicts from the log."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from companion.games import catalog
from companion.rules.events import Ruling, Word
from companion.rules.header import Header
from companion.rules.moves import Play
from companion.rules.position import Position, Span
from companion.rules.rules import LONGEST_WORD
from companion.rules.state import Game, Step
from companion.words import Judge
from vision.signs import BUTTERFLY, UNREAD

WORD_LENGTHS = range(2, LONGEST_WORD + 1)
UNJUDGED = Ruling()
FILLINGS = 3  # words kept for one run of characters with butterflies


@dataclass(frozen=True)
class Choice:
    """A word that a play could mean, with its place and its sum."""

    word: Word
    span: Span


def judge_for(header: Header, allowed: Iterable[str] = (), banned: Iterable[str] = ()) -> Judge:
    return Judge(header.house.languages, abbreviations=abbreviations_count(header), allowed=allowed, banned=banned)


def abbreviations_count(header: Header) -> bool:
    return catalog.find(header.game).abbreviations and not header.house.no_abbreviations


def spans_of(header: Header, position: Position, play: Play) -> list[Span]:
    return catalog.find(header.game).rules.spans(position, play.cards, header.house, WORD_LENGTHS)


def judged(text: str, judge: Judge) -> Word:
    verdict = judge.verdict(text)
    return Word(text, verdict.valid, str(verdict.reason), verdict.rare)


def ruling_on(
    play: Play, spans: list[Span], judge: Judge, old: Ruling = UNJUDGED, old_spans: Iterable[Span] = ()
) -> Ruling:
    """Spellings that were judged before keep their verdicts, so that a newer word list changes no old score."""
    known = {word.text: word for word in (old.word, *old.others) if word}
    old_patterns = {span.pattern for span in old_spans}
    allowed: dict[str, Word] = {}
    for span in spans:
        if span.pattern in old_patterns:
            words = [word for word in known.values() if word.valid and span.spells(word.text)]
        else:
            words = [known.get(text) or judged(text, judge) for text in _fillings(span.pattern, judge)]
        allowed |= {word.text: word for word in words if word.valid}
    settled = old.word.text if old.word and play.accepted is not None else ""
    meant = play.named or (settled if any(span.spells(settled) for span in spans) else next(iter(allowed), ""))
    word = allowed.pop(meant, None) or known.get(meant) or (judged(meant, judge) if meant else None)
    return Ruling(word, tuple(allowed.values()))


def readings(game: Game, play: Step) -> list[Span]:
    """Every run of cards that a play could mean, allowed or not, best first."""
    if not isinstance(play.move, Play):
        return []
    spans = spans_of(game.header, game.position_before(game.index(play.id)), play.move)
    return [span for span in spans if UNREAD not in span.pattern]


def choices(game: Game, play: Step) -> list[Choice]:
    """The play's word, then its alternatives."""
    spans, ruling = readings(game, play), play.entry.ruling
    places = (
        (word, next((s for s in spans if s.spells(word.text)), None)) for word in (ruling.word, *ruling.others) if word
    )
    return [Choice(word, span) for word, span in places if span]


def rare_word_choices(game: Game, play: Step) -> list[Choice]:
    """What to ask the table when points hang on a rare word: the best common word first. Empty if nothing is to ask."""
    move, word = play.move, play.word
    undecided = isinstance(move, Play) and not move.named and move.accepted is None
    if not (undecided and word and word.rare and play.is_scored):
        return []
    best, *others = choices(game, play)
    common = next((choice for choice in others if not choice.word.rare), None)
    return [common, best] if common else [best]


def _fillings(pattern: str, judge: Judge) -> list[str]:
    if UNREAD in pattern:  # the dictionary never repairs a letter
        return []
    if BUTTERFLY in pattern:
        return list(islice(judge.matching(pattern), FILLINGS))
    return [pattern] if judge.allows(pattern) else []
