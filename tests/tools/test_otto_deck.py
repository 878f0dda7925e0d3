from collections import Counter

import pytest

from companion.printing.decks import faces
from companion.words import LANGUAGES, Judge
from tools.otto_deck.choosing import apportion, otto_deck, vocabulary
from tools.otto_deck.playing import Player, casual, play_game


def test_copies_are_shared_out_by_weight():
    assert apportion({"E": 6, "T": 3, "Q": 0}, 10, least=1) == [*"EEEEEE", "Q", *"TTT"]


def test_a_deck_takes_its_pairs_from_the_words_and_no_card_has_two_specials():
    words = vocabulary("en")[:500]
    deck = otto_deck(words, Judge())
    pairs = [pair for card in deck for pair in (card.left, card.right)]
    assert len(deck) == len(faces("otto", "en"))
    assert all(pair.characters in " ".join(words) for pair in pairs if "?" not in pair.characters)
    assert Counter(pair.mark for pair in pairs) == {1: 108, 2: 9, 3: 3}
    assert max(sum(map(str(card).count, "?23")) for card in deck) == 1


@pytest.mark.parametrize("language", LANGUAGES)
def test_six_players_get_six_turns_each_and_nine_turns_in_ten_have_a_play(language):
    turns = list(play_game(Player(language), casual, seats=6, seed=0))
    assert min(Counter(turn.seat for turn in turns).values()) >= 6
    assert sum(turn.play is not None for turn in turns) >= 0.9 * len(turns)
