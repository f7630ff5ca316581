"""Everything that fixes one life of a companion, in real or virtual time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from random import Random
from typing import Self

from companion.config.profile import Profile
from companion.problems import BadInput

YEARS = range(1900, 3000)
EXAMPLE = "2025-06-02T22:30"
TYPED_TIME = re.compile(
    r"(?:(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:[T,\s]+|$))?"
    r"(?:(?P<hour>\d\d?)(?P<rest>:[-+:.,\dZ]+)?\s*(?:(?P<half>[ap])\.?m\.?)?)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Launch:
    profile: Profile
    seed: int = 0
    start: datetime | None = None
    """The local time at the start; None follows the computer's clock."""
    state_dir: Path | None = None
    """Where memory is kept; None keeps none."""
    real_time: bool = False
    others: tuple[str, ...] = ()
    """The other robots in the room."""

    def shared_by(self, profiles: Sequence[Profile]) -> list[Self]:
        """The same launch, for each robot of a room."""
        names = [profile.name for profile in profiles]
        return [
            replace(self, profile=profile, others=tuple(name for name in names if name != profile.name))
            for profile in profiles
        ]

    def random(self, purpose: str) -> Random:
        """A generator of its own for each purpose, so that one part's draws never shift another's."""
        return Random(f"{self.seed}/{self.profile.name}/{purpose}")


def parse_start(start: str | datetime, day: date) -> datetime:
    """A date and time, or a time alone on `day`, as the wall clock in the robot's room shows it."""
    text = str(start).strip()
    if re.match(r"\d\d?[-/.]\d\d?[-/.]\d\d", text):
        raise BadInput.at(
            "--start", None, f'"{text}" may be read either way. Write the year first: {EXAMPLE}.'
        )
    try:
        moment = datetime.fromisoformat(_as_iso(text, day)).replace(tzinfo=None)
    except ValueError:
        message = f'"{text}" is not a time. Write it as {EXAMPLE}, or as 22:30.'
        raise BadInput.at("--start", None, message) from None
    if moment.year not in YEARS:
        raise BadInput.at("--start", None, f"the year must be from {YEARS[0]} to {YEARS[-1]}.")
    return moment


def _as_iso(text: str, day: date) -> str:
    if not (typed := TYPED_TIME.fullmatch(text)):
        return text
    if typed["year"]:
        day = date(*map(int, typed.group("year", "month", "day")))
    if typed["hour"] is None:
        return day.isoformat() if typed["year"] else text
    hour = int(typed["hour"])
    if typed["half"]:
        if not 1 <= hour <= 12:
            raise ValueError
        hour = hour % 12 + 12 * (typed["half"].lower() == "p")
    return (
        f"{day}T{hour:02}{typed['rest'] or ''}" if typed["year"] or typed["rest"] or typed["half"] else text
    )


def default_state_dir() -> Path:
    """Where `run` keeps memories, each under its profile's name. It is made only when one is saved."""
    from platformdirs import user_data_path

    return user_data_path("robot-companion", appauthor=False)
