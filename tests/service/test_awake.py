import pytest
import wakepy

from companion.rules.moves import Draw
from companion.service.awake import IDLE_SECONDS, StayAwake, can_stay_awake


@pytest.fixture
def held(evening, monkeypatch):
    """Whether the computer is held awake, some seconds on. wakepy's own stand-in takes the system's place."""
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    awake = StayAwake()

    def after(seconds=1):
        evening.clock.now += seconds
        awake.follow(evening.service.current, evening.clock())
        return wakepy.modecount() == 1

    yield after
    awake.release()


def test_the_computer_may_sleep_while_the_game_is_paused_or_put_away(evening, held):
    assert held()
    evening.service.games.pause()
    assert not held()
    evening.service.games.pause(paused=False)
    assert held()
    evening.service.games.put_away()
    assert not held()


def test_a_game_left_on_the_table_lets_it_sleep_until_somebody_plays(evening, held):
    assert [held(), held(IDLE_SECONDS - 1), held(2)] == [True, True, False]
    evening.tap(Draw())
    assert held()


@pytest.mark.filterwarnings("error")
def test_a_desktop_that_refuses_stops_no_game(evening, monkeypatch):
    monkeypatch.setenv("WAKEPY_FORCE_FAILURE", "1")
    awake = StayAwake()
    awake.follow(evening.service.current, 0)
    awake.release()
    assert not can_stay_awake()


def test_a_screensaver_service_that_has_ended_stops_no_game(evening, held, monkeypatch):
    assert held()
    leave = wakepy.Mode.__exit__

    def leave_and_fail(*arguments):
        leave(*arguments)
        raise RuntimeError("the service is gone")

    monkeypatch.setattr(wakepy.Mode, "__exit__", leave_and_fail)
    evening.service.games.pause()
    assert not held() and can_stay_awake()
