"""The default method: a small network guesses whom a person would look at, and manners have the last word."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import astuple

from companion.models.gaze import history, manners
from companion.models.gaze.method import Verdict
from companion.models.gaze.stimuli import Array, column, softmax

SHAPES: dict[str, tuple[int | str, ...]] = {
    "mean": (history.RECENT,),
    "spread": (history.RECENT,),
    "hidden": (history.RECENT, "units"),
    "hidden_bias": ("units",),
    "score": ("units",),
    "habits": (history.HABITS,),
}
LEAST_NEARNESS = 0.05


def logits(parameters: Mapping[str, Array], features: Array) -> Array:
    """Habits bypass the hidden layer, which would use them to memorise the people that it is trained on."""
    xp = features.__array_namespace__()
    recent, habits = features[..., : history.RECENT], features[..., history.RECENT :]
    normal = (recent - parameters["mean"]) / parameters["spread"]
    drive = normal @ parameters["hidden"] + parameters["hidden_bias"]
    hidden = drive * (0.5 + 0.5 * xp.tanh(0.5 * drive))  # SiLU
    return hidden @ parameters["score"] + habits @ parameters["habits"]


@dataclass(frozen=True)
class Social:
    parameters: Mapping[str, Array]
    rules: manners.Manners = field(default_factory=manners.Manners)
    period: float = history.PERIOD_S
    memory_size: int = history.MEMORY + manners.MEMORY

    def advance(self, memory: Array, inputs: Array, present: Array, looked_at: Array) -> Verdict:
        past, features = history.remember(memory[..., : history.MEMORY], inputs, present)
        # The meetings have no distances to learn from, so nearness simply scales the odds.
        nearness = np.log(np.maximum(column(inputs, "nearness"), LEAST_NEARNESS))
        scores = softmax(logits(self.parameters, features) + nearness, present)
        standings, bonuses = self._mind_manners(memory[..., history.MEMORY :], inputs, looked_at)
        return Verdict(np.concat([past.T, standings.T]).T, scores, scores + bonuses)

    def _mind_manners(self, memory: Array, inputs: Array, looked_at: Array) -> tuple[Array, Array]:
        facts = history.voice(inputs) >= 0.5, column(inputs, "robot_speaking") >= 0.5, looked_at
        rooms = zip(
            memory.reshape(-1, *memory.shape[-2:]).tolist(),
            *[fact.reshape(-1, fact.shape[-1]).tolist() for fact in facts],
            strict=True,
        )
        standings: list[float] = []
        bonuses: list[float] = []
        for rows, speaking, robot, looks in rooms:
            people = [manners.Standing(*row) for row in rows]
            chosen = people[looks.index(True)] if True in looks else None
            bonuses += self.rules.overrule(people, speaking, any(robot), chosen)
            for person in people:
                standings += astuple(person)
        return (
            np.array(standings, np.float32).reshape(memory.shape),
            np.array(bonuses, np.float32).reshape(looked_at.shape),
        )
