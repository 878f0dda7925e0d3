"""The people who have played here. Logs keep the names that were typed; this says which of them are one person."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from companion.errors import BadInput
from companion.rules.events import HeaderChanged
from companion.rules.fold import fold
from companion.rules.header import Header
from companion.rules.moves import renamed, renamed_counts
from companion.rules.setup import clean_name
from companion.rules.state import Game
from companion.store.database import Database
from companion.store.faults import StoreError
from companion.store.log import GameLog

COLOURS = 8


@dataclass(frozen=True)
class KnownPlayer:
    name: str
    colour: int
    listed: bool = True  # False for a guest whom the host has taken off the lists


class Players:
    def __init__(self, database: Database, log: GameLog) -> None:
        self._database, self._log = database, log
        with database.reading() as connection:
            rows = connection.execute("SELECT spelling, name, colour, listed FROM players ORDER BY rowid").fetchall()
        self._known: Mapping[str, KnownPlayer] = {
            key: KnownPlayer(name, colour, bool(on)) for key, name, colour, on in rows
        }
        self.follow_the_log()

    def all(self) -> list[KnownPlayer]:
        """In the order in which they first played."""
        return [player for player in dict.fromkeys(self._known.values()) if player.listed]

    def find(self, name: str) -> KnownPlayer | None:
        """By any name that they have had."""
        return self._known.get(name.casefold())

    def name_now(self, name: str) -> str:
        return player.name if (player := self.find(name)) else name

    def meet(self, names: Iterable[str]) -> None:
        """These people sit at one table, so newcomers among them get colours that the others do not have."""
        with (
            self._database.reading(),
            suppress(StoreError),
        ):  # a full disk must not stop a game; the next start mends it
            known, names = dict(self._known), list(names)
            for name in names:
                known = _with(known, name, names)
            back = {known[name.casefold()] for name in names}
            self._save({key: replace(one, listed=True) if one in back else one for key, one in known.items()})

    def follow_the_log(self) -> None:
        """Adds whoever is in a stored game, and forgets whoever is in none."""
        with self._database.reading():
            known, names = dict(self._known), dict.fromkeys(self._log.names())
            for name in names:
                known = _with(known, name, ())
            playing = {known[name.casefold()] for name in names}
            self._save({key: player for key, player in known.items() if player in playing})

    def change(self, name: str, new_name: str, colour: int, *, listed: bool = True) -> None:
        """A new name that is another player's makes the two one person."""
        with self._database.reading():
            player, new_name = self.find(name), clean_name(new_name)
            if player is None or colour not in range(COLOURS):
                raise BadInput("store.no_such_player")
            other = self.find(new_name)
            if other and other != player and self._have_met(player, other):
                raise BadInput("store.two_people", name=player.name, other=other.name)
            changed = KnownPlayer(new_name, colour, listed)
            known = {key: changed if one in (player, other) else one for key, one in self._known.items()}
            self._save(known | {new_name.casefold(): changed})

    def own_rules(self) -> dict[str, dict[str, tuple[int | None, int | None]]]:
        """By name and then by game: the cards and seconds that were theirs alone when they last played it."""
        own: dict[str, dict[str, tuple[int | None, int | None]]] = {}
        for header in self._log.headers():
            hands, seconds = dict(header.house.own_hands), dict(header.house.own_seconds)
            for name in header.players:
                own.setdefault(self.name_now(name), {}).setdefault(header.game, (hands.get(name), seconds.get(name)))
        return own

    def renamed(self, header: Header) -> Header:
        """With the names that its players have now."""
        own = header.house.own_hands, header.house.own_seconds
        hands, seconds = (renamed_counts(counts, self.name_now) for counts in own)
        house = replace(header.house, own_hands=hands, own_seconds=seconds)
        return replace(header, players=tuple(map(self.name_now, header.players)), house=house)

    def retold(self, game: Game) -> Game:
        """Under the names that its players have now, unless two of them would then share one."""
        names = tuple(map(self.name_now, game.position.seats))
        if names == game.position.seats or len(set(names)) < len(names):
            return game
        moves = ((step, renamed(step.move, self.name_now)) for step in game.steps)
        steps = tuple(replace(step, entry=replace(step.entry, move=move)) for step, move in moves)
        return fold(replace(game, steps=steps), [HeaderChanged(self.renamed(game.header))])

    def _have_met(self, one: KnownPlayer, other: KnownPlayer) -> bool:
        return any({one, other} <= set(map(self.find, header.players)) for header in self._log.headers())

    def _save(self, known: Mapping[str, KnownPlayer]) -> None:
        if known != self._known:
            with self._database.writing() as connection:
                connection.execute("DELETE FROM players")
                rows = [(key, one.name, one.colour, one.listed) for key, one in known.items()]
                connection.executemany("INSERT INTO players VALUES (?, ?, ?, ?)", rows)
            self._known = known


def _with(known: dict[str, KnownPlayer], name: str, table: Iterable[str]) -> dict[str, KnownPlayer]:
    if name.casefold() in known:
        return known
    beside = {known[other.casefold()].colour for other in table if other.casefold() in known}
    uses = Counter(player.colour for player in set(known.values()))
    colour = min(range(COLOURS), key=lambda colour: (colour in beside, uses[colour]))
    return known | {name.casefold(): KnownPlayer(name, colour)}
