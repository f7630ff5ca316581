"""What a program, or a call, costs."""

import os
import subprocess
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    """Of CPU time, with that of the processes that it waited for."""
    megabytes: float
    """At its peak. Linux counts what this process holds too, so measure from a small one."""


def cost(command):
    with subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        complaints = process.stderr.read().decode()
        _, process.returncode, used = os.wait4(process.pid, 0)
    assert process.returncode == 0, f"{command}\n{complaints}"
    return Cost(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
