"""The particle filter on a log of real scans."""

import math
from pathlib import Path

import numpy as np

from companion.config.occupancy import read_map
from companion.config.table import read_table
from companion.models.navigation.floor import Floor
from companion.models.navigation.geometry import Floats, Pose, Sweep
from companion.models.navigation.localisation import FilterSettings, ParticleFilter
from companion.problems import BadInput

BEAMS = [f"r{degree}" for degree in range(180)]
POSES = [f"{source}_{part}" for source in ("odom", "ref") for part in ("x", "y", "theta")]
REACH = 40.0


def position_errors(log: Path, map_file: Path, rows: slice, seed: int) -> Floats:
    """Metres from the reference at each of these rows. The filter is told only the first."""
    table = read_table(log, POSES + BEAMS)
    scans = np.column_stack([table.numbers(column) for column in POSES + BEAMS])[rows]
    if not len(scans):
        raise BadInput.at(log, None, "has no scans in the rows that were asked for.")
    start, odometry = Pose(*scans[0, 3:6]), Pose(*scans[0, :3])
    particles = ParticleFilter(
        Floor(read_map(map_file)), FilterSettings(), start, np.random.default_rng(seed)
    )
    errors = []
    for scan in scans:
        before, odometry = odometry, Pose(*scan[:3])
        sweep = Sweep(scan[6:], -math.pi / 2, math.radians(1), REACH)
        errors.append(
            abs(particles.update(before.move_to(odometry), sweep.echoes).point - complex(*scan[3:5]))
        )
    return np.array(errors)
