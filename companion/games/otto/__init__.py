"""Otto: strips with a window are stacked in one row, and the words that show score."""
