"""What a laser would measure on a map."""

import cmath
import math

import numpy as np
from numpy.typing import NDArray

from companion.models.navigation.floor import Floor
from companion.models.navigation.geometry import Floats, Point, Points

AROUND = 180  # beams in a full circle
RAYS = np.exp(1j * math.tau / AROUND * np.arange(AROUND))
_UNDONE_RAYS = RAYS.conj()
ROAM = 1.0  # metres that the laser may move before the walls within its reach are gathered again


class Walls:
    """The edges of the free floor as straight pieces, each with the floor on its left.

    Each piece is laid over the few beams that it spans, which is exact, and far quicker than marching rays.
    """

    def __init__(self, floor: Floor, reach: float) -> None:
        self.reach, self._unmet = reach, np.full(AROUND, float(reach))
        free = floor.free.astype(np.int8)
        starts, ends = [], []
        for grid, along, across in ((free, 1, 1j), (free.T, 1j, 1)):
            for side in (1, -1):
                line, first, last = _runs(np.diff(grid, axis=0) == side)
                pair = [
                    floor.corner + (at * along + (line + 1) * across) * floor.resolution
                    for at in (first, last)
                ]
                forwards = (side == 1) == (along == 1)
                starts.append(pair[not forwards])
                ends.append(pair[forwards])
        self.pieces: Points = np.array([np.concatenate(starts), np.concatenate(ends)])
        self.near, self.anchor = self.pieces, complex(math.inf)

    def ranges(self, origin: Point, first_angle: float) -> Floats:
        """For each beam of a full circle, anticlockwise from `first_angle`. None is beyond the reach."""
        if abs(origin - self.anchor) > ROAM:
            starts, ends = self.pieces
            gaps = abs((starts + ends) / 2 - origin) - abs(ends - starts) / 2
            self.near, self.anchor = self.pieces.compress(gaps < self.reach + ROAM, axis=1), origin
        seen = (self.near - origin) * cmath.rect(1, -first_angle)
        starts, ends = seen
        areas = (starts.conj() * ends).imag
        first, beyond = np.ceil(np.arctan2(seen.imag, seen.real) * (AROUND / math.tau)).astype(np.intp)
        counts = (beyond - first) % AROUND * (areas > 0.0)  # none for a piece that is seen from behind
        beams = (first + counts - counts.cumsum()).repeat(counts)
        beams += np.arange(len(beams))
        beams %= AROUND
        slants = (_UNDONE_RAYS.take(beams) * (ends - starts).repeat(counts)).imag
        ranges = self._unmet.copy()
        np.minimum.at(ranges, beams, areas.repeat(counts) / np.maximum(slants, 1e-12))
        return ranges


def _runs(marked: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """The row of each run of marks, its first column, and the column after its last."""
    rows, columns = np.nonzero(np.diff(marked, axis=1, prepend=False, append=False))
    return rows[::2], columns[::2], columns[1::2]
