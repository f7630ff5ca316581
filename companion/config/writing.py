"""Writing a user's files: a failure names the file, and leaves the old one whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from companion.problems import BadInput


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Around the making of this file or folder: the system's refusal becomes BadInput."""
    try:
        yield
    except OSError as error:
        raise BadInput.at(path, None, f"cannot be written: {error.strerror}.") from None


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.part")


@contextmanager
def drafting(path: Path, *, private: bool = False) -> Iterator[Path]:
    """A file to write, which takes the place and the permissions of `path` only once it is whole.

    A `private` one is for its owner alone, whatever was there before.
    """
    with writing(path):
        if path.exists() and not path.is_file():  # such as /dev/null, which must stay what it is
            yield path
            return
        draft = draft_of(path)
        try:
            draft.unlink(missing_ok=True)
            draft.touch(0o600 if private or path.exists() else 0o666, exist_ok=False)
            yield draft
            if path.exists() and not private:
                shutil.copymode(path, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
