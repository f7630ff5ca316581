import os
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest

from companion.nodes.catalogue import catalogue, shipped_modules
from companion.problems import BadInput
from companion.tree import BUILT_IN, load_tree, nodes_in
from companion.tree.listing import as_markdown

ROOT = Path(__file__).parents[2]


def test_the_node_reference_is_current():
    page = (ROOT / "docs/nodes.md").read_text("utf-8")
    assert page == as_markdown(BUILT_IN | catalogue()) + "\n", "companion nodes --markdown > docs/nodes.md"


def test_shipped_nodes_have_names_of_their_own_and_say_what_they_do():
    nodes = [*BUILT_IN.items(), *(each for module in shipped_modules() for each in nodes_in(module).items())]
    assert [name for name, count in Counter(name for name, _ in nodes).items() if count > 1] == []
    assert [name for name, node in nodes if not node.__doc__] == []


def test_a_custom_node_cannot_take_a_built_in_name(tmp_path):
    (file := tmp_path / "nodes.py").write_text("from companion import node\n@node\ndef sleep(): ...")
    with pytest.raises(BadInput, match='"Sleep" is part of the tree language'):
        catalogue([file])


def test_a_class_without_its_method_is_told_so(tmp_path):
    (file := tmp_path / "nodes.py").write_text("from companion import Action\nclass Wave(Action): ...")
    (tree := tmp_path / "t.xml").write_text("<root><BehaviorTree><Wave/></BehaviorTree></root>")
    with pytest.raises(BadInput, match='Wave cannot run: its class has no "update" method'):
        load_tree(tree, catalogue([file]))


def test_installed_packages_add_nodes_to_the_groot_model_and_a_broken_one_only_warns(cli, tmp_path):
    (tmp_path / "tricks.py").write_text(
        "from companion import Output, node\n"
        "@node\ndef roll_over(turns: int = 2, angles: list[float] = '{a}', done: Output[bool] = None): ...\n"
        "@node\ndef express(): ...\n"
    )
    (tmp_path / "single.py").write_text("from py_trees.behaviours import Periodic; print('a banner')")
    (record := tmp_path / "tricks-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: tricks\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(
        "[companion.nodes]\na = tricks\nb = single:Periodic\nc = absent\n"
    )
    path = os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])])
    done = cli("nodes", "--groot", env=os.environ | {"PYTHONPATH": path})

    models = {model.get("ID"): model for model in ElementTree.fromstring(done.stdout).find("TreeNodesModel")}
    assert [(port.tag, port.attrib) for port in models["RollOver"]] == [
        ("input_port", {"name": "turns", "type": "int", "default": "2"}),
        ("input_port", {"name": "angles", "type": "std::vector<double>", "default": "{a}"}),
        ("output_port", {"name": "done", "type": "bool"}),
    ]
    assert list(models) == sorted(models)
    assert (models["StateMachine"].tag, models["Periodic"].tag, "Sequence" in models) == (
        "Control",
        "Action",
        False,
    )
    assert len(models["Express"]) > 0
    assert 'its "Express" is left out' in done.stderr
    assert "absent: warning: these nodes cannot be loaded" in done.stderr
