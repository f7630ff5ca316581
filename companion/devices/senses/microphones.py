"""Microphones or a sound file. Only the voices' directions leave this process, and no sound is stored."""

from collections.abc import Iterator
from math import hypot, inf
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from companion.config.document import Keys
from companion.config.extras import needing
from companion.config.robot import Device
from companion.devices.driver import Driver, Surroundings, lacks_sensor
from companion.devices.trouble import Trouble
from companion.messages import Payload
from companion.messages.gaze import Voice, Voices
from companion.messages.speech import Listen
from companion.problems import BadInput

POLL_S = 0.02
MOST_MICROPHONES = 16
WIDEST_M = 2.0


class MicrophoneOptions(Struct, frozen=True):
    places: tuple[tuple[float, float], ...] = ((0.0, 0.0),)
    """Each microphone's metres forward and to the left, on the body. One alone gives no direction."""
    device: str = ""
    """Part of the input's name; by default the system's choice."""
    first_channel: Annotated[int, Meta(ge=0, le=63)] = 0
    """How many channels to skip, for an array that puts a mix before its microphones."""
    file: Path | None = None
    """A sound or video file to play in place of an input, with a channel for each microphone."""
    margin_db: Annotated[float, Meta(ge=0, le=60)] = 12.0
    """How far above the room's noise a voice is."""

    def __post_init__(self) -> None:
        if not 1 <= len(set(self.places)) == len(self.places) <= MOST_MICROPHONES:
            raise ValueError(
                f"there must be 1 to {MOST_MICROPHONES} microphones, each in a place of its own."
            )
        if not all(hypot(*place) <= WIDEST_M for place in self.places):
            raise ValueError(f"a microphone's place is in metres, and within {WIDEST_M:g} of the middle.")


class Microphones(Driver):
    """A live input stays closed until a brain says that it is not muted."""

    Options = MicrophoneOptions

    def __init__(self, name: str, options: MicrophoneOptions, surroundings: Surroundings) -> None:
        from companion.models.sound import RATE  # these need numpy
        from companion.models.voice_direction import HOP, Listener

        super().__init__(name, options, surroundings)
        self.options = options
        self.listener = Listener(options.places, options.margin_db)
        if options.file:
            with needing("vision"):
                from companion.devices.senses import media

            self.recording = media.sound(options.file, len(options.places))
            self.coming = next(self.recording, None)
            return
        if not self.launch.real_time:
            raise BadInput.at(name, None, 'real microphones cannot be simulated. Give a recording as "file".')
        with needing("vision"):
            from companion.devices.audio.intake import Intake
            from companion.devices.audio.sound_card import SoundCard

        channels = options.first_channel + len(options.places)
        self.intake = Intake(self.world.part(SoundCard), options.device, HOP / RATE, channels)
        self.intake.card.attach(self.intake.port)
        self.trouble = Trouble(self)

    @classmethod
    def objections(cls, device: Device, options: MicrophoneOptions) -> Iterator[tuple[Keys, str]]:
        return lacks_sensor(device, "voices", "stream")

    def command(self, now: float, to: str, order: Payload) -> None:
        if isinstance(order, Listen) and not self.options.file:
            self.intake.want(order.open)

    def step(self, now: float) -> float:
        bearings: tuple[float | None, ...] = ()
        for samples in self._recorded(now) if self.options.file else self._live():
            bearings = self.listener.hear(samples) or bearings
        if bearings:
            self.publish("voices", Voices(tuple(map(Voice, bearings))))
        if self.options.file:
            return self.coming[0] if self.coming else inf
        self.trouble.update(self.intake.port.trouble)
        return now + POLL_S

    def examine(self, now: float) -> str | None:
        self.command(now, self.name, Listen(True, ()))
        return super().examine(now) if self.options.file or self.intake.port.stream else None

    def close(self) -> None:
        if self.options.file:
            self.recording.close()
        else:
            self.intake.close()

    def _recorded(self, now: float) -> Iterator[Any]:
        while self.coming and self.coming[0] <= now:
            yield self.coming[1]
            self.coming = next(self.recording, None)

    def _live(self) -> Iterator[Any]:
        return (samples[:, self.options.first_channel :] for samples, _ in self.intake.sounds())
