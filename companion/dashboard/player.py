"""Serves the page on a recording. The pages that are open share one position."""

import asyncio
import time
from collections.abc import Callable

from companion.config.numerals import parse_number
from companion.dashboard import access
from companion.dashboard.notes import Acted, Action, Door, Refused, Shown, ToHost, Wanted
from companion.dashboard.reel import Reel
from companion.dashboard.server import Server
from companion.dashboard.stream import Message

FRAME_SECONDS = 1 / 20
FASTEST = 100.0


class Player:
    def __init__(self, reel: Reel, port: int) -> None:
        self.reel, self.playing, self.speed = reel, False, 1.0
        self.door = Door.with_new_tokens(access.LOOPBACK, port, {})
        self.server = Server(self.door, self._ask)
        self._wanted = False

    async def serve(self, announce: Callable[[str], None]) -> None:
        """Until it is cancelled."""
        async with self.server.listening() as port:
            announce(access.address(self.door._replace(port=port)))
            while True:
                before = time.monotonic()
                await asyncio.sleep(FRAME_SECONDS if self.playing else 5 * FRAME_SECONDS)
                if self._wanted:
                    passed = min(time.monotonic() - before, 2 * FRAME_SECONDS) * self.speed * self.playing
                    news = self.reel.wind(min(self.reel.time + passed, self.reel.duration))
                    self.playing &= self.reel.time < self.reel.duration
                    self._show(news)

    def _ask(self, note: ToHost) -> None:
        if isinstance(note, Wanted):
            self._wanted = note.on
            asyncio.get_running_loop().call_soon(lambda: self._show(self.reel.seek(self.reel.time)))
        elif isinstance(note, Acted):
            try:
                self._show(self._act(note.action))
            except ValueError as error:
                self.server.hear(Refused(note.page, str(error)))

    def _act(self, action: Action) -> Message:
        if action.robot or action.sensor not in ("time", "speed", "playing"):
            raise ValueError("this is a recording, and cannot be changed.")
        value = max(parse_number(action.value), 0.0)
        if action.sensor == "time":
            return self.reel.seek(min(value, self.reel.duration))
        if action.sensor == "speed":
            self.speed = min(value, FASTEST)
        else:
            self.playing = bool(value)
        return self.reel.seek(0.0) if self.playing and self.reel.time >= self.reel.duration else {}

    def _show(self, news: Message) -> None:
        player = {"duration": self.reel.duration, "playing": self.playing, "speed": self.speed}
        self.server.hear(Shown(news | {"player": player, "processes": {}}))
