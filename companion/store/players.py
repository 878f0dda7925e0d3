"""The people who have played here. Logs keep the names that were typed; this says who sat in each game's seats."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass, replace

from companion.errors import BadInput
from companion.rules.corrections import renaming
from companion.rules.fold import fold
from companion.rules.setup import clean_name
from companion.rules.state import Game
from companion.store.database import Database
from companion.store.faults import StoreError
from companion.store.log import GameLog

COLOURS = 8


@dataclass(frozen=True)
class Person:
    number: int
    name: str
    colour: int
    listed: bool = True  # False for someone whom the host has hidden, or has yet to put on the lists
    merged_into: int | None = None  # the host says that this is that person; the seats stay, so it can be undone


@dataclass
class Register:
    people: dict[int, Person]
    seats: dict[tuple[str, str], int]  # by a game's id and a name in its log

    def lineage(self, number: int) -> list[Person]:
        """This person, and whoever they were merged into."""
        person = self.people[number]
        return [person, *(self.lineage(person.merged_into) if person.merged_into else ())]

    def find(self, name: str) -> Person | None:
        named = (person for person in self.people.values() if person.name.casefold() == name.casefold())
        return next((person for person in named if not person.merged_into), None)

    def at(self, game: str, name: str) -> Person | None:
        return self.lineage(self.seats[game, name])[-1] if (game, name) in self.seats else None

    def seat(self, game: str, names: Collection[str], *, listed: bool) -> None:
        """A name that is new in this game is whoever has it now, or else a newcomer with a colour of their own."""
        for name in names:
            person = self.at(game, name)
            if person is None or (
                person.name != name and person.name in names and self.at(game, person.name) == person
            ):
                self.seats[game, name] = (self.find(name) or self._newcomer(game, name, names, listed)).number

    def _newcomer(self, game: str, name: str, table: Collection[str], listed: bool) -> Person:
        beside = {person.colour for other in table if (person := self.at(game, other) or self.find(other))}
        uses = Counter(person.colour for person in self.people.values())
        colour = min(range(COLOURS), key=lambda colour: (colour in beside, uses[colour]))
        person = Person(max(self.people, default=0) + 1, name, colour, listed)
        self.people[person.number] = person
        return person


class Players:
    def __init__(self, database: Database, log: GameLog) -> None:
        self._database, self._log = database, log
        with database.reading() as connection:
            self._register = Register(
                {row[0]: Person(*row) for row in connection.execute("SELECT * FROM people ORDER BY number")},
                {(game, name): person for game, name, person in connection.execute("SELECT * FROM seats")},
            )
        self.follow_the_log()

    def all(self, *, listed: bool = True) -> list[Person]:
        """In the order in which they first played."""
        people = self._register.people.values()
        return [person for person in people if person.listed == listed and not person.merged_into]

    def find(self, name: str) -> Person | None:
        """By the name that they have now."""
        return self._register.find(name)

    def at(self, game: str, name: str) -> Person | None:
        """Who played under this name in that game."""
        return self._register.at(game, name)

    def name_now(self, game: str, name: str) -> str:
        return person.name if (person := self.at(game, name)) else name

    def retold(self, game_id: str, game: Game) -> Game:
        """Under the names that its players have now."""
        return fold(game, renaming(game, {name: self.name_now(game_id, name) for name in game.position.seats}))

    def own_rules(self) -> dict[str, dict[str, tuple[int | None, int | None]]]:
        """By name and then by game: the cards and seconds that were theirs alone when they last played it."""
        own: dict[str, dict[str, tuple[int | None, int | None]]] = {}
        for game, header in self._log.headers():
            hands, seconds = dict(header.house.own_hands), dict(header.house.own_seconds)
            for name in header.players:
                theirs = own.setdefault(self.name_now(game, name), {})
                theirs.setdefault(header.game, (hands.get(name), seconds.get(name)))
        return own

    def merged_into(self, person: Person) -> list[Person]:
        return [other for other in self._register.people.values() if other.merged_into == person.number]

    def meet(self, game: str, names: Collection[str], *, listed: bool = True) -> None:
        """These people sit at that game's table. Only with `listed` do the lists gain anyone."""
        with suppress(StoreError), self._changing() as register:  # the next start mends what a full disk refused
            register.seat(game, names, listed=listed)
            for person in filter(None, (register.at(game, name) for name in names if listed)):
                register.people[person.number] = replace(person, listed=True)

    def note_new_names(self, game: str, names: Collection[str]) -> None:
        """The people who sit in this game under these names are about to get their present ones in its log."""
        with self._changing() as register:
            for name in names:
                if person := self.at(game, name):
                    register.seats[game, person.name] = self._register.seats[game, name]

    def follow_the_log(self) -> None:
        """Adds whoever is in a stored game, and forgets whoever is in none."""
        with self._changing() as register:
            games = self._log.names()
            for game, names in games.items():
                register.seat(game, names, listed=True)
            register.seats = {seat: number for seat, number in register.seats.items() if seat[0] in games}
            seated = {person for number in set(register.seats.values()) for person in register.lineage(number)}
            register.people = {number: person for number, person in register.people.items() if person in seated}

    def change(self, person: Person, name: str, colour: int, *, listed: bool = True) -> None:
        """Someone who was merged into another is their own person again."""
        with self._changing() as register:
            if person.number not in register.people or colour not in range(COLOURS):
                raise BadInput("store.no_such_player")
            if (other := register.find(clean_name(name))) and other.number != person.number:
                raise BadInput("games.same_name", player=other.name)
            register.people[person.number] = Person(person.number, clean_name(name), colour, listed)

    def check_merge(self, person: Person, other: Person) -> None:
        """Two who sat at one table are two people."""
        seats = self._register.seats
        if set.intersection(*({seat[0] for seat in seats if self.at(*seat) == who} for who in (person, other))):
            raise BadInput("store.two_people", name=person.name, other=other.name)

    def merge(self, person: Person, into: Person) -> None:
        with self._changing() as register:
            self.check_merge(person, into)
            register.people[person.number] = replace(person, merged_into=into.number)

    @contextmanager
    def _changing(self) -> Iterator[Register]:
        """Readers see the change once it is whole and on disk."""
        with self._database.reading():
            old = self._register
            yield (new := Register(dict(old.people), dict(old.seats)))
            if new != old:
                with self._database.writing() as connection:
                    connection.execute("DELETE FROM people")
                    connection.executemany(
                        "INSERT INTO people VALUES (?, ?, ?, ?, ?)", map(astuple, new.people.values())
                    )
                    seats = [(*seat, number) for seat, number in new.seats.items() - old.seats.items()]
                    connection.executemany("INSERT OR REPLACE INTO seats VALUES (?, ?, ?)", seats)
                self._register = new
