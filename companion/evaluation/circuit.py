"""The spiking circuit's firing rates under a constant stimulus, and wiring from a table."""

import re
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from companion.config.extras import needing
from companion.config.table import Table, read_table
from companion.models.circuit.anatomy import PAPER_START_MV, POPULATIONS, Anatomy, Receptor, Species, Synapse
from companion.problems import BadInput, suggest

COLUMNS = ("source", "source_cell", "target", "target_cell", "weight", "delay_ms", "kernel", "reversal_mv")
MOST_SYNAPSES, MOST_RECEPTOR_TYPES = 30_000, 64
RANGES = {"weight": (0, 10), "delay_ms": (0, 50), "reversal_mv": (-120, 60)}
TIME = r"(\d{1,4}(?:\.\d{1,6})?)"
KERNEL = re.compile(rf"alpha{TIME}|biexp_{TIME}_{TIME}", re.IGNORECASE)
SHORTEST_TIME_CONSTANT_MS = 0.01
START_UP_MS = 1000  # whole populations start in step


@dataclass(frozen=True)
class Firing:
    rates: dict[str, float]
    cpu_per_simulated_second: float


def measure_firing(anatomy: Anatomy, stimulus: float, seconds: float, dt_ms: float = 0.1) -> Firing:
    """Spikes per cell and second, with the same stimulus on two channels, after the start-up."""
    with needing("circuit"):
        from companion.models.circuit.network import Circuit

    circuit = Circuit(anatomy, channels=2, dt_ms=dt_ms)
    bin_ms, stimuli = 20, [stimulus, stimulus]
    circuit.run(stimuli, START_UP_MS // bin_ms, bin_ms)
    bins = round(seconds * 1000 / bin_ms)
    started = time.process_time()
    counts = circuit.run(stimuli, bins, bin_ms)
    cpu, simulated = time.process_time() - started, bins * bin_ms / 1000
    rates = (
        counts[:, 0].sum(axis=0) / np.array([anatomy.species.cells[name] for name in POPULATIONS]) / simulated
    )
    return Firing(dict(zip(POPULATIONS, rates.round(3).tolist(), strict=True)), cpu / simulated)


def read_wiring(path: Path, species: Species) -> Anatomy:
    """One channel's synapses, one to a row. The cells start at the voltages that the authors drew."""
    table = read_table(path, COLUMNS, most_rows=MOST_SYNAPSES)
    if not table.lines:
        raise BadInput.at(path, None, "has no synapses below its header.")
    synapses = tuple(_synapse(table, row, species) for row in range(len(table.lines)))
    if len({synapse.receptor for synapse in synapses}) > MOST_RECEPTOR_TYPES:
        raise BadInput.at(
            path, None, f"has over {MOST_RECEPTOR_TYPES} different pairs of kernel and reversal_mv."
        )
    return Anatomy(species, synapses, PAPER_START_MV)


def _synapse(table: Table, row: int, species: Species) -> Synapse:
    weight, delay, reversal = (_within(table, row, column, *RANGES[column]) for column in RANGES)
    kernel = table.columns["kernel"][row]
    match = KERNEL.fullmatch(kernel)
    times = sorted(float(ms) for ms in match.groups() if ms) if match else [0]
    if times[0] < SHORTEST_TIME_CONSTANT_MS:
        raise table.mistake(
            row, f'"{kernel}" is not a kernel, such as alpha5 or biexp_0.4_2.5 (times in ms).'
        )
    source, target = _cell(table, row, "source", species), _cell(table, row, "target", species)
    return Synapse(*source, *target, weight, delay, Receptor(times[0], times[-1], reversal))


def _within(table: Table, row: int, column: str, least: float, most: float) -> float:
    if not least <= (number := table.number(column, row)) <= most:
        raise table.mistake(row, f"{column} is {number:g}; it must be from {least} to {most}.")
    return number


def _cell(table: Table, row: int, column: str, species: Species) -> tuple[str, int]:
    given = table.columns[column][row]
    population = next((name for name in POPULATIONS if name.casefold() == given.casefold()), None)
    if population is None:
        raise table.mistake(row, f'no population is called "{given}".{suggest(given, POPULATIONS)}')
    number, size = table.number(f"{column}_cell", row), species.cells[population]
    if number not in range(size):
        message = (
            f"{population} has no cell {number:g}, only 0 to {size - 1}. Is this another species' wiring?"
        )
        raise table.mistake(row, message)
    return population, int(number)
