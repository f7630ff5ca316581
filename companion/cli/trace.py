import sys
from pathlib import Path
from typing import Annotated

import typer

from companion.cli import options
from companion.problems import BadInput

MOST_TICKS = 1_000_000
LONGEST_PERIOD_MSEC = 2**32


def command(
    tree: Annotated[
        Path, typer.Argument(metavar="TREE", help='A tree file whose leaves are <Leaf name="..."/>.')
    ],
    more_leaves: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="[NAME=RRS...]")] = None,
    leaf: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=RRS",
            help="What a leaf gives in each tick: Running, Success or Failure. Its last letter holds.",
        ),
    ] = None,
    ticks: Annotated[
        int | None, typer.Option(min=0, max=MOST_TICKS, help="By default, as many as the longest script has.")
    ] = None,
    period_msec: Annotated[
        int, typer.Option(min=0, max=LONGEST_PERIOD_MSEC, help="The time between ticks, for timers.")
    ] = 100,
    signal: Annotated[
        list[str] | None,
        typer.Option(metavar="TICK=EVENT", help="Raise an event for state machines. Ticks count from 0."),
    ] = None,
    main: options.MainTree = None,
    as_json: options.Json = False,
) -> None:
    """Tick a tree whose leaves follow scripts, and show what happens.

    +a is the start of the leaf a, a:R its result, !a its halt, and =RUNNING the root's result.
    """
    from companion.tree import load_tree
    from companion.tree.tracing import Leaf, trace

    scripts = read_scripts([*(leaf or ()), *(more_leaves or ())])
    signals = read_signals(signal or [])
    if ticks is None:
        ticks = max([1, *map(len, scripts.values()), *(tick + 1 for tick in signals)])
    blueprint = load_tree(tree, {"Leaf": Leaf}, main=main)
    result = trace(blueprint, scripts, ticks, period=period_msec / 1000, signals=signals)
    if as_json:
        options.print_json(result.ticks)
    else:
        for number, events in enumerate(result.ticks):
            print(f"{number:>{len(str(ticks))}}  {' '.join(events)}")
    for problem in result.problems:
        print(problem, file=sys.stderr)
    if not all(problem.warning for problem in result.problems):
        raise typer.Exit(1)


def read_scripts(texts: list[str]) -> dict[str, str]:
    scripts: dict[str, str] = {}
    for text in texts:
        name, _, letters = text.rpartition("=")
        if not name:
            raise BadInput.at(f"--leaf {text}", None, "write NAME=LETTERS, as in walk=RRS.")
        if name in scripts:
            raise BadInput.at(f"--leaf {text}", None, f'"{name}" already has a script.')
        scripts[name] = letters.strip().upper()
    return scripts


def read_signals(texts: list[str]) -> dict[int, list[str]]:
    signals: dict[int, list[str]] = {}
    for text in texts:
        tick, _, event = text.partition("=")
        if not (event and tick.isdecimal() and len(tick) < len(str(MOST_TICKS))):
            raise BadInput.at(f"--signal {text}", None, "write TICK=EVENT, as in 3=touch.head.")
        signals.setdefault(int(tick), []).append(event)
    return signals
