"""Steering along a route."""

import cmath
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from companion.models.navigation.chassis import Chassis
from companion.models.navigation.floor import Floor
from companion.models.navigation.geometry import Point, Points, Pose, spaced, wrap

SPACING = 0.05  # metres between the points of a route
SKIPPED = 10  # points, at most, in one step
NEAR_ENOUGH, STRAIGHT_ENOUGH = 0.06, 0.06  # metres and radians from the goal
REACTION = 0.5  # seconds allowed between seeing and acting
TURN_ON_THE_SPOT = 0.5  # radians off course
WATCHED = 3.0  # metres of route checked for obstacles
STAND_OFF = 0.4  # metres before a blocked point at which to wait
SKIN = 0.025  # metres beyond the body that no echo may enter
SWERVES = (0.0, *(side * step * 0.1 for step in range(1, 10) for side in (1, -1)))


class Velocity(NamedTuple):
    linear: float = 0.0
    angular: float = 0.0


STILL = Velocity()


class Follower:
    """Heads for a point a little further along the route, then turns to the goal's heading.

    The last word on speed goes to the echoes in the robot's own frame, which no error of position can shift.
    """

    def __init__(self, floor: Floor, chassis: Chassis, corners: Sequence[Point], heading: float) -> None:
        self.floor, self.chassis, self.heading = floor, chassis, heading
        self.route = np.concatenate([corners[:1], *(spaced(*leg, SPACING) for leg in pairwise(corners))])
        self.points: list[Point] = self.route.tolist()
        self.passed = 0
        self.in_place = False
        self.arrived = False

    def clear_for(self, pose: Pose, obstacles: Points) -> float:
        """Metres of route before it comes too near an obstacle; infinite if it does not soon."""
        if not len(obstacles) or self.in_place:
            return math.inf
        distances = abs(obstacles - pose.point)
        near = obstacles[distances < WATCHED + self.chassis.berth]
        ahead = self.route[self.passed : self.passed + int(WATCHED / SPACING)]
        # A little less than the planner leaves, or the noise of each scan would call for a new plan.
        least = max(min(self.chassis.berth, float(distances.min())) - 0.08, self.chassis.radius - 0.05)
        tight = np.flatnonzero((abs(ahead[:, None] - near) < least).any(axis=1))
        return float(tight[0] * SPACING) if len(tight) else math.inf

    def steer(self, pose: Pose, echoes: Points | None, clear_for: float) -> Velocity:
        here, points, chassis = pose.point, self.points, self.chassis
        last = len(points) - 1
        # The nearest of the next few points: the very next may lie behind, where a route starts with a hook.
        distances = [abs(point - here) for point in points[self.passed : self.passed + SKIPPED]]
        self.passed += distances.index(min(distances))
        left = max(abs(points[last] - here), (last - self.passed) * SPACING)
        self.in_place = self.in_place or abs(points[last] - here) < NEAR_ENOUGH
        if self.in_place:
            error = wrap(self.heading - pose.heading)
            self.arrived = abs(error) < STRAIGHT_ENOUGH
            return STILL if self.arrived else Velocity(0.0, self._turn(error))

        # Looking far ahead is smooth but cuts corners, so look only as far as there is room for.
        further = points[min(self.passed + 6, last)]
        room = min(self.floor.clearance_at(here), self.floor.clearance_at(further)) - chassis.radius
        look = min(max(3 * room, 0.2), 0.5)
        target = points[min(self.passed + round(look / SPACING), last)]
        error = cmath.phase((target - here) / pose.facing)
        free = min(left, clear_for - STAND_OFF)
        if echoes is not None and abs(error) < math.pi / 2:
            error, open_ahead = self._swerve(echoes, error, min(look, left))
            free = min(free, open_ahead)
        speed = min(chassis.speed, _braking(free, chassis.acceleration))
        return Velocity(speed * max(1 - (error / TURN_ON_THE_SPOT) ** 2, 0.0), self._turn(error))

    def _swerve(self, echoes: Points, bearing: float, distance: float) -> tuple[float, float]:
        """The nearest bearing that is open for a distance, and how far the way straight ahead is open."""
        chassis = self.chassis
        stopping = chassis.speed * (REACTION + chassis.speed / chassis.acceleration)
        near: list[Point] = echoes[abs(echoes) < chassis.radius + SKIN + max(distance, stopping)].tolist()
        lanes = (bearing + swerve for swerve in SWERVES)
        lane = next((each for each in lanes if self._open_for(near, each) >= distance), bearing)
        return lane, self._open_for(near, 0.0)

    def _open_for(self, echoes: list[Point], bearing: float) -> float:
        """How far the body could go along a bearing before it touched an echo.

        Few echoes are near and the first lane is mostly open, so plain numbers are quicker than numpy.
        """
        half_width, turn, least = self.chassis.radius + SKIN, cmath.rect(1, -bearing), math.inf
        for echo in echoes:
            turned = echo * turn
            if -half_width < turned.imag < half_width and turned.real > 0:
                least = min(least, turned.real - math.sqrt(half_width**2 - turned.imag**2))
        return least

    def _turn(self, error: float) -> float:
        rate = min(self.chassis.turn_rate, _braking(abs(error), self.chassis.turn_acceleration))
        return math.copysign(rate, error)


def _braking(distance: float, deceleration: float) -> float:
    """The greatest speed from which one can react, and then stop, within a distance."""
    lag = deceleration * REACTION
    return math.sqrt(lag * lag + 2 * deceleration * max(distance, 0.0)) - lag
