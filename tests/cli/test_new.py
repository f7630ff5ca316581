import subprocess
import sys

import pytest

from companion import simulate
from companion.assembly.checking import Checker
from companion.assembly.starter import make_starter
from companion.config.shipped import shipped
from companion.problems import BadInput


def test_a_folder_made_from_any_profile_checks_cleanly_and_its_tests_pass(tmp_path):
    folders = [tmp_path / f"my {profile}-1" for profile in shipped("profile")]
    for folder, profile in zip(folders, shipped("profile"), strict=True):
        make_starter(folder, profile)
    make_starter(tmp_path / "grandchild", str(folders[-1]))
    checker = Checker(None, None, main=None, allow_unknown=False)
    for folder in [*folders, tmp_path / "grandchild"]:
        assert [each for file in checker.files([str(folder)]) for each in checker.check(file)] == []
    command = [sys.executable, "-m", "pytest", "-q", *folders]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert f"{2 * len(folders)} passed" in done.stdout, done.stdout


def test_a_new_pet_behaves_as_the_pet_does(tmp_path):
    profile, *_ = make_starter(tmp_path / "porch", "pet")
    scenario = tmp_path / "porch/scenario.csv"
    theirs, ours = (simulate(each, scenario, duration=200).expressions for each in ("pet", profile))
    assert len(ours) >= 3
    assert [(each.time, each.name) for each in ours] == [(each.time, each.name) for each in theirs]


def test_nothing_is_overwritten_and_nothing_is_made_from_a_mistake(tmp_path):
    (tmp_path / "tree.xml").write_text("mine")
    for folder, origin, reason in [
        (tmp_path, "pet", "already holds tree.xml"),
        (tmp_path / "tree.xml", "pet", "cannot be written"),
        (tmp_path / 'a"b', "pet", "letters, digits"),
        (tmp_path / "new", "pett", 'Did you mean "pet"'),
    ]:
        with pytest.raises(BadInput, match=reason):
            make_starter(folder, origin)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("tree.xml", "mine")]


def test_one_that_is_named_like_a_shipped_profile_has_a_memory_of_its_own(cli, tmp_path):
    cli("new", "mini", "--from", "mini")
    cli("simulate", "mini/mini.toml", "--duration", 1, "--state-dir", "state")
    assert [path.name for path in tmp_path.glob("state/*.sqlite")] == ["mini.own.sqlite"]
