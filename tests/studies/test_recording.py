"""Real processes, kills and a disk that fills."""

import json
import os
import signal
import time
from collections import Counter
from random import Random

import pytest
from mcap.reader import make_reader

from companion.config.shipped import FOLDERS, shipped
from companion.studies.recording.format import EVENTS
from companion.studies.recording.reader import Recorded
from companion.studies.replay import Changes, replay

# The limit on a file's size stands in for a full disk: the write is cut short, and the next one fails.
SMALL_DISK = (
    "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000));"
    "from companion.cli import main; main()"
)


def events_in(path):
    with path.open("rb") as file:
        messages = make_reader(file).iter_messages()
        return [json.loads(each.data) for _, channel, each in messages if channel.topic.endswith("/events")]


LIVE = [pytest.param(name, marks=() if name == "pet" else pytest.mark.full) for name in shipped("profile")]


@pytest.mark.parametrize("profile", LIVE)
def test_a_live_run_with_an_operator_and_kills_replays_identically(profile, running, tmp_path):
    robot = running(profile, "--record", "live.mcap")
    robot.wait_for("recording", on=True)
    robot.type("wizard.say Good morning", *(["person.Ana.bearing 30"] if profile == "gaze" else []))
    robot.wait_for("say", text="Good morning")
    device = next(name for name in robot.ready["pids"] if name not in ("brain", "dashboard"))
    for process in (device, "brain"):
        os.kill(robot.ready["pids"][process], signal.SIGKILL)
        robot.wait_for("recovered", process=process)
    for on in (True, False):
        robot.type(f"wizard.stop {on:d}")
        robot.wait_for("stop", on=on)
    robot.type("wizard.say Good night")
    robot.wait_for("say", text="Good night")
    events = [each | {"dashboard": None} if "dashboard" in each else each for each in robot.stop()]
    assert sorted(map(str, events_in(tmp_path / "live.mcap"))) == sorted(map(str, events))
    outcome = replay(tmp_path / "live.mcap")
    assert outcome.same and not outcome.notes and outcome.robots[0].restarts == 1
    assert outcome.robots[0].commands > 0
    (tmp_path / "idle.xml").write_text(
        '<root BTCPP_format="4"><BehaviorTree><AlwaysSuccess/></BehaviorTree></root>'
    )
    assert not replay(tmp_path / "live.mcap", Changes(tree=tmp_path / "idle.xml")).same


def test_a_reloaded_tree_is_in_the_journal_and_a_kill_loses_nothing_flushed(running, tmp_path):
    text = (FOLDERS["tree"] / "pet.xml").read_text("utf-8")
    (tree := tmp_path / "pet.xml").write_text(text, "utf-8")
    pet = running("pet", "--watch", "--set", f"tree={tree}", "--record", path := tmp_path / "live.mcap")
    pet.wait_for("state")
    tree.write_text(text.replace('"touch_head"', '"play"'), "utf-8")
    pet.wait_for("reloaded")
    pet.type("touch.head 1")
    played = pet.wait_for("expression", name="play")
    deadline = time.monotonic() + 30
    while played not in (event for _, event in Recorded(path).items([EVENTS])):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    pet.process.kill()
    pet.process.wait()
    tree.unlink()
    assert played in events_in(path)
    outcome = replay(path)
    assert outcome.same and outcome.robots[0].reloads == 1 and "no clean stop" in outcome.notes[0]
    assert not replay(path, Changes(settings=["body.expressions.play.seconds=9"])).same


@pytest.mark.full
def test_robots_that_take_turns_live_replay_from_one_file(running, tmp_path):
    room = running("tom=pet", "jerry=pet", "--record", "room.mcap", "--no-dashboard")
    room.type("wizard.say Hello")
    assert {room.wait_for("said")["robot"] for _ in range(2)} == {"tom", "jerry"}
    room.stop()
    outcome = replay(tmp_path / "room.mcap")
    assert outcome.same and not outcome.notes and all(each.commands for each in outcome.robots)


def test_a_full_disk_stops_the_recording_loudly_and_not_the_robot(running, tmp_path):
    pet = running("pet", "--record", "full.mcap", program=("-c", SMALL_DISK, "run", "--json"))
    while not any(Recorded(tmp_path / "full.mcap").items([EVENTS])):
        time.sleep(0.05)
    pet.type(
        *(f"wizard.say {Random(seed).randbytes(100).hex()}" for seed in range(100))
    )  # which cannot be packed
    pet.wait_for("fault", process="recorder")
    pet.wait_for("recording", on=False)
    pet.type("touch.back 1")
    pet.wait_for("expression", name="touch_back")
    pet.process.terminate()
    assert pet.process.wait(30) == 1
    assert "stopped early" in pet.errors.read_text()
    kept = events_in(tmp_path / "full.mcap")
    assert kept[0]["event"] == "ready" and not any(each.get("name") == "touch_back" for each in kept)


def test_a_recording_never_overwrites_and_a_refused_run_leaves_none(cli, tmp_path):
    (tmp_path / "old.mcap").write_text("precious")
    assert "never overwrites" in cli("run", "pet", "--record", "old.mcap", status=2).stderr
    assert (tmp_path / "old.mcap").read_text() == "precious"
    cli("simulate", "pet", "--duration", 1e12, "--record", "new.mcap", status=2)
    assert not (tmp_path / "new.mcap").exists()


def test_until_ends_a_run_at_that_event(cli):
    lines = cli("simulate", "pet", "--duration", 999, "--until", "state,state=Drowsy", "--json").stdout
    events = list(map(json.loads, lines.splitlines()))
    assert events[-1]["time"] == next(each["time"] for each in events if each.get("state") == "drowsy") < 999


def test_a_finished_recording_tells_the_standard_reader_its_topics_and_counts(cli, tmp_path):
    cli("simulate", "pet", "--duration", 600, "--record", "run.mcap")
    with (tmp_path / "run.mcap").open("rb") as file:
        reader = make_reader(file, validate_crcs=True)
        summary, messages = reader.get_summary(), list(reader.iter_messages())
        assert [each.metadata["format"] for each in reader.iter_metadata()] == ["1"]
    counts = summary.statistics.channel_message_counts
    listed = {channel.topic: counts[number] for number, channel in summary.channels.items()}
    assert listed == Counter(channel.topic for _, channel, _ in messages)
    assert (summary.statistics.message_count, summary.statistics.message_end_time) == (len(messages), 600e9)
