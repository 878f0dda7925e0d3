"""Decides whether a spelling counts at one table: its languages, its game and its house words."""

import sys
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property, partial

from companion.errors import BadInput
from companion.words.entries import CODES, OFFENSIVE_FLAG, RARE_FLAG, SEE_LEMMA, ListEntry
from companion.words.patterns import HEAD, PatternIndex
from companion.words.spelling import LANGUAGES, fits_on_cards, spell
from companion.words.verdict import OtherSense, Reason, Verdict
from companion.words.wordlist import WordList, word_list
from vision.signs import BUTTERFLY

UNRANKED = sys.maxsize
AFTER_THE_RANKS = 10**6


class Judge:
    """Cheap to make, never changed, and safe to share between threads."""

    def __init__(
        self,
        languages: str | Iterable[str] = "en",
        *,
        abbreviations: bool = True,
        allowed: Iterable[str] = (),
        banned: Iterable[str] = (),
    ) -> None:
        """A word of any of the languages counts. A house word that is both allowed and banned is banned."""
        self.languages = (languages,) if isinstance(languages, str) else tuple(dict.fromkeys(languages))
        for language in self.languages or ("",):
            if language not in LANGUAGES:
                raise BadInput("words.no_such_language", language=language, known=", ".join(LANGUAGES))
        self.abbreviations = abbreviations
        self.banned = frozenset(map(spell, banned))
        self.allowed = frozenset(filter(fits_on_cards, map(spell, allowed))) - self.banned
        self._counting = (Reason.WORD, Reason.ABBREVIATION) if abbreviations else (Reason.WORD,)

    @cached_property
    def lists(self) -> tuple[WordList, ...]:
        return tuple(map(word_list, self.languages))

    def verdict(self, word: str) -> Verdict:
        """Case, accents and punctuation are ignored, as on cards."""
        spelling = spell(word)
        found = [self._from_entry(entry, words) for words in self.lists if (entry := words.find(spelling))]
        unknown = Verdict(spelling, False, Reason.UNKNOWN, self.languages[0])
        best = min(
            found,
            default=unknown,
            key=lambda verdict: (not verdict.valid, verdict.reason is Reason.UNKNOWN, verdict.rare),
        )
        if spelling in self.banned:
            return replace(best, valid=False, house=True, rare=False)
        if spelling in self.allowed:
            return replace(best, valid=True, house=True, rare=False)
        return best

    def allows(self, spelling: str) -> bool:
        """Whether capitals count; quicker than a whole verdict."""
        if spelling in self.banned:
            return False
        entries = (words.find(spelling) for words in self.lists)
        return spelling in self.allowed or any(entry and entry.reason in self._counting for entry in entries)

    def is_offensive(self, spelling: str) -> bool:
        """In any of the table's languages."""
        return any((entry := words.find(spelling)) and entry.offensive for words in self.lists)

    def rank(self, spelling: str) -> int:
        """How common a word is: 0 for the commonest, 19,999 for the last of a 20,000-word vocabulary."""
        return min(words.ranks.get(spelling, UNRANKED) for words in self.lists)

    def matching(self, pattern: str) -> Iterator[str]:
        """The allowed words that fit capitals with butterflies (`?`), commonest first, offensive ones last."""
        yield from (word for word in self._index.matching(pattern) if word not in self.banned)
        yield from (word for word in self._house_index.matching(pattern) if not any(self._index.matching(word)))

    def best_match(self, pattern: str) -> str | None:
        if BUTTERFLY not in pattern:
            return pattern if self.allows(pattern) else None
        return next(self.matching(pattern), None)

    def next_characters(self, pattern: str, among: str) -> str:
        """Those of these characters with which an allowed word may go on, so that a search can leave out the rest."""
        listed = self._index.next_characters(pattern, among)
        return listed + self._house_index.next_characters(pattern, among) if self.allowed else listed

    def extensions(self, beginning: str, letters: str) -> set[str]:
        """Spellings worth judging that go on from `beginning`. Every allowed one that adds only `letters` is there."""
        first, last = (bisect_left(self._house_words, beginning + end) for end in ("A", "~"))
        listed = (spelling for words in self.lists for spelling in words.extensions(beginning, letters))
        return {*listed, *self._house_words[first:last]}

    @cached_property
    def _house_words(self) -> list[str]:
        return sorted(self.allowed)

    @cached_property
    def _index(self) -> PatternIndex:
        return _pattern_index(self.languages, "".join(CODES[reason] for reason in self._counting))

    @cached_property
    def _house_index(self) -> PatternIndex:
        return PatternIndex.of(self._house_words)

    def _from_entry(self, entry: ListEntry, words: WordList) -> Verdict:
        is_word = entry.reason is Reason.WORD
        return Verdict(
            word=entry.spelling,
            valid=entry.reason in self._counting,
            reason=entry.reason,
            language=words.language,
            written=entry.written,
            definition=_definition(entry, words) if entry.reason in self._counting else None,
            lemma=entry.lemma,
            stands_for="" if is_word else entry.meaning,
            also=OtherSense(entry.also_reason, entry.also) if entry.also_reason else None,
            rare=entry.rare,
            offensive=entry.offensive,
        )


def _definition(entry: ListEntry, words: WordList) -> str | None:
    if words.language != "en":
        # No Dutch or French definitions may be shipped; the spelling with its accents is the evidence.
        about = entry.lemma or entry.meaning
        return f"{entry.written} ({about})" if about else entry.written
    if entry.reason is Reason.ABBREVIATION:
        return f"{entry.written} is short for {entry.meaning}"
    if entry.meaning.endswith(SEE_LEMMA) and (lemma := words.find(spell(entry.lemma))):
        return f"{entry.meaning} {_definition(lemma, words)}"
    return entry.meaning or None


@cache
def _pattern_index(languages: tuple[str, ...], codes: str) -> PatternIndex:
    lists = [word_list(language) for language in languages]
    return PatternIndex(
        partial(_places, lists, codes), lambda start: any(words.has_beginning(start, codes) for words in lists)
    )


def _places(lists: list[WordList], codes: str, head: str) -> dict[str, int]:
    """Well-known words by their rank; then plain, rare and offensive ones, each kind by language."""
    head = head.ljust(HEAD, "\t")  # a shorter one is a whole word

    def flagged(flags: str, first: int) -> dict[str, int]:
        places: dict[str, int] = {}
        for place, words in reversed(list(enumerate(lists, first))):
            places |= dict.fromkeys(words.spellings(codes, flags, head), place)
        return places

    plain = flagged("", AFTER_THE_RANKS)
    for words in lists:
        plain |= {word: min(plain[word], words.ranks[word]) for word in plain.keys() & words.ranks.keys()}
    offensive = flagged(OFFENSIVE_FLAG, 3 * AFTER_THE_RANKS) | flagged(RARE_FLAG + OFFENSIVE_FLAG, 4 * AFTER_THE_RANKS)
    return flagged(RARE_FLAG, 2 * AFTER_THE_RANKS) | plain | offensive
