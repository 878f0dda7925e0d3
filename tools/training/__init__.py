"""Trains the reader's networks on simulated tables."""
