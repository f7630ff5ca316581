"""What people type on the command line, on standard input, and into TOML."""

import io
from datetime import date, datetime

import pytest

from companion import BadInput
from companion.assembly import assemble
from companion.config.launch import parse_start
from companion.config.profile import as_layers, load_profile
from companion.config.scenario import parse_line
from companion.terminal.lines import beginnings

DAY = date(2025, 6, 2)


@pytest.mark.parametrize(
    "text",
    ["21:00", " 9pm", "9:00 P.M.", "2025-06-02T21:00:00+02:00", "2025-6-2 21:00", "2025/06/02, 9:00 pm"],
)
def test_a_start_may_be_spelt_in_any_way_that_leaves_no_doubt(text):
    assert parse_start(text, DAY) == datetime(2025, 6, 2, 21)


@pytest.mark.parametrize("text", ["02/06/2025 21:00", "2.6.25", "9", "13pm", "25:00", "2025-13-01", ""])
def test_any_other_start_is_refused(text):
    with pytest.raises(BadInput, match=r"--start: .*2025-06-02T22:30"):
        parse_start(text, DAY)


@pytest.mark.parametrize(
    ("text", "value"),
    [("a = .5", 0.5), ("a=-.5", -0.5), ("a=TRUE", True), ("a=1\nb=2", "1\nb=2"), ("a=x=y", "x=y")],
)
def test_a_set_value_is_what_was_meant(text, value):
    assert as_layers([text])[0].data == {"a": value}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("attention.w_af=0,5", "decimal point"),
        ("attention.w_af=" + "9" * 5000, "Expected a number"),
        ("attention.w_af=" + "9" * 400, "cannot be"),
        ("a." * 5000 + "a=1", "is not a key"),
        ("tree=~nobody-at-all/tree.xml", "there is no file"),
        ("robot=" + "long/" * 2000, "no robot is called"),
        ("body.devices.x={driver='mock.sensors',sensors.y={kind='number',range=[0,nan]}}", "finite"),
    ],
    ids=range(7),
)
def test_a_wrong_set_value_is_explained(text, complaint):
    with pytest.raises(BadInput, match=complaint):
        assemble(load_profile("pet", settings=[text]))


def test_a_line_may_part_its_sensor_and_value_with_any_usual_sign():
    cues = [assemble(load_profile("pet")).cues]
    for line in ("touch.head 1", "Touch.Head = on\r\n", "touch.head,1", " touch.head: TRUE", "touch.head\t1"):
        assert parse_line(cues, line)[0][1:3] == ("touch.head", True)
    assert parse_line(cues, 'speech "well, cafe\u0301: yes"')[0].value == "well, café: yes"


def test_the_rest_of_an_overlong_line_is_no_line_of_its_own():
    overlong = "speech ".ljust(4000, "a")
    typed = io.StringIO(f"{overlong}wizard.stop 0\ntouch.head 1")
    assert list(beginnings(typed)) == [overlong, "touch.head 1"]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("summary = \u201cmine\u201d", ":3: .*not curly"),
        ('summary = "mine\u201d', ":3: .*not curly"),
        ('summary =\xa0"mine"', ":3: .*no-break space"),
        ('summary: "mine"', ":3: .*KEY = VALUE"),
        ('extends = "mini"', ":3: .*given twice"),
        ("a = " + "9" * 5000, "too many digits"),
        ("a = " + "{b = " * 40 + "1" + "}" * 40, "nested too deeply"),
        ("a = {" + '"b" . ' * 100_000 + "c = 1}", ":3: .*nested too deeply"),
    ],
    ids=range(8),
)
def test_toml_that_was_pasted_or_mistyped_gets_its_mend(tmp_path, line, complaint):
    (path := tmp_path / "mine.toml").write_text(f'format = 1\nextends = "pet"\n{line}\n', "utf-8")
    with pytest.raises(BadInput, match=complaint):
        load_profile(path)


def test_a_flood_of_mistakes_is_cut_short(tmp_path):
    keys = "".join(f"key{number} = 1\n" for number in range(2000))
    (path := tmp_path / "mine.toml").write_text(f'format = 1\nextends = "pet"\n[attention]\n{keys}')
    with pytest.raises(BadInput) as refusal:
        assemble(load_profile(path))
    assert [problem.line for problem in refusal.value.problems] == list(range(4, 24))


def test_what_macos_leaves_in_a_folder_is_not_checked(cli, tmp_path):
    (tmp_path / "mine.toml").write_text('format = 1\nextends = "pet"\n')
    for name in ("._mine.toml", "._day.csv", "~$day.csv"):
        (tmp_path / name).write_bytes(b"\0\5\26\7")
    assert cli("check", ".").stdout.count("ok") == 1
