"""The taught decks, and which of them the reader is using."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count, filterfalse
from pathlib import Path

from calibration.deck_profile import DeckProfile, Example, checked_letter
from calibration.profiles import Shelf, new_id
from calibration.teaching import Teacher, lead
from vision.cards import FoundCard, Image
from vision.errors import VisionError
from vision.reading.reader import Reader

CARDS_COMPARED = 8
CLEAR_LEAD = 2  # how many more cards must look like a deck's than unlike them
LONGEST_DECK_NAME = 60


class Decks:
    def __init__(self, reader: Reader, folder: Path | None) -> None:
        self.shelf = Shelf(folder, "deck", DeckProfile.from_json)
        self.in_use: DeckProfile | None = None
        self.set_aside: DeckProfile | None = None  # it was in use, but the cards now in view are of another deck
        self._reader = reader
        self._teacher = Teacher(reader)
        self._corrections: dict[str, Example] = {}  # of one game, and never saved
        self._use(self.shelf.chosen or next(reversed(self.shelf.profiles.values()), None))  # most homes have one deck

    @property
    def chosen_by_hand(self) -> bool:
        return self.shelf.chosen is not None

    def recognise(self, image: Image, cards: Sequence[FoundCard]) -> bool:
        """Takes up the taught deck that these cards belong to, and says whether that changed anything."""
        if self.chosen_by_hand or not self.shelf.profiles:
            return False
        cards, before = cards[-CARDS_COMPARED:], self.in_use
        crops, decks = self._reader.crops(image, cards), self.shelf.profiles.values()
        leads = {deck: lead(deck, cards, crops) for deck in decks}
        best = max(leads, key=leads.__getitem__)
        if leads[best] >= (max(leads[before], 0) if before else 0) + CLEAR_LEAD:
            self._use(best)
        elif before and leads[before] < -CLEAR_LEAD:
            self._use(None)
            self.set_aside = before
        return self.in_use is not before

    @contextmanager
    def restored(self) -> Iterator[None]:
        before = self.in_use, self.set_aside, self._reader.taught
        try:
            yield
        finally:
            self.in_use, self.set_aside, self._reader.taught = before

    def choose(self, deck_id: str | None) -> None:
        """Uses that deck, whatever lies on the table; with None, decks are picked by themselves again."""
        self._use(None if deck_id is None else self._find(deck_id))
        self.shelf.choose(deck_id or "")

    def teach(self, name: str, examples: Sequence[Example]) -> DeckProfile:
        """Adds to the deck of that name, or begins one."""
        name = " ".join(name.split())[:LONGEST_DECK_NAME]
        if not name:
            raise VisionError("profiles.needs_name")
        if not any(example.letter for example in examples):
            raise VisionError("profiles.nothing_to_teach")
        named = (deck for deck in self.shelf.profiles.values() if deck.name.casefold() == name.casefold())
        deck = next(named, DeckProfile(new_id(), name)).with_examples(examples)
        self._use(deck)
        self.shelf.save(deck)
        if self.chosen_by_hand:
            self.shelf.choose(deck.id)
        return deck

    def correct(self, game: str, key: str, image: Image, card: FoundCard, letter: str) -> None:
        """Learns from a correction made in play. A second one with the same key takes the place of the first."""
        crop = self._reader.crops(image, [card])[0]
        self._corrections[key] = Example.of(key, checked_letter(letter), crop, game)
        self._teach_reader()

    def forget(self, key: str) -> None:
        self._forget(lambda example: example.key == key)

    def forget_game(self, game: str) -> None:
        """Every example that was taken from it."""
        self._forget(lambda example: example.game == game)

    def _forget(self, is_meant: Callable[[Example], bool]) -> None:
        self._corrections = {key: example for key, example in self._corrections.items() if not is_meant(example)}
        for deck in [deck for deck in self.shelf.profiles.values() if any(map(is_meant, deck.examples))]:
            smaller = replace(deck, examples=tuple(filterfalse(is_meant, deck.examples)))
            if self.in_use is deck:
                self.in_use = smaller
            if smaller.examples:
                self.shelf.save(smaller)
            else:
                self.delete(deck.id)
        self._teach_reader()

    def forget_corrections(self) -> None:
        self._corrections = {}
        self._teach_reader()

    def unused_name(self, name: str) -> str:
        taken = {deck.name.casefold() for deck in self.shelf.profiles.values()}
        names = (f"{name} {number}" if number > 1 else name for number in count(1))
        return next(name for name in names if name.casefold() not in taken)

    def rename(self, deck_id: str, name: str) -> None:
        deck = self._find(deck_id)
        renamed = replace(deck, name=" ".join(name.split())[:LONGEST_DECK_NAME])
        if self.in_use is deck:
            self._use(renamed)
        self.shelf.save(renamed)

    def delete(self, deck_id: str) -> None:
        self.shelf.delete(deck_id)
        if any(deck and deck.id == deck_id for deck in (self.in_use, self.set_aside)):
            self.choose(None)

    def _find(self, deck_id: str) -> DeckProfile:
        if deck_id not in self.shelf.profiles:
            raise VisionError("profiles.gone")
        return self.shelf.profiles[deck_id]

    def _use(self, deck: DeckProfile | None) -> None:
        changed, self.in_use, self.set_aside = deck is not self.in_use, deck, None
        if changed:
            self._teach_reader()

    def _teach_reader(self) -> None:
        deck = self.in_use or DeckProfile("", "")
        deck = deck.with_examples(list(self._corrections.values()))
        self._reader.taught = self._teacher.letters(deck) if deck.examples else None
