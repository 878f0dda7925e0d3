"""How text writes what is no letter. Records, logs and the public JSON hold the signs, so they never change."""

BUTTERFLY = "?"  # stands for any letter
UNREAD = "_"  # a card or a character that nobody has read
GAP = "."  # a slot of a row in which nothing shows
TURN_ALIKE = frozenset("HIMNOSWXZ")  # they look like a letter upside down too
