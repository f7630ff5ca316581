"""A recording as one session for each of its robots, and as rows of events."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import msgspec

from companion.config.plugin import describe_error
from companion.config.robot import to_robot
from companion.messages.journal import Stepped
from companion.messages.why import Why
from companion.problems import BadInput
from companion.studies.measures import Measures, Row
from companion.studies.recording import format as stored
from companion.studies.recording.reader import Recorded, Told
from companion.studies.recording.subjects import DEFAULT, body_of
from companion.studies.report.course import Course

WHOSE = ("recording", "robot", "participant", "condition")
FIELDS = (
    *("time", "event", "name", "cause", "delay", "text", "need", "object", "accepted", "emotion"),
    *("preference", "person", "behaviour", "place", "machine", "state", "action", "value", "on"),
    *("process", "sensor", "reason"),
)
EVENT_COLUMNS = (*WHOSE, *FIELDS, "why", "other")
TAKEN = {"recording", "robot", "seed", "start", "real_time", "version", "complete", *Measures().row(0)}


@dataclass
class Session:
    facts: Row
    """Who and what it was."""
    company: str
    """Sessions are compared within their company: the same robot, or the same study."""
    about: dict[str, Any]
    course: Course = field(default_factory=Course)
    tally: Measures = field(default_factory=Measures)
    measures: Row = field(default_factory=dict)
    flaws: list[str] = field(default_factory=list)


def read_sessions(recorded: Recorded, name: str, write: Callable[[Iterable[object]], None]) -> list[Session]:
    """`write` takes each event, as a row of EVENT_COLUMNS."""
    sessions = {robot: _begun(recorded, subject, name) for robot, subject in recorded.subjects.items()}
    kinds = {
        robot: {name: sensor.kind for name, sensor in to_robot(body_of(subject)).sensors.items()}
        for robot, subject in recorded.subjects.items()
    }
    try:
        for robot, item in recorded.items([stored.JOURNAL, stored.EVENTS, stored.SIGHTS]):
            session = sessions[robot]
            if isinstance(item, Stepped):
                session.course.sense(item.readings, kinds[robot])
            elif isinstance(item, stored.Sight):
                session.course.see(item)
            elif isinstance(item, dict):
                session.tally.hear(item)
                session.course.hear(item)
                write([*map(session.facts.get, WHOSE), *_cells(item)])
    except (TypeError, ValueError, LookupError, AttributeError) as error:
        message = f"is damaged at {recorded.duration:.2f} s: {describe_error(error)}"
        raise BadInput.at(recorded.path, None, message) from None
    for session in sessions.values():
        session.course.close(recorded.duration)
        session.measures, session.flaws = session.tally.row(recorded.duration), recorded.flaws
        session.facts["complete"] = not recorded.flaws
    return list(sessions.values())


def _begun(recorded: Recorded, subject: stored.Subject, name: str) -> Session:
    opening = recorded.opening
    changes = dict.fromkeys(each.source.removeprefix("--set ") for each in subject.profile if each.overrides)
    labels = {"participant": None, "condition": ", ".join([subject.condition or DEFAULT, *changes])}
    facts: Row = {"recording": name, "robot": subject.name, **labels}
    facts |= {f"label.{key}" if key in TAKEN else key: text for key, text in opening.labels.items()}
    if str(facts.get("session")).isdecimal():
        facts["session"] = int(facts["session"][:9])
    facts |= {"seed": opening.seed, "start": opening.start, "real_time": opening.real_time}
    of_a_study = "condition" in opening.labels and len(opening.robots) == 1
    return Session(facts | {"version": opening.version}, "" if of_a_study else subject.name, subject.about)


def _cells(event: Told) -> list[object]:
    why = None
    with suppress(msgspec.ValidationError):
        why = msgspec.convert(event["why"], Why).sentence() if event.get("why") else None
    other = {name: value for name, value in event.items() if name not in EVENT_COLUMNS}
    return [*map(event.get, FIELDS), why, other or None]
