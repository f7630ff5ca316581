"""How the tree's Select nodes choose."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from companion.brain.faculty import Faculty

if TYPE_CHECKING:
    from companion.brain.brain import Brain


class ArbitrationSettings(Struct, frozen=True):
    method: Literal["ganglia", "priority"] = "ganglia"
    """`priority` is a baseline: each Select runs its first Bid that is above 0, as a fallback would."""


class Arbitration(Faculty):
    section = "select"
    dozes = True
    Settings = ArbitrationSettings

    def __init__(self, settings: ArbitrationSettings, brain: "Brain") -> None:
        super().__init__(settings, brain)
        self.by_priority = settings.method == "priority"
        self.selects: list[Callable[[], dict[str, float]]] = []
        """Each gives the saliences of one Select's latest tick."""

    def reloading(self) -> None:
        self.selects.clear()

    def gauges(self, now: float) -> dict[str, float]:
        return {name: salience for saliences in self.selects for name, salience in saliences().items()}
