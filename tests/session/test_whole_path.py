"""The real reader, watcher, referee, rules and store together."""

from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from companion.rules.commands import Enter, Recount
from companion.rules.moves import Challenge, Draw, Play, Start
from companion.rules.setup import new_header
from companion.service import demo
from companion.service.service import Service
from companion.session.replay import replay
from companion.store import Store
from companion.store.misread import MisreadFile
from tests.support.folders import refused
from tests.support.scripted import Clock, cards
from tools.simulator.films.demo import ROUND
from vision.sources.pictures import load_picture
from vision.sources.source import frames

PHOTO = Path(__file__).parents[2] / "fixtures" / "images" / "spiral-short.jpg"  # FUNITEMWZ
PLAYERS = demo.header().players


def gist(game):
    turns = game.rounds[0].turns
    return [(turn.player, turn.action, game.rules.write_cards(turn.cards), game.withdrawn(turn)) for turn in turns]


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """The demo's film as a live camera, with something in the way after most turns."""
    folder, clock = tmp_path_factory.mktemp("night"), Clock()
    with Store(folder / "data") as store, closing(demo.film()) as film:
        night = SimpleNamespace(misread=folder / "misread.zip", store=store)

        def restart():
            night.service = Service(store, clock)
            night.service.sources.use_once("browser")
            night.service.games.resume_unfinished()

        due = {}

        def is_past(turn, seconds):
            game = night.service.snapshot().game
            turns = game.rounds[0].turns if game.rounds else ()
            is_due = len(turns) > turn and night.service.games.playing.seconds() > turns[turn].entry.at + 1
            return is_due and clock.now >= due.setdefault(turn, clock.now) + seconds - 1  # a pause stops play

        after_turn = [
            (0, 1, lambda: night.misread.write_bytes(night.service.games.playing.prepare_misread().download().data)),
            (1, 1, restart),
            (2, 1, lambda: night.service.submit(Enter(Draw("Ann")))),
            (4, 1, lambda: night.service.submit(Enter(Play("Cy", cards("ILK"))))),
            (7, 1, lambda: night.service.games.pause()),
            (7, 5, lambda: night.service.games.pause(paused=False)),  # the next play has been made meanwhile
        ]
        clock.now = 0
        restart()
        night.id = night.service.games.start(demo.header())
        film.open()
        for frame in frames(film):
            clock.now = frame.time
            if after_turn and is_past(*after_turn[0][:2]):
                after_turn.pop(0)[2]()
            night.service.camera.step(frame, night.service.feed.choice)
            bluff = night.service.snapshot().game.open_play
            if (
                bluff and not bluff.valid and night.service.games.playing.seconds() > bluff.entry.at + 3
            ):  # it is whole by now
                night.service.submit(Enter(Challenge("Bob")))
        night.service.submit(Recount(tuple(night.service.snapshot().game.position.hands.items())))  # That's right
        night.game = night.service.snapshot().game
        yield night


def test_the_game_is_exact_through_a_restart_taps_a_challenge_and_a_pause(night):
    assert gist(night.game) == [(PLAYERS[turn.seat], turn.action, turn.cards, turn.withdrawn) for turn in ROUND.turns]
    assert (night.game.finished, night.game.scores) == (True, dict(zip(PLAYERS, ROUND.hands, strict=True)))
    assert night.store.log.load(night.id).game == night.game


def test_every_turn_with_cards_has_its_picture_and_so_has_the_round(night):
    archive = night.store.archive
    assert [
        turn.id for turn in night.game.rounds[0].turns if turn.cards and not archive.turn_picture(night.id, turn.id)
    ] == []
    assert archive.round_picture(night.id, 1)


def test_a_misread_report_replays_to_the_turn_that_it_holds(night):
    saved = MisreadFile(night.misread)
    assert gist(replay(saved.frames(), saved.header, saved.events, ends=False).game) == gist(night.game)[:1]


def test_a_photograph_enters_the_new_cards_once_and_is_kept(store):
    service, photo = Service(store), load_picture(PHOTO)
    game_id = service.games.start(new_header("wordspiel", PLAYERS))
    service.submit(Enter(Start(cards("F"))))
    service.submit(Enter(Play("Ann", cards("UNITE"))))
    for _ in range(2):
        service.games.playing.enter_photo(photo, "sent twice")
    with refused("session.photo_nothing_new"):
        service.games.playing.enter_photo(photo, "taken again")
    game = service.snapshot().game
    assert gist(game)[1:] == [("Bob", "play", "MWZ", False)]
    assert service.archive.turn_picture(game_id, game.last_turn.id)
