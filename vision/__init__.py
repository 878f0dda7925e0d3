"""From pixels to what lies on the table. Knows no rule, word or player."""
