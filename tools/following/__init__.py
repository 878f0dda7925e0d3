"""Records what the watcher makes of films, and measures how well games are followed from that."""
