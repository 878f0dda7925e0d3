import json
from pathlib import Path

import pytest

from companion.errors import BadInput
from companion.rules.encoding import STORED_EVENTS, STORED_MOVES, decode_event, decode_header, encode
from companion.rules.fold import fold
from companion.rules.report import report
from companion.rules.state import Game

SAMPLES = sorted((Path(__file__).parents[2] / "fixtures/formats").glob("events-*.json"))
KEPT = [log for sample in SAMPLES for log in json.loads(sample.read_text(encoding="utf-8"))]


@pytest.mark.parametrize("log", KEPT)
def test_a_kept_log_opens_and_is_written_the_same(log):
    header, events = decode_header(log["header"]), [decode_event(event) for event in log["events"]]
    assert report(fold(Game(header), events)) == {"provisional": False} | log["report"]
    assert (encode(header), [encode(event) for event in events]) == (log["header"], log["events"])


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
        decode_event(data)
