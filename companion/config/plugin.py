"""Users' own Python files and modules."""

import importlib.util
import sys
import traceback
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from pathlib import Path
from types import ModuleType

from companion.problems import SLIPS, BadInput

imported: set[str] = set()
"""The users' modules that have run in this process."""


@contextmanager
def importing(name: str) -> Iterator[None]:
    if not name.startswith("companion."):
        imported.add(name)
    with redirect_stdout(sys.stderr):  # standard output may be JSON
        yield


def load_module(source: str | Path) -> ModuleType:
    """A file, which may import its neighbours, or an installed module by name."""
    try:
        with importing(str(source)):
            return import_module(source) if isinstance(source, str) else _load_file(source.resolve())
    except SyntaxError as error:
        raise BadInput.at(error.filename or source, error.lineno, f"{error.msg}.") from None
    except BadInput:
        raise
    except SLIPS as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if Path(frame.filename) == Path(source).resolve()]
        raise BadInput.at(source, lines[-1] if lines else None, f"{type(error).__name__}: {error}") from None


def _load_file(path: Path) -> ModuleType:
    # Two folders may each have a nodes.py, and a file may be edited while this process lives.
    source = path.read_bytes()
    name = f"{path.stem}_{zlib.crc32(bytes(path) + source):08x}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            # Not through the loader, whose cache misses an edit that keeps the size and the second.
            exec(compile(source, path, "exec", dont_inherit=True), vars(sys.modules[name]))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def is_custom(kind: type) -> bool:
    """Whether a node or driver is somebody's own, and does not ship with Companion."""
    return kind.__module__.partition(".")[0] != "companion"


def describe_error(error: BaseException) -> str:
    """An exception in one line, with the place that raised it."""
    frames = traceback.extract_tb(error.__traceback__)
    place = f" ({Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"
