"""Names a custom node that holds up the tick, even one that never returns."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from companion.brain.brain import Brain
from companion.config.plugin import is_custom
from companion.tree import Node

TOO_LONG = 0.05
LOOK_PERIOD = 0.01


@contextmanager
def watching(brain: Brain, complain: Callable[[str], None], *, may_change: bool = False) -> Iterator[None]:
    """`complain` is called from another thread, once for each slow node."""
    ended = threading.Event()

    def watch() -> None:
        named: set[Node] = set()
        seen, since = None, 0.0
        while not ended.wait(LOOK_PERIOD):
            step, node = brain.steps, brain.context.ticking
            if (step, node) != seen:
                seen, since = (step, node), time.monotonic()
            elif (
                node and node not in named and is_custom(type(node)) and time.monotonic() - since >= TOO_LONG
            ):
                named.add(node)
                complain(
                    f"{node.place}: {node.name} holds up the tick for over {TOO_LONG * 1000:g} ms. "
                    "Return RUNNING while it waits, or move the slow work to a device."
                )

    thread = threading.Thread(target=watch, daemon=True)
    if may_change or any(map(is_custom, brain.blueprint.node_types)):
        thread.start()
    try:
        yield
    finally:
        ended.set()
        if thread.is_alive():
            thread.join()
