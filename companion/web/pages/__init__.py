"""One blueprint a concern. Routes submit commands and read snapshots; they hold no game logic."""
