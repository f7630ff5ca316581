"""Numbers and spans of time, as people type them and spreadsheets save them in any locale."""

import math
import re
from contextlib import suppress

TRUTHS = {
    **dict.fromkeys(("true", "yes", "on", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"), 1.0),
    **dict.fromkeys(("false", "no", "off", "falsch", "faux", "falso", "onwaar"), 0.0),
}
EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")  # its mark may be for thousands or for decimals
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,\s'\u2019])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
FRACTION = re.compile(rf"^(?!{EITHER_WAY.pattern}$)[-+]?\d+(?P<mark>[.,])\d+$", re.MULTILINE)

SECONDS_IN = {
    r"s|se[ckg][a-z]*": 1.0,
    r"ms|msecs?|millise[a-z]*": 1e-3,
    r"[uμ]s|microse[a-z]*": 1e-6,
    r"ns|nanose[a-z]*": 1e-9,
    r"min[a-z]*": 60.0,
    r"h|hrs?|hours?": 3600.0,
}
CLOCK = re.compile(r"(?:(\d{1,6}):)?(\d{1,6}):([0-5]\d)([.,]\d{1,9})?")
QUANTITY = re.compile(r"(.{0,30}\d)\s*([^\W\d]+)")


def parse_number(cell: str, *, decimal_comma: bool = False) -> float:
    """A finite number; TRUE and FALSE are 1 and 0. Raises ValueError with the reason."""
    if (truth := TRUTHS.get(cell.casefold())) is not None:
        return truth
    text = cell.replace("\N{MINUS SIGN}", "-")
    if doubtful := EITHER_WAY.fullmatch(text):
        if (doubtful[1] == ",") != decimal_comma:
            whole, fraction = text.replace(doubtful[1], ""), f"{text.replace(',', '.')}0"
            raise ValueError(f'"{cell}" is ambiguous. Write {whole} or {fraction}.')
    elif grouped := GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    with suppress(ValueError):
        if math.isfinite(number := float(text.replace(",", "."))):
            return number
    raise ValueError(f'"{cell:.60}" is not a number, such as 1.5.' if cell else "a number is missing.")


def decimal_marks(cells: str) -> set[str]:
    """Those that these cells, one to a line, leave no doubt about."""
    return {mark for _, mark in FRACTION.findall(cells)}


def seconds_in(unit: str) -> float | None:
    """No unit means seconds, and so does the pattern of a clock, such as mm:ss."""
    word = unit.casefold().removeprefix("in ").strip(" .")
    if not word or ":" in word:
        return 1.0
    return next((size for spelling, size in SECONDS_IN.items() if re.fullmatch(spelling, word)), None)


def parse_seconds(cell: str, unit: str = "", *, decimal_comma: bool = False) -> float:
    """From 90, 1.5 min or 0:01:30. `unit` is the column's. Raises ValueError with the reason."""
    if clock := CLOCK.fullmatch(cell):
        return _on_the_clock(clock, unit.casefold())
    number = cell
    if quantity := QUANTITY.fullmatch(cell):
        number, unit = quantity.groups()
    if (size := seconds_in(unit)) is None or not re.fullmatch(r"[-+\u2212\d.,][-+\d.,eE\s'\u2019]*", number):
        what = f'"{cell:.60}" is not a time' if cell else "the time is missing"
        raise ValueError(f"{what}. Write the seconds since the start, such as 90.5 or 0:01:30.")
    seconds = parse_number(number, decimal_comma=decimal_comma)
    return seconds if size == 1 else round(seconds * size, 9)


def _on_the_clock(clock: re.Match[str], unit: str) -> float:
    hours, minutes, seconds, fraction = clock.groups()
    if hours is None and not fraction and not unit.startswith("m"):
        if not unit.startswith("h"):
            mend = f"Write {int(minutes) * 60 + int(seconds)} for minutes, or {clock[0]}:00 for hours."
            raise ValueError(f'"{clock[0]}" is ambiguous. {mend}')
        hours, minutes, seconds = minutes, seconds, "0"
    whole = int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)
    return float(f"{whole}.{(fraction or '.')[1:]}")
