"""Lines the end of the logged chain up with the cards on the table. Either may have some that the other lacks."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from companion.rules.position import Position

# What each card adds to the fit
FIT_SAME, FIT_MISREAD, FIT_MISSED_OR_STRAY = 1.0, -0.7, -1.0
CARDS_FITTED, CARDS_TO_RECOGNISE = 12, 3


def lined_up(position: Position, letters: Sequence[str], lain: int) -> tuple[float, int | None]:
    """The fit, and the index of the first letter that the log lacks; None if this is another chain.

    The first `lain` cards lay there when people spoke for the position.
    """
    logged = position.table[-CARDS_FITTED:]
    fits = [0.0] * (len(letters) + 1)  # if the logged cards so far end after so many of those seen
    for card in logged:
        above, fits = fits, [0.0 if len(position.cards) > len(letters) else fits[0] + FIT_MISSED_OR_STRAY]
        for index, letter in enumerate(letters):
            # A card that came after a tap is that tap's only if it is the very same.
            other = FIT_MISREAD if index < lain else 3 * FIT_MISSED_OR_STRAY
            paired = above[index] + (FIT_SAME if letter in (card.face, card.read) else other)
            fits.append(max(paired, max(above[index + 1], fits[index]) + FIT_MISSED_OR_STRAY))
    end = max(range(1, len(fits)), key=fits.__getitem__)
    matched = SequenceMatcher(None, [card.face for card in logged], letters[:end], False)
    shared = sum(block.size for block in matched.get_matching_blocks())
    return fits[end], end if shared >= min(CARDS_TO_RECOGNISE, len(logged) // 2, len(letters)) else None
