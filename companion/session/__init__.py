"""The live game: frames and taps go in, events go to the log, and snapshots come out."""
