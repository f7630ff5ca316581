"""Angles in degrees, anticlockwise as seen from above."""


def wrap(degrees: float) -> float:
    """The same direction, from -180 up to 180."""
    return (degrees + 180.0) % 360.0 - 180.0
