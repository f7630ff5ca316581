"""A profile, checked as a whole: its tree against its body, and its settings against its faculties."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from companion.assembly.fitting import fit
from companion.brain.brain import ALWAYS, operator_inputs
from companion.brain.faculty import Faculty, faculties_for
from companion.config.profile import Outline, Profile
from companion.config.scenario import Cue, Cues, Rows, load_scenario
from companion.config.sensor import Sensor
from companion.config.settings import fields_of, to_plain
from companion.config.shipped import FOLDERS
from companion.devices.finding import driver_of
from companion.messages import descendants
from companion.nodes.catalogue import catalogue
from companion.problems import MOST_PROBLEMS, BadInput, Problem, collecting, suggest
from companion.tree import Blueprint, load_tree


@dataclass(frozen=True)
class Assembly:
    profile: Profile
    blueprint: Blueprint
    settings: dict[type[Faculty], Any]
    """Of each faculty that the tree uses."""
    cues: Cues

    def scenario(self, scenario: str | Path | Rows | None) -> Iterable[Cue]:
        """With None, the profile's example, if it has one that this body can play."""
        if scenario is None and self._moves_for_real():
            return []  # nobody asked for it, and made-up readings would set real motors going
        chosen = self.profile.outline.example if scenario is None else scenario
        try:
            return [] if chosen is None else load_scenario(chosen, self.cues)
        except BadInput:
            if scenario is None and self._body_changed_after_example():
                return []  # written for another body, whose mocks this one has replaced
            raise

    def _body_changed_after_example(self) -> bool:
        newest_first = (layer.data for layer in reversed(self.profile.document.layers))
        return "example" not in next(
            data for data in newest_first if data.keys() & {"example", "robot", "body"}
        )

    def _moves_for_real(self) -> bool:
        moving = (name for name, device in self.profile.robot.working.items() if device.actuators)
        return not all(driver_of(self.profile, name)[0].is_mock for name in moving)

    def resolved(self) -> dict[str, Any]:
        """Every setting in force, as the tables of a profile file."""
        outline = {key: value for key, value in to_plain(self.profile.outline).items() if value}
        outline.pop("conditions", None)
        tables = {kind.section: to_plain(settings) for kind, settings in self.settings.items()}
        return outline | {section: table for section, table in tables.items() if table}


def assemble(
    profile: Profile, more_nodes: Mapping[str, type] | None = None, *, drivers: bool = True
) -> Assembly:
    """Raises BadInput with every problem that it can find. Without `drivers`, none is loaded."""
    problems: list[Problem] = []
    with collecting(problems):
        blueprint = read_tree(profile, more_nodes=more_nodes)
    with collecting(problems):
        mocked = dict(_device_cues(profile)) if drivers else {}
    settings = _settings(profile, problems)
    if problems:
        raise BadInput(*problems)
    faculties = faculties_for(blueprint.node_types, ALWAYS)
    for kind in faculties:
        problems += kind.objections(profile.section(kind.section, kind.Settings), profile)
    if problems:
        raise BadInput(*problems)
    operated = {name: (sensor, None) for name, sensor in operator_inputs(profile.robot, faculties).items()}
    for kind in faculties:
        for name, values in kind.operator_values(settings[kind]).items():
            operated[name] = Sensor(kind.operator_inputs[name].kind, values), None
    cues = Cues(profile.name, {**mocked, **operated})
    return Assembly(profile, blueprint, {kind: settings[kind] for kind in faculties}, cues)


def read_tree(
    profile: Profile,
    path: Path | None = None,
    *,
    main: str | None = None,
    allow_unknown: bool = False,
    more_nodes: Mapping[str, type] | None = None,
) -> Blueprint:
    """The profile's tree, or another, checked against the profile's body and nodes."""
    nodes = {**catalogue(profile.node_sources), **(more_nodes or {})}
    return load_tree(
        path or profile.outline.tree,
        nodes,
        main=main,
        allow_unknown=allow_unknown,
        vocabulary=vocabulary(profile),
        provided_keys=faculty_keys,
        search=[FOLDERS["tree"]],
        fit=None if allow_unknown else partial(fit, profile),
    )


def faculty_keys(node_types: Iterable[type]) -> list[str]:
    """The blackboard entries that are written for a tree of these nodes."""
    return [key for kind in faculties_for(node_types, ALWAYS) for key in kind.writes]


def known_faculties() -> list[type[Faculty]]:
    return [kind for kind in descendants(Faculty) if hasattr(kind, "section")]


def vocabulary(profile: Profile) -> dict[str, set[str]]:
    robot, faculties = profile.robot, known_faculties()
    sensors = robot.sensors | operator_inputs(robot, faculties)
    words: dict[str, set[str]] = defaultdict(set)
    words["sensor"] = set(sensors)
    words["actuator"] = set(robot.actuators)
    words["expression"] = set(robot.expressions)
    words["posture"] = set(robot.postures)
    words["event"] = {*sensors, *(f"{name}={value}" for name in sensors for value in sensors[name].values)}
    for kind, settings in _settings(profile, []).items():
        words["event"].update(kind.raises)
        for subject, names in kind.vocabulary(settings).items():
            words[subject].update(names)
    return dict(words)


def _settings(profile: Profile, problems: list[Problem]) -> dict[type[Faculty], Any]:
    """Every table is checked, used or not: a branch cut from the tree leaves its settings valid."""
    faculties = known_faculties()
    known = {*fields_of(Outline), *(kind.section for kind in faculties)}
    within = {key: f"{kind.section}.{key}" for kind in faculties for key in fields_of(kind.Settings)}
    for name, value in profile.document.data.items():
        if name not in known and len(problems) < MOST_PROBLEMS:
            what = "table of settings" if isinstance(value, dict) else "setting"
            mend = f' Did you mean "{within[name]}"?' if name in within else suggest(name, known)
            message = f'no {what} is called "{name}".{mend}'
            problems.append(profile.document.problem((name,), message))
    settings: dict[type[Faculty], Any] = {}
    for kind in faculties:
        with collecting(problems if kind.section in profile.document.data else []):
            settings[kind] = profile.section(kind.section, kind.Settings)
    return settings


def _device_cues(profile: Profile) -> Iterator[tuple[str, tuple[Sensor, str | None]]]:
    for name, device in profile.robot.working.items():
        driver, _ = driver_of(profile, name)
        if driver.stand_in:
            continue  # its cues are for its stand-in
        own = {sensor: kind for sensor, kind in device.sensors.items() if driver.is_mock and kind.is_typable}
        for pattern, kind in (own if device.cues is None else device.cues).items():
            yield pattern, (kind, name)
