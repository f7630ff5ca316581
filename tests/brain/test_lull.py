"""Faculties that doze through a lull save time, and change nothing."""

from companion.assembly import assemble
from companion.brain.brain import Brain
from companion.config.launch import Launch
from companion.config.profile import load_profile
from companion.simulation.simulation import START, Simulation

ROWS = [
    (0, "person.Ana.bearing", 20),
    (0, "wizard.hunger", 90),
    (3, "touch.head", 1),
    (4, "touch.head", 0),
    (5, "speech", "how are you"),
    (9, "rfid", "pizza"),
    (10, "rfid", ""),
    (11, "activity", "tea"),
    (24, "wizard.pause", 1),
    (25, "wizard.say", "One moment."),
    (28, "wizard.pause", 0),
    (30, "activity", "none"),
]


def live():
    """What the brain gave in each step, and in how many of them it was in a lull."""
    assembly = assemble(load_profile("friend", settings={"body.devices.memory": False}))
    steps, lulls = [], 0
    with Simulation(Launch(assembly.profile, 0, START), assembly) as simulation:
        brain, step = simulation.brain, simulation.brain.step

        def noted(now, readings):
            nonlocal lulls
            steps.append((now, result := step(now, readings)))
            lulls += brain.lull
            return result

        brain.step = noted
        list(simulation.run(assembly.scenario(ROWS), 45))
    return steps, lulls


def test_a_brain_does_the_same_at_the_same_times_as_one_that_never_dozes(monkeypatch):
    steps, lulls = live()
    assert lulls > len(steps) / 3
    monkeypatch.setattr(Brain, "lull", property(lambda brain: False, lambda brain, lull: None), raising=False)
    assert live() == (steps, 0)
