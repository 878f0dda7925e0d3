"""Keeps a picture of each turn's cards, and of the whole table as each round ends."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from companion.camera.pipeline import Followed, SeenFrame
from companion.camera.privacy import as_jpeg, cards_alone, cards_in
from companion.camera.state import notice_of
from companion.referee.contract import Message
from companion.rules.events import Source
from companion.rules.state import Game, Step
from companion.store.faults import StoreError
from companion.store.pictures import NO_ROOM, Pictures, round_picture, turn_picture
from vision.cards import FoundCard, Image

TURN_SIDE = 640  # pixels, at most
ROUND_SIDE = 1400


@dataclass
class Wanted:
    cards: tuple[int, ...]
    side: int
    showing: int = 0  # how many of the cards the picture taken so far shows


class TurnPictures:
    """A picture is taken at once, and again whenever more of its cards have come out from under an arm."""

    def __init__(self, pictures: Pictures, game_id: str) -> None:
        self.saved = 0
        self.notices: tuple[Message, ...] = ()  # why the latest picture could not be kept
        self._pictures = pictures
        self._game_id = game_id
        self._wanted: dict[str, Wanted] = {}
        self._was_playing, self._tapped = False, ""
        self._saving = threading.Lock()
        self._closed = False

    def close(self) -> None:
        """No picture is saved after this, not even of a frame that is being followed now."""
        with self._saving:
            self._closed = True

    def update(self, followed: Followed, game: Game) -> None:
        if followed.frame.fresh:
            self._wanted.clear()
        for evidence in followed.evidence:
            self._wanted[turn_picture(evidence.turn)] = Wanted(evidence.cards, TURN_SIDE)
        self._want_tapped(followed, game.last_turn)
        if self._was_playing and not game.position.playing:
            self._wanted[round_picture(game.position.round)] = Wanted(followed.in_play, ROUND_SIDE)
        self._was_playing = game.position.playing
        self._wanted = {name: wanted for name, wanted in self._wanted.items() if self._take(name, wanted, followed)}

    def add_photo(self, frame: SeenFrame, cards: Sequence[FoundCard], turn: str, round_number: int) -> None:
        """A turn that was entered from a photograph keeps the chain or row in it."""
        for name, side in ((turn_picture(turn), TURN_SIDE), (round_picture(round_number), ROUND_SIDE)):
            self._save(name, cards_in(frame.image, cards, frame.observation, side))

    def _want_tapped(self, followed: Followed, turn: Step | None) -> None:
        """The referee names no cards for a turn that was tapped in, so they are known by their letters."""
        if turn and turn.cards and turn.entry.source is Source.PERSON and turn.id != self._tapped:
            letters = {lying.id: lying.card.letter for lying in followed.frame.observation.cards}
            last = followed.in_play[-len(turn.cards) :]
            if [letters.get(key) for key in last] == [card.face for card in turn.cards]:
                self._tapped, self._wanted[turn_picture(turn.id)] = turn.id, Wanted(last, TURN_SIDE)

    def _take(self, name: str, wanted: Wanted, followed: Followed) -> bool:
        """Says whether a better picture may yet be had."""
        seen = followed.frame.observation
        present = [lying for lying in seen.cards if lying.id in wanted.cards]
        showing = [lying.card for lying in present if not lying.covered]
        if len(showing) > wanted.showing:
            wanted.showing = len(showing)
            picture = cards_alone(followed.frame.image, showing, seen, {*followed.in_play, *wanted.cards}, wanted.side)
            self._save(name, picture)
        return wanted.showing < len(present)

    def _save(self, name: str, picture: Image) -> None:
        try:
            with self._saving:
                if not self._closed:
                    self._pictures.save(self._game_id, name, as_jpeg(picture))
        except StoreError as error:  # the log meets any other fault too, and reports it
            self.notices = (notice_of(error),) if error.code == NO_ROOM else ()
        else:
            self.saved, self.notices = self.saved + 1, ()
