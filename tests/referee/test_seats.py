from companion.referee.seats import Seats


def test_a_seat_is_known_across_north():
    seats = Seats().learned("Ann", 355).learned("Ann", 5).learned("Bob", 180)
    assert seats.cost("Ann", 0) < 0 < seats.cost("Bob", 0)


def test_someone_not_yet_seen_sits_anywhere_but_in_anothers_place():
    seats = Seats().learned("Ann", 90)
    assert seats.cost("Bob", 200) < 0.1
    assert seats.cost("Bob", 92) > 3


def test_one_stray_reach_moves_no_seat_but_a_player_who_has_moved_is_found_again():
    seats = Seats()
    for bearing in (90, 90, 90, 90, 250):
        seats = seats.learned("Ann", bearing)
    assert seats.cost("Ann", 90) < 0
    assert seats.learned("Ann", 250).learned("Ann", 250).cost("Ann", 250) < 0
