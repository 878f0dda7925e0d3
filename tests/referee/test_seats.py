"""Whose arm is whose."""

from statistics import fmean

import pytest

from companion.referee.accounts import Account
from companion.referee.outlook import PROVISIONAL, Outlook
from companion.referee.seats import MEMORY, Seat, fit_of, learned, likeness, odds_of, shares_of
from companion.rules.moves import Draw, Pass
from vision.observation import Arm

RED, BLUE = ((0.1, 0.2, 0.5),) * 3, ((0.4, -0.1, -0.6),) * 3
ALL_ROUND = [Arm(bearing) for bearing in range(360)]


@pytest.mark.parametrize("seats", [(Seat(Arm(350)), None), (Seat(Arm(90), 5), None, Seat(Arm(300)), None)])
def test_over_all_sides_each_player_is_as_likely_as_anybody(seats):
    means = [fmean(odds_of(seats, arm)[seat] for arm in ALL_ROUND) for seat in range(len(seats))]
    assert means == pytest.approx([1] * len(seats), abs=0.25)
    assert fmean(fit_of(seats, arm) for arm in ALL_ROUND) == pytest.approx(fmean(means))
    assert fmean(shares_of(seats, Arm(100))) == pytest.approx(1)


def test_players_who_were_not_seen_are_expected_evenly_between_those_who_were():
    seats = (Seat(Arm(300)), None, None, Seat(Arm(120)), None)
    expected = [max(ALL_ROUND, key=lambda arm: odds_of(seats, arm)[seat]).bearing for seat in range(5)]
    assert expected == [300, 0, 60, 120, 210]
    assert odds_of((None, None), Arm(10)) == (1, 1)


def test_a_seat_is_the_mean_of_its_latest_arms_and_a_stray_one_changes_nothing():
    seats = learned(
        learned((None, None), 1, Arm(355, (None, (0.0, 0.2, 0.4)))), 1, Arm(15, ((0.3,) * 3, (0.1, 0.3, 0.5)))
    )
    assert (seats[0], seats[1].arm.bearing, seats[1].touches) == (None, 5, 2)
    assert seats[1].arm.colours == ((0.3,) * 3, pytest.approx((0.05, 0.25, 0.45)))
    assert learned(seats, 1, Arm(180)) == seats
    for _ in range(40):
        seats = learned(seats, 1, Arm(25))
    assert (round(seats[1].arm.bearing), seats[1].touches) == (25, MEMORY)


def test_a_side_counts_for_more_once_it_has_been_seen_often():
    once, often = Seat(Arm(0)), Seat(Arm(0), MEMORY)
    assert likeness(often, Arm(0)) > likeness(once, Arm(0))
    assert likeness(often, Arm(30)) < likeness(once, Arm(30))


def test_a_sleeve_is_known_in_a_shadow_and_another_hue_is_somebody_else():
    seat, shaded = Seat(Arm(0, RED)), tuple(tuple(level - 0.15 for level in part) for part in RED)
    own, in_shade, unseen, other = (likeness(seat, Arm(0, colours)) for colours in (RED, shaded, (), BLUE))
    assert own > in_shade > 4 * unseen > 16 * other


@pytest.mark.parametrize(
    ("move", "knows_seats", "provisional"), [(Draw, False, True), (Draw, True, False), (Pass, False, False)]
)
def test_a_round_that_opens_with_a_draw_is_in_doubt_until_the_seats_are_known(move, knows_seats, provisional):
    account = Account(1.0, 1, (11, 10), (0, 0), 0, (None, None), 4.0).with_line("first", move("Ann"))
    assert (Outlook([account], knows_seats=knows_seats).doubt > PROVISIONAL) == provisional
