"""What Zigbee2MQTT and Home Assistant mean by a payload."""

from typing import Any

import msgspec

from companion.config.sensor import Sensor
from companion.problems import suggest

LARGEST = 65536  # bytes
ON = {"on", "true", "1", "open", "opened", "detected", "occupied", "home"}
OFF = {"off", "false", "0", "closed", "clear", "not_home"}
ABSENT = {"unavailable", "unknown", "offline"}
USUAL_FIELDS = {
    "switch": ("occupancy", "presence", "motion", "contact", "state"),
    "number": ("value", "state"),
    "pulse": ("action", "event_type"),  # not "state", which Zigbee2MQTT repeats in every report
}


def decode(payload: bytes) -> Any:
    """JSON, or else bare text. Raises ValueError."""
    if len(payload) > LARGEST:
        raise ValueError(f"it is larger than the limit of {LARGEST} bytes.")
    text = payload.decode("utf-8-sig").strip()
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        if text.startswith(("{", "[")):
            raise ValueError("it is not valid JSON.") from None
        return text


def pick(content: Any, field: str, kind: str) -> Any:
    """The part of a message that is the sensor's, or None. `a.b` is a field within a field."""
    if not isinstance(content, dict):
        return content
    usual = USUAL_FIELDS.get(kind, ("state",))
    field = field or next((name for name in usual if name in content), "")
    for name in [field] if field in content else field.split("."):
        content = content.get(name) if isinstance(content, dict) else None
    if field == "contact" and isinstance(content, bool):
        return not content  # to Zigbee2MQTT true is closed, and to Home Assistant on is open
    return content


def lacking(content: dict[str, Any], field: str) -> str:
    names = [name[:40] for name in list(content)[:100] if name.isprintable()]
    return f'it lacks {field or "the usual fields"}. Set "field".{suggest(field, names)}'


def is_absent(value: Any) -> bool:
    return isinstance(value, str) and value.casefold() in ABSENT


def to_value(value: Any, sensor: Sensor) -> bool | float | str | None:
    """Raises ValueError with the reason."""
    if isinstance(value, dict | list):
        raise ValueError('it holds several values. Set "field".')
    text = str(value).strip()
    if sensor.kind == "switch" and text.casefold() in ON | OFF:
        return text.casefold() in ON
    return sensor.parse(text)
