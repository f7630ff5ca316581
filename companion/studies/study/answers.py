"""Questionnaires: from a table to each participant's card, and from the cards to scores."""

import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from companion.config.numerals import TRUTHS, parse_number
from companion.config.table import Table, column_name, read_table
from companion.problems import MOST_PROBLEMS, BadInput, Problem, collecting, suggest
from companion.studies.study.cohort import Answer, Participant, Study, save_card
from companion.studies.study.design import Scale
from companion.studies.study.identifying import identifies
from companion.studies.study.pseudonyms import as_pseudonym

WHO, CONDITION, SESSION = "pseudonym", "condition", "session"
UNANSWERED = ("", "na", "n/a", "nan", "-", "\N{EN DASH}", "\N{EM DASH}", "#n/a")
MOST_QUESTIONS = 500
WHOLE_STUDY = ""


class Imported(NamedTuple):
    rows: int
    withdrawn: int
    warnings: list[Problem]


def import_answers(study: Study, path: Path, condition: str | None, *, replace: bool) -> Imported:
    """Keeps all of the table or nothing."""
    table = read_table(path, [WHO], None)
    scales = {column_name(item): scale for scale in study.design.scales.values() for item in scale.items}
    questions = [name for name in table.columns if name not in (WHO, CONDITION, SESSION)]
    personal = [name for name in questions if name not in scales and identifies(name, table.columns[name])]
    questions = [name for name in questions if name not in personal]
    if not 0 < len(questions) <= MOST_QUESTIONS or not table.lines:
        raise BadInput.at(
            path, None, f"needs some rows, and between 1 and {MOST_QUESTIONS} columns of answers."
        )
    scale_of = {name: scales.get(name) for name in questions}
    answered = range(_more_headings(table), len(table.lines))
    with study.holding("study", patience=10):
        people, withdrawn = study.participants, study.withdrawn
        seen: dict[tuple[str, str], int] = {}
        problems: list[Problem] = []
        rows = [row for row in answered if as_pseudonym(table.columns[WHO][row]) not in withdrawn]
        for row in rows:
            with collecting(problems):
                person = _person(table, row, people)
                about = _condition(table, row, person, condition)
                if (first := seen.setdefault((person.pseudonym, about), row)) != row:
                    mend = f'Remove one, or tell them apart with a column "{CONDITION}" or "{SESSION}".'
                    raise table.mistake(
                        row, f"{person.pseudonym} is also on line {table.lines[first]}. {mend}"
                    )
                _keep_row(table, row, scale_of, person, about, replace=replace)
            if len(problems) >= MOST_PROBLEMS:
                break
        if problems:
            raise BadInput(*problems)
        for pseudonym in {pseudonym for pseudonym, _ in seen}:
            card = people[pseudonym].card
            card.tables = sorted({*card.tables, str(path.resolve())})
            save_card(people[pseudonym].folder, card)
    warnings = [*_doubts(table, questions, rows, study.design.scales)]
    if personal:
        message = f"left out, since they may say who somebody is: {', '.join(personal)}."
        warnings.append(Problem(path, None, message, warning=True))
    return Imported(len(rows), len(answered) - len(rows), warnings)


def _keep_row(
    table: Table,
    row: int,
    scale_of: Mapping[str, Scale | None],
    person: Participant,
    about: str,
    *,
    replace: bool,
) -> None:
    """Adds its answers to the person's card, which is not yet saved. `about` is their condition."""
    kept = person.card.answers.setdefault(about, {})
    for name, scale in scale_of.items():
        if (answer := _answer(table, row, name, scale)) is None:
            continue
        if scale and about == WHOLE_STUDY:
            mend = f'Add a column "{CONDITION}" or "{SESSION}", or give --condition.'
            raise table.mistake(row, f'which condition is "{name}" about? {mend}')
        if kept.get(name, answer) != answer and not replace:
            mend = "Give --replace to overwrite it."
            raise table.mistake(row, f'"{name}" was imported before as {kept[name]!r:.40}. {mend}')
        kept[name] = answer


def _more_headings(table: Table) -> int:
    """Under its header, Qualtrics puts a row of the questions' texts and one of their identifiers."""
    first = enumerate(table.columns[WHO][:2], start=1)
    return next((count for count, cell in first if cell.startswith('{"ImportId"')), 0)


def _doubts(
    table: Table, questions: list[str], rows: list[int], scales: Mapping[str, Scale]
) -> Iterator[Problem]:
    """What would otherwise drop out of a mean unseen."""
    for name, scale in scales.items():
        absent = [item for item in scale.items if column_name(item) not in questions]
        if 0 < len(absent) < len(scale.items):
            message = f"the scale {name} lacks its columns {', '.join(absent)}."
            yield Problem(table.path, None, message, warning=True)
    for name in questions:
        answers = {row: _answer(table, row, name, None) for row in rows}
        words = [row for row, answer in answers.items() if isinstance(answer, str)]
        if words and sum(isinstance(answer, float) for answer in answers.values()) >= len(words):
            message = (
                f'"{name}" holds numbers, but {answers[words[0]]!r:.40} is kept as text, and joins no mean.'
            )
            yield Problem(table.path, table.lines[words[0]], message, warning=True)


def item_scores(scale: Scale, answers: Mapping[str, Answer]) -> list[float]:
    """Of the items that were answered."""
    given = ((item, answers.get(column_name(item))) for item in scale.items)
    return [
        sum(scale.range) - value if item in scale.reversed else value
        for item, value in given
        if isinstance(value, float)
    ]


def as_columns(scales: Mapping[str, Scale], answers: Mapping[str, Answer]) -> dict[str, Answer | None]:
    """A scale is the mean of its answered items, if those are at least half."""
    columns: dict[str, Answer | None] = {}
    for name, scale in scales.items():
        scores = item_scores(scale, answers)
        columns[f"scale.{name}"] = round(fmean(scores), 6) if 2 * len(scores) >= len(scale.items) else None
    return {**columns, **{f"answer.{name}": answer for name, answer in answers.items()}}


def _person(table: Table, row: int, people: Mapping[str, Participant]) -> Participant:
    if not (typed := table.columns[WHO][row]):
        raise table.mistake(row, "this row has no pseudonym.")
    if (pseudonym := as_pseudonym(typed)) not in people:
        raise table.mistake(row, f'no participant is called "{typed:.60}".{suggest(pseudonym, people)}')
    return people[pseudonym]


def _condition(table: Table, row: int, person: Participant, for_all: str | None) -> str:
    order, named = person.card.order, set()
    by_folded = {name.casefold(): name for name in order}
    for typed in (for_all, CONDITION in table.columns and table.columns[CONDITION][row]):
        if typed and typed.casefold() not in by_folded:
            raise table.mistake(
                row, f'{person.pseudonym} has no condition "{typed:.60}".{suggest(typed, order)}'
            )
        named |= {by_folded[typed.casefold()]} if typed else set()
    if SESSION in table.columns and table.columns[SESSION][row]:
        if (number := table.number(SESSION, row)) not in range(1, len(order) + 1):
            raise table.mistake(row, f"a session is a number from 1 to {len(order)}.")
        named.add(order[int(number) - 1])
    if len(named) > 1:
        raise table.mistake(row, f"the condition and the session disagree: the order was {', '.join(order)}.")
    return named.pop() if named else order[0] if len(order) == 1 else WHOLE_STUDY


def _answer(table: Table, row: int, question: str, scale: Scale | None) -> Answer | None:
    text = table.columns[question][row]
    if text.casefold() in UNANSWERED:
        return None
    if scale:
        if not min(scale.range) <= (number := table.number(question, row)) <= max(scale.range):
            raise table.mistake(
                row, f'"{question}" is {text}, outside {scale.range[0]:g} to {scale.range[1]:g}.'
            )
        return number
    if text.casefold() in TRUTHS:
        return text.casefold()
    try:
        return parse_number(
            unicodedata.normalize("NFKC", text), decimal_comma=table.has_decimal_comma(question)
        )
    except ValueError:
        return text
