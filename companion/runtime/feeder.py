"""Passes scenario rows and typed readings to the processes that take them, in order and on time."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Mapping

from companion.config.scenario import Cue
from companion.messages.wire import Word
from companion.runtime.member import Member
from companion.runtime.supervised import Supervised

ROW_SPACING = 0.005  # keeps rows of one instant in their order when different processes take them
MOST_ROWS_AT_ONCE = 100


class Feeder:
    def __init__(self, members: Mapping[str, Member], send: Callable[[Word, Supervised], None]) -> None:
        self._members, self._send = members, send
        self.typed: deque[Cue] = deque()
        self._rows: deque[Cue] = deque()
        self._is_example = False
        self._last_fed: dict[str, tuple[Supervised, float]] = {}

    @property
    def swamped(self) -> bool:
        """Whether a source that can wait should do so, before it gives more cues."""
        return len(self.typed) > 2 * MOST_ROWS_AT_ONCE

    def play(self, scenario: Iterable[Cue], *, example: bool) -> None:
        """A scenario that is only an `example` ends at the user's first input."""
        self._rows, self._is_example = deque(scenario), example

    def step(self, now: float) -> float:
        """Pass on what is due, and return the time of the next."""
        if self._is_example and self.typed:
            self._rows.clear()
        return min(self._feed(self._rows, now), self._feed(self.typed, now))

    def pass_on(self, cue: Cue) -> None:
        member = self._members[cue.robot]
        self._send(member.note(cue), member.taker_of(cue))

    def _feed(self, rows: deque[Cue], now: float) -> float:
        for _ in range(MOST_ROWS_AT_ONCE):
            if not rows:
                return math.inf
            cue = rows[0]
            flooded = len(rows) > MOST_ROWS_AT_ONCE and rows[MOST_ROWS_AT_ONCE].time <= now
            child = self._members[cue.robot].taker_of(cue)
            last_child, last_time = self._last_fed.get(cue.robot, (child, now))
            due = cue.time if child is last_child or flooded else max(cue.time, last_time + ROW_SPACING)
            if due > now:
                return due
            self._last_fed[cue.robot] = child, now
            self.pass_on(rows.popleft())
        return now + ROW_SPACING
