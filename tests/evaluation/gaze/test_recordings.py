import numpy as np
import pytest

from companion.evaluation.gaze.recordings import find_tables, read_recording, read_recordings
from companion.models.gaze.stimuli import column
from companion.problems import BadInput

pytestmark = pytest.mark.gaze

HEADER = "time_s,person,speaking,looking_at_robot,looked_at_by_others,moving,standing,robot_speaking,target"


@pytest.fixture
def table(tmp_path):
    def write(*rows, header=HEADER):
        path = tmp_path / "talk.csv"
        path.write_text("\n".join([header, *rows]))
        return path

    return write


def test_a_table_saved_by_a_spreadsheet_in_any_order_reads_like_a_clean_one(meeting, tmp_path):
    clean = meeting("clean.csv", turns=2)
    header, *rows = clean.read_text().splitlines()
    rows = [rows[0].lower(), *np.random.default_rng(0).permutation(rows[1:])]
    text = "\r\n".join(["Tuesday's meeting", header.upper(), "", *rows]).replace(",", ";").replace(".", ",")
    (saved := tmp_path / "saved.csv").write_text(text, "utf-8-sig")
    one, other = read_recording(clean), read_recording(saved)
    for name in ("times", "inputs", "present", "targets"):
        assert np.array_equal(getattr(one, name), getattr(other, name))


@pytest.mark.parametrize(
    ("people", "teams"),
    [
        (["Ann", "ann", "Cy"], ["ANN_MO", "ANN_MO", "CY_MON"]),
        (["A", "A", "A"], ["ANN_MO", "ANN_TU", "CY_MON"]),
    ],
    ids=["names", "seats"],
)
def test_tables_that_share_a_person_are_one_team_unless_all_do(table, tmp_path, people, teams):
    for name, person in zip(["ann_mon", "ann_tue", "cy_mon"], people, strict=True):
        table(f"0,{person},0,0,0,0,0,0,1").rename(tmp_path / f"{name}.csv")
    assert [each.team for each in read_recordings(find_tables(tmp_path), labelled=True)] == teams


def test_a_voice_out_of_view_is_heard_and_not_seen_speaking(table):
    path = table("0,ann,1,0,2,0,0,0,0,0", "0,bob,1,0,2,0,0,0,0,1", header=f"{HEADER},in_view")
    inputs = read_recording(path).inputs[0]
    assert [column(inputs, name).tolist() for name in ("heard", "watched", "speaking")] == [
        [1, 0],
        [1, 0],
        [0, 1],
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "has no rows"),
        (["0,B,0,0,0,0,0,0,0", "0,b,1,0,0,0,0,0,0"], ':3: "B" already has a row at 0 s'),
        (["0,,0,0,0,0,0,0,0"], ':2: the column "person" is empty'),
        (["0,B,2,0,0,0,0,0,0"], ':2: "speaking" is 2, but must be from 0 to 1'),
        (["0,B,0,0,-1,0,0,0,0"], ':2: "looked_at_by_others" is -1'),
        (["0,B,nan,0,0,0,0,0,0"], ":2: .* is not a number"),
        (["#REF!,B,0,0,0,0,0,0,0"], ':2: .*"#REF!" is not a time'),
        ([f"{n * 2},P{n % 50},0,0,0,0,0,0,0" for n in range(10_100)], "is too long"),
        (["0,B,0,0,0,0,0,0,0.5"], ':2: "target" must be 0 or 1'),
        (["0,B,0,0,0,0,0,0,1", "0,C,0,0,0,0,0,0,1"], ":2: two people are the target"),
        (["0,B,0,0,0,0,0,0,1", "200,B,0,0,0,0,0,0,1"], 'Is "time_s" in seconds'),
        (["0,B,0,0,0,0,0,0,1", "0.1,C,0,0,0,0,0,0,1"], "no two people share"),
        ([f"0,P{n},0,0,0,0,0,0,0" for n in range(51)], ":52: a table may have at most 50 people"),
    ],
)
def test_a_mistake_is_named_with_its_line(table, rows, message):
    with pytest.raises(BadInput, match=message):
        read_recording(table(*rows))


def test_a_table_without_labels_among_labelled_ones_is_not_silently_left_unscored(meeting, table):
    paths = [
        meeting("labelled.csv", turns=1),
        table("0,B,0,0,0,0,0,0", header=HEADER.removesuffix(",target")),
    ]
    with pytest.raises(BadInput, match=r'talk\.csv: has no "target" column'):
        read_recordings(paths, labelled=False)


def test_the_team_is_a_column_or_the_start_of_the_name(meeting, table):
    assert read_recording(meeting("IS1008a_A.csv", turns=1)).team == "IS1008"
    assert read_recording(table("0,B,0,0,0,0,0,0,0,Red", header=f"{HEADER},team")).team == "RED"


def test_other_files_in_the_folder_are_passed_over(meeting, tmp_path):
    with pytest.raises(BadInput, match=r"holds no \.csv files"):
        find_tables(tmp_path)
    real = meeting("A.CSV", turns=1)
    for name in ("._A.csv", "~$A.csv", "notes.md"):
        (tmp_path / name).write_text("x")
    (tmp_path / "choices.csv").write_text("file,time_s,person\nA.CSV,0.0,B\n")
    assert find_tables(tmp_path) == [real]


def test_a_target_left_empty_is_not_the_target(table):
    path = table("0,ann,1,0,0,0,0,0,1", "0,bob,0,0,0,0,0,0,", "1,ann,0,0,0,0,0,0,", "1,bob,0,0,0,0,0,0,")
    assert read_recording(path).targets.tolist() == [[True, False], [False, False]]
