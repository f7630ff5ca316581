"""A ROS base, through rosbridge: velocity out; odometry, laser, bumper and battery in."""

import json
import math
from contextlib import ExitStack, suppress
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from companion.config.shipped import FOLDERS
from companion.devices.claim import claim
from companion.devices.driver import Surroundings
from companion.devices.mobile.wheeled import WARMING_UP, Sensed, Wheeled, WheeledOptions
from companion.devices.ros import messages
from companion.devices.tether import Tether, Unreachable
from companion.devices.trouble import Trouble
from companion.devices.websocket import Host, Port, WebSocket
from companion.messages import Payload
from companion.messages.navigation import TRIP, Travel, TripEnded
from companion.models.navigation.following import STILL, Velocity
from companion.models.navigation.geometry import Pose

PERIOD = 0.08  # a base's own time-out wants ten commands a second
STOP_REPEATED = 0.5  # seconds, after which a base at rest is left free for a joystick
UNMOVED_AFTER = 4.0
SURELY_PERCENT = 2.0
MOCK_FLAT = FOLDERS["profile"] / "lara" / "home.yaml"
WRONG_MAP = 'a real base needs a map of your own home, as "navigation.map"'
# ROS 1 knows a type only by its short name, and ROS 2's rosbridge takes that too.
TYPES = {
    "nav_msgs/Odometry": messages.Odometry,
    "sensor_msgs/LaserScan": messages.LaserScan,
    "sensor_msgs/BatteryState": messages.BatteryState,
    "std_msgs/Bool": messages.Bool,
    "irobot_create_msgs/HazardDetectionVector": messages.HazardDetectionVector,
}


class RosOptions(WheeledOptions, frozen=True):
    host: Host = "127.0.0.1"
    """Where rosbridge runs."""
    port: Port = 9090
    """Its port."""
    velocity: str = "/cmd_vel"
    """The topic that drives the base."""
    stamped: bool = False
    """Whether that topic takes TwistStamped, as `diff_drive_controller` does, and not Twist."""
    odometry: str = "/odom"
    """The topic of its Odometry."""
    laser: str = "/scan"
    """The topic of its LaserScan."""
    laser_turned: Annotated[float, Meta(ge=-360, le=360)] = 0.0
    """Degrees anticlockwise from the robot's front to the laser's."""
    laser_upside_down: bool = False
    """Whether the laser hangs."""
    bumper: str = ""
    """The topic of its bumper, if it has one."""
    bumper_type: Literal["std_msgs/Bool", "irobot_create_msgs/HazardDetectionVector"] = "std_msgs/Bool"
    """That topic's type."""
    battery: str = "/battery_state"
    """The topic of its BatteryState; empty for none."""
    silence: Annotated[float, Meta(ge=0.1, le=5)] = 0.25
    """Seconds without an answer from rosbridge, after which the link counts as cut."""


class RosWheels(Wheeled):
    Options = RosOptions
    stand_in = "mock.wheels"

    def __init__(self, name: str, options: RosOptions, surroundings: Surroundings) -> None:
        super().__init__(name, options, surroundings)
        self.options = options
        self.topics = {
            options.odometry: "nav_msgs/Odometry",
            options.laser: "sensor_msgs/LaserScan",
            options.battery: "sensor_msgs/BatteryState",
            options.bumper: options.bumper_type,
        }
        self.topics.pop("", None)
        self.trouble = Trouble(self)
        self._unread: dict[str, Any] = {}
        self._heard: set[str] = set()
        self._misread: dict[str, str] = {}
        self._pressed = self._bumped = False
        self._full_battery = 1.0
        self._urged = -math.inf
        self._stood, self._unmoved = (0.0, Pose()), ""
        self.tether = Tether(self, self._connect)

    def command(self, now: float, to: str, order: Payload) -> None:
        floor = self.settings.map
        if isinstance(order, Travel) and floor and floor.resolve() == MOCK_FLAT:
            self.publish(TRIP, TripEnded(order.number, WRONG_MAP))
        else:
            super().command(now, to, order)

    def step(self, now: float) -> float:
        self.tether.use(now, self._listen)
        super().step(now)
        if self.tether.handle:
            self.tether.use(now, self._sound)
        self.trouble.update(next(iter(self._misread.values()), self._unmoved))
        return now + PERIOD

    def sense(self, now: float) -> Sensed:
        options, unread, self._unread = self.options, self._unread, {}
        odometry = sweep = battery = None
        if options.odometry in unread:
            odometry = unread[options.odometry].on_the_floor()
            self._check_progress(now, odometry)
        if scan := unread.get(options.laser):
            turned = math.radians(options.laser_turned)
            sweep = scan.sweep(options.chassis, turned, upside_down=options.laser_upside_down)
        if options.battery in unread and (charge := unread[options.battery].percentage) is not None:
            if charge > SURELY_PERCENT:  # the message is defined from 0 to 1, which not every base heeds
                self._full_battery = 100.0
            battery = 100 * charge / self._full_battery
        bumped, self._bumped = self._bumped, False
        return Sensed(odometry, sweep, bumped or self._pressed, battery)

    def drive(self, now: float, velocity: Velocity) -> None:
        chassis = self.options.chassis
        velocity = Velocity(
            _within(velocity.linear, chassis.speed), _within(velocity.angular, chassis.turn_rate)
        )
        if velocity != STILL:
            self._urged = now

        def send(now: float, bridge: WebSocket) -> float:
            if velocity == STILL or bridge.clear(now):  # a stop never waits its turn
                self._publish(bridge, velocity)
                bridge.confirm(now)
            return now

        if self.tether.handle and now <= self._urged + STOP_REPEATED:
            self.tether.use(now, send)

    def examine(self, now: float) -> str | None:
        needed = (self.options.odometry, self.options.laser)
        silent = [topic for topic in self.topics if topic not in self._heard]
        if silent and now < WARMING_UP:
            return None
        if lacking := [topic for topic in needed if topic in silent]:
            raise Unreachable(f'nothing comes on {", ".join(lacking)}. Compare with "ros2 topic list".')
        heard = f"it hears {', '.join(sorted(self._heard))}"
        return f"{heard}, but nothing yet on {', '.join(silent)}" if silent else heard

    def close(self) -> None:
        self.tether.close()

    def _connect(self, opened: ExitStack) -> WebSocket:
        options = self.options
        claim(opened, f"{options.velocity} at {options.host}:{options.port}")
        mend = (
            f"no rosbridge answers at {options.host}:{options.port}. Start it with "
            '"ros2 launch rosbridge_server rosbridge_websocket_launch.xml", or set "host" and "port".'
        )
        bridge = WebSocket(opened, options.host, options.port, "/", mend, options.silence)
        kind = "geometry_msgs/TwistStamped" if options.stamped else "geometry_msgs/Twist"
        bridge.send({"op": "advertise", "topic": options.velocity, "type": kind})
        self._publish(bridge, STILL)
        for topic, kind in self.topics.items():
            spacing = 0 if topic == options.bumper else round(PERIOD * 500)  # milliseconds
            bridge.send({"op": "subscribe", "topic": topic, "type": kind, "throttle_rate": spacing})
        return bridge

    def _publish(self, bridge: WebSocket, velocity: Velocity) -> None:
        message = messages.twist(velocity, stamped=self.options.stamped)
        bridge.send({"op": "publish", "topic": self.options.velocity, "msg": message})

    def _listen(self, now: float, bridge: WebSocket) -> float:
        try:
            bridge.clear(now)
        except Unreachable:
            with suppress(Unreachable):  # a server that wakes to find our last order must find this too
                self._publish(bridge, STILL)
            raise
        for frame in bridge.receive():
            # rosbridge can write a bare NaN, as in a covariance, which only Python's own decoder takes.
            with suppress(ValueError, RecursionError):
                self._take(msgspec.convert(json.loads(frame), messages.Envelope))
        return now

    def _sound(self, now: float, bridge: WebSocket) -> float:
        """So that a cut shows at rest too. It comes after any order, which would have to wait for it."""
        bridge.confirm(now)
        return now

    def _take(self, envelope: messages.Envelope) -> None:
        topic = envelope.topic
        if envelope.op != "publish" or topic not in self.topics:
            return
        try:
            message: Any = msgspec.convert(envelope.msg, TYPES[self.topics[topic]])
        except msgspec.ValidationError as error:
            self._misread.setdefault(topic, f"{topic} is not a usable {self.topics[topic]}: {error}")
            return
        self._misread.pop(topic, None)
        self._heard.add(topic)
        self._unread[topic] = message
        if topic == self.options.bumper:
            self._pressed = message.data
            self._bumped |= message.data

    def _check_progress(self, now: float, odometry: Pose) -> None:
        """A velocity of the wrong type is dropped without a word."""
        since, place = self._stood
        if now > self._urged + STOP_REPEATED or not place.near(odometry, 0.01):
            self._stood, self._unmoved = (now, odometry), ""
        elif now - since > UNMOVED_AFTER:
            mend = 'Check its motors, and the options "velocity" and "stamped".'
            self._unmoved = f"the base does not obey {self.options.velocity}. {mend}"


def _within(speed: float, limit: float) -> float:
    return float(min(max(speed, -limit), limit)) if math.isfinite(speed) else 0.0
