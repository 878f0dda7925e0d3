import pytest

from companion.store import Store


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "données du jeu") as opened:
        yield opened
