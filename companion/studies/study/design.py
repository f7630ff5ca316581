"""A study's file, and the orders in which its conditions are met."""

import re
from contextlib import chdir
from datetime import date
from pathlib import Path
from typing import Literal

from msgspec import Struct

from companion.assembly.group import assemble_group
from companion.config.awaited import matcher
from companion.config.document import Document, read_layer
from companion.config.launch import parse_start
from companion.config.settings import Positive, convert
from companion.problems import BadInput

FILE = "study.toml"
MOST_CONDITIONS = 12


class Arm(Struct, frozen=True):
    profile: str = ""
    """In place of the study's own."""
    condition: str | None = None
    """One of the profile's conditions."""
    set: tuple[str, ...] = ()
    """More settings, as `--set` takes them."""


class Scale(Struct, frozen=True):
    items: tuple[str, ...]
    """The questionnaire's columns, of which it is the mean."""
    range: tuple[float, float]
    """The least and the greatest answer."""
    reversed: tuple[str, ...] = ()
    """The items that count from the other end."""

    def __post_init__(self) -> None:
        if not self.items or not set(self.reversed) <= set(self.items):
            raise ValueError('"items" must name some columns, and among them all that are "reversed".')


class Design(Struct, frozen=True):
    format: int
    """The version of this file format: 1."""
    conditions: dict[str, Arm]
    """By name. The report compares each with the first."""
    title: str = "A study"
    """The report's heading."""
    profile: str = ""
    """A shipped profile's name, or a file."""
    robot: str | None = None
    """Another body, as `--robot` takes it."""
    design: Literal["within", "between"] = "within"
    """Whether each participant meets every condition, or only one."""
    duration: Positive | None = None
    """The most seconds that a session lasts."""
    until: str | None = None
    """The event that ends a session, as `--until` takes it."""
    seed: int | None = None
    """The same for every session. By default each draws its own."""
    start: str | None = None
    """The robot's time of day at the start of every session, as `--start` takes it."""
    scenario: Path | None = None
    """A scenario that plays in every session."""
    rehearsal: Path | None = None
    """The scenario of a mock participant, for `--simulate`."""
    scales: dict[str, Scale] = {}
    """The questionnaire's scores, by name."""

    def orders(self) -> list[tuple[str, ...]]:
        """Williams's square: each condition comes equally often in each place, and after each other one."""
        names = list(self.conditions)
        if self.design == "between":
            return [(name,) for name in names]
        count = len(names)
        first = [(place + 1) // 2 if place % 2 else -place // 2 for place in range(count)]
        rows = [tuple(names[(each + shift) % count] for each in first) for shift in range(count)]
        return list(dict.fromkeys(rows + [row[::-1] for row in rows] if count % 2 else rows))


def read_design(path: Path) -> Design:
    document = Document([read_layer(path)])
    design = convert(document, (), Design)
    if not 0 < len(design.conditions) <= MOST_CONDITIONS:
        raise document.mistake(("conditions",), f"a study has between 1 and {MOST_CONDITIONS} conditions.")
    folded = [name.casefold() for name in design.conditions]
    for name, arm in design.conditions.items():
        if not re.fullmatch(r"\w[\w -]{0,39}", name) or folded.count(name.casefold()) > 1:
            rule = (
                "up to 40 letters, digits, spaces and dashes, and differs from the others by more than case."
            )
            raise document.mistake(("conditions", name), f"a condition's name is {rule}")
        if not (arm.profile or design.profile):
            raise document.mistake(("conditions", name), 'name a "profile", here or for the whole study.')
    return design


def check_runnable(design: Design, path: Path) -> None:
    """So that a mistake in the last condition does not wait for a participant to find it."""
    for name, arm in design.conditions.items():
        try:
            with chdir(path.parent):
                profiles = [arm.profile or design.profile]
                group = assemble_group(
                    profiles, condition=arm.condition, settings=arm.set, robot=design.robot
                )
                matcher(design.until)
                for scenario in (design.scenario, design.rehearsal):
                    group.scenario(scenario or [])
                if design.start:
                    parse_start(design.start, date.today())
        except BadInput as error:
            here = Document([read_layer(path)]).problem(("conditions", name), f'"{name}" cannot be run:')
            raise BadInput(here, *error.problems) from None
