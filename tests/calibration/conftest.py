import pytest

from vision.reading.reader import Reader


@pytest.fixture(scope="session")
def loaded_reader():
    return Reader()


@pytest.fixture
def reader(loaded_reader):
    loaded_reader.taught = None
    return loaded_reader
