"""How well a classifier names each class."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Quality(NamedTuple):
    """In per cent. All but the accuracy are means over the classes."""

    accuracy: float
    precision: float
    recall: float
    f1: float


class Curve(NamedTuple):
    recall: NDArray[Any]
    precision: NDArray[Any]

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall, prepend=0) @ self.precision)


def confusion(truth: ArrayLike, named: ArrayLike, classes: int) -> NDArray[Any]:
    """Counts, as `[true class, named class]`."""
    counts = np.zeros((classes, classes), int)
    np.add.at(counts, (np.ravel(truth), np.ravel(named)), 1)
    return counts


def quality(counts: NDArray[Any]) -> Quality:
    met = counts.sum(0) + counts.sum(1) > 0
    hits, named, true = (each[met] for each in (counts.diagonal(), counts.sum(0), counts.sum(1)))
    shares = hits.sum() / true.sum(), hits / named.clip(1), hits / true.clip(1), 2 * hits / (named + true)
    return Quality(*(100 * float(np.mean(each)) for each in shares))


def precision_recall(is_true: NDArray[Any], scores: NDArray[Any]) -> Curve:
    """A point for each different score, from the highest down."""
    order = np.argsort(-scores)
    ends = np.flatnonzero(np.diff(scores[order], append=-np.inf))
    hits = np.cumsum(is_true[order])[ends]
    return Curve(hits / max(is_true.sum(), 1), hits / (ends + 1))
