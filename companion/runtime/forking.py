"""Children made as copies of the supervisor: they share its memory, and need import nothing again."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import IO

from companion.config import plugin


class Copy:
    """As much of Popen as the supervisor uses."""

    def __init__(self, pid: int, pipe: int) -> None:
        self.pid = pid
        self.stdin: IO[bytes] = os.fdopen(pipe, "wb")
        self.returncode: int | None = None

    def wait(self) -> None:
        self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])

    def kill(self) -> None:
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)


def can_fork(harmless: Collection[int]) -> bool:
    """Only on Linux, with one thread and nothing open: a copy would lack the threads, and share the files.

    Nor after a user's module has run, whose generators, temporary files and exit hooks all would share.
    """
    if sys.platform != "linux" or plugin.imported or len(list(Path("/proc/self/task").iterdir())) > 1:
        return False
    for descriptor in {int(each.name) for each in Path("/proc/self/fd").iterdir()}.difference(harmless):
        with suppress(OSError):  # one of them was the listing's own
            if not os.get_inheritable(descriptor):  # the others came from our parent
                return False
    return True


def copies(count: int, main: Callable[[], None]) -> list[Copy]:
    """Each runs `main` as a started child would, and then exits through the caller."""
    sys.stdout.flush()
    gc.freeze()  # or each collection would write to the shared pages, and so copy them
    made: list[Copy] = []
    for _ in range(count):
        from_parent, to_child = os.pipe()
        if pid := os.fork():
            os.close(from_parent)
            made.append(Copy(pid, to_child))
            continue
        os.setsid()
        os.close(to_child)
        for elder in made:  # whose pipe must close as soon as the supervisor dies
            elder.stdin.close()
        os.dup2(from_parent, 0)
        os.close(from_parent)
        os.dup2(2, 1)
        main()
        sys.exit()
    return made
