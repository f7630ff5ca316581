"""What the mock camera and microphones share: when they sense, and what they need not work out again."""

from abc import ABC, abstractmethod
from math import inf
from typing import Any

from companion.devices.driver import Driver, Surroundings
from companion.devices.mock.room import Figure, Room

FRAME_RATE = 10


class RoomSensor(Driver, ABC):
    """Senses ten times a second, on one grid so that the brain wakes once. It sleeps in an empty room."""

    is_mock = senses_world = True

    def __init__(self, name: str, options: Any, surroundings: Surroundings) -> None:
        super().__init__(name, options, surroundings)
        self.options = options
        self.room = self.world.part(Room)
        self.stand = self.room.stand(self.launch.profile.name)
        self._changes, self._restless = -1, False
        self._due = self._soonest = 0.0

    @abstractmethod
    def survey(self, figures: list[Figure]) -> None:
        """Work out what holds until the room changes."""

    @abstractmethod
    def sense(self, now: float) -> float:
        """Report one frame. Returns until when it has nothing more to report, if the room stays as it is."""

    def step(self, now: float) -> float:
        changed = self._changes != self.room.changes
        if changed:
            self._due = min(self._due, self._frame_from(now))
        if now >= self._due:
            if changed or self._restless:
                self._changes = self.room.changes
                self._restless = any(each.moving for each in self.room.present.values())
                self.survey(self.room.figures(self.stand, now))
            self._soonest = now + 1e-6
            self._due = self._frame_from(self.sense(now))
        return self._due

    def _frame_from(self, time: float) -> float:
        if (time := max(time, self._soonest)) == inf:
            return inf
        nearest = round(time * FRAME_RATE)
        return (nearest + (nearest / FRAME_RATE < time)) / FRAME_RATE
