from companion.cli.study import Folder, Pseudonym


def command(folder: Folder, pseudonym: Pseudonym) -> None:
    """Delete a participant's recordings and answers for good, and the report, which holds them too."""
    from companion.studies.study.cohort import Study

    tables = Study(folder).forget(pseudonym)
    print(f"All that the study held of {pseudonym} is deleted. `companion study report` makes a new report.")
    for table in tables:
        print(f"Their answers came from {table}. Delete their rows there.")
    print("Any copies or backups are yours to clear.")
