"""Lights, vibration motors and servos on the Pi's GPIO pins."""

from contextlib import ExitStack
from typing import Any

from companion.devices.pi.gpio import open_pin
from companion.devices.pi.outputs import SERVO_HZ, OutputOptions, Pulsed

LIGHT_HZ = 200


class Pins(Pulsed[dict[int, Any]]):
    Options = OutputOptions
    highest_pin = 27

    def connect(self, opened: ExitStack) -> dict[int, Any]:
        servos = {servo.pin for servo in self.options.servos.values()}
        pins = {}
        for pin, off in self.off().items():
            rate = SERVO_HZ if pin in servos else LIGHT_HZ
            pins[pin] = open_pin(opened, self.name, "PWMOutputDevice", pin, initial_value=off, frequency=rate)
            opened.callback(self.power, pins, pin, off)
        return pins

    def pulse(self, handle: dict[int, Any], pin: int, microseconds: float) -> None:
        share, line = microseconds * SERVO_HZ / 1e6, handle[pin].pin
        if type(line).__name__ == "LGPIOPin":
            import lgpio

            # gpiozero would round it down to whole percents, 200 µs apart, and so past the servo's end.
            lgpio.tx_pwm(line.factory._handle, pin, SERVO_HZ, 100 * share)
        else:
            self.power(handle, pin, share)

    def power(self, handle: dict[int, Any], pin: int, share: float) -> None:
        handle[pin].value = share

    def examine(self, now: float) -> str | None:
        return "its pins are free; nothing can tell what is wired to them"
