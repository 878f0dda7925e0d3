"""Who touched what, and when: weak evidence beside the map of the table."""
