"""The blackboard entries that a restarted brain gets back."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from companion.brain.faculty import Faculty
from companion.tree.blackboard import PLAIN

if TYPE_CHECKING:
    from companion.brain.brain import Brain


class Keeping(Faculty):
    section = "keeping"
    dozes = True

    def __init__(self, settings: Any, brain: "Brain") -> None:
        super().__init__(settings, brain)
        self._board = brain.context.blackboard
        self._keys: dict[str, None] = {}
        self._unclaimed: dict[str, object] = {}  # they wait for the tree, which first sets its defaults

    def keep(self, keys: Iterable[str]) -> None:
        for key in keys:
            self._keys[key] = None
            if key in self._unclaimed:
                self._board.set(key, self._unclaimed.pop(key))

    def keepsake(self) -> dict[str, object]:
        own = {key: value for key in self._keys if type(value := self._board.get(key)) in PLAIN}
        return self._unclaimed | own

    def take_back(self, keepsake: dict[str, object]) -> None:
        self._unclaimed = keepsake
