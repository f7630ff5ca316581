"""One real companion, edited while it runs."""

PROFILE = 'format = 1\nextends = "pet"\ntree = "tree.xml"\nnodes = ["nodes.py"]\n'
NODES = """import time
from companion import node

@node
def ponder():
    time.sleep(0.6)
"""
NODES_WITH_AN_EVENT = """from companion import Action, Event, Status

class Pondered(Event):
    depth: int

class Ponder(Action):
    def update(self):
        self.brain.emit(Pondered(3))
        return Status.SUCCESS
"""
TREE = """<root BTCPP_format="4">{include}<BehaviorTree ID="Main"><Sequence>
<RunOnce><Script code="count := 0"/></RunOnce>
<StateMachine name="m">
  <State name="first"><Transition event="touch.head" to="second"/></State>
  <State name="second"><Sequence><Script code="count += 1; text := '{word} ' .. count"/>
    <Say text="{{text}}"/>{more}</Sequence><Transition event="touch.back" to="second"/></State>
</StateMachine></Sequence></BehaviorTree></root>"""
PART = '<root BTCPP_format="4"><BehaviorTree ID="Part">\n{}</BehaviorTree></root>'


def test_edits_are_taken_up_with_the_state_intact_and_wrong_ones_are_not(running, tmp_path):
    def save(name, text):
        (tmp_path / "draft").write_text(text)
        (tmp_path / "draft").replace(tmp_path / name)

    save("p.toml", PROFILE)
    save("nodes.py", NODES)
    save("tree.xml", TREE.format(include="", word="old", more=""))
    pet = running("p.toml", "--watch", "--state-dir", "state")
    pet.type("touch.head 1")
    assert pet.wait_for("say")["text"] == "old 1"

    save("part.xml", PART.format("<Pondre/>"))
    save(
        "tree.xml", TREE.format(include='<include path="part.xml"/>', word="new", more='<SubTree ID="Part"/>')
    )
    assert 'part.xml:2: no node is called "Pondre"' in pet.wait_for("fault", process="brain")["reason"]
    pet.type("touch.back 1")
    assert pet.wait_for("say")["text"] == "old 2"

    save("part.xml", PART.format('<Ponder _skipif="true"/>'))
    assert '"_skipIf"' in pet.wait_for("reloaded")["warnings"][0]
    assert pet.wait_for("say")["text"] == "new 3"
    assert "part.xml:2: Ponder holds up the tick" in pet.wait_for("fault", process="brain")["reason"]

    save("nodes.py", NODES.replace("time.sleep(0.6)", "1 / 0"))
    assert "Ponder failed: ZeroDivisionError" in pet.wait_for("fault", process="brain")["reason"]

    save("nodes.py", NODES_WITH_AN_EVENT)
    pet.wait_for("reloaded")
    pet.type("touch.head 0", "touch.head 1")
    assert pet.wait_for("pondered")["depth"] == 3
    pet.stop()
