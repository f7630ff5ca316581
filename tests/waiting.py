"""For tests in real time."""

import time

PATIENCE = 60


def wait_until(condition, patience=PATIENCE, *, or_fail=True):
    deadline = time.monotonic() + patience
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert result or not or_fail
    return result
