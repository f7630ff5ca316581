from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from companion.problems import BadInput


def command(
    papers: Annotated[
        list[str] | None,
        Argument(metavar="[PAPER]...", help="attention, preferences, gaze or selection, or a part of one."),
    ] = None,
    data: Annotated[
        Path | None, Option(metavar="DIR", envvar="COMPANION_DATA", help="The folder of public data.")
    ] = None,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write to.")] = Path("reproduction"),
    quick: Annotated[
        bool, Option("--quick", help="Only try that it all runs; the figures mean nothing.")
    ] = False,
    listed: Annotated[bool, Option("--list", help="Only say what each part needs.")] = False,
) -> None:
    """Rebuild the papers' tables and figures: as published, by our condition, and by our default."""
    from companion.studies.papers import reproduction

    parts = reproduction.parts_of(papers or ())
    if data and not data.is_dir():
        raise BadInput.at(data, None, "is no folder. docs/data.md says what the folder of public data holds.")
    if listed:
        for name, part in parts.items():
            needs = (
                ", ".join([*part.data, *(f'the extra "{extra}"' for extra in part.extras)]) or "nothing more"
            )
            print(f"{name:22}needs {needs}{' (not all here)' if reproduction.lacking(part, data) else ''}")
        return
    for _, tables in reproduction.reproduce(parts, data, out, quick=quick, echo=partial(print, flush=True)):
        if isinstance(tables, str):
            print(f"{tables} See --data and docs/data.md.\n", flush=True)
    if quick:
        print(reproduction.QUICK)
    print(out / reproduction.PAGE, out / reproduction.TABLE, sep="\n")
