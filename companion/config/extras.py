"""Optional dependencies."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from companion.problems import BadInput


def how_to_install(extra: str) -> str:
    """Holds for any kind of install: this Python's pip has the distribution, and adds only the extra."""
    return f"Run: {shlex.quote(sys.executable)} -m pip install 'robot-companion[{extra}]'"


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the imports of an extra's libraries: says how to install one that is missing."""
    try:
        yield
    except ModuleNotFoundError as error:
        message = f'{error.name} is needed, from the "{extra}" extra. {how_to_install(extra)}'
        raise BadInput.at("companion", None, message) from None
