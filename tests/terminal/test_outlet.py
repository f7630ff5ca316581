import subprocess
import sys

LINES = 2000  # far more than a pipe holds
PROGRAM = f"""
import sys
from companion.terminal import outlet

outlet.PATIENCE = float(sys.argv[1])
with outlet.Outlet(lambda: None) as output:
    for _ in range({LINES}):
        output.write(b"." * 999 + b"\\n")
"""


def writer(patience):
    command = [sys.executable, "-c", PROGRAM, str(patience)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def test_every_line_is_delivered_before_the_end():
    with writer(patience=60) as process:
        assert len(process.stdout.readlines()) == LINES
    assert process.returncode == 0


def test_a_reader_that_has_stalled_does_not_hold_up_the_end():
    with writer(patience=0.05) as process:
        assert process.wait(60) == 1
        assert b"nobody reads it" in process.stderr.read()
