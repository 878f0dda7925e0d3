"""Changing what the camera looks at, and what that does to the game on the table. For any thread."""

from companion.service.games import Games
from companion.service.table_camera import TableCamera


class Sources:
    def __init__(self, camera: TableCamera, games: Games) -> None:
        self._camera, self._feed, self._games = camera, camera.feed, games

    def choose(self, name: str | None, *, by_photos: bool = False) -> None:
        """A camera's name, "browser" for a phone, anything else that `--source` takes, or None for no camera."""
        with self._camera.lock:
            if self._games.current and self._games.current.demo:
                self._games.put_away()
            self._feed.choose(name, remember=True, by_photos=by_photos)
            if self._games.current:
                self._games.current.session.look_away()
            self._camera.cue_recording()

    def use_once(self, name: str) -> None:
        """For this run only, and for whatever game is on the table."""
        with self._camera.lock:
            self._feed.choose(name, remember=False)
            self._camera.cue_recording()

    def aim_anew(self, game: str) -> None:
        """For a new game. One that the camera still follows is paused, or the cards laid out would be its turns."""
        with self._camera.lock:
            if (current := self._games.current) and current.demo:
                self._games.put_away()
            elif current and not current.session.game.closed:
                if current.by_taps_only or not (self._feed.choice and self._feed.choice.source.live):
                    return
                self._games.pause()
                self._camera.set_aside = current
            self._camera.aim_for(game)
