"""What the commands write: the table of `--choices`, and the check of any output's path."""

import csv
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from companion.config.writing import writing
from companion.problems import BadInput

FORMULA_STARTS = ("=", "+", "-", "@")


def check_writable(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Call before long work whose result goes to `path`."""
    with writing(path):
        if path.is_dir():
            raise BadInput.at(path, None, "is a folder. Give the name of a file.")
        if not path.parent.is_dir():
            raise BadInput.at(path, None, f"cannot be written: there is no folder {path.parent}.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise BadInput.at(path, None, "cannot be written: it or its folder is read-only.")
        if path.exists() and any(map(path.samefile, filter(os.path.exists, inputs))):
            raise BadInput.at(path, None, "is one of the files to be read. Write to another name or folder.")


def write_choices(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with writing(path), path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(header)
        table.writerows(map(as_cell, row) for row in rows)


def as_cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS) else value
