import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    recordings: Annotated[
        list[Path], Argument(metavar="RECORDING...", help="Files from --record, or folders.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write to.")] = Path("report"),
) -> None:
    """Write a page of plots and comparisons, events.csv and sessions.csv."""
    from companion.studies.report import FILES
    from companion.studies.report.writing import write_report
    from companion.terminal.lines import printable

    for flaw in write_report(recordings, out):
        print(printable(f"warning: {flaw}"), file=sys.stderr)
    print(*(out / name for name in FILES), sep="\n")
