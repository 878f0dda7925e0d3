from dataclasses import replace

from companion.camera.state import Status
from companion.referee.contract import Ask, Call, Question
from companion.rules.moves import Draw, Play, Start
from companion.rules.setup import new_header
from companion.session.replay import replay
from tests.support.folders import full_disk, refused
from tests.support.scripted import Evening, ScriptedPipeline, cards, seen
from vision.errors import VisionError
from vision.sources.source import Frame

QUESTION = Question("q1", Ask.TURN, "Ann")


def codes(evening):
    return [notice.code for notice in evening.service.snapshot().notices]


def test_a_turn_is_stamped_with_the_seconds_of_play_which_go_on_after_a_restart(evening):
    evening.frame(seen(Draw("Ann")), after=2.5)
    again = Evening(evening.store, evening.referee)
    again.service.feed.use_usual()
    again.service.games.resume_unfinished()
    again.frame(seen(Draw("Bob")), after=1)
    assert [turn.entry.at for turn in again.game.rounds[0].turns] == [2.5, 3.5]


def test_a_command_that_the_rules_refuse_is_dropped_and_the_rest_count(evening):
    evening.frame(seen(Draw("Nobody")), seen(Draw("Ann")))
    evening.frame()
    assert (evening.turns, evening.referee.calls) == ([("Ann", "draw", "")], ["begin"])


def test_each_state_has_its_name(evening):
    service, choice = evening.service, evening.service.feed.choice
    statuses = [service.snapshot().status]
    changes = (
        lambda: service.feed.report(choice, Status.WATCHING),
        lambda: (
            setattr(evening.pipeline, "table", replace(evening.pipeline.table, arm_in_view=True)),
            evening.frame(),
        ),
        lambda: evening.frame(question=QUESTION),
        lambda: service.feed.report(choice, Status.LOST, VisionError("sources.phone_silent")),
        service.games.pause,
    )
    for change in changes:
        change()
        statuses.append(service.snapshot().status)
    assert statuses == ["connecting", "watching", "arm", "question", "lost", "paused"]
    assert codes(evening) == ["sources.phone_silent"]


def test_the_first_answer_counts_and_play_goes_on_meanwhile(evening):
    evening.frame(question=QUESTION)
    evening.frame(seen(Draw("Ann")), question=QUESTION)
    with refused("session.no_such_choice"):
        evening.service.games.playing.session.answer("q1", "Nobody")
    evening.referee.script.append(Call((seen(Draw("Bob")),)))
    for player in ("Bob", "Ann"):
        evening.service.games.playing.session.answer("q1", player)
    assert evening.referee.calls == ["begin", "Bob"]
    assert (len(evening.turns), evening.service.snapshot().question) == (2, None)


def test_replay_counts_each_question_once_and_a_rounds_counts_not_at_all(referee, monkeypatch):
    monkeypatch.setattr("companion.session.replay.Pipeline", ScriptedPipeline)
    counts = Question("q2", Ask.HANDS, {"Ann": 0, "Bob": 3}, ends_round=True)
    start = Call((seen(Start(cards("F"))),), QUESTION)
    referee.script.extend([start, Call((), QUESTION), Call((seen(Draw("Ann")),), counts)])
    result = replay((Frame(time, None) for time in range(6)), new_header("wordspiel", ["Ann", "Bob"]))
    assert (result.asked, result.game.last_turn.entry.at) == ({"q1"}, 2)


def test_nothing_is_looked_at_in_a_pause_and_afterwards_the_table_is_checked(evening):
    evening.frame()
    evening.service.games.pause()
    evening.frame()
    assert (len(evening.pipeline.looks), evening.service.camera.picture()) == (1, None)
    evening.service.games.pause(paused=False)
    evening.frame()
    evening.frame()
    assert [missed for _, missed in evening.pipeline.looks] == [False, True, False]


def test_a_pause_outlasts_a_restart(evening):
    evening.service.games.pause()
    again = Evening(evening.store, evening.referee)
    again.service.games.resume_unfinished()
    assert again.service.snapshot().status == "paused"


def test_another_camera_starts_from_what_lies_on_the_table(evening):
    evening.frame()
    evening.service.sources.choose("browser")
    evening.frame()
    assert evening.referee.calls == ["begin", "begin"]


def test_a_fault_in_vision_is_told_once_and_following_starts_again(evening, caplog):
    evening.frame()
    evening.pipeline.while_looking = lambda: 1 / 0
    for _ in range(5):
        evening.frame(after=1)
    evening.tap(Draw())
    assert (codes(evening), len(caplog.records)) == (["session.stumbled"], 1)
    evening.pipeline.while_looking = lambda: None
    evening.frame(seen(Draw("Bob")), after=2.5)
    assert (len(evening.turns), evening.referee.calls) == (2, ["begin", "begin"])
    evening.frame(after=30)
    assert codes(evening) == []


def test_what_the_camera_saw_on_a_full_disk_is_shown_once_it_is_saved(evening):
    with full_disk(evening.store):
        evening.frame(seen(Play("Ann", cards("UN"))))
        evening.frame(after=2.5)
        assert (evening.turns, codes(evening)) == ([], ["store.full"])
    evening.frame(after=2.5)
    assert (evening.turns, codes(evening)) == ([("Ann", "play", "UN")], [])
    assert evening.store.log.load(evening.id).game == evening.game
    assert evening.pipeline.looks[-1][1]


def test_a_house_word_counts_from_the_next_play(evening):
    evening.service.house_words.add(["FZQ"])
    evening.frame(seen(Play("Ann", cards("ZQ"))))
    assert evening.game.last_turn.valid


def test_a_phones_frames_are_refused_while_it_is_not_the_camera(evening):
    evening.service.sources.choose(None)
    with refused("session.phone_not_chosen"):
        evening.service.feed.push(b"")
