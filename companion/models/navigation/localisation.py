"""Monte Carlo localisation with a likelihood field (Thrun, Burgard and Fox, Probabilistic Robotics)."""

import cmath
import math
from typing import Annotated

import msgspec
import numpy as np

from companion.models.navigation.floor import Floor
from companion.models.navigation.geometry import Floats, Points, Pose
from companion.models.navigation.matching import Field, Matcher

MATCHED = 0.15  # metres from a mapped surface, within which an echo agrees with the map
LOST_BELOW, SEARCH_BELOW, FOUND_ABOVE = 0.4, 0.65, 0.9  # shares of the echoes that agree
FEWEST_ECHOES = 10
INDEPENDENT_BEAMS = 15  # neighbours err together: counting each in full would leave one particle alive
CONFIRMATIONS = 4
COARSE_STEPS, FINE_STEPS = (0.3, 0.3, 0.2, 0.2, 0.1), (0.1, 0.05, 0.05, 0.02, 0.02)
FINEST_STEPS = (0.02, 0.02, 0.01, 0.01)
GUESSES, GUESSES_REFINED = 3000, 40


class FilterSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    particles: Annotated[int, msgspec.Meta(ge=20, le=20_000)] = 500
    """How many guesses of the pose are kept."""
    beams: Annotated[int, msgspec.Meta(ge=10, le=360)] = 60
    """How many echoes of a scan weigh each guess, at most."""
    echo_spread: Annotated[float, msgspec.Meta(ge=0.01, le=0.5)] = 0.06
    """Metres by which an echo is expected to miss its surface."""
    drift: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.1
    """The odometry's error: metres a metre driven, and radians a metre driven or a radian turned."""


class ParticleFilter:
    def __init__(
        self, floor: Floor, settings: FilterSettings, start: Pose, random: np.random.Generator
    ) -> None:
        self.floor, self.settings, self.random = floor, settings, random
        beside_free = np.zeros_like(floor.free)
        for axis in (0, 1):
            beside_free |= np.roll(floor.free, 1, axis) | np.roll(floor.free, -1, axis)
        self.misses = floor.distances_to(beside_free & ~floor.free)
        self.wall_misses = floor.distances_to(floor.occupied & beside_free)
        self.sharp = self._likelihoods(settings.echo_spread)
        self.broad = self._likelihoods(0.3)
        self.open_cells = np.flatnonzero(floor.free)
        self.place(start)

    def place(self, pose: Pose) -> None:
        """Believe that the robot is at about this pose."""
        self.pose = pose
        self.agreement = 1.0
        self.rival: Pose | None = None
        self.confirmations = 0
        self.points = pose.point + self._scatter(0.1)
        self.headings = self.random.normal(pose.heading, 0.05, self.settings.particles)

    @property
    def lost(self) -> bool:
        return self.agreement < LOST_BELOW

    @property
    def doubtful(self) -> bool:
        return self.agreement < SEARCH_BELOW

    def update(self, move: Pose, echoes: Points) -> Pose:
        """Take in the odometry's move since the last update, and the scan at its end."""
        distance, turn, drift = abs(move.point), abs(move.heading), self.settings.drift
        stumble = self._scatter(0.005 + drift * (distance + 0.3 * turn))
        self.points = self.points + move.point * _facings(self.headings) + stumble
        self.headings += self.random.normal(move.heading, 0.003 + drift * (distance + turn), len(stumble))
        if len(echoes) < FEWEST_ECHOES:
            self.pose = self.pose.then(move)
            return self.pose

        some = _thinned(echoes, self.settings.beams)
        scores = Matcher(self.floor, self.sharp, some).scores(self.points, self.headings).astype(float)
        weights = np.exp((scores - scores.max()) * (INDEPENDENT_BEAMS / len(some)))
        weights /= weights.sum()
        centre, facing = weights @ self.points, weights @ _facings(self.headings)
        self.pose = self._best_near(Pose(centre.real, centre.imag, cmath.phase(facing)), echoes, FINEST_STEPS)
        self._resample(weights)

        self.agreement += 0.3 * (self._agreement(self.pose, echoes) - self.agreement)
        if self.doubtful:
            self._consider_rival(move, echoes)
        else:
            self.rival = None
        return self.pose

    def _consider_rival(self, move: Pose, echoes: Points) -> None:
        """Move to a pose elsewhere once it has explained nearly all of several scans in a row."""
        if self.rival is None:
            rival, self.confirmations = self._search(echoes), 0
        else:
            rival = self._best_near(self.rival.then(move), echoes, FINE_STEPS)
        fits = self._agreement(rival, echoes) > FOUND_ABOVE and self._in_plain_sight(rival, echoes)
        self.rival = rival if fits else None
        self.confirmations += 1
        if fits and self.confirmations == CONFIRMATIONS:
            self.place(rival)

    def _search(self, echoes: Points) -> Pose:
        """The best of a batch of poses from all over the map. The batch is small enough for one tick."""
        rough = Matcher(self.floor, self.broad, _thinned(echoes, 24))
        points = self.floor.centres(self.random.choice(self.open_cells, GUESSES))
        headings = self.random.uniform(-math.pi, math.pi, GUESSES)
        best = np.argsort(rough.scores(points, headings))[-GUESSES_REFINED:]
        points, headings = rough.climb(points[best], headings[best], COARSE_STEPS)
        return Matcher(self.floor, self.sharp, _thinned(echoes, 60)).best_near(points, headings, FINE_STEPS)

    def _in_plain_sight(self, pose: Pose, echoes: Points) -> bool:
        """Whether the beams cross only free floor, which the likelihood field does not ask."""
        along = np.outer(echoes * (1 - 2 * MATCHED / abs(echoes)), np.linspace(0, 1, 100))
        clear = self.floor.free.take(self.floor.cells(pose.point + pose.facing * along)).all(axis=1)
        return bool(clear.mean() > FOUND_ABOVE)

    def _best_near(self, pose: Pose, echoes: Points, steps: tuple[float, ...]) -> Pose:
        matcher = Matcher(self.floor, self.sharp, echoes)
        return matcher.best_near(np.array([pose.point]), np.array([pose.heading]), steps)

    def _agreement(self, pose: Pose, echoes: Points) -> float:
        misses = self.misses.take(self.floor.cells(pose.point + pose.facing * echoes))
        return int(np.count_nonzero(misses < MATCHED)) / len(echoes)

    def _likelihoods(self, spread: float) -> Field:
        """Logarithms. The edge of the unknown may be a wall, or only where the mapping stopped.

        Any echo may come from what the map lacks: a person on the floor or, likelier, a room never mapped.
        """
        wall, edge = (np.exp(-0.5 * (misses / spread) ** 2) for misses in (self.wall_misses, self.misses))
        anything = np.where(self.floor.free, np.float32(0.05), np.float32(0.15))
        logarithms: Field = np.log(np.maximum(wall, edge / 2) + anything)
        return logarithms

    def _resample(self, weights: Floats) -> None:
        comb = (self.random.random() + np.arange(len(weights))) / len(weights)
        chosen = weights[:-1].cumsum().searchsorted(comb)
        self.points, self.headings = self.points[chosen], self.headings[chosen]

    def _scatter(self, spread: float) -> Points:
        return self.random.normal(0, spread, 2 * self.settings.particles).view(np.complex128)


def _facings(headings: Floats) -> Points:
    """Single precision is ample here, and five times as quick."""
    angles, facings = headings.astype(np.float32), np.empty(len(headings), complex)
    facings.real, facings.imag = np.cos(angles), np.sin(angles)
    return facings


def _thinned(echoes: Points, most: int) -> Points:
    return echoes[:: -(-len(echoes) // most)]
