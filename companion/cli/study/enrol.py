import sys
from typing import Annotated

from typer import Option

from companion.cli.study import Folder


def command(
    folder: Folder, count: Annotated[int, Option(min=1, max=1000, metavar="N", help="How many.")] = 1
) -> None:
    """Give a new participant a pseudonym, which is printed, and a counterbalanced order."""
    from companion.studies.study.cohort import Study
    from companion.studies.study.design import check_runnable

    study = Study(folder)
    check_runnable(study.design, study.file)
    for person in study.enrol(count):
        print(person.pseudonym, flush=True)
        print(f"  meets {', then '.join(person.card.order)}", file=sys.stderr)
