"""The table of `--trace-actuators`."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from companion.config.writing import writing
from companion.problems import BadInput, CouldNotRun

if TYPE_CHECKING:
    from companion.simulation.simulation import OnMove

NEVER_A_TRACE = (".toml", ".xml", ".py", ".sqlite", ".mcap", ".npz")


@contextmanager
def actuator_trace(
    path: Path | None, scenario: Path | None, record: Path | None
) -> Iterator["OnMove | None"]:
    """A function that writes movements to `path`, if there is one."""
    if path is None:
        yield None
        return
    if scenario and path.exists() and path.samefile(scenario):
        raise BadInput.at(path, None, "is the scenario, which the trace would overwrite.")
    if path.is_file() and path.suffix.lower() in NEVER_A_TRACE:
        raise BadInput.at(path, None, "would be lost under the trace. Name a new file, such as moves.csv.")
    if record and path.resolve() == record.resolve():
        raise BadInput.at(path, None, "cannot be both the recording and the trace.")
    with writing(path):
        file = path.open("w", newline="", encoding="utf-8")
    writer = csv.writer(file, lineterminator="\n")

    def attempt(write: Callable[..., object], *rows: object) -> None:
        try:
            write(*rows)
        except OSError as error:
            raise CouldNotRun(f"{path}: cannot be written: {error.strerror}.") from None

    try:
        writer.writerow(["time", "actuator", "value"])
        yield lambda now, moved: attempt(writer.writerows, [(round(now, 4), *each) for each in moved.items()])
    finally:
        attempt(file.close)
