"""A map as the robot uses it: how far each spot is from the nearest thing."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from companion.config.occupancy import OccupancyMap
from companion.models.navigation.geometry import Point, Points

FAR = 0.8  # metres; nothing here depends on a distance beyond this


class Floor:
    """Unknown cells, and all beyond the map's edge, count as blocked: real walls often load as unknown."""

    def __init__(self, occupancy: OccupancyMap) -> None:
        self.resolution = occupancy.resolution
        # With a blocked border, a point off the map can be given the nearest cell.
        self.free = np.pad(occupancy.free, 2)
        self.occupied = np.pad(occupancy.occupied, 2)
        self.corner = complex(*occupancy.origin) - 2 * self.resolution * (1 + 1j)
        self.rows, self.columns = self.free.shape

    @cached_property
    def clearance(self) -> NDArray[np.float32]:
        return self.distances_to(~self.free)

    def cells(self, points: Points) -> NDArray[np.intp]:
        """Indices into the flattened grid."""
        scaled = (points - self.corner) * (1 / self.resolution)
        places = scaled.imag.astype(np.intp), scaled.real.astype(np.intp)
        cells: NDArray[np.intp] = np.ravel_multi_index(places, self.free.shape, mode="clip")
        return cells

    def centres(self, cells: NDArray[np.intp]) -> Points:
        row, column = np.divmod(cells, self.columns)
        return np.asarray(self.corner + (column + 0.5 + 1j * (row + 0.5)) * self.resolution, complex)

    def clearances(self, points: Points) -> NDArray[np.float32]:
        return self.clearance.take(self.cells(points))

    def clearance_at(self, point: Point) -> float:
        """As `clearances`, without numpy's overhead."""
        scaled = (point - self.corner) / self.resolution
        if 0 <= scaled.imag < self.rows and 0 <= scaled.real < self.columns:
            return self.clearance.item(int(scaled.imag), int(scaled.real))
        return 0.0

    def distances_to(self, marked: NDArray[np.bool_]) -> NDArray[np.float32]:
        """From each cell's centre to the nearest edge or corner of a marked cell, up to FAR.

        The usual transform measures to centres, and so overstates the room by up to 0.7 of a cell.
        """
        reach = math.ceil(FAR / self.resolution) + 1
        squared = np.where(marked, np.uint16(0), np.uint16((2 * reach - 1) ** 2))  # in half cells
        for _axis in range(2):
            before = squared.copy()
            for shift in range(1, reach):
                shifted = before + np.uint16((2 * shift - 1) ** 2)
                np.minimum(squared[shift:], shifted[:-shift], out=squared[shift:])
                np.minimum(squared[:-shift], shifted[shift:], out=squared[:-shift])
            squared = np.ascontiguousarray(squared.T)
        return np.minimum(np.sqrt(squared) * (self.resolution / 2), FAR).astype(np.float32)
