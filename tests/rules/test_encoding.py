import json
from pathlib import Path

import numpy as np
import pytest

from companion.errors import BadInput
from companion.rules.encoding import STORED_EVENTS, STORED_MOVES, decode, encode
from companion.rules.events import Entered, Entry, Event
from companion.rules.fold import fold
from companion.rules.header import Header
from companion.rules.moves import Draw
from companion.rules.report import report
from companion.rules.state import Game

SAMPLES = sorted((Path(__file__).parents[2] / "fixtures/formats").glob("events-*.json"))
KEPT = [log for sample in SAMPLES for log in json.loads(sample.read_text(encoding="utf-8"))]


@pytest.mark.parametrize("log", KEPT)
def test_a_kept_log_opens_and_is_written_the_same(log):
    header, events = decode(log["header"], Header), [decode(event, Event) for event in log["events"]]
    assert report(fold(Game(header), events)) == {"provisional": False} | log["report"]
    assert json.dumps([encode(header), *map(encode, events)]) == json.dumps([log["header"], *log["events"]])


def test_numpys_numbers_are_stored_as_plain_ones():
    seen = Entered(Entry("e1", Draw(), at=np.float32(1.5), doubted=np.True_))
    assert decode(json.loads(json.dumps(encode(seen))), Event) == seen


def test_the_kept_logs_hold_every_kind_of_event_and_move():
    events = [event for log in KEPT for event in log["events"]]
    assert {event["type"] for event in events} == set(STORED_EVENTS)
    assert {event["entry"]["move"]["type"] for event in events if "entry" in event} == set(STORED_MOVES)


@pytest.mark.parametrize(
    "data",
    [
        None,
        {"type": ["undone"]},
        {"type": "invented"},
        {"type": "removed"},
        {"type": "removed", "id": 3},
        {"type": "undone", "extra": 1},
        {"type": "undone", "at": float("nan")},
        {"type": "undone", "source": "oracle"},
        {"type": "entered", "entry": {"id": "e1", "move": {"type": "pile", "count": True}}},
        {"type": "entered", "entry": {"id": "e1", "move": {"type": "count", "hands": [["Ida"]]}}},
    ],
)
def test_data_of_the_wrong_shape_is_bad_input(data):
    with pytest.raises(BadInput, match="bad_json"):
        decode(data, Event)
