"""For tests of programs and threads that run beside the test."""

import sys
import time

import pytest

from companion.cli import main


def wait_for(condition, seconds=30):
    """Gives the condition's value once it is true. The limit is only there to end a test that has failed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def command(monkeypatch, capsys, *arguments):
    """Runs `companion` in this process, and gives its exit status, its output and its errors."""
    monkeypatch.setattr(sys, "argv", ["companion", *map(str, arguments)])
    with pytest.raises(SystemExit) as ended:
        main()
    return ended.value.code or 0, *capsys.readouterr()


def refusal(monkeypatch, capsys, *arguments):
    """The one line with which `companion` turns down bad input."""
    status, output, errors = command(monkeypatch, capsys, *arguments)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    return errors
