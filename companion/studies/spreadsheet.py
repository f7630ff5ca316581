"""Writes results so that a spreadsheet runs none of their text, and so that no file of the user's is lost."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

import msgspec

from companion.config.writing import drafting, writing
from companion.evaluation.outputs import as_cell
from companion.problems import BadInput
from companion.studies.measures import Row


def cell(value: object) -> object:
    if isinstance(value, bool):
        return int(value)
    if value is None or isinstance(value, int | float):
        return value
    return as_cell(value if isinstance(value, str) else msgspec.json.encode(value).decode())


def check_replaceable(path: Path, beginning: str) -> None:
    """An earlier result, known by its `beginning`, may be written over. Anything else may not."""
    found = ""
    with (
        writing(path),
        suppress(FileNotFoundError),
        path.open(encoding="utf-8-sig", errors="replace") as file,
    ):
        found = file.read(len(beginning))
    if found and found != beginning:
        raise BadInput.at(
            path, None, "exists, and is not an earlier result of this command. Write elsewhere."
        )


@contextmanager
def replacing(path: Path, beginning: str = "") -> Iterator[TextIO]:
    """The old file stays until the new one is whole."""
    check_replaceable(path, beginning)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    with drafting(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file


@contextmanager
def table_at(path: Path, columns: Sequence[str]) -> Iterator[Callable[[Iterable[object]], None]]:
    with replacing(path, f"{','.join(columns[:2])},") as file:
        writer = csv.writer(file)

        def write(row: Iterable[object]) -> None:
            writer.writerow(map(cell, row))

        write(columns)
        yield write


def write_rows(path: Path, rows: Sequence[Row]) -> None:
    with table_at(path, list(rows[0])) as write:
        for row in rows:
            write(row.values())
