import pytest

from companion.tree import Action, Context, Input, Output, Status, load_tree

OK = "<AlwaysSuccess/>"


def tree(name, body=OK):
    return f'<BehaviorTree ID="{name}">{body}</BehaviorTree>'


class Express(Action):
    expression: Input[str] = Input(names="expression")
    seconds: Output[float]

    def update(self):
        return Status.SUCCESS


def test_all_problems_come_at_once_with_file_line_and_mend(refusal):
    body = """<Sequence>
        <Expres expression="joy"/>
        <Express expresion="joy"/>
        <Express expression="yoj"/>
        <Sleep msec="soon"/>
        <Script code="count := 1"/><Sleep msec="{cuont}"/>
        <SubTree ID="Main"/>
        </Sequence>"""
    assert refusal(body, nodes={"Express": Express}, vocabulary={"expression": ["joy"]}).splitlines() == [
        'tree.xml:2: no node is called "Expres". Did you mean "Express"?',
        'tree.xml:3: Express has no port "expresion". Did you mean "expression"?',
        'tree.xml:4: no expression is called "yoj". The choices are joy.',
        "tree.xml:5: msec=\"soon\": 'soon' is not a whole number.",
        'tree.xml:6: warning: nothing writes the entry "cuont". Did you mean "count"?',
        "tree.xml:7: the subtree is recursive: Main > Main. Use a loop instead.",
    ]


@pytest.mark.parametrize(
    ("body", "more", "reason"),
    [
        (f"<SequenceStar>{OK}</SequenceStar>", "", "write <SequenceWithMemory>"),
        (f'<RetryUntilSuccesful num_attempts="2">{OK}</RetryUntilSuccesful>', "", "<RetryUntilSuccessful>"),
        (f'<BlackboardCheckInt value_A="1">{OK}</BlackboardCheckInt>', "", "<Precondition"),
        ('<SubTreePlus ID="X"/>', tree("X"), "write <SubTree>"),
        (f'<Parallel success_threshold="1">{OK}</Parallel>', "", 'write "success_count"'),
        (f"<inverter>{OK}</inverter>", "", 'Did you mean "Inverter"?'),
        (f"<Inverter>{OK}{OK}</Inverter>", "", "takes one child, and has 2. Put them in a <Sequence>"),
        ("<Sequence/>", "", "1 or more children"),
        (f"<TryCatch>{OK}</TryCatch>", "", "2 or more children"),
        (OK + OK, "", "exactly one node"),
        ("<Action/>", "", "needs an ID"),
        ('<AlwaysSuccess ID="x"/>', "", "takes no ID"),
        ("<X/>", tree("X"), 'Call it with <SubTree ID="X"/>'),
        ('<SubTree ID="Gret"/>', tree("Greet"), 'Did you mean "Greet"?'),
        ('<SubTree ID="A"/>', tree("A", '<SubTree ID="B"/>') + tree("B", '<SubTree ID="A"/>'), "A > B > A"),
        ('<Sequence><SubTree ID="X" name="n"/><SubTree ID="X" name="n"/></Sequence>', tree("X"), "Rename"),
        (OK, tree("Sequence"), "already called"),
        (OK, tree("a b"), "cannot be a tree's ID"),
        (OK, "<TreeNodesModel/><TreeNodesModel/>", "only one"),
        ('<Sleep msec="2.9x"/>', "", "not a whole number"),
        ('<Sleep msec="-1"/>', "", "at least 0"),
        (f'<RunOnce then_skip="yes">{OK}</RunOnce>', "", "not true or false"),
        (f'<Precondition if="true" else="SUCESS">{OK}</Precondition>', "", 'Did you mean "SUCCESS"'),
        ('<AlwaysSuccess _skipIf=""/>', "", "the script is empty"),
        ('<AlwaysSuccess _post="a +"/>', "", "ends too soon"),
        ('<RunOnce then_skip="{k}"><Sleep msec="{k}"/></RunOnce>', "", "Use two entries"),
        ('<Sleep msec="1" msec="2"/>', "", "twice"),
        ("<Sleep msec=1/>", "", "straight quotes"),
        ("<Sequence>", "", "does not match <Sequence> of line 1"),
        (OK, '<include path="x.xml" ros_pkg="nav2"/>', "needs ROS"),
        (OK, '<include path="tre.xml"/>', 'Did you mean "tree.xml"?'),
    ],
)
def test_what_the_original_refuses_is_refused_even_among_unknown_nodes(refusal, body, more, reason):
    assert reason in refusal(body, more, allow_unknown=True)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("<Sleep/>", 'needs the port "msec"'),
        (f"<IfThenElse>{OK}</IfThenElse>", "2 or 3 children"),
        (f'<Parallel success_count="2">{OK}</Parallel>', "more than the 1 children"),
        (f'<State name="theirs">{OK}</State>', "belongs directly inside"),
    ],
)
def test_what_would_fail_when_ticked_is_refused_except_in_other_people_s_trees(
    refusal, warnings, body, reason
):
    assert reason in refusal(body)
    assert reason in warnings(body, allow_unknown=True)


@pytest.mark.parametrize(
    ("body", "more", "warning"),
    [
        (OK, tree("X") + tree("X"), "replaces the one at"),
        ('<AlwaysSuccess _skipif="true"/>', "", 'Did you mean "_skipIf"?'),
        ('<SubTree ID="X" __autoremap="true"/>', tree("X"), 'write "_autoremap"'),
        ('<SubTree ID="X" autoremap="true"/>', tree("X"), 'Did you mean "_autoremap"?'),
        ('<ScriptCondition code="a := 1; a = 2"/>', "", 'To compare, write "=="'),
        ('<ScriptCondition code="true and false"/>', "", 'write "&&"'),
        (f'<LoopInt queue="1" value="item">{OK}</LoopInt>', "", 'value="{item}"'),
        ('<SetBlackboard output_key="{k}" value="1"/>', "", "leave out the braces"),
        ('<SubTree ID="X" _post="k := 1"/>', tree("X", '<Sleep msec="{k}"/>'), 'pass it with k="{k}"'),
        (OK, '<BehaviourTree ID="X"/>', 'Did you mean "BehaviorTree"?'),
        (OK, tree("Unused", '<Sleep msec="soon"/>'), "not a whole number"),
    ],
)
def test_likely_mistakes_that_the_original_accepts_load_with_a_warning(warnings, body, more, warning):
    assert warning in warnings(body, more)


@pytest.mark.parametrize(
    "body",
    [
        '<ScriptCondition code="1 < 2 && 2 > 1"/>',
        "<ScriptCondition code='1 &lt; 2 &amp;&amp; &#49; &gt; &#x30;'/>",
        f"<!-- a -- b <c> -->stray text{OK}",
        '<Sleep name="x"msec = "0" ></Sleep>',
        '<Control ID="ReactiveSequence"><Action ID="AlwaysSuccess"/></Control>',
        '<AlwaysSuccess name="été &nbsp; ✓" _description="d" _uid="3" _fullpath="a/b"/>',
    ],
)
def test_xml_is_read_as_people_and_editors_write_it(build, warnings, body):
    assert warnings(body) == ""
    assert build(body).tick() is Status.SUCCESS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_on_windows_load(write, encoding):
    path = write('\n<AlwaysSuccess name="café"/>')
    path.write_text('\n<?xml version="1.0"?>' + path.read_text("utf-8"), encoding, newline="\r\n")
    top = load_tree(path).top
    assert (top.name, top.place.line) == ("café", 3)


def test_other_people_s_nodes_may_resemble_ours(warnings):
    body = """<Sequence><sleep seconds="2"/><Express seconds="{k}" expression="x"/><Sleep msec="{k}"/>
        <Theirs out="{goal}"><Theirs in="{goal}"/></Theirs></Sequence>"""
    assert "Use two entries" in warnings(body, nodes={"Express": Express}, allow_unknown=True)


def test_a_literal_passed_to_a_subtree_is_checked_where_it_is_used(refusal):
    more = "\n" + tree("X", '<Express expression="{what}"/>')
    said = refusal(
        '<SubTree ID="X" what="jyo"/>', more, nodes={"Express": Express}, vocabulary={"expression": ["joy"]}
    )
    assert said == 'tree.xml:1: no expression is called "jyo". Did you mean "joy"?'


def test_includes_nest_relative_to_the_including_file_and_are_read_once(write, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/a.xml").write_text('<root BTCPP_format="4"><include path="b.xml"/></root>')
    (tmp_path / "parts/b.xml").write_text(f'<root BTCPP_format="4">{tree("B")}</root>')
    blueprint = load_tree(
        write('<SubTree ID="B"/>', '<include path="parts/a.xml"/><include path="parts/b.xml"/>')
    )
    assert [file.name for file in blueprint.files] == ["tree.xml", "a.xml", "b.xml"]
    assert blueprint.warnings == []


def test_the_tree_to_run_is_the_one_named_or_the_only_one(tmp_path, refusal):
    path = tmp_path / "two.xml"
    path.write_text(f'<root BTCPP_format="4">{tree("A")}{tree("B")}</root>')
    assert load_tree(path, main="B").name == "B"
    assert 'Add main_tree_to_execute="A"' in refusal(path)
    path.write_text(f"<root><BehaviorTree>{OK}</BehaviorTree></root>")
    assert 'BTCPP_format="4"' in load_tree(path).warnings[0].message


GROOT_TREE = """<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4"
      main_tree_to_execute="Main">
  <BehaviorTree ID="Main"
                _description="first line&#10;second">
    <Parallel failure_count="1"
              success_count="-1">
      <Script code="n:=2;&#10;word:=&apos;a&apos;"/>
      <SubTree ID="Part"
               _autoremap="true"/>
    </Parallel>
  </BehaviorTree>

  <BehaviorTree ID="Part">
    <ScriptCondition name="is it small?"
                     code="n &lt; 3 &amp;&amp; word == &apos;a&apos;"/>
  </BehaviorTree>

  <!-- Description of Node Models (used by Groot) -->
  <TreeNodesModel>
    <SubTree ID="Part"
             editable="true"/>
  </TreeNodesModel>

</root>
"""


def test_a_tree_laid_out_as_groot2_saves_it_runs(tmp_path):
    (path := tmp_path / "saved.xml").write_text(GROOT_TREE, newline="\r\n")
    blueprint = load_tree(path)
    assert (blueprint.build(Context()).tick(), blueprint.warnings) == (Status.SUCCESS, [])
