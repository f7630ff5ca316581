from pathlib import Path
from typing import Annotated

from typer import Option

from companion.cli.options import Json, print_json
from companion.problems import BadInput, suggest


def command(
    condition: Annotated[str, Option(help="`rat` or `marmoset`.")] = "rat",
    stimulus: Annotated[float, Option(metavar="X", help="The current into the striatum, in uA/cm2.")] = 0.0,
    seconds: Annotated[float, Option(metavar="S", help="Seconds to count, after one of start-up.")] = 10.0,
    wiring: Annotated[Path | None, Option(metavar="FILE", help="A table of one channel's synapses.")] = None,
    seed: Annotated[int, Option(min=0, max=999_999_999, help="Draws the wiring, if no table is given.")] = 1,
    step: Annotated[float, Option(metavar="MS", help="The time step. The rates depend on it.")] = 0.1,
    json: Json = False,
) -> None:
    """Run the spiking circuit under a constant stimulus, and give each population's firing rate."""

    from companion.evaluation.circuit import measure_firing, read_wiring
    from companion.models.circuit.anatomy import SPECIES, draw_anatomy

    if (species := SPECIES.get(condition.casefold())) is None:
        message = f'no circuit is called "{condition}".{suggest(condition, SPECIES)}'
        raise BadInput.at("--condition", None, message)
    limits = {
        "--stimulus": (stimulus, -5, 20),
        "--seconds": (seconds, 0.02, 3600),
        "--step": (step, 0.005, 0.1),
    }
    for option, (value, least, most) in limits.items():
        if not least <= value <= most:
            raise BadInput.at(option, None, f"{value:g} is not between {least} and {most}.")
    anatomy = read_wiring(wiring, species) if wiring else draw_anatomy(species, seed)
    firing = measure_firing(anatomy, stimulus, seconds, step)
    if json:
        print_json(firing)
        return
    for population, rate in firing.rates.items():
        print(f"{population:<6}{rate:7.2f} Hz")
    print(f"\nTwo channels take {1000 * firing.cpu_per_simulated_second:.1f} ms of CPU a simulated second.")
