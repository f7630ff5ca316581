"""A study's report: its sessions' report, with the participants and their answers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial

from companion.config.table import column_name
from companion.problems import BadInput
from companion.studies.measures import Row, tidy
from companion.studies.page import Page
from companion.studies.report import PARTICIPANTS
from companion.studies.report.comparison import compare, plot_spreads, samples_of, worded
from companion.studies.report.statistics import cronbach_alpha, estimate
from companion.studies.report.writing import Setting, write_report
from companion.studies.spreadsheet import write_rows
from companion.studies.study.answers import WHOLE_STUDY, as_columns, item_scores
from companion.studies.study.cohort import Participant, Study


def report_study(study: Study) -> list[str]:
    with study.holding("study", patience=10):
        clocks, design = {person: person.real_time for person in study.participants.values()}, study.design
        is_real = {True} in clocks.values()
        people = [person for person, own in clocks.items() if not (is_real and False in own)]
        recordings = [person.recording(session) for person in people for session in person.done]
        if not recordings:
            raise BadInput.at(study.file, None, "has no finished session yet. See `companion study run`.")
        answers: dict[tuple[str, str], Row] = {
            (person.pseudonym, condition): as_columns(design.scales, given)
            for person in people
            for condition, given in person.card.answers.items()
            if condition != WHOLE_STUDY
        }
        counts = {
            "Participants who were simulated": sum(False in clocks[person] for person in people),
            "Participants of the rehearsal, who are left out": len(clocks) - len(people),
            "Sessions that were interrupted or run again, and are left out": sum(
                len(person.unfinished) for person in people
            ),
            "Participants with sessions still to come": sum(each.next_session is not None for each in people),
            "Participants who withdrew, and whose data is deleted": len(study.withdrawn),
        }
        notes = [f"{what}: {count}." for what, count in counts.items() if count]
        study.report.mkdir(mode=0o700, exist_ok=True)  # it is as private as the data
        more = partial(_describe, study, people, answers)
        flaws = write_report(
            recordings, study.report, Setting(design.title, [*design.conditions], answers, notes, more)
        )
        write_rows(study.report / PARTICIPANTS, tidy(list(map(_participant_row, people))))
    return flaws


def _participant_row(person: Participant) -> Row:
    row = {
        "participant": person.pseudonym,
        "order": ", ".join(person.card.order),
        "sessions": len(person.done),
    }
    return row | as_columns({}, person.card.answers.get(WHOLE_STUDY, {}))


def _describe(
    study: Study, people: list[Participant], answers: dict[tuple[str, str], Row], page: Page
) -> None:
    design, conditions = study.design, list(study.design.conditions)
    page.text("Participants", "h2")
    page.table(
        ["order", "participants"], sorted(Counter(", ".join(each.card.order) for each in people).items())
    )
    _summarise(page, [each.card.answers.get(WHOLE_STUDY, {}) for each in people])
    if not answers:
        return
    rows = tidy([{"participant": who, "condition": about} | row for (who, about), row in answers.items()])
    items = {f"answer.{column_name(item)}" for scale in design.scales.values() for item in scale.items}
    scores = [f"scale.{name}" for name in design.scales]
    samples = samples_of(
        rows, scores + [name for name in rows[0] if name.startswith("answer.") and name not in items]
    )
    page.text("Questionnaires", "h2")
    compare(page, samples, conditions)
    plot_spreads(page, samples, conditions)
    if design.scales:
        page.table(["Cronbach's alpha", *conditions], _alphas(study, people))
    for condition in conditions:
        own = [
            {
                name: value
                for name, value in row.items()
                if name.startswith("answer.") and isinstance(value, str)
            }
            for row in rows
            if row["condition"] == condition
        ]
        if any(own):
            with page.folded(f"Answers in words: {condition}"):
                _summarise(page, own)


def _alphas(study: Study, people: list[Participant]) -> list[list[object]]:
    rows: list[list[object]] = []
    for name, scale in study.design.scales.items():
        rows.append([name])
        for condition in study.design.conditions:
            scores = (item_scores(scale, person.card.answers.get(condition, {})) for person in people)
            rows[-1].append(cronbach_alpha([each for each in scores if len(each) == len(scale.items)]))
    return [row for row in rows if any(row[1:])]


def _summarise(page: Page, rows: Sequence[Row]) -> None:
    """Numbers by their mean, and words by how often each was given."""
    given = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            given[name].append(value)
    lines = []
    for name, values in given.items():
        if numbers := [value for value in values if isinstance(value, float)]:
            summary = f"mean {estimate(numbers).mean:.3g}, from {min(numbers):g} to {max(numbers):g}"
            lines.append([worded(name), summary, len(numbers)])
        words = Counter(value for value in values if isinstance(value, str))
        lines += [[worded(name), text, count] for text, count in words.most_common()]
    if lines:
        page.table(["question", "answer", "participants"], lines)
