"""Where the shipped profiles, robots and trees are."""

import os.path
import re
from pathlib import Path

from companion.problems import BadInput, suggest

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds them inside the package; a checkout, beside it.
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
FOLDERS = {"profile": SHIPPED / "profiles", "robot": SHIPPED / "robots", "tree": SHIPPED / "behaviours"}


def as_path(written: str | Path) -> Path:
    """A path as a user wrote it, perhaps on Windows."""
    if isinstance(written, str):
        written = written.replace("\\", "/")
    return Path(os.path.expanduser(written))  # noqa: PTH111 (Path.expanduser raises for an unknown user)


def visible_files(folder: Path, *suffixes: str) -> list[Path]:
    """In order, without what macOS, an editor or a spreadsheet leaves beside a file. Never raises."""
    try:
        return sorted(
            path
            for path in folder.iterdir()
            if path.suffix.lower() in suffixes and not path.name.startswith((".", "~$")) and path.is_file()
        )
    except (OSError, ValueError):
        return []


def shipped(kind: str) -> dict[str, Path]:
    """The shipped TOML files of a kind, "profile" or "robot", by name."""
    return {path.stem: path for path in visible_files(FOLDERS[kind], ".toml")}


def locate(kind: str, name: str | Path, folder: Path = Path()) -> Path:
    """A shipped profile or robot by its name, or a user's by its file or the folder named like it."""
    known = shipped(kind)
    if isinstance(name, str) and name.casefold() in known:
        return known[name.casefold()]
    path = folder / as_path(name)
    for candidate in (path, Path(f"{path}.toml"), path / f"{path.absolute().name}.toml"):
        if os.path.isfile(candidate):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
            return candidate
    nearby = [str(file) for file in visible_files(path.parent, ".toml") if file.name != "pyproject.toml"]
    raise BadInput.at(name, None, f'no {kind} is called "{name}".{suggest(str(name), [*known, *nearby])}')


def name_and_source(written: str | Path) -> tuple[str, Path]:
    """For PROFILE or NAME=PROFILE: the robot's name, under which its memory is kept, and its file."""
    if isinstance(written, str) and (named := re.fullmatch(r"([\w-]{1,40})=(.+)", written)):
        return named[1], locate("profile", named[2])
    return (path := locate("profile", written)).stem, path
