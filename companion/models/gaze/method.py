"""What every way of choosing has in common."""

from typing import NamedTuple, Protocol

import numpy as np

from companion.models.gaze.stimuli import Array

NOBODY = -1
LONGEST_GAP_S = 10.0
ROUNDING_S = 1e-6


class Verdict(NamedTuple):
    """The highest bid wins, and minus infinity cannot. Bids are the scores, plus whatever overrules them."""

    memory: Array
    scores: Array
    bids: Array


class Method(Protocol):
    """Judges people once a `period`. Arrays are [..., person, value]; leading axes are separate rooms."""

    @property
    def period(self) -> float:
        """Seconds between calls of `advance`."""

    @property
    def memory_size(self) -> int:
        """How many numbers are kept for each person. A newcomer's are all 0."""

    def advance(self, memory: Array, inputs: Array, present: Array, looked_at: Array) -> Verdict:
        """`present` and `looked_at` are [..., person]. The absent have no memory or inputs."""


def tick(
    method: Method, memory: Array, inputs: Array, present: Array, chosen: Array
) -> tuple[Verdict, Array]:
    """One period. `chosen` is a person's index, or NOBODY, in each room. A tie goes to the one chosen."""
    looked_at = np.arange(present.shape[-1]) == chosen[..., None]
    verdict = method.advance(memory, inputs, present, looked_at)
    bids = np.where(present, verdict.bids, -np.inf)
    best = np.maximum.reduce(bids, -1)
    kept = np.maximum.reduce(bids, -1, where=looked_at, initial=-np.inf) == best
    return verdict, np.where(best > -np.inf, np.where(kept, chosen, bids.argmax(-1)), NOBODY)


class Beat:
    """Turns calls at any rate into ticks of a fixed period. The first call ticks at least once."""

    def __init__(self, period: float) -> None:
        self.period = period
        self._owed: float | None = None

    def ticks(self, dt: float) -> int:
        dt = min(dt, LONGEST_GAP_S)
        owed = max(dt, self.period) if self._owed is None else self._owed + dt
        due = int((owed + ROUNDING_S) / self.period)
        self._owed = owed - due * self.period
        return due
