"""What the default method does whatever its network thinks: stay calm, heed a speaker, include listeners."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct

from companion.models.gaze.history import PERIOD_S

# Each rule outbids all those before it together, and any score.
HEARING_OUT, GLANCE, CLAIM = 4, 8, 16
HALF_TICK_S = PERIOD_S / 2


class Standing(Struct):
    """How a person has been treated. Times are in seconds."""

    spoke: float  # counts down from their last word
    acknowledged: float  # 1 once looked at in their present turn
    familiar: float  # 1 once looked at while speaking, until `spoke` runs out
    unheeded: float
    hearing_out: float
    ignored: float
    dwell: float
    glance: float
    # These two belong to the room. Everyone carries a copy, so they last while anybody stays.
    robot_spoke: float
    switches_owed: float


MEMORY = len(Standing.__struct_fields__)


@dataclass(frozen=True)
class Manners:
    switching_cost: float = 0.05  # by how much another's chance must exceed that of the person looked at
    switches_per_minute: float = 7.0  # each switch beyond this rate raises the cost
    cost_per_switch: float = 0.01

    new_speaker_s: float = 0.6
    same_speaker_s: float = 2.0
    turn_gap_s: float = 2.0
    pause_s: float = 0.4
    talked_over_s: float = 0.8

    monologue_s: float = 60.0
    glance_s: float = 1.0
    between_glances_s: float = 12.0
    longest_stare_s: float = 90.0

    def overrule(
        self, people: Sequence[Standing], speaking: Sequence[bool], robot: bool, chosen: Standing | None
    ) -> list[float]:
        """Brings each standing up to date, and gives what to add to each score. `robot` is whether it speaks.

        Plain floats: for a roomful of people, numpy's overhead is many times the arithmetic.
        """
        robot_spoke = self.monologue_s if robot else max([each.robot_spoke for each in people]) - PERIOD_S
        owed = max([each.switches_owed for each in people]) + (chosen is not None and chosen.dwell == 0)
        owed = max(owed - self.switches_per_minute * PERIOD_S / 60, 0)
        in_glance = max([each.glance for each in people]) > HALF_TICK_S
        one_speaks, voices, heeding = not robot and sum(speaking) == 1, int(robot_spoke > 0), False
        for person, speaks in zip(people, speaking, strict=True):
            person.robot_spoke, person.switches_owed = robot_spoke, owed
            self._pass_time(person, speaks, person is chosen, speaks and one_speaks, in_glance)
            voices += person.spoke > 0
            heeding |= person is chosen and speaks and person.hearing_out > HALF_TICK_S

        # In a monologue, glance at whoever has been ignored for longest.
        stare, longest = chosen.dwell if chosen else 0, max([each.ignored for each in people])
        overdue = voices <= 1 and stare > self.between_glances_s and longest > self.monologue_s
        glance_due = overdue or stare > self.longest_stare_s

        cost, bonuses = min(self.switching_cost + self.cost_per_switch * owed, 1), []
        for person in people:
            bonus = cost * (person is chosen) + HEARING_OUT * (person.hearing_out > HALF_TICK_S)
            if glance_due and person.ignored == longest and person is not chosen:
                person.glance = self.glance_s
            # A speaker who is not looked at claims the head, and keeps it while they have the floor.
            patience = self.same_speaker_s if person.acknowledged else self.new_speaker_s
            if person.unheeded > patience - HALF_TICK_S and not heeding:
                person.hearing_out, bonus = self.talked_over_s, bonus + CLAIM
            bonuses.append(bonus + GLANCE * (person.glance > HALF_TICK_S))
        return bonuses

    def _pass_time(
        self, person: Standing, speaks: bool, looked_at: bool, has_floor: bool, in_glance: bool
    ) -> None:
        """`spoke`, `robot_spoke`, `hearing_out` and `glance` count down, and are over at 0 or below."""
        person.spoke = self.monologue_s if speaks else person.spoke - PERIOD_S
        if looked_at:
            person.dwell, person.glance, person.ignored = person.dwell + PERIOD_S, person.glance - PERIOD_S, 0
        else:
            person.dwell, person.glance, person.ignored = 0, 0, person.ignored + PERIOD_S
        quiet, heeded = self.monologue_s - person.spoke + HALF_TICK_S, speaks and looked_at
        person.acknowledged = heeded or (person.acknowledged and quiet < self.turn_gap_s)
        person.familiar = heeded or (person.familiar and person.spoke > 0)
        if quiet >= self.pause_s or not (looked_at or in_glance):
            person.hearing_out = 0
        elif speaks and not has_floor:
            person.hearing_out -= PERIOD_S
        # Talk over somebody else is mostly "yeah" and laughter, unless these are the person's first words.
        waits = speaks and not looked_at and (has_floor or not person.familiar)
        person.unheeded = person.unheeded + PERIOD_S if waits else 0
