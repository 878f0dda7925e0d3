"""What a person set, the camera never overrides. It may still add what the person did not speak of."""

from dataclasses import replace

from companion.rules.events import CHECKED, IN_ORDER, Entry, Source
from companion.rules.moves import (
    Card,
    Confirm,
    Flip,
    Laying,
    Move,
    Play,
    Start,
    Turn,
    cards_of,
    counts_of,
    essence,
    player_of,
)
from companion.rules.state import Game


def corrected(entry: Entry, move: Move) -> Entry:
    """The entry with a person's move. Whatever differs is pinned, and the cards keep what the camera knew of them."""
    old, new = cards_of(essence(entry.move)), cards_of(essence(move))
    pinned = {f"card {index}" for index, (was, now) in enumerate(zip(old, new, strict=False)) if was != now}
    changes = {
        "action": type(move) is not type(entry.move),
        "player": player_of(move) != player_of(entry.move),
        "cards": len(old) != len(new),
        "word": _word(move) != _word(entry.move),
    }
    pinned |= {name for name, changed in changes.items() if changed}
    if not isinstance(move, Turn) and essence(move) != essence(entry.move) and not pinned:
        pinned.add("action")
    if isinstance(move, Play) and isinstance(entry.move, Play) and old != new and move.typed == entry.move.typed:
        move = replace(move, typed="")  # the cards are now what was said
    if isinstance(move, Laying):
        move = replace(move, cards=_with_places(move.cards, cards_of(entry.move)))
    return replace(entry, move=move, doubted=entry.doubted and not pinned).with_pinned(*pinned)


def called_right(entry: Entry) -> Entry:
    """The entry once a person has called all of it right."""
    return replace(entry, doubted=False).with_pinned("action", "player", "cards", CHECKED)


def under_persons_counts(game: Game, index: int, seen: Confirm) -> Confirm:
    """The camera's count at this index, but for the hands that a person has counted since the last turn."""
    hands, held = dict(seen.hands), game.position_before(index).hands
    for step in reversed(game.steps[:index]):
        if isinstance(step.move, Turn | Start):
            break
        if step.entry.by_person:
            hands |= {player: held[player] for player, _ in counts_of(step.move) if player in held}
    return replace(seen, hands=tuple(hands.items()))


def seen_again(entry: Entry, seen: Move, source: Source) -> Entry:
    """The entry with as much of the camera's move as a person left open."""
    old, pinned = entry.move, {"player" if part == IN_ORDER else part for part in entry.pinned}
    if not entry.by_person:
        return replace(entry, move=_with_word(seen, old), source=source)
    typed = entry.source is Source.PERSON
    if type(seen) is not type(old) and (typed or pinned != {"player"} or not isinstance(seen, Turn)):
        return entry
    if not isinstance(seen, Turn | Start):
        return entry
    if isinstance(seen, Start):
        seen = replace(seen, first=old.first) if isinstance(old, Start) and (typed or "action" in pinned) else seen
    elif typed or "player" in pinned:
        seen = replace(seen, player=player_of(old))
    if isinstance(seen, Start | Play | Flip):
        seen = replace(seen, cards=_merged(cards_of(old), seen.cards, pinned | {"cards"} if typed else pinned))
    return replace(entry, move=_with_word(seen, old))


def _word(move: Move) -> tuple[str, bool | None]:
    return (move.named, move.accepted) if isinstance(move, Play) else ("", None)


def _with_word(seen: Move, old: Move) -> Move:
    if isinstance(seen, Play) and isinstance(old, Play) and (old.accepted is not None or old.named):
        return replace(seen, named=old.named, accepted=old.accepted)
    return seen


def _merged(old: tuple[Card, ...], seen: tuple[Card, ...], pinned: set[str]) -> tuple[Card, ...]:
    if "cards" in pinned or any(f"card {index}" in pinned for index in range(len(seen), len(old))):
        if len(old) != len(seen):
            return old
        pinned = {f"card {index}" for index in range(len(old))}
    return tuple(
        replace(card, face=old[index].face, slot=old[index].slot) if f"card {index}" in pinned else card
        for index, card in enumerate(seen)
    )


def _with_places(cards: tuple[Card, ...], old: tuple[Card, ...]) -> tuple[Card, ...]:
    """With as many cards as before, they are the same cards; otherwise only those with the same face are."""
    unused, placed = list(old), []
    for card in cards:
        same = next((was for was in unused if len(cards) == len(old) or was.face == card.face), None)
        if same:
            unused = unused[unused.index(same) + 1 :]
        placed.append(replace(card, place=same.place, read=same.read) if same and not card.place else card)
    return tuple(placed)
