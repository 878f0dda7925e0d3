"""The colour and badge by which each player is known on every screen."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from companion.store.players import COLOURS, Players


@dataclass(frozen=True)
class PlayerLook:
    colour: int
    badge: str


def looks_at_table(names: Sequence[str], players: Players) -> dict[str, PlayerLook]:
    """Given in order of arrival. Whoever finds their colour taken borrows a free one, so nobody's changes."""
    everyone = badges([*(player.name for player in players.all()), *names])
    looks: dict[str, PlayerLook] = {}
    for name in names:
        taken, player = [look.colour for look in looks.values()], players.find(name)
        colour = min(
            range(COLOURS), key=lambda colour: (taken.count(colour), player is None or colour != player.colour)
        )
        looks[name] = PlayerLook(colour, everyone[name])
    return looks


def badges(names: Iterable[str]) -> dict[str, str]:
    """An initial, or two letters where it is shared: Mu for Mum and Mi for Mia."""
    names, chosen = list(dict.fromkeys(names)), dict[str, str]()
    for name in names:
        rivals = [other for other in names if other != name and other[0].upper() == name[0].upper()]
        free = (badge for badge in _pairs(name, rivals) if badge not in chosen.values())
        chosen[name] = next(free) if rivals else name[0].upper()
    return chosen


def _pairs(name: str, rivals: list[str]) -> Iterator[str]:
    initial = name[0].upper()
    yield from (initial + word[0].upper() for word in name.split()[1:])
    later = [at for at in range(1, len(name)) if name[at].isalnum()]
    later.sort(key=lambda at: any(other[at : at + 1].lower() == name[at].lower() for other in rivals))
    yield from (initial + name[at].lower() for at in later)
    yield from (f"{initial}{number}" for number in range(1, len(rivals) + 2))
