"""What each game came to. Folding a long game takes 20 ms, so a summary is kept until its game grows."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from companion.errors import BadInput
from companion.rules.encoding import decode, encode
from companion.rules.header import Header
from companion.rules.state import Game
from companion.store.database import Database
from companion.store.faults import StoreError
from companion.store.house_words import HouseWords
from companion.store.log import GameLog, Listing, Origin, as_json

REMEMBERED = 200


@dataclass(frozen=True)
class Summary:
    id: str
    started: float  # seconds since 1970
    origin: Origin
    header: Header
    scores: Mapping[str, int]
    winners: tuple[str, ...]
    finished: bool
    provisional: bool
    contenders: tuple[str, ...]
    best_words: Mapping[str, tuple[int, int, str]]  # each player's, as its points, its length and itself
    players: tuple[str, ...]  # those at the table when it ended


class Summaries:
    def __init__(self, database: Database, log: GameLog, house_words: HouseWords) -> None:
        self._database, self._log, self._house_words = database, log, house_words
        self.from_the_log = lru_cache(REMEMBERED)(self._folded)  # a listing changes when its game grows

    def kept(self, listings: Sequence[Listing]) -> list[Summary]:
        """Of those games that can be read. Any that has to be worked out is kept for the next time."""
        found, new = [], {}
        for listing in listings:
            with suppress(BadInput):
                if not (summary := self._stored(listing)):
                    summary = new[listing] = self.from_the_log(listing)
                found.append(summary)
        if new:
            self._store(new)
        return found

    def keep(self, listing: Listing, game: Game) -> None:
        """For a game that has just been folded."""
        self._store({listing: self._summarise(listing, game)})

    def _store(self, summaries: Mapping[Listing, Summary]) -> None:
        rows = [(listing.length, as_json(encode(summary)), listing.id) for listing, summary in summaries.items()]
        with suppress(StoreError), self._database.writing() as connection:  # a full disk only costs time
            connection.executemany("INSERT OR REPLACE INTO summaries SELECT id, ?, ? FROM games WHERE id = ?", rows)

    def _stored(self, listing: Listing) -> Summary | None:
        with self._database.reading() as connection:
            query = "SELECT summary FROM summaries WHERE game = ? AND length = ?"
            row = connection.execute(query, (listing.id, listing.length)).fetchone()
        try:
            return decode(json.loads(row[0]), Summary) if row else None
        except (BadInput, ValueError, TypeError):  # the log has the truth
            return None

    def _folded(self, listing: Listing) -> Summary:
        return self._summarise(listing, self._log.load(listing.id).game)

    def _summarise(self, listing: Listing, game: Game) -> Summary:
        """Under the game's own names, since the summary outlasts a change of name."""
        best, judge = dict[str, tuple[int, int, str]](), self._house_words.judge_for(game.header)
        for play in game.best_plays:
            if play.player not in best and play.word and not judge.is_offensive(play.word.text):
                best[play.player] = play.points, len(play.word.text), play.word.text
        return Summary(
            listing.id,
            listing.started,
            listing.origin,
            game.header,
            game.scores,
            game.winners,
            game.finished,
            game.provisional,
            game.contenders,
            best,
            game.position.players,
        )
