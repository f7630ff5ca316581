"""A node that carries entries over a restart of the brain."""

from companion.brain.faculty import Uses
from companion.brain.keeping import Keeping
from companion.nodes.kinds import Action
from companion.tree import Input, Status


class Keep(Action):
    """Keep these entries if the brain's process is restarted, and succeed. Put it after their defaults."""

    entries: Input[list[str]] = Input(help="texts, numbers or truth values of the top blackboard, as in a;b")
    keeping = Uses(Keeping)

    def update(self) -> Status:
        self.keeping.keep(key.strip() for key in self.entries)
        return Status.SUCCESS
