"""How well a scan fits the map, as seen from many poses at once."""

import numpy as np
from numpy.typing import NDArray

from companion.models.navigation.floor import Floor
from companion.models.navigation.geometry import Floats, Points, Pose, wrap

Field = NDArray[np.float32]  # the log likelihood of an echo, in each cell of the floor

SHIFTS = np.array([0, 1, -1, 1j, -1j, 0, 0])  # the first nudge is none
TURNS = np.array([0, 0, 0, 0, 0, 0.4, -0.4])


class Matcher:
    def __init__(self, floor: Floor, field: Field, echoes: Points) -> None:
        self.floor, self.field = floor, field
        # What a pose's cosine, sine, x and y each add to the column, and to the row, of each echo.
        beams = np.empty((4, len(echoes)), complex)
        beams[0], beams[1], beams[2], beams[3] = echoes, 1j * echoes, 1, 1j
        self._beams = np.array([beams.real, beams.imag], np.float32) / floor.resolution
        self._ones = np.ones(len(echoes), np.float32)
        self._limits = np.int32(0), np.int32(floor.columns - 1), np.int32(floor.rows - 1)

    def scores(self, points: Points, headings: Floats) -> NDArray[np.float32]:
        """The filter's inner loop: one matrix product puts every echo of every pose in its cell."""
        origins, angles = points - self.floor.corner, headings.astype(np.float32)
        poses = np.array([np.cos(angles), np.sin(angles), origins.real, origins.imag], np.float32)
        columns, rows = (poses.T @ self._beams).astype(np.int32)
        first, last_column, last_row = self._limits  # `clip` is slow with Python's own numbers
        cells = rows.clip(first, last_row) * self.floor.columns
        cells += columns.clip(first, last_column)
        scores: NDArray[np.float32] = self.field.take(cells, mode="clip").dot(self._ones)
        return scores

    def climb(self, points: Points, headings: Floats, steps: tuple[float, ...]) -> tuple[Points, Floats]:
        """Nudge each pose by each step in turn, the way that fits best."""
        useless = 0.0
        for step in steps:
            if step != useless:
                shifts, turns = SHIFTS * step, TURNS * step
                scores = self.scores((points[:, None] + shifts).ravel(), (headings[:, None] + turns).ravel())
                best = scores.reshape(len(points), -1).argmax(axis=1)
                if np.count_nonzero(best):
                    points, headings, useless = points + shifts[best], headings + turns[best], 0.0
                else:
                    useless = step  # nothing moved, so the same step again would find the same
        return points, headings

    def best_near(self, points: Points, headings: Floats, steps: tuple[float, ...]) -> Pose:
        points, headings = self.climb(points, headings, steps)
        best = self.scores(points, headings).argmax() if len(points) > 1 else 0
        return Pose(float(points[best].real), float(points[best].imag), wrap(headings[best]))
