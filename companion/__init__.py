"""Table Companion: a camera referee for word card games."""
