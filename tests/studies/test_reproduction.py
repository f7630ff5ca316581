import csv
import re

import numpy as np
import pytest

from companion import BadInput
from companion.studies.papers.classes import confusion, precision_recall, quality
from companion.studies.papers.reproduction import parts_of, reproduce


def test_a_paper_is_named_by_its_subject_or_its_profile():
    assert list(parts_of(["Pet", "selection.circuits"])) == [
        "attention.tuning",
        "attention.cases",
        "selection.circuits",
    ]
    with pytest.raises(BadInput, match='Did you mean "gaze"'):
        parts_of(["gase"])


@pytest.mark.full
def test_a_part_without_its_data_is_skipped_by_name_and_the_rest_is_rebuilt(tmp_path):
    results = dict(reproduce(parts_of(["gaze", "attention.cases"]), None, tmp_path))
    assert "the public data meetings" in results["gaze.weights"]
    assert "Skipped" in (tmp_path / "reproduction.html").read_text("utf-8")
    rows = csv.DictReader((tmp_path / "reproduction.csv").read_text("utf-8").splitlines())
    counts = [
        (row["paper"], row["condition"], row["default"]) for row in rows if "expressions" in row["measure"]
    ]
    assert counts == [("85", "85", "8"), ("9", "9", "8")]
    card, *_ = results["attention.cases"]["Figures 6, 7 and 9: the second at which importance is gone"]
    assert card.condition == pytest.approx(card.paper)


@pytest.mark.full
def test_a_quick_trial_runs_on_the_public_data_and_says_that_it_is_one(data, tmp_path):
    parts = parts_of(["preferences", "gaze.weights", "selection.heuristics"])
    results = dict(reproduce(parts, data, tmp_path, quick=True))
    [weights] = results["gaze.weights"].values()
    assert sum(line.condition for line in weights) == pytest.approx(1, abs=0.01)
    correct = results["selection.heuristics"]["Figure 8a: correct outcomes, %"]
    assert [round(line.paper.value, 1) for line in correct] == [86.0, 79.9, 88.8, 88.2, 100]
    assert correct[0].default.value == correct[-1].condition.value == 100
    page = (tmp_path / "reproduction.html").read_text("utf-8")
    assert "mean nothing" in page and "human data" in page


@pytest.mark.full
def test_the_gaze_tables_agree_with_each_other_and_the_networks_learn(data, tmp_path):
    [(_, tables)] = reproduce(parts_of(["gaze.agreement"]), data, tmp_path, quick=True)
    agreement = tables["Table 4: agreement with a person's gaze, %"][1]
    cells = tables["Table 2: the confusion matrix, in instants"]
    for column in ("condition", "default"):
        counts = [getattr(line, column) for line in cells]
        assert 50 < getattr(agreement, column) == pytest.approx(100 * sum(counts[::4]) / sum(counts))
        assert getattr(tables["Figures 8 and 9: average precision"][-1], column) > 0.5
    assert figures_in(tmp_path) == ["Figure 6", "Figure 7", "Table 2", "Figures 8 and 9"]


@pytest.mark.full
def test_the_circuits_fire_are_decoded_and_drive(data, tmp_path, monkeypatch):
    monkeypatch.setattr("companion.studies.papers.selection.CORRECT", {"rat": (85.3, 84.7)})  # for speed
    results = dict(
        reproduce(parts_of(["selection.firing", "selection.circuits"]), data, tmp_path, quick=True)
    )
    tables = results["selection.circuits"]
    outcomes = [lines for title, lines in tables.items() if title.startswith("Figure 8b")]
    for correct, *others in zip(*outcomes, strict=True):
        assert correct.condition.value + sum(line.condition for line in others) == pytest.approx(100, abs=0.1)
    assert all(line.default > 70 for line in tables["Figure 7: the decoder's accuracy, %"])
    assert {"Figure 6", "Figure 7", "Figure 8b", "Figure 9"} <= set(figures_in(tmp_path))


def test_the_measures_of_a_classifier_are_the_usual_ones():
    counts = confusion([0, 0, 0, 1], [0, 0, 1, 1], 3)
    assert counts.tolist() == [[2, 1, 0], [0, 1, 0], [0, 0, 0]]
    assert quality(counts) == pytest.approx((75, 75, 250 / 3, 220 / 3))
    curve = precision_recall(np.array([0, 0, 1, 1]), np.array([0.1, 0.4, 0.35, 0.8]))
    assert curve.average_precision == pytest.approx(5 / 6)
    assert precision_recall(np.array([1, 0]), np.array([0.5, 0.5])).precision.tolist() == [0.5]


def figures_in(folder):
    return re.findall('<img alt="([^:,"]*)', (folder / "reproduction.html").read_text("utf-8"))
