"""What the default method remembers of each person, and the features that it makes of that.

Inside, arrays are turned to [value, person, ...]. Each part is then one block, on which numpy is far quicker.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from companion.models.gaze.stimuli import INPUTS, Array

PERIOD_S = 0.2
TOLD = ("speaking", "heard", "looking_at_robot", "moving", "standing", "watchers", "robot_speaking")
SIGNALS = 9
TIMED = 4  # the first signals, whose time since they last changed is kept
TRACE_S = np.array([0.5, 2.0, 8.0], np.float32)
LONGEST_SPELL_S = 30.0

# Who tends to look at the robot: while it listens, while it speaks, and while they speak.
HABITS = 3
HABIT_S = 600.0
USUAL_SHARE = 0.1  # assumed of a newcomer, with the weight of the next line
USUAL_WEIGHT_S = 20.0

TRACES = len(TRACE_S) * SIGNALS
MEMORY = TRACES + 2 * TIMED + 2 * HABITS
RECENT = 2 * (SIGNALS + TRACES + 2 * TIMED)
FEATURES = RECENT + HABITS
_TRACE_RATES = np.repeat(1 - np.exp(-PERIOD_S / TRACE_S), SIGNALS)
_TRACED = np.tile(np.arange(SIGNALS), len(TRACE_S))
_TOLD = np.array([INPUTS.index(name) for name in TOLD])
# The parts of a memory, after its traces.
_WAS_ON, _SPELL_S = slice(TRACES, TRACES + TIMED), slice(TRACES + TIMED, TRACES + 2 * TIMED)
_TALLIES = slice(TRACES + 2 * TIMED, MEMORY)  # seconds of each habit's occasion, then of looks during it


class Signals(NamedTuple):
    """What one instant's inputs say of each person. They are shared, and so must not be changed."""

    now: Array
    traced: Array
    on: Array
    tallied: Array
    speaking: list[list[bool]]  # by room, then person
    robot_speaking: list[bool]  # by room


def signals_of(inputs: Array) -> Signals:
    """In one room the same few situations keep coming back, so the latest are kept."""
    told = inputs.T.take(_TOLD, 0).astype(np.float32, copy=False)
    return (_recent_signals if told.ndim == 2 else _signals)(told.tobytes(), told.shape)


def _signals(told: bytes, shape: tuple[int, ...]) -> Signals:
    speaking, heard, looks, moving, standing, watchers, robot = np.frombuffer(told, np.float32).reshape(shape)
    speaks, restless, listening = np.maximum(speaking, heard), np.maximum(moving, standing), 1 - robot
    watched = watchers / watchers.max(0, initial=2)
    has_floor = speaks * listening * (speaks.sum(0) == speaks)
    addresses, attends = speaks * looks, robot * looks
    now = np.array([speaks, looks, watched, robot, restless, has_floor, addresses, attends, watched == 1])
    return Signals(
        now,
        traced=now.take(_TRACED, 0),
        on=(now[:TIMED] > 0).astype(np.float32),
        tallied=PERIOD_S * np.array([listening, robot, speaks, listening * looks, attends, addresses]),
        speaking=(speaks.T >= 0.5).reshape(-1, len(speaks)).tolist(),
        robot_speaking=(robot.max(0) >= 0.5).ravel().tolist(),
    )


_recent_signals = lru_cache(maxsize=256)(_signals)


def remember(memory: Array, signals: Signals) -> Array:
    """The memory, one period later."""
    past = memory.T
    traces = past[:TRACES] + (_TRACE_RATES * (signals.traced - past[:TRACES]).T).T
    spell_s = np.minimum(past[_SPELL_S] + PERIOD_S, LONGEST_SPELL_S) * (signals.on == past[_WAS_ON])
    tallies = past[_TALLIES] * (1 - PERIOD_S / HABIT_S) + signals.tallied
    return np.concat([traces, signals.on, spell_s, tallies]).T


def features(memory: Array, signals: Signals, present: Array) -> Array:
    """Each person's recent past, their rivals', then the person's habits."""
    past = memory.T
    spell, tallies = np.log1p(past[_SPELL_S]), past[_TALLIES]
    spell_on = spell * signals.on
    own = np.concat([signals.now, past[:TRACES], spell_on, spell - spell_on]) * present.T
    habits = np.log((tallies[HABITS:] + USUAL_SHARE * USUAL_WEIGHT_S) / (tallies[:HABITS] + USUAL_WEIGHT_S))
    return np.concat([own, _two_largest_of_others(own), habits]).T


def _two_largest_of_others(values: Array) -> Array:
    """Their sum, along axis 1. A crowd then looks like the tables of four that were learnt from."""
    if values.shape[1] <= 3:
        return np.add.reduce(values, 1, keepdims=True) - values
    largest = np.sort(values, 1)[:, -3:]
    return np.add.reduce(largest, 1, keepdims=True) - np.maximum(values, largest[:, :1])
