"""Samples that the first release wrote. Every later one has to open them, so they are never made again."""

import shutil
from pathlib import Path

from companion.rules.commands import Enter, Undo
from companion.rules.moves import Draw
from companion.service.service import Service
from companion.store import Store
from companion.store.misread import MisreadFile

SAMPLES = Path(__file__).parents[2] / "fixtures" / "formats"


def test_a_data_folder_of_format_1_opens_and_its_game_goes_on(tmp_path):
    with Store(shutil.copytree(SAMPLES / "data-1", tmp_path / "data")) as store:
        service = Service(store)
        service.feed.use_usual()
        service.games.resume_unfinished()
        now = service.snapshot()
        assert (now.status, now.camera.kind, now.game.scores) == ("paused", "phone", {"Zoë": 0, "Bob": 4})
        assert [turn.word and turn.word.text for turn in now.game.rounds[0].turns] == ["FUN", None, "NO"]
        assert service.archive.turn_picture(now.game_id, "one") and service.archive.round_picture(now.game_id, 1)
        assert [summary.header.game for summary in service.archive.page().games] == ["wordspiel", "otto"]
        assert vars(service.house_words.all()) == {"allowed": ("BLERG",), "banned": ("PIG",)}
        service.submit(Enter(Draw(), request="b"))  # it is in the log already
        assert service.snapshot().game.position.hands == {"Zoë": 3, "Bob": 4}
        service.submit(Undo())
        assert store.log.load(now.game_id).game.position.hands == {"Zoë": 3, "Bob": 1}


def test_a_misread_report_of_format_1_opens():
    saved = MisreadFile(SAMPLES / "misread-1.zip")
    assert (saved.header.players, len(saved.events)) == (("Zoë", "Bob"), 1)
    assert [(frame.time, frame.image.shape) for frame in saved.frames()] == [
        (time, (160, 240, 3)) for time in (1.0, 1.1, 1.2, 1.3, 1.4, 1.5)
    ]
