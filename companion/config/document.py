"""Layers of TOML merged into one, where each value remembers the file and line that gave it."""

import re
import tomllib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from companion.config.shipped import locate
from companion.config.text import read_text
from companion.problems import BadInput, Problem, Source

Keys = tuple[str, ...]

FORMAT = 1
LIMIT_MB = 2
MOST_EXTENSIONS = 16
MOST_NESTING = 32
KEY_PART = r"""(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')"""
LONG_KEY = re.compile(rf"(?:^|[{{,])[ \t\[]*+(?:{KEY_PART}[ \t]*+\.[ \t]*+){{{MOST_NESTING}}}", re.MULTILINE)
TOO_DEEP = f"its keys, lists or tables are nested too deeply: the limit is {MOST_NESTING}."
HINTS = {
    "[\u2018\u2019\u201c-\u201e\xab\xbb]": 'Write straight quotation marks, as in "pet", not curly ones.',
    "\xa0": "Retype its spaces: one is a no-break space, as web pages have.",
    r"=\s*-?\d+,\d|=\s*-?\.\d": "Write numbers with a decimal point, as in 0.5.",
    r"\\": "Write a Windows path with forward slashes.",
    r"^\s*[\w.-]+\s*:": "Write KEY = VALUE.",
    r"^\s*(//|;)": "A comment begins with #.",
}


@dataclass(frozen=True)
class Layer:
    """A file, a table within one (at `prefix`), or a `--set`."""

    source: str
    folder: Path
    data: dict[str, Any]
    text: str = ""
    prefix: Keys = ()

    def depth(self, keys: Keys) -> int:
        """How many of the leading keys this layer has."""
        table: Any = self.data
        for depth, key in enumerate(keys):
            if not isinstance(table, dict) or key not in table:
                return depth
            table = table[key]
        return len(keys)

    def line(self, keys: Keys) -> int | None:
        """The line that comes closest to naming these keys; tomllib itself keeps no positions."""
        wanted = self.prefix + keys
        named, begun = _lines_of_keys(self.text)
        shorter = (wanted[:depth] for depth in reversed(range(len(wanted))))
        return begun.get(wanted) or next(filter(None, map(named.get, shorter)), None)


@lru_cache(8)
def _lines_of_keys(text: str) -> tuple[dict[Keys, int], dict[Keys, int]]:
    """The first line that names each key, and the first that names it or one inside it."""
    named: dict[Keys, int] = {}
    begun: dict[Keys, int] = {}
    table: Keys = ()
    for number, line in enumerate(text.split("\n"), start=1):
        if "=" not in line and "[" not in line:
            continue
        with suppress(ValueError):
            if header := re.match(r"\s*\[([^\[\]]+)\]\s*(#|$)", line):
                keys = table = split_key(header[1])
            elif "=" in line and not line.lstrip().startswith("#"):
                keys = table + split_key(line.partition("=")[0])
            else:
                continue
            named.setdefault(keys, number)
            for depth in range(len(keys)):
                begun.setdefault(keys[: depth + 1], number)
    return named, begun


class Document:
    """Later layers win. Tables merge, `false` removes a table, and anything else is replaced."""

    def __init__(self, layers: Iterable[Layer]) -> None:
        self.layers = tuple(layers)
        self.data: dict[str, Any] = {}
        for layer in self.layers:
            self.data = _merged(self.data, layer.data)

    @classmethod
    def read(cls, path: Path, kind: str) -> Self:
        """A profile or robot file, over the files that it extends."""
        return cls.extending(path, lambda own, keys, name: own.locate(kind, keys, name))

    @classmethod
    def extending(cls, path: Path, find: "Callable[[Document, Keys, str], Path]") -> Self:
        """Any file, over those that it extends. One that is extended twice is read once, under both."""
        layers: dict[Path, Layer] = {}

        def take(path: Path, depth: int) -> None:
            if path.resolve() in layers:
                return
            own = cls([layer := read_layer(path)])
            parents = layer.data.get("extends", [])
            for parent in dict.fromkeys(map(str, parents if isinstance(parents, list) else [parents])):
                if depth >= MOST_EXTENSIONS:
                    raise own.mistake(
                        ("extends",), f"files extend in a circle, or over {MOST_EXTENSIONS} deep."
                    )
                take(find(own, ("extends",), parent), depth + 1)
            layers[path.resolve()] = layer

        take(path, 0)
        return cls(layers.values())

    def __add__(self, other: "Document") -> "Document":
        return Document(self.layers + other.layers)

    def get(self, keys: Keys) -> Any:
        """The value at these keys, or an empty table."""
        value: Any = self.data
        for depth, key in enumerate(keys):
            if not isinstance(value, dict):
                raise self.mistake(keys[:depth], f'"{join_key(keys[:depth])}" must be a table.')
            value = value.get(key, {})
        return value

    def within(self, *keys: str) -> "Document":
        """The table at these keys, as a document of its own."""
        if not isinstance(self.get(keys), dict):
            raise self.mistake(keys, f'"{join_key(keys)}" must be a table.')
        return Document(
            replace(layer, data=table, prefix=layer.prefix + keys)
            for layer in self.layers
            if layer.depth(keys) == len(keys) and isinstance(table := Document([layer]).get(keys), dict)
        )

    def origin(self, keys: Keys) -> Layer:
        return max(reversed(self.layers), key=lambda layer: layer.depth(keys))

    def problem(self, keys: Keys, message: str) -> Problem:
        layer = self.origin(keys)
        return Problem(layer.source, layer.line(keys), message)

    def mistake(self, keys: Keys, message: str) -> BadInput:
        return BadInput(self.problem(keys, message))

    def locate(self, kind: str, keys: Keys, name: str) -> Path:
        """The profile or robot that the value at these keys names."""
        try:
            return locate(kind, name, self.origin(keys).folder)
        except BadInput as error:
            raise self.mistake(keys, error.problems[0].message) from None


def read_layer(path: Path) -> Layer:
    text = read_text(path, limit_mb=LIMIT_MB)
    data = parse_toml(text, path)
    layer = Layer(str(path), path.absolute().parent, data, text)
    if data.get("format") != FORMAT:
        found = f"is in format {data['format']!r}" if "format" in data else "names no format"
        message = f"this file {found}. This release reads files that begin with `format = {FORMAT}`."
        raise BadInput.at(path, layer.line(("format",)) or 1, message)
    return layer


@lru_cache(maxsize=32)  # each condition and robot reads the same files, and nothing changes their data
def parse_toml(text: str, source: Source) -> dict[str, Any]:
    if long_key := LONG_KEY.search(text):  # tomllib's time grows with the square of a key's length
        raise BadInput.at(source, text.count("\n", 0, long_key.end()) + 1, TOO_DEEP)
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(source, text, error) from None
    except RecursionError:
        raise BadInput.at(source, None, TOO_DEEP) from None
    except ValueError:
        raise BadInput.at(source, None, "one of its numbers has too many digits.") from None
    level: list[Any] = [data]
    for _ in range(MOST_NESTING):
        inside = (item for each in level for item in (each.values() if isinstance(each, dict) else each))
        level = [item for item in inside if isinstance(item, dict | list)]
    if level:
        raise BadInput.at(source, None, TOO_DEEP)
    return data


def _not_toml(source: Source, text: str, error: tomllib.TOMLDecodeError) -> BadInput:
    reason, _, place = str(error).rpartition(" (at ")
    lines = text.rstrip().split("\n")
    line = min(int(found[1]), len(lines)) if (found := re.match(r"line (\d+)", place)) else len(lines)
    hints = [hint for sign, hint in HINTS.items() if re.search(sign, lines[line - 1][:1000])]
    if reason == "Invalid value":
        hints.append('Text needs straight quotation marks, as in "pet"; true and false are lower case.')
    elif reason.startswith(("Cannot overwrite", "Cannot declare")):
        hints.insert(0, "It is given twice: keep one.")
    return BadInput.at(source, line, " ".join([f"this is not valid TOML: {reason}.", *hints[:1]]))


def override(key: str, value: object, source: str) -> Layer:
    """A layer that sets one dotted key."""
    try:
        keys = split_key(key)
    except ValueError:
        raise BadInput.at(source, None, f'"{key}" is not a key, such as attention.w_af.') from None
    data: Any = value
    for part in reversed(keys):
        data = {part: data}
    return Layer(source, Path.cwd(), data)


def split_key(dotted: str) -> Keys:
    """Raises ValueError for anything but one key."""
    if LONG_KEY.match(dotted) or "\n" in dotted:
        raise ValueError("not a key")
    if re.fullmatch(r"\s*[\w-]+(\.[\w-]+)*\s*", dotted, re.ASCII):  # ten times as fast as tomllib
        return tuple(dotted.strip().split("."))
    keys: Keys = ()
    table = tomllib.loads(f"{dotted} = 0")
    while isinstance(table, dict) and table:
        key, table = next(iter(table.items()))
        keys += (key,)
    if not keys:
        raise ValueError("an empty key")
    return keys


def join_key(keys: Keys) -> str:
    return ".".join(f"'{key}'" if "." in key else key for key in keys)


def _merged(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = dict(under)
    for key, value in over.items():
        if not isinstance(under.get(key), dict):
            merged[key] = value
        elif value is False:
            del merged[key]
        else:
            merged[key] = _merged(under[key], value) if isinstance(value, dict) else value
    return merged
