import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from companion.camera import recorder
from companion.rules.commands import Remove, SetCard, Undo
from companion.rules.moves import Draw, Play
from companion.store.misread import MANIFEST, MISREAD_FORMAT, MisreadFile
from tests.support.folders import refused
from tests.support.scripted import cards, seen


def film(evening, frames, *, arm, after=0.1):
    evening.pipeline.table = replace(evening.pipeline.table, arm_in_view=arm)
    for _ in range(frames):
        evening.image = np.random.default_rng(len(evening.pipeline.looks)).integers(0, 255, (90, 160, 3), np.uint8)
        evening.frame(after=after)


@pytest.fixture
def saved(evening, tmp_path):
    film(evening, 20, arm=False)
    film(evening, 5, arm=True)
    evening.frame(seen(Play("Ann", cards("UM")), "one"), seen(Draw("Bob"), "two"), seen(Draw("Ann"), "three"))
    for correction in (Undo(), SetCard("one", 1, "N"), Remove("two")):
        evening.send(correction)
    file = tmp_path / "report.zip"
    file.write_bytes(evening.service.games.playing.prepare_misread().download().data)
    return file


def rewritten(file, change):
    with zipfile.ZipFile(file) as old:
        members = {name: old.read(name) for name in old.namelist()}
    manifest = json.loads(members[MANIFEST])
    with zipfile.ZipFile(file, "w") as new:
        for name, data in (members | {MANIFEST: json.dumps(manifest | change)}).items():
            new.writestr(name, data)
    return file


def test_the_file_holds_what_the_preview_showed_and_nothing_else(evening, saved):
    preview = evening.service.games.playing.misread
    film(evening, 3, arm=True)
    assert [(change.before, change.after) for change in preview.corrections] == [
        ("Ann draw", ""),
        ("Ann play UM", "Ann play UN"),
        ("Bob draw", ""),
    ]
    with zipfile.ZipFile(saved) as file:
        assert [file.read(name) for name in file.namelist()[1:]] == [preview.record.encode(), *preview.pictures]
        assert len(json.loads(file.read(MANIFEST))["corrections"]) == 3


def test_it_reads_back_as_the_game_before_its_frames_and_every_frame_at_its_time(evening, saved):
    file = MisreadFile(saved)
    assert (len(file.events), file.header.players) == (1, ("Ann", "Bob"))
    assert [frame.time for frame in file.frames()] == pytest.approx([frame.time for frame, _ in evening.pipeline.looks])
    assert len(evening.service.games.playing.misread.pictures) < 16  # a still table costs nothing


def test_only_the_latest_frames_are_kept_and_they_begin_at_a_calm_moment(evening, monkeypatch):
    monkeypatch.setattr(recorder, "MOST_KEPT_BYTES", 300_000)
    for _ in range(10):
        film(evening, 10, arm=False)
        film(evening, 10, arm=True)
    report = evening.service.games.playing.prepare_misread()
    assert 100_000 < sum(map(len, report.pictures)) <= 300_000
    assert report.shots[0].calm
    film(evening, 200, arm=False, after=2)
    assert evening.service.games.playing.prepare_misread().seconds <= recorder.MOST_SECONDS


def test_the_frames_of_a_preview_go_with_their_game(evening, saved):
    evening.service.games.put_away()
    evening.service.games.resume(evening.id)
    assert evening.service.games.playing.misread is None


def test_a_newer_format_is_refused_politely(saved):
    with refused("store.newer"):
        MisreadFile(rewritten(saved, {"format": MISREAD_FORMAT + 1, "header": "unheard of"}))


@pytest.mark.parametrize(
    "change",
    [
        {"kind": "other"},
        {"format": "one"},
        {"header": None},
        {"header": {"game": "chess", "players": [], "house": {"rounds": 1, "hand": 1, "deck": 1, "seconds": 1}}},
        {"events": [{"type": "undone"}]},
        {"frames": [{"at": 0, "file": "missing.jpg"}]},
        {"frames": [{"at": "nan", "file": "frames/00000.jpg"}]},
        {"frames": 3},
    ],
    ids=str,
)
def test_a_spoilt_file_is_named(saved, change):
    with refused("session.not_a_misread"):
        list(MisreadFile(rewritten(saved, change)).frames())


def test_a_file_cut_short_is_named(saved):
    saved.write_bytes(saved.read_bytes()[:5000])
    with refused("session.not_a_misread"):
        MisreadFile(saved)


def test_a_damaged_file_that_was_packed_again_with_lzma_is_named(saved):
    with zipfile.ZipFile(saved) as file:
        manifest = file.read(MANIFEST)
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_LZMA) as file:
        file.writestr(MANIFEST, manifest)
    data = bytearray(saved.read_bytes())
    data[70] ^= 0xFF
    saved.write_bytes(data)
    with refused("session.not_a_misread"):
        MisreadFile(saved)


@pytest.mark.parametrize(
    ("frames", "code"),
    [([0] * 3_000_000, "session.large_misread"), ([{"at": 0, "file": "a"}] * 200_000, "session.long_misread")],
    ids=["large", "long"],
)
def test_a_file_past_a_limit_is_refused_whole(saved, frames, code):
    with refused(code):
        MisreadFile(rewritten(saved, {"frames": frames}))
