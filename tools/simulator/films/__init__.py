"""Seeded games on film, with the truth about each."""
