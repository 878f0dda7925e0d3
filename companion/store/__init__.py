"""All that is kept in the data folder: the games' logs, the players, house words, settings and pictures."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

from companion.store.archive import Archive
from companion.store.database import Database
from companion.store.folder import claim
from companion.store.house_words import HouseWords
from companion.store.log import GameLog
from companion.store.pictures import Pictures
from companion.store.players import Players
from companion.store.settings import Settings
from companion.store.summaries import Summaries

DATABASE = "games.sqlite3"


class Store:
    """One data folder, held against other copies of the program until it is closed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with ExitStack() as opened:
            opened.callback(claim(folder).close)
            self._database = opened.enter_context(closing(Database(folder / DATABASE)))
            self.log = GameLog(self._database)
            self.players = Players(self._database, self.log)
            self._opened = opened.pop_all()
        self.settings = Settings(self._database)
        self.house_words = HouseWords(self._database)
        self.pictures = Pictures(folder / "pictures")
        self.summaries = Summaries(self._database, self.log, self.house_words)
        self.archive = Archive(self.log, self.summaries, self.pictures, self.house_words, self.players)

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
