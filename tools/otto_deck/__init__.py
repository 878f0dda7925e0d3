"""Chooses the cards of the printed decks from the word lists: `python -m tools.otto_deck`."""
