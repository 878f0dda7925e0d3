"""Builds the shipped word lists: `python -m tools.wordlists`."""
