"""All that is kept in the data folder: the games' logs, house words, settings and pictures."""

from pathlib import Path
from typing import Self

from companion.store.archive import Archive
from companion.store.database import Database
from companion.store.folder import claim
from companion.store.house_words import HouseWords
from companion.store.log import GameLog
from companion.store.pictures import Pictures
from companion.store.settings import Settings

DATABASE = "games.sqlite3"


class Store:
    """One data folder, held against other copies of the program until it is closed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._claim = claim(folder)
        try:
            self._database = Database(folder / DATABASE)
        except BaseException:
            self._claim.close()
            raise
        self.log = GameLog(self._database)
        self.settings = Settings(self._database)
        self.house_words = HouseWords(self._database)
        self.pictures = Pictures(folder / "pictures")
        self.archive = Archive(self.log, self.pictures, self.house_words)

    def close(self) -> None:
        self._database.close()
        self._claim.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
