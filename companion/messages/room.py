"""How robots that share a room take turns to speak, and signal each other."""

from companion.messages import Event, Payload

ROOM = "@room"  # where these orders go; the host of the brains takes them, not a device
TURN = "room.turn"  # a reading: the ticket of the request that is granted
OTHER_SPEAKS = "room.other_speaks"  # a reading: whether another robot has the turn
NOTE = "room.note"  # a reading: the sender, the signal and its value


class WantTurn(Payload, frozen=True):
    ticket: int


class EndTurn(Payload, frozen=True):
    """Gives up the turn, or the wait for it."""


class Note(Payload, frozen=True):
    to: str
    """A robot's name, or empty for all the others."""
    signal: str
    value: str


class Told(Event):
    sender: str
    signal: str
    value: str

    def describe(self) -> str:
        return f"by {self.sender}: {self.signal} {self.value}".rstrip()
