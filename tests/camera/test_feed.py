import pytest

from companion.camera import feed
from companion.service.service import Service
from vision.sources import choose
from vision.sources.cameras import Camera


@pytest.fixture
def plugged_in(monkeypatch):
    names = ["Built-in", "Table cam"]
    for module in (feed, choose):
        monkeypatch.setattr(module, "list_cameras", lambda: [Camera(n, k) for k, n in enumerate(names)])
    return names


def next_run(store):
    service = Service(store)
    service.feed.use_usual()
    camera = service.snapshot().camera
    return camera.kind, camera.name


def test_a_camera_is_remembered_by_name_and_the_first_stands_in_for_it(store, plugged_in):
    assert next_run(store) == ("camera", "Built-in")
    Service(store).sources.choose("Table cam")
    plugged_in.insert(1, "Another")
    assert next_run(store) == ("camera", "Table cam")
    plugged_in.remove("Table cam")
    assert next_run(store) == ("camera", "Built-in")
    plugged_in.clear()
    assert next_run(store) == ("none", "")


@pytest.mark.parametrize(("choice", "kind"), [("browser", "phone"), (None, "none"), ("film.mp4", "camera")])
def test_a_phone_or_no_camera_is_remembered_but_not_a_recording(store, plugged_in, choice, kind):
    Service(store).sources.choose(choice)
    assert next_run(store)[0] == kind


def test_the_demo_borrows_the_screen_and_is_kept_only_once(store):
    service = Service(store)
    service.sources.use_once("browser")
    for _ in range(2):
        service.games.start_demo()
    assert (service.snapshot().demo, service.snapshot().camera.kind) == (True, "recording")
    service.games.put_away()
    assert (service.snapshot().camera.kind, store.log.count(), service.archive.last_header()) == ("phone", 1, None)
