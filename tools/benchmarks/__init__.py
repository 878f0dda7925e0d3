"""Measures accuracy, speed and memory."""
