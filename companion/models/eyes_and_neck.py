"""How a head looks at something: the eyes jump, the neck follows, and the eyes turn back as it does.

A look becomes keyframes for ordinary position actuators, in degrees, so every driver can play it.
"""

from collections import deque
from collections.abc import Iterator, Mapping
from math import ceil, copysign
from typing import Annotated

from msgspec import Meta, Struct, structs

from companion.messages.motion import Play
from companion.models.angles import wrap
from companion.models.motion import SMOOTHSTEP_PEAK, Motion

KEY_S = 0.04
FRAME_MARGIN = 7.0  # degrees from the edge of the picture, since people sway
BEHIND = 160.0
STEADY = 1.5  # degrees of the tracker's noise that the eyes do not chase


class Movement(Struct, frozen=True):
    """Limits of angle and speed are the actuators' own, in the robot file."""

    eyes_alone: Annotated[float, Meta(ge=0, le=90)] = 10.0
    """The neck stays still for a move under this many degrees."""
    most_lean: Annotated[float, Meta(ge=0, le=45)] = 15.0
    """The neck may point this many degrees beside a person, if that keeps others in the camera's view."""
    eyes_lead_s: Annotated[float, Meta(ge=0, le=2)] = 0.08
    """The eyes' head start."""
    shortest_turn_s: Annotated[float, Meta(ge=0, le=5)] = 0.35
    """Even a small turn of the neck takes this long."""


class Axis:
    """Pan or tilt. Either joint may be missing. The gaze is the sum of their angles."""

    def __init__(self, name: str, joints: Mapping[str, Motion], settings: Movement) -> None:
        self.name, self.settings = name, settings
        self.neck, self.eye = joints.get(f"neck_{name}"), joints.get(f"eye_{name}")
        self.target: float | None = None
        self.goal = self.arrives = self._weighed = 0.0
        self._path: deque[tuple[float, float]] = deque()  # where the neck will be, and when

    def forget(self) -> None:
        """Something else has moved the joints."""
        self.target = None
        self._path.clear()

    def rests_on(self, target: float) -> bool:
        return self.target is not None and abs(target - self.target) < STEADY

    def aim(self, now: float, target: float, eyes_only: bool, lean: float) -> Iterator[tuple[str, Play]]:
        while self._path and self._path[0][0] <= now:
            self._path.popleft()
        neck, afresh = angle(self.neck, now), self.target is None
        if afresh:
            self.goal = neck
        goal = _within(self.neck, facing := target + lean)
        beyond_eyes = abs(target - self.goal - _within(self.eye, target - self.goal)) >= STEADY
        moves = abs(goal - self.goal)
        if eyes_only and self.eye:
            turns = False
        elif beyond_eyes:
            turns = moves >= STEADY
        elif turns := afresh or abs(facing - self._weighed) >= 3 * STEADY:  # not again for the same person
            turns, self._weighed = moves >= max(self.settings.eyes_alone, STEADY), facing
        self.target = target
        if self.neck and (turns or afresh):
            yield f"neck_{self.name}", self._turn(now, self.neck, neck, goal if turns else neck)
        if self.eye:
            jump = _within(self.eye, target - neck)
            jump_s = SMOOTHSTEP_PEAK * abs(jump - angle(self.eye, now)) / self.eye.actuator.speed
            back = [(time - now, _within(self.eye, target - then)) for time, then in self._path]
            back = [key for key in back[:-1] if key[0] > jump_s] + back[-1:]
            yield f"eye_{self.name}", Play(((jump_s, jump), *back))

    def _turn(self, now: float, joint: Motion, here: float, goal: float) -> Play:
        lead = self.settings.eyes_lead_s if self.eye and not self._path else 0.0
        seconds = max(
            self.settings.shortest_turn_s, SMOOTHSTEP_PEAK * abs(goal - here) / joint.actuator.speed
        )
        seconds = 0.0 if goal == here else lead + seconds
        order = Play(((min(lead, seconds), here), (seconds, goal)))
        rehearsal = Motion(structs.replace(joint.actuator, rest=_within(joint, here)), joint.random)
        rehearsal.play(now, order)
        times = [now + key * KEY_S for key in range(1, ceil(seconds / KEY_S) + 1)]
        self._path = deque((time, angle(rehearsal, time)) for time in times)
        self.goal, self.arrives, self._weighed = goal, now + seconds, goal
        return order


class EyesAndNeck:
    """`joints` are by actuator name. Their owner makes them obey the orders that are really sent."""

    def __init__(self, joints: Mapping[str, Motion], settings: Movement) -> None:
        self.pan, self.tilt = Axis("pan", joints, settings), Axis("tilt", joints, settings)

    def aim(
        self, now: float, bearing: float, elevation: float, eyes_only: bool = False, lean: float = 0.0
    ) -> list[tuple[Axis, str, Play]]:
        """The orders, if any are needed, each with its axis and actuator."""
        bearing = wrap(bearing)
        if abs(bearing) > BEHIND and abs(self.pan.goal) > 90:  # noise must not swing the head right round
            bearing = copysign(bearing, self.pan.goal)
        return [
            (axis, *order)
            for axis, target, by in ((self.pan, bearing, lean), (self.tilt, elevation, 0.0))
            if not axis.rests_on(target)
            for order in axis.aim(now, target, eyes_only, by)
        ]

    def lean(self, others: Mapping[float, float], width: float) -> float:
        """How far beside a person the neck should point, for a camera of this width to show the most others.

        `others` maps their bearings from that person to how much each matters. The eyes make up the lean.
        """
        reach = min(self.pan.settings.most_lean, max(self.pan.eye.actuator.range) / 2) if self.pan.eye else 0
        half = width / 2 - FRAME_MARGIN
        needed = (copysign(abs(off) - half, off) for off in others if half < abs(off) <= half + reach)

        def worth(lean: float) -> tuple[float, float]:
            return sum(weight for off, weight in others.items() if abs(off - lean) <= half + 1e-6), -abs(lean)

        return max((0.0, *needed), key=worth)

    def forget(self) -> None:
        self.pan.forget()
        self.tilt.forget()

    @property
    def arrives(self) -> float:
        """When the neck's latest turn ends."""
        return max(self.pan.arrives, self.tilt.arrives)


def angle(joint: Motion | None, now: float) -> float:
    return float(joint.position(now)) if joint else 0.0


def _within(joint: Motion | None, wanted: float) -> float:
    low, high = joint.actuator.range if joint else (0.0, 0.0)
    return low if wanted < low else high if wanted > high else wanted
