"""The map of what lies where, kept across frames and photographs. It needs no arm, player or rule."""
