"""A stand-in for rosbridge, by its protocol's specification, in front of a base in the mock home."""

import json
import math
import threading
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from companion.config.profile import load_profile
from companion.devices.mobile.ground import Ground
from companion.models.navigation.chassis import Chassis
from companion.models.navigation.following import STILL, Velocity
from companion.models.navigation.home import REACH, Home

VECTOR = {"x": float, "y": float, "z": float}
TWIST = {"linear": VECTOR, "angular": VECTOR}
SHAPES = {"Twist": TWIST, "TwistStamped": {"header": {"frame_id": str}, "twist": TWIST}}
FLAT = Path(__file__).with_name("flat.yaml")
START = {"navigation.map": FLAT, "navigation.start": {"x": -0.8, "y": -3.5, "degrees": 90}}  # facing the door
TIME_OUT = 0.5  # as diff_drive_controller's


def fits(message, shape):
    """A field may be left out, but an unknown one spoils the message."""
    if not isinstance(shape, dict):
        return isinstance(message, shape)
    return all(name in shape and fits(value, shape[name]) for name, value in message.items())


class Rosbridge:
    def __init__(self):
        ground = Ground(load_profile("lara", settings=START), Chassis())
        self.home = Home(ground.floor, Chassis(), ground.start, 0.03, np.random.default_rng(0))
        self.takes = "Twist"
        self.extra = {"/battery_state": ("sensor_msgs/BatteryState", {"percentage": 0.87, "voltage": 12.0})}
        self.silent, self.reshape_scan = set(), lambda scan: scan
        self.velocities = []
        """The time, the client and the velocity of each that the base was given."""
        self.clients = {}
        self._closing = threading.Event()
        self._server = serve(self._greet, "127.0.0.1", 0, max_queue=None, close_timeout=0.1)
        self.port = self._server.socket.getsockname()[1]
        self._threads = [threading.Thread(target=self._server.serve_forever)]
        self._threads[0].start()

    def run_by_itself(self, period=0.05):
        def run():
            began = time.monotonic()
            while not self._closing.wait(period):
                self.tick(time.monotonic() - began, in_step=False)

        self._threads.append(threading.Thread(target=run))
        self._threads[-1].start()

    def tick(self, now, *, in_step=True):
        """In step, all that either side has sent has arrived when this returns."""
        self.home.advance(now)
        for client in list(self.clients):
            with suppress(ConnectionClosed):
                assert not in_step or client.ping(ack_on_close=True).wait(30)
            with suppress(ConnectionClosed, TimeoutError):
                while True:
                    self._take(now, client, json.loads(client.recv(0), parse_constant=pytest.fail))
        if self.velocities and now > self.velocities[-1][0] + TIME_OUT:
            self.home.drive(STILL)
        topics = self._topics()
        for client, (_, subscribed, _) in list(self.clients.items()):
            with suppress(ConnectionClosed):
                for topic, (kind, message) in topics.items():
                    if subscribed.get(topic) == kind and topic not in self.silent:
                        client.send(json.dumps({"op": "publish", "topic": topic, "msg": message}))
                assert not in_step or client.ping(ack_on_close=True).wait(30)

    def close(self):
        self._closing.set()
        self._server.shutdown()
        for thread in self._threads:
            thread.join()

    def _greet(self, client):
        self.clients[client] = {}, {}, len(self.clients)
        while client.close_code is None and not self._closing.wait(0.05):
            pass

    def _take(self, now, client, frame):
        advertised, subscribed, number = self.clients[client]
        if frame["op"] != "publish":
            known = {"advertise": advertised, "subscribe": subscribed}[frame["op"]]
            known[frame["topic"]] = frame["type"].replace("/msg/", "/")
        elif advertised.get("/cmd_vel") == f"geometry_msgs/{self.takes}" and frame["topic"] == "/cmd_vel":
            assert fits(frame["msg"], SHAPES[self.takes])
            twist = frame["msg"].get("twist", frame["msg"])
            self.velocities.append((now, number, Velocity(twist["linear"]["x"], twist["angular"]["z"])))
            self.home.drive(self.velocities[-1][2])

    def _topics(self):
        (x, y, heading), sweep = self.home.odometry, self.home.sweep()
        turn = {"x": 0.0, "y": 0.0, "z": math.sin(heading / 2), "w": math.cos(heading / 2)}
        pose = {
            "pose": {"position": {"x": x, "y": y, "z": 0.0}, "orientation": turn},
            "covariance": [0.0] * 36,
        }
        scan = {"angle_min": sweep.first_angle, "angle_increment": sweep.angle_step, "intensities": []}
        scan |= {"range_min": 0.1, "range_max": REACH}
        scan["ranges"] = [round(far, 3) if far < REACH else None for far in sweep.ranges.tolist()]
        pose["covariance"][14] = math.nan  # rosbridge leaves NaN bare in an array of a fixed length
        return {
            "/odom": ("nav_msgs/Odometry", {"child_frame_id": "base_link", "pose": pose}),
            "/scan": ("sensor_msgs/LaserScan", self.reshape_scan(scan)),
        } | self.extra
