"""Names that are easy to say and to write on a form, and that no spreadsheet takes for a number or a date."""

import secrets
from collections.abc import Collection, Iterator
from itertools import count, product

COLOURS = "amber azure coral green hazel indigo ivory jade lemon lilac olive pearl plum ruby silver teal"
ANIMALS = (
    "badger beaver bison crane dolphin eagle falcon ferret finch gecko heron ibis koala lark lemur llama "
    "lynx marten moose newt orca otter owl panda puffin quail raven robin seal swan tiger wren"
)


def as_pseudonym(typed: str) -> str:
    return "-".join("".join(each if each.isalnum() else " " for each in typed.casefold()).split())


def fresh_pseudonyms(taken: Collection[str]) -> Iterator[str]:
    """Drawn by chance, so that one tells nothing of who came when."""
    for number in count(1):
        ending = f"-{number}" if number > 1 else ""
        names = [f"{colour}-{animal}{ending}" for colour, animal in product(COLOURS.split(), ANIMALS.split())]
        secrets.SystemRandom().shuffle(names)
        yield from (name for name in names if name not in taken)
