"""What a recogniser said, second by second, about a set of recordings."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.config.archive import read_archive
from companion.config.sensor import as_label
from companion.messages.activity import ROUNDING
from companion.models.selection.methods import NONE, Report, SelectionSettings
from companion.problems import BadInput, suggest

LIMIT_MB = 500
ARRAYS = ("predictions", "classes", "label", "fold", "behaviour_of_class")
LAYOUT = "[recording, step, class] or [recording, view, step, class]"
DAMAGED = "is not an .npz file, or is damaged. Write it with numpy.savez."


@dataclass(frozen=True)
class Predictions:
    source: Path
    probabilities: NDArray[Any]
    """`[recording, step, class]`."""
    classes: list[str]
    labels: list[int] | None
    """Each recording's true class."""
    folds: list[int]
    behaviour_of_class: list[int] | None = None
    """Each class's place among the profile's behaviours, with none last."""

    def reports(self, row: int) -> list[Report]:
        return [dict(zip(self.classes, step, strict=True)) for step in self.probabilities[row].tolist()]

    def truth(self) -> list[int]:
        if self.labels is None:
            raise BadInput.at(self.source, None, 'needs the array "label": the true class of each recording.')
        return self.labels

    def targets(self, settings: SelectionSettings) -> list[int]:
        """For each recording, the place among the choices of the behaviour that its true class calls for."""
        called_for = (settings.behaviour_of.get(self.classes[label], NONE) for label in self.truth())
        return list(map(settings.choices.index, called_for))

    def behaviours(self, settings: SelectionSettings) -> dict[str, tuple[str, ...]]:
        """The file's own map from activities to the profile's behaviours, if it has one."""
        if self.behaviour_of_class is None:
            if not settings.behaviour_of.keys() & set(self.classes):
                message = 'none of its classes is in the profile\'s "selection.behaviours". List them there.'
                raise BadInput.at(self.source, None, message)
            return {}
        if max(self.behaviour_of_class) >= len(settings.choices):
            choices = ", ".join(f"{number} is {name}" for number, name in enumerate(settings.choices))
            raise BadInput.at(self.source, None, f'"behaviour_of_class" is out of range: {choices}.')
        pairs = list(zip(self.classes, self.behaviour_of_class, strict=True))
        return {
            behaviour: tuple(name for name, place in pairs if place == number)
            for number, behaviour in enumerate(settings.choices)
        }


def read_predictions(path: Path, seed: int) -> Predictions:
    """Of several views of a moment, `seed` draws one for each step, as the paper's authors did."""
    arrays, _ = read_archive(path, LIMIT_MB, DAMAGED, ARRAYS)
    for name in ARRAYS[:2]:
        if name not in arrays:
            raise BadInput.at(path, None, f'has no array "{name}". Its layout is in docs/training.md.')
    views = _probabilities(path, arrays["predictions"])
    recordings, count, steps, classes = views.shape
    drawn = np.random.default_rng(seed).integers(count, size=(recordings, 1, steps, 1))
    names = _names(path, arrays["classes"], classes)
    if "label" in arrays and arrays["label"].dtype.kind in "US":
        arrays["label"] = _places(path, _texts(arrays["label"]), names)
    labels = _whole_numbers(path, arrays, "label", recordings, "recording")
    if labels and max(labels) >= classes:
        raise BadInput.at(path, None, f'"label" holds {max(labels)}, but the classes are 0 to {classes - 1}.')
    return Predictions(
        path,
        np.take_along_axis(views, drawn, axis=1)[:, 0],
        names,
        labels,
        _whole_numbers(path, arrays, "fold", recordings, "recording") or [0] * recordings,
        _whole_numbers(path, arrays, "behaviour_of_class", classes, "class"),
    )


def _probabilities(path: Path, array: NDArray[Any]) -> NDArray[Any]:
    if array.ndim not in (3, 4) or not array.size or array.dtype.kind not in "biuf":
        found = f"{array.dtype} of the shape {array.shape}"
        raise BadInput.at(path, None, f'"predictions" must be numbers, as {LAYOUT}; it is {found}.')
    views = array[:, None] if array.ndim == 3 else array
    good = (views >= 0).all(axis=3) & (views.sum(axis=3, dtype=float) <= 1 + ROUNDING)
    if not good.all():
        row, _, step = np.unravel_index(good.argmin(), good.shape)
        message = f"recording {row}, step {step}: probabilities must be from 0 to 1, and add up to 1 at most."
        raise BadInput.at(path, None, message)
    return views if views.dtype.kind == "f" else views.astype(np.float32)


def _texts(array: NDArray[Any]) -> list[str]:
    texts = np.char.decode(array, errors="replace") if array.dtype.kind == "S" else array
    return [as_label(text) for text in texts.ravel().tolist()]


def _places(path: Path, labels: list[str], classes: list[str]) -> NDArray[Any]:
    places = {name: place for place, name in enumerate(classes)}
    for label in labels:
        if label not in places:
            raise BadInput.at(
                path, None, f'"label" holds "{label}", which is no class.{suggest(label, classes)}'
            )
    return np.array([places[label] for label in labels])


def _names(path: Path, array: NDArray[Any], count: int) -> list[str]:
    if array.shape == (count,) and array.dtype.kind in "US" and len(set(names := _texts(array))) == count:
        return names
    message = f'"classes" must be {count} different names, as "predictions" is {LAYOUT}.'
    raise BadInput.at(path, None, message)


def _whole_numbers(
    path: Path, arrays: dict[str, NDArray[Any]], name: str, count: int, of: str
) -> list[int] | None:
    if name not in arrays:
        return None
    array = arrays[name].ravel()
    if array.size == count and array.dtype.kind in "iuf":
        numbers = array.tolist()
        if all(number >= 0 and float(number).is_integer() for number in numbers):
            return [int(number) for number in numbers]
    raise BadInput.at(path, None, f'"{name}" must be {count} whole numbers from 0 up, one for each {of}.')


def generate_predictions(settings: SelectionSettings, recordings: int, seed: int) -> Predictions:
    """An imagined recogniser, with a class for each behaviour. Its skill varies, and its errors linger."""
    steps, lingering, skills, sharpness = 40, 0.7, (0.5, 2.5), (1.0, 4.0)
    random, count = np.random.default_rng(seed), len(settings.choices)
    labels = np.arange(recordings) % count
    scores = random.normal(size=(recordings, steps, count))
    for step in range(1, steps):
        scores[:, step] = lingering * scores[:, step - 1] + (1 - lingering**2) ** 0.5 * scores[:, step]
    scores += random.uniform(*skills, (recordings, 1, 1)) * np.eye(count)[labels, None]
    odds = np.exp(scores * random.uniform(*sharpness, (recordings, 1, 1)))
    names, shares = [f"class_{number}" for number in range(count)], odds / odds.sum(axis=2, keepdims=True)
    return Predictions(Path("generated"), shares, names, labels.tolist(), [0] * recordings, [*range(count)])
