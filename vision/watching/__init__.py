"""Follows a table through a stream of frames: arms, settled cards, the deck and a moving camera."""
