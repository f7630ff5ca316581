"""One child process, as the supervisor sees it."""

import math
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from companion.messages.wire import Failed, Feed
from companion.runtime.child import BRAIN, START_PATIENCE, Brief
from companion.runtime.forking import Copy
from companion.runtime.system import apart_from_terminal, is_stopped

FIRST_BACK_OFF = 0.25
LONGEST_BACK_OFF = 10.0
SETTLED = 30.0  # seconds of good health after which earlier failures are forgotten
SUSPICIOUS = 1.1  # seconds of silence after which we ask the system whether it is running at all
# -P keeps a user's own queue.py or random.py, in the folder where they run, from standing in for Python's.
START = (
    f"import sys; sys.path.append({str(Path(__file__).parents[2])!r}); "
    "from companion.runtime.child import main; main()"
)


class Supervised:
    def __init__(self, robot: str, name: str, patience: float) -> None:
        self.robot, self.name = robot, name
        self.address = f"{robot}/{name}"
        self.held: dict[str, Feed] = {}
        self.patience = patience
        self.process: subprocess.Popen[bytes] | Copy | None = None
        self.copy: Copy | None = None
        """A process that is waiting to become this child."""
        self.greeted = False
        self.failure: Failed | None = None
        self.deadline = math.inf
        """When it counts as hung or, with no process, when it is started again."""
        self.restarts = 0
        self.answered: tuple[float, float] | None = None
        """When the latest `Watch` that it has answered was sent, and when the answer came."""
        self.module = f"{__package__}.{'brain' if name == BRAIN else 'device'}_process"
        self.errand: object = None
        self._failures = 0
        self._started = 0.0
        self._next_check = math.inf
        self._ended = threading.Event()

    @property
    def due(self) -> float:
        """When it next needs looking after."""
        return min(self.deadline, self._next_check) if self.process else self.deadline

    def heard(self, now: float) -> None:
        self.deadline = now + (self.patience if self.greeted else START_PATIENCE)
        self._next_check = now + SUSPICIOUS

    def excuse(self, now: float) -> None:
        """It has had no chance to show life. One that waits for the others to start owes none anyway."""
        if self.process and self.deadline < math.inf:
            self.heard(now)

    def start(self, now: float, brief: Brief, on_exit: Callable[[], None]) -> None:
        self.process = process = self.copy or subprocess.Popen(
            [sys.executable, "-P", "-c", START, self.address],
            stdin=subprocess.PIPE,
            stdout=2,  # a driver's print must not corrupt the events on standard output
            **apart_from_terminal(),
        )
        self.copy, self.greeted, self.failure, self._started = None, False, None, now
        self._ended = ended = threading.Event()
        self.heard(now)

        def attend() -> None:
            assert process.stdin
            with suppress(OSError):
                process.stdin.write(pickle.dumps(brief))
                process.stdin.flush()
            process.wait()
            with suppress(OSError):
                process.stdin.close()
            ended.set()
            on_exit()

        threading.Thread(target=attend, daemon=True).start()

    def trouble(self, now: float) -> str | None:
        """Why the running process must be replaced, if it must."""
        assert self.process
        status = self.process.returncode
        if self.failure:
            return self.failure.reason
        if status is None:
            if now >= self._next_check:
                self._next_check = now + SUSPICIOUS / 5
                if is_stopped(self.process.pid):  # patience is for one that is busy
                    return "it hung: a signal froze it"
            return "it hung" if now >= self.deadline else None
        if -status in set(signal.Signals):
            return f"it was ended by {signal.Signals(-status).name}"
        return f"it exited with status {status}"

    def retire(self, now: float) -> None:
        """End the process, and set the time of the next try: at once, and then ever later."""
        self.end(0.0)
        if self.greeted and now - self._started > SETTLED:
            self._failures = 0
        back_off = FIRST_BACK_OFF * 2 ** min(self._failures - 1, 10) if self._failures else 0.0
        self.deadline = now + min(back_off, LONGEST_BACK_OFF)
        self._failures += 1
        self.restarts += 1
        self.greeted, self.answered = False, None

    def end(self, grace: float) -> None:
        if self.process:
            self._ended.wait(grace)
            self.process.kill()
            self._ended.wait()
            self.process = None
