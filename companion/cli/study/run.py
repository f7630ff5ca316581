import sys
from typing import Annotated

from typer import Option

from companion.cli import options, run, simulate
from companion.cli.study import Folder, Pseudonym
from companion.problems import BadInput, suggest


def command(
    folder: Folder,
    pseudonym: Pseudonym,
    simulated: Annotated[
        bool, Option("--simulate", help="Rehearse all that are left, in virtual time.")
    ] = False,
    again: Annotated[
        int | None,
        Option(metavar="SESSION", min=1, help="Set this session's recording aside, and repeat it."),
    ] = None,
    scenario: options.Scenario = None,
    duration: options.Duration = None,
    json: options.Json = False,
    voice: options.Voice = False,
    port: options.Port = 0,
    host: options.Host = "127.0.0.1",
) -> None:
    """Run and record a participant's next session, with a robot that remembers nothing.

    After a crash, the same command begins that session again, and keeps the broken recording aside.
    """
    import secrets
    from contextlib import chdir
    from functools import partial

    from companion.studies.study.cohort import Study

    study = Study(folder)
    design, person = study.design, study.participant(pseudonym)
    played = scenario.absolute() if scenario else (simulated and design.rehearsal) or design.scenario
    live = partial(run.command, voice=voice, port=port, host=host, no_example=True)
    with study.holding(person.pseudonym), chdir(study.file.parent):
        if again and again not in person.done:
            raise BadInput.at("--again", None, f"{person.pseudonym} has not finished a session {again}.")
        if simulated in person.real_time:
            was = "has had a real session" if simulated else "belongs to the rehearsal"
            raise BadInput.at(person.pseudonym, None, f"{was}, and the two never mix. Enrol another.")
        if again:
            person.set_aside(person.recording(again))
        if person.next_session is None:
            raise BadInput.at(
                person.pseudonym, None, "has finished. To repeat a session, give --again SESSION."
            )
        while number := again or person.next_session:
            if (name := person.card.order[number - 1]) not in design.conditions:
                message = f'{person.pseudonym} was enrolled for "{name}", which is gone.'
                raise BadInput.at(study.file, None, message + suggest(name, design.conditions))
            arm = design.conditions[name]
            print(f"{person.pseudonym}: session {number} of {len(person.card.order)}.", file=sys.stderr)
            with person.session(number) as (recording, memory):
                (simulate.command if simulated else live)(
                    [arm.profile or design.profile],
                    scenario=played,
                    duration=design.duration if duration is None else duration,
                    condition=arm.condition,
                    settings=list(arm.set),
                    robot=design.robot,
                    seed=secrets.randbits(32) if design.seed is None else design.seed,
                    start=design.start,
                    record=recording,
                    labels=[f"participant={person.pseudonym}", f"condition={name}", f"session={number}"],
                    until=design.until,
                    json=json,
                    state_dir=memory,
                )
            print(f"Kept as {person.recording(number)}", file=sys.stderr)
            if again or not simulated:
                break
