"""A live camera's newest picture."""

import threading
import time
from collections import deque
from contextlib import ExitStack

import cv2

from companion.devices.senses.media import Picture
from companion.devices.tether import Unreachable

CLOSING = 1.0  # seconds; a camera that has hung holds a read for ten


class Capture:
    """OpenCV queues old pictures, and a queue of one halves a camera's rate. So a thread takes them all."""

    def __init__(self, opened: ExitStack, index: int) -> None:
        self.index = index
        self._camera = cv2.VideoCapture(index)
        if not self._camera.isOpened():
            mend = 'Is it plugged in, allowed, and not in use? Or set "index" to another.'
            raise Unreachable(f"camera {index} cannot be opened. {mend}")
        self._newest: deque[tuple[Picture, float]] = deque(maxlen=1)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._take, name="camera", daemon=True)
        self._thread.start()
        opened.callback(self._thread.join, CLOSING)
        opened.callback(self._closing.set)

    def newest(self) -> tuple[Picture, float] | None:
        """A picture that has not been given before, and the seconds for which it has waited."""
        if self._newest:
            picture, arrived = self._newest.pop()
            return picture, time.monotonic() - arrived
        if not self._thread.is_alive():
            raise Unreachable(f"camera {self.index} has stopped giving pictures. Plug it in again.")
        return None

    def _take(self) -> None:
        try:
            while not self._closing.is_set() and (picture := self._camera.read()[1]) is not None:
                self._newest.append((picture, time.monotonic()))
        finally:
            self._camera.release()  # or it would come back under another index
