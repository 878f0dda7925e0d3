import pytest

from tests.support.dashboard import Dashboard


@pytest.fixture(autouse=True)
def no_webcams(monkeypatch):
    """A test never opens the camera of the computer that runs it."""
    for module in ("companion.camera.feed", "companion.web.pages.camera", "companion.web.pages.start"):
        monkeypatch.setattr(f"{module}.list_cameras", lambda: ())


@pytest.fixture
def dashboard(tmp_path):
    with Dashboard(tmp_path / "data") as dashboard:
        yield dashboard
