"""A driver that, when told to, chatters at 10 kHz or hangs."""

import math
import threading

from companion import Driver

RATE = 10_000


class Unruly(Driver):
    since, sent = math.inf, 0

    def feed(self, now, sensor, value):
        if sensor == "hang":
            threading.Event().wait()
        self.since, self.sent = now if value else math.inf, 0

    def step(self, now):
        while self.sent < (now - self.since) * RATE:
            self.sent += 1
            self.publish("chatter", self.sent % 2 == 1)
        return now + 1 / RATE if self.since <= now else math.inf
