"""Turns observations of the table into commands, or into a question when unsure."""
