"""Past games, as the dashboard shows them. A page folds its own games and no others."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile

from companion.errors import BadInput
from companion.rules.corrections import renaming
from companion.rules.fold import fold
from companion.rules.header import Header
from companion.rules.record.reading import MOST_RECORD_BYTES
from companion.rules.record.writing import write_record
from companion.rules.state import Game
from companion.store.export import Download, export, read_game
from companion.store.faults import StoreError
from companion.store.house_words import HouseWords
from companion.store.log import GameLog, Listing, Origin
from companion.store.pictures import Pictures, round_picture, turn_picture
from companion.store.players import Players
from companion.store.summaries import Summaries, Summary
from companion.textfiles import decode_text

PAGE = 10
SUMMED_AT_ONCE = 25  # games


@dataclass(frozen=True)
class Page:
    games: tuple[Summary, ...]  # newest first
    number: int  # from 1
    pages: int
    damaged: tuple[Listing, ...] = ()  # games of this page that cannot be read; they can still be deleted


@dataclass(frozen=True)
class PastGame:
    id: str
    started: float
    origin: Origin
    game: Game  # an entry's `at` is in seconds of play since `started`


class LikelyTwin(Exception):
    def __init__(self, stored: Listing) -> None:
        self.stored = stored


class Archive:
    def __init__(
        self, log: GameLog, summaries: Summaries, pictures: Pictures, house_words: HouseWords, players: Players
    ) -> None:
        self.players = players
        self._log = log
        self._pictures = pictures
        self._house_words = house_words
        self._summaries = summaries

    def page(self, number: int = 1, size: int = PAGE) -> Page:
        pages = max(1, -(-self._log.count() // size))
        number = min(max(1, number), pages)
        games, damaged = [], []
        for listing in self._log.newest(size, skip=(number - 1) * size):
            try:
                games.append(self._summaries.from_the_log(listing))
            except StoreError:
                damaged.append(listing)
            except BadInput:  # deleted a moment ago
                continue
        return Page(tuple(games), number, pages, tuple(damaged))

    def open(self, game: str) -> PastGame:
        stored = self._log.load(game)
        return PastGame(game, stored.listing.started, stored.listing.origin, self.players.retold(game, stored.game))

    def played(self) -> list[Summary]:
        """Every game that can be read but the demo, newest first."""
        listings = self._log.newest(self._log.count())
        return self._summaries.kept([listing for listing in listings if listing.origin is not Origin.DEMO])

    def sum_up(self, is_wanted: Callable[[], bool]) -> None:
        """Works out the summaries that are lacking, as all are after an upgrade, for as long as that is wanted."""
        for skip in takewhile(lambda _: is_wanted(), range(0, self._log.count(), SUMMED_AT_ONCE)):
            self._summaries.kept(self._log.newest(SUMMED_AT_ONCE, skip))

    def last_header(self) -> Header | None:
        """The players and house rules that the latest game at this table ended with, for "same as last time"."""
        listing = self._log.newest_of(Origin.TABLE)
        for last in self._summaries.kept([listing] if listing else []):
            return replace(last.header, players=last.players).renamed(partial(self.players.name_now, last.id))
        return None

    def turn_picture(self, game: str, turn: str) -> bytes | None:
        return self._pictures.load(game, turn_picture(turn))

    def has_turn_picture(self, game: str, turn: str) -> bool:
        return self._pictures.has(game, turn_picture(turn))

    def round_picture(self, game: str, number: int) -> bytes | None:
        """The whole chain or row as that round ended."""
        return self._pictures.load(game, round_picture(number))

    def has_round_picture(self, game: str, number: int) -> bool:
        return self._pictures.has(game, round_picture(number))

    def export(self, game: str, suffix: str) -> Download:
        past = self.open(game)
        return export(past.game, past.started, suffix)

    def import_record(self, data: bytes, name: str, request: str = "", *, twin: bool = False) -> str:
        """Returns the game's id, which is an old one if that very game is here. A faulty file adds nothing.

        A file with no date that tells of a game played here raises `LikelyTwin`, unless a `twin` is wanted.
        """
        header, events, game, date = read_game(
            decode_text(data, name, MOST_RECORD_BYTES), name, self._house_words.judge_for
        )
        started = date.timestamp() if date else None
        for listing in (
            [] if twin else self._log.played_by(header) if started is None else self._log.started_at(started)
        ):
            with suppress(StoreError):
                if _moves(self._log.load(listing.id).game) != _moves(game):
                    continue
                if started is None and listing.origin is not Origin.IMPORT:
                    raise LikelyTwin(listing)
                return listing.id
        imported = self._log.create(header, Origin.IMPORT, events, request, started)
        self.players.meet(imported, game.position.seats)
        self._summaries.keep(self._log.listing(imported), game)
        return imported

    def delete(self, game: str) -> None:
        # Pictures go first: if this is cut short, the game is still listed and can be deleted again.
        self._pictures.delete(game)
        self._log.delete(game)
        self.players.follow_the_log()


def _moves(game: Game) -> str:
    """The record, with seats in place of names, since names change."""
    return write_record(fold(game, renaming(game, {name: f"#{seat}" for seat, name in enumerate(game.position.seats)})))
