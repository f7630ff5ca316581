from random import Random

import pytest

from companion.problems import BadInput
from companion.tree import Context, Status, TreeError, load_tree

OK = "<AlwaysSuccess/>"
SAMPLE = """<?xml version="1.0"?>
<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main"><!-- a comment -->
    <StateMachine initial="a">
      <State name="a"><SubTree ID="Part" n="2" out="{x}" _autoremap="false" _skipIf="1 < 0"/>
        <Transition to="b" on="success" if="x > 0"/></State>
      <State name="b"><Parallel success_count="1"><Sleep msec="{x}"/><Signal event="go"/></Parallel>
        <Transition to="a" event="go" after_msec="0"/></State>
    </StateMachine>
  </BehaviorTree>
  <BehaviorTree ID="Part">
    <LoopInt queue="1;2" value="{i}"><Switch2 variable="{i}" case_1="1" case_2="{n}">
      <Script code="out := n * 2"/><SetBlackboard output_key="out" value="3"/><Action ID="AlwaysFailure"/>
    </Switch2></LoopInt>
  </BehaviorTree>
  <TreeNodesModel><SubTree ID="Part"><input_port name="n" default="1"/></SubTree></TreeNodesModel>
</root>"""


def nest(opening, levels):
    return f"<{opening}>" * levels + OK + f"</{opening.split()[0]}>" * levels


def test_an_include_cycle_is_named(write, refusal):
    write(OK, '<include path="tree.xml"/>', "other.xml")
    assert "cycle: tree.xml > other.xml > tree.xml" in refusal(OK, '<include path="other.xml"/>')


def test_entities_never_expand(write, refusal):
    path = write('<AlwaysSuccess name="&b;"/>')
    path.write_text('<!DOCTYPE root [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>' + path.read_text())
    assert "entities cannot be defined" in refusal(path)


@pytest.mark.parametrize("opening", ["Sequence", 'Repeat num_cycles="1"', 'Timeout msec="1" _while="true"'])
def test_the_deepest_tree_runs_and_a_deeper_one_is_refused(build, refusal, opening):
    tree = build(nest(opening, 255))
    assert (tree.tick(), tree.errors) == (Status.SUCCESS, [])
    assert "deeper than the limit of 256" in refusal(nest(opening, 256))


def calls(count, each):
    call = '<SubTree ID="T{}"/>'
    bodies = [
        f"<Sequence>{call.format(n + 1) * each}</Sequence>" if each > 1 else call.format(n + 1)
        for n in range(count)
    ]
    return "".join(f'<BehaviorTree ID="T{n}">{body}</BehaviorTree>' for n, body in enumerate([*bodies, OK]))


def test_subtrees_count_towards_depth_and_size_before_they_are_built(build, refusal):
    assert build('<SubTree ID="T0"/>', more=calls(254, 1)).tick() is Status.SUCCESS
    assert "deeper than the limit" in refusal('<SubTree ID="T0"/>', calls(2000, 1))
    assert "larger than the limit of 100,000" in refusal('<SubTree ID="T0"/>', calls(30, 10))


def test_attributes_count_once_for_each_call_of_their_subtree(refusal):
    more = calls(4, 10).replace(OK, f'<Script code="{"a:=1;" * 300}"/>')
    assert "limit of 10,000,000 characters" in refusal('<SubTree ID="T0"/>', more)
    attributes = "".join(f' a{number}=""' for number in range(1001))
    assert "limit of 1,000 attributes" in refusal(f"<AlwaysSuccess{attributes}/>")


def test_a_huge_file_is_refused_and_a_flood_of_errors_is_cut_short(refusal):
    assert "larger than the limit of 100,000" in refusal(f"<Sequence>{OK * 100_001}</Sequence>")
    said = refusal("<Sequence>" + "<Nobody/>\n" * 5000 + "</Sequence>")
    assert said.endswith("checking stopped after 100 errors.")
    assert refusal(f"<Sequence>{'<Nobody/>' * 5000}</Sequence>").endswith("stopped after 2001 errors.")


def test_a_folder_or_a_binary_file_is_refused(tmp_path, refusal):
    (tmp_path / "photo.xml").write_bytes(bytes(range(256)))
    assert "not a text file" in refusal(tmp_path / "photo.xml")
    assert "cannot be read" in refusal(tmp_path)


def damaged(random):
    """The sample with one mistake: in an attribute's value, in a tag's name, or anywhere."""
    separator = random.choice(['"', '"', " ", "<", "\n"])
    parts = SAMPLE.split(separator)
    odd = [
        "",
        "{}",
        "{=}",
        "{@}",
        "=",
        "-1",
        "1e999",
        "nan",
        "9" * 30,
        "json:[",
        "&#0;",
        "<",
        "é",
        "Main",
        "{x}",
    ]
    parts[random.randrange(len(parts))] = random.choice(random.choice([parts, odd]))
    return separator.join(parts)


def test_damaged_files_are_refused_with_a_place_or_load_and_run(tmp_path):
    random, path, errors, loaded = Random(0), tmp_path / "tree.xml", [], 0
    for _ in range(500):
        path.write_text(damaged(random), "utf-8")
        try:
            tree = load_tree(path).build(Context(on_error=lambda node, error: errors.append(error)))
        except BadInput as error:
            assert all(problem.source == path and problem.line for problem in error.problems)
            continue
        loaded += 1
        for _ in range(8):
            tree.tick()
    assert 50 < loaded < 450
    assert [error for error in errors if not isinstance(error, TreeError)] == []
