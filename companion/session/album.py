"""Keeps a picture of each turn's cards, and of the whole table as each round ends."""

from dataclasses import dataclass

from companion.games.state import Game
from companion.session.privacy import as_jpeg, cards_alone
from companion.session.session import Followed
from companion.store.faults import StoreError
from companion.store.pictures import Pictures, round_picture, turn_picture

TURN_SIDE = 640  # pixels, at most
ROUND_SIDE = 1400


@dataclass
class Wanted:
    cards: tuple[int, ...]
    side: int
    showing: int = 0  # how many of the cards the picture taken so far shows


class Album:
    """A picture is taken at once, and again whenever more of its cards have come out from under an arm."""

    def __init__(self, pictures: Pictures, game_id: str) -> None:
        self.saved = 0
        self._pictures = pictures
        self._game_id = game_id
        self._wanted: dict[str, Wanted] = {}
        self._was_playing = False

    def update(self, followed: Followed, game: Game) -> None:
        if followed.sight.fresh:
            self._wanted.clear()
        for evidence in followed.evidence:
            self._wanted[turn_picture(evidence.turn)] = Wanted(evidence.cards, TURN_SIDE)
        if self._was_playing and not game.position.playing:
            self._wanted[round_picture(game.position.round)] = Wanted(followed.in_play, ROUND_SIDE)
        self._was_playing = game.position.playing
        self._wanted = {name: wanted for name, wanted in self._wanted.items() if self._take(name, wanted, followed)}

    def _take(self, name: str, wanted: Wanted, followed: Followed) -> bool:
        """Says whether a better picture may yet be had."""
        seen = followed.sight.observation
        present = [one for one in seen.cards if one.id in wanted.cards]
        showing = [one.card for one in present if not one.covered]
        if len(showing) > wanted.showing:
            wanted.showing = len(showing)
            picture = cards_alone(followed.sight.image, showing, seen, {*followed.in_play, *wanted.cards}, wanted.side)
            try:
                self._pictures.save(self._game_id, name, as_jpeg(picture))
            except StoreError:  # the log meets the same fault, and reports it
                return False
            self.saved += 1
        return wanted.showing < len(present)
