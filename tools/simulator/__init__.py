"""Draws decks, tables, cameras and arms, for training, fixtures and the demo."""
