"""Trains the network that tells arms from the table: `python -m tools.occlusion FOLDER`."""
