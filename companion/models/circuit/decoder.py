"""The paper's CNN (its Table 1). Without the convolutions it is a linear read-out of the mean activity."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.models.circuit.anatomy import CORTEX, SPECIES, Anatomy, draw_anatomy

FILTERS, WIDTH = (128, 256), 7

Parameters = Mapping[str, NDArray[Any]]


def shapes(channels: int, *, linear: bool) -> dict[str, tuple[int, ...]]:
    found: dict[str, tuple[int, ...]] = {}
    inputs = len(CORTEX) * channels
    for layer, filters in enumerate(() if linear else FILTERS):
        found |= {f"kernel_{layer}": (WIDTH, inputs, filters), f"bias_{layer}": (filters,)}
        inputs = filters
    return found | {"kernel": (inputs, channels + 1), "bias": (channels + 1,)}


def is_linear(parameters: Parameters) -> bool:
    return "kernel_0" not in parameters


def log_probabilities(parameters: Parameters, windows: Any, xp: ModuleType = np) -> Any:
    """From `[window, bin, signal]` to `[window, choice]`. `xp` is numpy, or jax.numpy for training."""
    for layer in range(0 if is_linear(parameters) else len(FILTERS)):
        count, bins, inputs = windows.shape
        padded = xp.pad(windows, ((0, 0), (WIDTH // 2, WIDTH // 2), (0, 0)))
        patches = xp.concatenate([padded[:, shift : shift + bins] for shift in range(WIDTH)], axis=2)
        sums = patches.reshape(count * bins, -1) @ parameters[f"kernel_{layer}"].reshape(WIDTH * inputs, -1)
        pooled = sums.reshape(count, bins // 2, 2, -1).max(axis=2)
        windows = xp.maximum(pooled + parameters[f"bias_{layer}"], 0)
    scores = windows.mean(axis=1) @ parameters["kernel"] + parameters["bias"]
    scores = scores - scores.max(axis=1, keepdims=True)
    return scores - xp.log(xp.exp(scores).sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class Decoder:
    """It fits only the circuit that it was trained on, so it names that circuit."""

    species: str
    wiring_seed: int
    parameters: Parameters

    @property
    def anatomy(self) -> Anatomy:
        return draw_anatomy(SPECIES[self.species], self.wiring_seed)

    def decode(self, window: NDArray[Any]) -> tuple[float, ...]:
        """A probability for each channel, then one for no action."""
        return tuple(np.exp(log_probabilities(self.parameters, window[None])[0]).tolist())
