from itertools import pairwise

import pytest

from companion import BadInput, simulate
from companion.config.sentences import read_sentences

pytestmark = pytest.mark.mini

SPANISH = """format = 1
extends = "mini/sentences.toml"
words.orange_juice = "zumo de naranja"
[cases.new]
drink = ["¡{thing}! Nunca lo he probado.", "¿{Thing}? ¡Qué novedad!"]
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_translation_changes_what_it_names_and_keeps_the_rest(tmp_path, encoding):
    (tmp_path / "es.toml").write_text(SPANISH, encoding=encoding)
    settings = {"sentences.file": str(tmp_path / "es.toml")}
    greeting, answer = simulate("mini", [(6, "rfid", "orange_juice")], settings=settings, duration=7).named(
        "say"
    )
    assert "Mini" in greeting.text
    assert answer.text in ("¡Zumo de naranja! Nunca lo he probado.", "¿Zumo de naranja? ¡Qué novedad!")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('cases.hello = ["Hi, {cosa}", "Hello"]', r'has "\{cosa\}"'),
        ('cases.hello = ["Hi, {thing", "Hello"]', r'has "\{"'),
        ('cases.hello = ["Hi", " Hi ", ""]', "two or more different"),
        ('cases.hello.food = "Hi, you"', '"hello.food" must be a list'),
        ("cases.hello = [1, 2]", "must be a list"),
        ('extends = "bad.toml"', "in a circle"),
        ('word.a = "b"', 'Did you mean "words"'),
    ],
)
def test_a_mistake_is_named_with_its_line_before_anything_runs(tmp_path, line, cause):
    (tmp_path / "bad.toml").write_text(f"format = 1\n\n{line}\n")
    with pytest.raises(BadInput, match=f"bad.toml:3: .*{cause}"):
        simulate("mini", duration=1, settings={"sentences.file": str(tmp_path / "bad.toml")})


def test_two_files_that_extend_the_same_one_both_keep_their_changes(tmp_path):
    for name, lines in {
        "english": 'words = { water = "water", milk = "milk" }',
        "water": 'extends = "english.toml"\nwords.water = "agua"',
        "milk": 'extends = "english.toml"\nwords.milk = "leche"',
        "both": 'extends = ["water.toml", "milk.toml"]',
    }.items():
        (tmp_path / f"{name}.toml").write_text(f"format = 1\n{lines}")
    assert read_sentences(tmp_path / "both.toml").words == {"water": "agua", "milk": "leche"}


def test_a_case_that_the_tree_needs_must_be_in_the_file(tmp_path):
    (tmp_path / "few.toml").write_text('format = 1\ncases.likd = ["a", "b"]')
    with pytest.raises(BadInput, match=r'care.xml:\d+: .*"liked".*Did you mean "likd"'):
        simulate("mini", duration=1, settings={"sentences.file": str(tmp_path / "few.toml")})


def test_the_thing_stays_text(tmp_path):
    (tmp_path / "few.toml").write_text("format = 1")
    assert read_sentences(tmp_path / "few.toml").fill("A {thing}.", r"\1{thing}") == r"A \1{thing}."


def test_cases_that_share_sentences_still_never_repeat(tmp_path):
    (tmp_path / "few.toml").write_text('format = 1\ncases.one = ["a", "b"]\ncases.two = ["b", "a", "c"]')
    remarks = '<Sequence><Remark case="one"/><Remark case="two"/><Remark case="one"/></Sequence>'
    tree = f'<root BTCPP_format="4"><BehaviorTree ID="T"><Repeat num_cycles="50">{remarks}</Repeat>'
    (tmp_path / "tree.xml").write_text(f"{tree}</BehaviorTree></root>")
    settings = {"sentences.file": str(tmp_path / "few.toml"), "tree": str(tmp_path / "tree.xml")}
    texts = [each.text for each in simulate("pet", duration=10, settings=settings).named("say")]
    assert set(texts) == {"a", "b", "c"}
    assert all(earlier != later for earlier, later in pairwise(texts))
