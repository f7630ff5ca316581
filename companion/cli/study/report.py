import sys

from companion.cli.study import Folder


def command(folder: Folder) -> None:
    """Write the report and its tables, in the study's folder `report`."""
    from companion.studies.report import PAGE
    from companion.studies.study.cohort import Study
    from companion.studies.study.results import report_study

    study = Study(folder)
    for flaw in report_study(study):
        print(f"warning: {flaw}", file=sys.stderr)
    print(study.report / PAGE)
