"""Under "keep bluffs secret", no screen may tell a good word from a bad one."""

import re

import pytest

from companion.rules.commands import Enter
from companion.rules.moves import Pile
from companion.rules.record.reading import read_record
from tests.support.dashboard import Dashboard, crawl

CASES = {
    "wordspiel": ("F", "ZQX", "FZQX", {}),
    "wordspiel, going out": ("F", "ZQX", "FZQX", {"hand": 3, "rounds": 1}),
    "otto": ("ZQ-KK", "XJ3-VV@-2", "XJZQ", {"game": "otto"}),
    "otto, the last card": ("ZQ-KK", "XJ3-VV@-2", "XJZQ", {"game": "otto", "deck": 12}),
}


def all_that_screens_get(folder, first, cards, word, house, *, good):
    """The same cards are laid either way; a house word decides whether they are a bluff."""
    with Dashboard(folder) as dashboard:
        dashboard.service.house_words.add(allowed=[word] * good)
        dashboard.begin(first, secret_bluffs=True, **house)
        if "deck" in house:
            dashboard.service.submit(Enter(Pile(1)))
        typed = {"letters": cards, "left": "XJ", "left_mark": "3", "right": "VV", "right_mark": "", "slot": -2}
        pages = {"preview": dashboard.client.get("/table/moves/play/preview", query_string=typed).text}
        play = dashboard.play(cards).game.open_play
        assert play.valid is good
        starts = ("/", "/home", "/games", "/table/live", "/api/v1/game", "/misread", f"/table/challenges/{play.id}")
        pages |= {path: response.text for path, response in crawl(dashboard.client, *starts) if path != "/words/house"}
        varying = rf'{dashboard.id}|"revision":"\d+"|"(left|at)":[\d.]+|\d+ \w+ \d{{4}}, \d\d:\d\d'
        return {re.sub(varying, "", path): re.sub(varying, "", text) for path, text in pages.items()}


@pytest.mark.parametrize("case", CASES)
def test_a_bluff_and_a_word_look_and_sound_the_same_everywhere(tmp_path, case):
    word, bluff = (all_that_screens_get(tmp_path / str(good), *CASES[case], good=good) for good in (True, False))
    assert word.keys() == bluff.keys()
    assert [path for path in word if word[path] != bluff[path]] == []


def test_the_word_is_told_once_it_can_no_longer_be_challenged(dashboard):
    dashboard.begin("F", "UN", secret_bluffs=True)
    assert dashboard.client.get("/table/live").json["news"][-1]["sentence"] == "Ann plays U, N."
    assert "Counts" not in dashboard.read("/table")
    dashboard.post("/table/moves/draw")
    assert "FUN Counts" in dashboard.read("/table")


@pytest.mark.parametrize(("line", "secret"), [("", False), ("rule secret-bluffs", True)])
def test_a_record_keeps_bluffs_secret_only_if_it_says_so(line, secret):
    assert read_record(f"game wordspiel\nplayers Ann, Bob\n{line}")[0].house.secret_bluffs is secret
