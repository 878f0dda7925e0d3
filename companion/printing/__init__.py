"""Decks to print and cut."""
