"""What the default method remembers of each person, and the features that it makes of that."""

import numpy as np

from companion.models.gaze.stimuli import Array, column

PERIOD_S = 0.2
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
# The parts of a memory, after its traces.
_WAS_ON, _SPELL_S = slice(TRACES, TRACES + TIMED), slice(TRACES + TIMED, TRACES + 2 * TIMED)
_TALLIES = slice(TRACES + 2 * TIMED, MEMORY)  # seconds of each habit's occasion, then of looks during it


def voice(inputs: Array) -> Array:
    return np.maximum(column(inputs, "speaking"), column(inputs, "heard"))


def remember(memory: Array, inputs: Array, present: Array) -> tuple[Array, Array]:
    """The new memory, and the features: the person's recent past, their rivals', then the person's habits."""
    # Turned to [value, person, ...], where each part is one block: numpy is several times quicker on those.
    past, speaks = memory.T, voice(inputs).T
    _, _, looks, moving, _, _, _, watchers, standing, robot = inputs.T
    watched = watchers / np.maximum.reduce(watchers, initial=2)
    restless, listening = np.maximum(moving, standing), 1 - robot
    has_floor = speaks * listening * (np.add.reduce(speaks) == speaks)
    addresses, attends = speaks * looks, robot * looks
    signals = np.array([speaks, looks, watched, robot, restless, has_floor, addresses, attends, watched == 1])
    habitual = np.array([listening, robot, speaks, listening * looks, attends, addresses])

    traces = past[:TRACES] + (_TRACE_RATES * (signals.take(_TRACED, 0) - past[:TRACES]).T).T
    on = np.sign(signals[:TIMED])
    spell_s = np.minimum(past[_SPELL_S] + PERIOD_S, LONGEST_SPELL_S) * (on == past[_WAS_ON])
    tallies = past[_TALLIES] * (1 - PERIOD_S / HABIT_S) + PERIOD_S * habitual

    spell = np.log1p(spell_s)
    own = np.concat([signals, traces, (spell_on := spell * on), spell - spell_on]) * present.T
    habits = np.log((tallies[HABITS:] + USUAL_SHARE * USUAL_WEIGHT_S) / (tallies[:HABITS] + USUAL_WEIGHT_S))
    features = np.concat([own, _two_largest_of_others(own), habits])
    return np.concat([traces, on, spell_s, tallies]).T, features.T


def _two_largest_of_others(values: Array) -> Array:
    """Their sum, along axis 1. A crowd then looks like the tables of four that were learnt from."""
    if values.shape[1] <= 3:
        return np.add.reduce(values, 1, keepdims=True) - values
    largest = np.sort(values, 1)[:, -3:]
    return np.add.reduce(largest, 1, keepdims=True) - np.maximum(values, largest[:, :1])
