"""Mock actuators whose neck carries the mock camera."""

from msgspec import Struct

from companion.devices.driver import Surroundings
from companion.devices.mock.actuators import MockActuators
from companion.devices.mock.room import Room


class NeckOptions(Struct, frozen=True):
    place: tuple[float, float] = (0.0, 0.0)
    """Where the robot stands in the room: metres forward and to the left of its origin."""
    heading: float = 0.0
    """Which way the body faces, in degrees anticlockwise."""


class MockNeck(MockActuators):
    Options = NeckOptions

    def __init__(self, name: str, options: NeckOptions, surroundings: Surroundings) -> None:
        super().__init__(name, options, surroundings)
        carry_camera(self, options)


def carry_camera(neck: MockActuators, options: NeckOptions) -> None:
    """Stands the robot in the mock room, whose camera then turns with these joints."""
    stand = neck.world.part(Room).stand(neck.launch.profile.name)
    stand.place, stand.heading, stand.joints = complex(*options.place), options.heading, neck.motions
