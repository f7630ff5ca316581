from typing import Annotated

from typer import Argument, Option

from companion.cli import options
from companion.problems import BadInput


def command(
    profile: Annotated[
        str | None, Argument(metavar="[PROFILE_OR_NODE]", help="Add this profile's nodes, or show this node.")
    ] = None,
    groot: Annotated[bool, Option("--groot", help="Print the model that Groot2 imports.")] = False,
    markdown: Annotated[bool, Option("--markdown", help="Print a reference page.")] = False,
) -> None:
    """List the nodes that trees may use, with their ports."""
    options.load_the_brain()
    from companion.config.profile import load_profile
    from companion.nodes.catalogue import catalogue
    from companion.tree import BUILT_IN, listing

    if groot and markdown:
        raise BadInput.at("nodes", None, "give --groot or --markdown, but not both.")
    nodes = BUILT_IN | catalogue()
    if profile in nodes:
        nodes = {profile: nodes[profile]}
    elif profile is not None:
        nodes |= catalogue(load_profile(profile).node_sources)
    print((listing.as_model if groot else listing.as_markdown if markdown else listing.as_text)(nodes))
