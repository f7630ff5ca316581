"""A pytest fixture that runs a companion on mock devices, in virtual time.

A test module asks for it with `pytest_plugins = ["companion.testing"]`.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from copy import deepcopy
from datetime import datetime
from pathlib import Path
from typing import Any

import pytest

from companion.assembly import assemble
from companion.assembly.reuse import reused
from companion.config.launch import Launch, parse_start
from companion.config.plugin import load_module
from companion.config.profile import load_profile
from companion.config.scenario import Rows
from companion.config.shipped import shipped
from companion.messages import Event
from companion.messages.events import Fault, Say
from companion.messages.motion import Position
from companion.simulation import Events
from companion.simulation.simulation import START, Simulation
from companion.tree import nodes_in

AFTERMATH_SECONDS = 30.0


class MockRobot:
    """Time passes only in `wait` and `play`."""

    def __init__(self, simulation: Simulation, folder: Path, *, allow_faults: bool) -> None:
        self.simulation = simulation
        self.events = Events()
        self._folder, self._allow_faults = folder, allow_faults
        self._positions: dict[str, Position] = {}

    def cue(self, sensor: str, value: object) -> None:
        """Set a mock sensor, as a scenario's row would."""
        self.simulation.cue(sensor, value)

    def wait(self, seconds: float) -> Events:
        """Let time pass, and give the events of that time."""
        __tracebackhide__ = True
        return self._keep(self.simulation.advance(self.now + seconds))

    def play(self, scenario: str | Path | Rows, *, then_wait: float = AFTERMATH_SECONDS) -> Events:
        """Play a scenario's file, or rows of (time, sensor, value), with times counted from now."""
        __tracebackhide__ = True
        source = self._folder / scenario if isinstance(scenario, str | Path) else scenario
        rows = [row._replace(time=self.now + row.time) for row in self.simulation.group.scenario(source)]
        return Events(self._keep(self.simulation.play(rows)) + self.wait(then_wait))

    @property
    def now(self) -> float:
        return self.simulation.now

    @property
    def expressions(self) -> list[str]:
        return [event.name for event in self.events.expressions]

    @property
    def said(self) -> list[str]:
        return [event.text for event in self.events if isinstance(event, Say)]

    @property
    def states(self) -> dict[str, str]:
        """The present state of each running state machine, by its name."""
        return self.simulation.brain.tree.states()

    @property
    def blackboard(self) -> dict[str, Any]:
        return self.simulation.brain.context.blackboard.values()

    @property
    def positions(self) -> dict[str, Position]:
        """Where each actuator is now."""
        self._positions |= self.simulation.rack.moved(self.now)
        return dict(self._positions)

    def _keep(self, happening: Iterable[Event]) -> Events:
        __tracebackhide__ = True
        events = Events(happening)
        self.events += events
        if not self._allow_faults and (faults := [each.reason for each in events if isinstance(each, Fault)]):
            pytest.fail("\n".join(faults))
        return events


class MockRobots:
    def __init__(self, folder: Path, scratch: pytest.TempPathFactory, running: ExitStack) -> None:
        self._folder, self._scratch, self._running = folder, scratch, running

    def __call__(
        self,
        profile: str | Path = "pet",
        *,
        tree: str | Path | None = None,
        nodes: Iterable[type | str] = (),
        settings: dict[str, object] | None = None,
        condition: str | None = None,
        robot: str | Path | None = None,
        seed: int = 0,
        start: datetime | str = START,
        allow_faults: bool = False,
    ) -> MockRobot:
        """Files are found beside the test. `tree` is a file, or the XML of one node with its children."""
        changes = deepcopy(settings or {})
        if tree is not None:
            changes["tree"] = str(self._tree_file(tree))
        source = profile if profile in shipped("profile") else self._folder / profile
        body = robot if robot is None or robot in shipped("robot") else self._folder / robot
        more: dict[str, type] = {}
        for each in nodes:
            if isinstance(each, type):
                more[each.__name__] = each
            else:
                more |= nodes_in(load_module(self._folder / each))
        assembly = reused(
            (repr([source, condition, changes, body]), *more.items()),
            lambda: assemble(load_profile(source, condition=condition, settings=changes, robot=body), more),
        )
        launch = Launch(assembly.profile, seed, parse_start(start, START.date()))
        simulation = self._running.enter_context(Simulation(launch, assembly))
        return MockRobot(simulation, self._folder, allow_faults=allow_faults)

    def _tree_file(self, tree: str | Path) -> Path:
        if isinstance(tree, Path) or "<" not in tree:
            return self._folder / tree
        if "<root" not in tree:
            tree = f'<root BTCPP_format="4"><BehaviorTree ID="Test">{tree}</BehaviorTree></root>'
        (path := self._scratch.mktemp("tree") / "tree.xml").write_text(tree, encoding="utf-8")
        return path


@pytest.fixture
def mock_robot(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[MockRobots]:
    """Call it with a profile, and perhaps a tree and nodes, for a robot that lives until the test ends."""
    with ExitStack() as running:
        yield MockRobots(request.path.parent, tmp_path_factory, running)
