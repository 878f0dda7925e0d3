import pytest

from companion.rules.commands import Amend, SetCard
from companion.rules.events import Source
from companion.rules.moves import Challenge, Draw, Play
from companion.session.timer import HOLD_SECONDS
from tests.support.scripted import Evening, cards, seen


def timer_after(evening, seconds):
    evening.clock.now += seconds
    timer = evening.service.snapshot().timer
    return timer and (timer.player, round(timer.left, 1), timer.running)


def test_it_starts_by_itself_with_each_turn_and_never_logs_a_draw(evening):
    assert timer_after(evening, 50) == ("Ann", 10, True)
    assert timer_after(evening, 500) == ("Ann", 0, True)
    assert evening.turns == []
    evening.frame(seen(Draw("Ann")))
    assert timer_after(evening, 1) == ("Bob", 59, True)


def test_a_child_has_longer_and_a_table_may_have_no_timer(store, referee):
    evening = Evening(store, referee).begin(seconds=0, own_seconds=(("Bob", 120),))
    assert timer_after(evening, 5) is None
    evening.tap(Draw())
    assert timer_after(evening, 5) == ("Bob", 115, True)


def test_it_does_not_run_between_rounds(store, referee):
    evening = Evening(store, referee).begin(hand=2)
    evening.play("UN")
    assert timer_after(evening, 1) is None


def test_it_stops_while_any_screen_has_a_challenge_or_correction_open(evening):
    timer_after(evening, 10)
    for phone in "ab":
        evening.service.games.playing.hold_timer(phone)
    evening.service.games.playing.hold_timer("a", held=False)
    assert timer_after(evening, 10) == ("Ann", 50, False)
    evening.service.games.playing.hold_timer("b", held=False)
    assert timer_after(evening, 10) == ("Ann", 40, True)


def test_a_phone_that_went_away_does_not_stop_it_for_good(evening):
    evening.service.games.playing.hold_timer("a")
    assert timer_after(evening, HOLD_SECONDS + 5) == ("Ann", 55, True)


def test_it_stands_through_a_pause_and_through_the_computers_sleep(evening):
    timer_after(evening, 10)
    evening.service.games.pause()
    assert timer_after(evening, 600) == ("Ann", 50, False)
    evening.service.games.pause(paused=False)
    assert timer_after(evening, 5) == ("Ann", 45, True)
    last_awake = evening.clock.now
    evening.clock.now += 3600
    evening.service.current.wake(last_awake)
    assert timer_after(evening, 5) == ("Ann", 40, True)


@pytest.mark.parametrize(
    ("change", "left"),
    [
        (SetCard("one", 0, "A"), 40),
        (Amend("one", Play("Ann", cards("ZQX")), source=Source.CAMERA), 60),
        (seen(Challenge("Bob")), 60),
    ],
    ids=["a corrected letter", "a longer play", "a fallen play"],
)
def test_the_minute_starts_again_only_when_the_table_has_changed(evening, change, left):
    evening.frame(seen(Play("Ann", cards("ZQ")), "one"))
    timer_after(evening, 20)
    evening.send(change)
    assert timer_after(evening, 0) == ("Bob", left, True)
