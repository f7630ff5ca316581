"""The training loop of every network. Import jax only after `require_training`."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from companion.config.extras import how_to_install, missing_from
from companion.problems import BadInput

Item = TypeVar("Item")
Batch = TypeVar("Batch")
Parameters = dict[str, NDArray[Any]]
Watch = Callable[[int, Parameters], None]  # is told the parameters after each step

WARM_UP_SHARE = 0.05
LARGEST_GRADIENT = 1.0


def require_training() -> None:
    if missing_from("train"):
        mend = how_to_install("train")
        raise BadInput.at("companion", None, f"training needs jax and optax, from the `train` extra. {mend}")


def with_progress(items: Iterable[Item], title: str, total: int | None = None) -> Iterable[Item]:
    """The bar is on standard error, so `--json` stays clean."""
    return track(items, description=title, total=total, console=Console(stderr=True))


def fit(
    loss: Callable[[Any, Batch], Any],
    initial: Mapping[str, NDArray[Any]],
    batches: Iterator[Batch],
    *,
    steps: int,
    learning_rate: float,
    weight_decay: float = 0.0,
    undecayed: Collection[str] = (),
    title: str = "Training",
    watch: Watch | None = None,
) -> Parameters:
    """AdamW on `loss(parameters, batch)`, with clipped gradients, a warm-up and a cosine decay.

    A batch is any nest of arrays. Keep its shapes the same: each new shape is compiled afresh.
    """
    require_training()
    import jax
    import optax

    warm_up = int(steps * WARM_UP_SHARE)
    schedule = optax.warmup_cosine_decay_schedule(0.0, learning_rate, warm_up, steps)
    decayed = {name: name not in undecayed for name in initial}
    optimiser = optax.chain(
        optax.clip_by_global_norm(LARGEST_GRADIENT),
        optax.adamw(schedule, weight_decay=weight_decay, mask=decayed),
    )

    @jax.jit
    def improve(parameters: Any, state: Any, batch: Batch) -> tuple[Any, Any]:
        updates, state = optimiser.update(jax.grad(loss)(parameters, batch), state, parameters)
        return optax.apply_updates(parameters, updates), state

    parameters = {name: np.asarray(array, np.float32) for name, array in initial.items()}
    state = optimiser.init(parameters)
    for step in with_progress(range(1, steps + 1), title):
        parameters, state = improve(parameters, state, next(batches))
        np.asarray(next(iter(parameters.values())))  # waits for the step, so that the bar is true
        if watch:
            watch(step, {name: np.asarray(array) for name, array in parameters.items()})
    return {name: np.asarray(parameters[name]) for name in initial}
