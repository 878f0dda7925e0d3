"""The taught decks, and which of them the reader is using."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from calibration.deck_profile import DeckProfile, Example, checked_letter
from calibration.profiles import Shelf, new_id
from calibration.teaching import Teacher, lead
from vision.cards import Card, Image
from vision.errors import VisionError
from vision.reading.reader import Reader

CARDS_COMPARED = 8
CLEAR_LEAD = 2  # how many more cards must look like a deck's than unlike them
LONGEST_NAME = 60


class Decks:
    def __init__(self, reader: Reader, folder: Path | None) -> None:
        self.shelf = Shelf(folder, "deck", DeckProfile.from_json)
        self.in_use: DeckProfile | None = None
        self.set_aside: DeckProfile | None = None  # it was in use, but the cards now in view are of another deck
        self._reader = reader
        self._teacher = Teacher(reader)
        self.chosen_by_hand = False

    def recognise(self, image: Image, cards: Sequence[Card]) -> None:
        """Takes up the taught deck that these cards belong to; failing that, what corrections alone have taught."""
        if self.chosen_by_hand or not self.shelf.profiles:
            return
        cards = [card for card in cards if card.letter][-CARDS_COMPARED:]
        crops, decks = self._reader.crops(image, cards), self.shelf.profiles.values()
        leads = {deck: lead(deck, cards, crops) for deck in decks if deck.known_letters}
        best = max(leads, key=leads.__getitem__, default=None)
        taught = self.in_use if self.in_use in leads else None
        if best and leads[best] >= (max(leads[taught], 0) if taught else 0) + CLEAR_LEAD:
            self._use(best)
        elif taught is None or leads[taught] < -CLEAR_LEAD:
            aside = taught or self.set_aside
            self._use(self._from_corrections())
            self.set_aside = aside

    def choose(self, deck_id: str | None) -> None:
        """Uses that deck, whatever lies on the table; with None, decks are picked by themselves again."""
        self._use(None if deck_id is None else self._find(deck_id))
        self.chosen_by_hand = deck_id is not None

    def teach(self, name: str, examples: Sequence[Example]) -> DeckProfile:
        """Adds to the deck of that name, or begins one."""
        name = " ".join(name.split())[:LONGEST_NAME]
        if not name:
            raise VisionError("profiles.needs_name")
        if not any(example.letter for example in examples):
            raise VisionError("profiles.nothing_to_teach")
        named = (deck for deck in self.shelf.profiles.values() if deck.name.casefold() == name.casefold())
        deck = next(named, DeckProfile(new_id(), name)).with_examples(examples)
        self._use(deck)
        self.shelf.save(deck)
        return deck

    def correct(self, key: str, image: Image, card: Card, letter: str) -> None:
        """Learns from a correction made in play. A second one with the same key takes the place of the first."""
        example = Example.of(key, checked_letter(letter), self._reader.crops(image, [card])[0], corrected=True)
        deck = (self.in_use or self._from_corrections() or DeckProfile(new_id(), "")).with_examples([example])
        self._use(deck)
        self.shelf.save(deck)

    def uncorrect(self, key: str) -> None:
        for deck in list(self.shelf.profiles.values()):
            smaller = deck.without(key)
            if not smaller.examples:
                self.delete(deck.id)
            elif len(smaller.examples) < len(deck.examples):
                if self.in_use is deck:
                    self._use(smaller)
                self.shelf.save(smaller)

    def unused_name(self, name: str) -> str:
        taken = {deck.name.casefold() for deck in self.shelf.profiles.values()}
        names = (f"{name} {number}" if number > 1 else name for number in count(1))
        return next(name for name in names if name.casefold() not in taken)

    def rename(self, deck_id: str, name: str) -> None:
        deck = self._find(deck_id)
        renamed = replace(deck, name=" ".join(name.split())[:LONGEST_NAME])
        if self.in_use is deck:
            self._use(renamed)
        self.shelf.save(renamed)

    def delete(self, deck_id: str) -> None:
        self.shelf.delete(deck_id)
        if any(deck and deck.id == deck_id for deck in (self.in_use, self.set_aside)):
            self.choose(None)

    def _from_corrections(self) -> DeckProfile | None:
        """It speaks only of cards that look just like a corrected one, so it is safe with any deck."""
        return next((deck for deck in reversed(self.shelf.profiles.values()) if not deck.known_letters), None)

    def _find(self, deck_id: str) -> DeckProfile:
        if deck_id not in self.shelf.profiles:
            raise VisionError("profiles.gone")
        return self.shelf.profiles[deck_id]

    def _use(self, deck: DeckProfile | None) -> None:
        if deck is not self.in_use:
            self._reader.taught = self._teacher.letters(deck) if deck else None
        self.in_use, self.set_aside = deck, None
