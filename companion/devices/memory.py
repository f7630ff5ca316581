"""The device that keeps a companion's memory, so that the brain never waits for a disk."""

import math
import os
import secrets
import sqlite3
from collections import deque
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from companion.devices.driver import Driver, Surroundings, next_beat
from companion.devices.memory_file import MemoryFile, sole_use
from companion.messages import Payload
from companion.messages.care import Hint
from companion.messages.events import Fault, Recovered
from companion.messages.memory import MEMORY, RECALLED_OFFERS, Recalled, Save, Saved

RETRY_SECONDS = 5.0
MOST_AT_ONCE = 5  # each waits for the disk, so what piled up while it was full would starve the heartbeat


class MemoryOptions(Struct, frozen=True):
    apart: Annotated[str, Meta(pattern=r"^[\w-]{0,50}$")] = ""
    """A word added to the file's name, to keep a condition's memory apart from the everyday one."""

    def path(self, state_dir: Path, profile: str) -> Path:
        return state_dir / (f"{profile}.{self.apart}.sqlite" if self.apart else f"{profile}.sqlite")


class MemoryKeeper(Driver):
    Options = MemoryOptions
    is_software = True

    def __init__(self, name: str, options: MemoryOptions, surroundings: Surroundings) -> None:
        super().__init__(name, options, surroundings)
        folder, owner = self.launch.state_dir, self.launch.profile.name
        path = options.path(folder, owner) if folder else None
        with ExitStack() as opened:
            if path:
                opened.enter_context(sole_use(path, owner))
            self.file = opened.enter_context(closing(MemoryFile(path, self.launch.profile.file)))
            self.file.read(RECALLED_OFFERS)  # so that nonsense in it is refused before anything starts
            self._last_writer = self.file.last_writer()
            self._closing = opened.pop_all()
        self._waiting: deque[Save] = deque()
        self._card = ""
        self._failing = self._resumed = False

    def joined(self, now: float) -> None:
        self._save(len(self._waiting))
        memories = self.file.read(RECALLED_OFFERS)
        self.publish(MEMORY, Recalled(memories, secrets.token_hex(8), self._resumed, self._card))
        if not self._resumed:
            self._tell_if_shared()
        self._resumed = True

    def command(self, now: float, to: str, order: Payload) -> None:
        if isinstance(order, Save):
            self._waiting.append(order)
            self._card = order.card or self._card

    def step(self, now: float) -> float:
        self._save(min(len(self._waiting), MOST_AT_ONCE))
        if self._failing:
            return now + RETRY_SECONDS
        return next_beat(now) if self._waiting else math.inf

    def close(self) -> None:
        with self._closing:
            self._save(len(self._waiting))

    def _tell_if_shared(self) -> None:
        """A profile that has only moved has left no file behind."""
        other, profile = self._last_writer, self.launch.profile
        if other and other != profile.file and os.path.isfile(other):  # noqa: PTH113  (Path's may raise)
            self.report(
                Hint(
                    f"this memory was last used by {str(other)!r}, which has the same name. For a character "
                    "of its own, run this one as NAME=PROFILE, or with another --state-dir."
                )
            )

    def _save(self, count: int) -> None:
        for _ in range(count):
            try:
                self.file.write(self._waiting[0].memories, self._waiting[0].ticket)
            except sqlite3.Error as error:
                if not self._failing:
                    self.report(Fault(sensor=MEMORY, reason=f"{self.file.path} cannot be saved: {error}"))
                self._failing = True
                return
            if self._failing:
                self.report(Recovered(sensor=MEMORY, reason="it is saved"))
            self._failing = False
            self.publish(MEMORY, Saved(self._waiting.popleft().ticket))
