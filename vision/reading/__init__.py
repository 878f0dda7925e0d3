"""Finds cards in a picture and reads their letters."""
