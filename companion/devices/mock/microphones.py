"""A microphone array on the body: the rough direction of the nearest voices."""

from math import inf
from typing import Annotated

from msgspec import Meta, Struct

from companion.config.settings import Share
from companion.devices.mock.room import Figure
from companion.devices.mock.room_sensor import RoomSensor
from companion.messages.gaze import Voice, Voices
from companion.models.angles import wrap

MOST_VOICES = 2  # as many as the real driver tells apart


class MockMicrophoneOptions(Struct, frozen=True):
    error: Annotated[float, Meta(ge=0, le=45)] = 3.0
    """The standard deviation of a bearing, in degrees."""
    missed: Share = 0.05
    """The share of tenths of a second in which a voice is missed."""


class MockMicrophones(RoomSensor):
    Options = MockMicrophoneOptions
    options: MockMicrophoneOptions

    def survey(self, figures: list[Figure]) -> None:
        self._talkers = [each for each in figures if each.occupant.speaking]

    def sense(self, now: float) -> float:
        talkers, random = self._talkers, self.random
        if len(talkers) > MOST_VOICES:  # who is loudest changes from syllable to syllable
            talkers = sorted(talkers, key=lambda each: each.distance * random.uniform(0.5, 1.5))[:MOST_VOICES]
        voices = [
            Voice(wrap(random.gauss(each.bearing, self.options.error)), each.occupant.name)
            for each in talkers
            if random.random() >= self.options.missed
        ]
        if voices:
            self.publish("voices", Voices(tuple(voices)))
        return now if talkers else inf
