import time


def wait_for(condition, seconds=30):
    """Gives the condition's value once it is true. The limit is only there to end a test that has failed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value
