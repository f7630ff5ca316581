"""Finds the drivers that a robot file names, and runs a group of them."""

import inspect
import math
import pkgutil
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from companion.config.document import Document, Keys
from companion.config.launch import Launch
from companion.config.plugin import load_module
from companion.config.robot import Robot
from companion.config.settings import convert, fields_of, find_file
from companion.devices.driver import Driver, Surroundings
from companion.devices.silence import timed
from companion.messages import Command, Event, Reading
from companion.messages.motion import Halt, Position
from companion.problems import BadInput, suggest

SHIPPED = Path(__file__).parent
SAMPLE_PERIOD = 0.02


def _drivers_in(module: ModuleType) -> list[type[Driver]]:
    return [
        kind
        for kind in vars(module).values()
        if isinstance(kind, type) and Driver in kind.__mro__[1:] and kind.__module__ == module.__name__
    ]


def shipped_drivers() -> dict[str, type[Driver]]:
    """By the names that robot files give them."""
    found = {}
    for module in pkgutil.walk_packages([str(SHIPPED)], f"{__package__}."):
        with suppress(ImportError, OSError, BadInput):  # a driver's helper may need an extra to be imported
            for driver in _drivers_in(import_module(module.name)):
                if not inspect.isabstract(driver):
                    found[module.name.removeprefix(f"{__package__}.")] = driver
    return found


def find_driver(robot: Robot, document: Document, device: str) -> tuple[type[Driver], Any]:
    """A device's driver, or its stand-in if the robot file asks for that, and the options for it."""
    table, keys = robot.devices[device], ("devices", device)
    driver = _driver_called(table.driver, document, (*keys, "driver"))
    options: Any = convert(document, (*keys, "options"), driver.Options)
    if objections := list(driver.objections(table, options)):
        raise BadInput(*(document.problem((*keys, *place), message) for place, message in objections))
    if driver.stand_in and (robot.mock if table.mock is None else table.mock):
        real, driver = driver, _driver_called(driver.stand_in, document, (*keys, "driver"))
        shared = fields_of(driver.Options).keys() & fields_of(real.Options).keys()
        options = driver.Options(**{name: getattr(options, name) for name in shared})
    elif table.mock and not driver.is_mock:
        raise document.mistake((*keys, "mock"), f'"{table.driver}" has no stand-in. Name another driver.')
    return driver, options


def import_own_drivers(robot: Robot, document: Document) -> None:
    """A user's driver may declare kinds of reading, which a process must know to receive them."""
    for name, device in robot.working.items():
        if not _is_shipped(device.driver):
            find_driver(robot, document, name)


def _is_shipped(driver: str) -> bool:
    return (SHIPPED / f"{driver.replace('.', '/')}.py").is_file()


def _driver_called(name: str, document: Document, keys: Keys) -> type[Driver]:
    """The one Driver that its module defines."""
    source: str | Path = name
    if name.endswith(".py"):
        source = find_file(document, keys, name)
    elif _is_shipped(name):
        source = f"{__package__}.{name}"
    elif not (name.partition(".")[0].isidentifier() and find_spec(name.partition(".")[0])):
        raise document.mistake(keys, f'no driver is called "{name}".{suggest(name, shipped_drivers())}')
    drivers = _drivers_in(load_module(source))
    if len(drivers) != 1:
        raise document.mistake(keys, f'"{name}" must define one subclass of Driver, not {len(drivers)}.')
    return drivers[0]


class Rack:
    """The drivers of one process, or all of them in a simulation."""

    def __init__(self, launch: Launch, devices: Iterable[str]) -> None:
        self._shared = Surroundings(launch)
        self._device_of = launch.profile.robot.device_of
        self._sampled: dict[str, Position] = {}
        self.drivers: dict[str, Driver] = {}
        document = launch.profile.robot_document
        found = {name: find_driver(launch.profile.robot, document, name) for name in devices}
        if not launch.real_time and (real := [name for name, (kind, _) in found.items() if kind.stand_in]):
            message = (
                f"a simulation opens no hardware and no network, and these are real: {', '.join(real)}. "
                "Use `companion run`, or add --set body.mock=true for stand-ins."
            )
            raise document.mistake(("devices", real[0], "driver"), message)
        with ExitStack() as opened:
            for name, (kind, options) in found.items():
                self.drivers[name] = driver = kind(name, options, self._shared)
                opened.callback(driver.close)
            self._closing = opened.pop_all()
        self._steps = {name: timed(driver) for name, driver in self.drivers.items()}
        self._due = dict.fromkeys(self.drivers, 0.0)
        self._sensing = [name for name, driver in self.drivers.items() if driver.senses_world]
        self.wake = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._closing:
            self.halt(self._shared.now)

    def joined(self, now: float) -> None:
        for name in self.drivers:
            self._rouse(name, now).joined(now)

    def feed(self, now: float, device: str, sensor: str, value: object) -> None:
        self._rouse(device, now).feed(now, sensor, value)
        for name in self._sensing:
            self._rouse(name, now)

    def command(self, now: float, command: Command) -> None:
        driver = self._rouse(self._device_of[command.to], now)
        if isinstance(command.order, Halt):
            driver.halt(now)
        else:
            driver.command(now, command.to, command.order)

    def halt(self, now: float) -> None:
        for name in self.drivers:
            self._rouse(name, now).halt(now)

    def step(self, now: float) -> tuple[list[Reading], list[Event]]:
        """Run the drivers that are due, and hand over all that they have to say."""
        shared = self._shared
        shared.now = now
        if now >= self.wake:
            wake = math.inf
            for name, due in self._due.items():
                if due <= now:
                    self._due[name] = due = self._steps[name](now)
                if due < wake:
                    wake = due
            self.wake = wake
        said = shared.readings, shared.events
        shared.readings, shared.events = [], []
        return said

    def positions(self, now: float) -> dict[str, Position]:
        return {
            name: exact if isinstance(exact, str) else round(exact, 4) + 0.0
            for driver in self.drivers.values()
            for name, exact in driver.positions(now).items()
        }

    def moved(self, now: float) -> dict[str, Position]:
        """The actuators that are not where they were at the last call."""
        changes = {name: at for name, at in self.positions(now).items() if self._sampled.get(name) != at}
        self._sampled |= changes
        return changes

    def scene(self, now: float) -> dict[str, Any]:
        return {key: value for driver in self.drivers.values() for key, value in driver.scene(now).items()}

    def _rouse(self, name: str, now: float) -> Driver:
        self._shared.now = self._due[name] = self.wake = now
        return self.drivers[name]
