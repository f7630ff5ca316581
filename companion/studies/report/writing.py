"""Puts a report's three files together."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from companion.config.plugin import describe_error
from companion.config.shipped import visible_files
from companion.problems import BadInput
from companion.studies.measures import Row, tidy
from companion.studies.page import Page, page_at
from companion.studies.recording.reader import Recorded
from companion.studies.report import EVENTS, PAGE, SESSIONS
from companion.studies.report.comparison import METHOD, compare, plot_spreads, samples_of, worded
from companion.studies.report.course import Course
from companion.studies.report.plots import plot_session
from companion.studies.report.sessions import EVENT_COLUMNS, Session, read_sessions
from companion.studies.spreadsheet import table_at, write_rows

MOST_PLOTTED = 100
MOST_UNFOLDED = 4
HEADLINE = (
    "duration_s",
    "expressions",
    "mean_delay_s",
    "offers",
    "looks",
    "deliveries",
    "operator_actions",
    "faults",
)


@dataclass(frozen=True)
class Setting:
    """What a study adds to its recordings."""

    title: str = "Companion report"
    conditions: Sequence[str] = ()
    """In the order in which to compare them: each against the first."""
    answers: Mapping[tuple[str, str], Row] = field(default_factory=dict)
    """More columns, by participant and condition."""
    notes: Sequence[str] = ()
    more: Callable[[Page], None] = lambda page: None


def write_report(paths: Sequence[Path], out: Path, setting: Setting | None = None) -> list[str]:
    """Returns what was wrong with the recordings that could still be used."""
    setting, recordings = setting or Setting(), _named(paths)
    with page_at(out / PAGE, setting.title) as page, table_at(out / EVENTS, EVENT_COLUMNS) as write:
        sessions: list[Session] = []
        for name, path in recordings.items():
            for session in read_sessions(Recorded(path), name, write):
                if len(sessions) >= MOST_PLOTTED:
                    session.course, session.about = Course(), {}
                sessions.append(session)
        rows = tidy([each.facts | each.measures | _answers(each, setting) for each in sessions])
        flaws = list(
            dict.fromkeys(f"{each.facts['recording']}: {flaw}" for each in sessions for flaw in each.flaws)
        )
        page.text(f"Sessions: {len(sessions)}. The numbers are in {SESSIONS} and {EVENTS}, beside this page.")
        for note in [*setting.notes, *flaws]:
            page.warn(note)
        setting.more(page)
        for company in dict.fromkeys(each.company for each in sessions):
            own = [each for each in sessions if each.company == company]
            _compare(
                page, own, f"Conditions: {company}" if company else "What happened, by condition", setting
            )
        _list_sessions(page, sessions, rows)
        write_rows(out / SESSIONS, rows)
    return flaws


def _named(paths: Sequence[Path]) -> dict[str, Path]:
    """A folder stands for its recordings, and one that is named twice counts once."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not (within := visible_files(path, ".mcap") if path.is_dir() else [path]):
            raise BadInput.at(path, None, "is a folder with no .mcap file in it.")
        files |= {each.resolve(): each for each in within}
    for depth in (1, 2):
        if len(names := {"/".join(real.parts[-depth:]): path for real, path in files.items()}) == len(files):
            return names
    return {str(real): path for real, path in files.items()}


def _answers(session: Session, setting: Setting) -> Row:
    return setting.answers.get((session.facts["participant"], session.facts["condition"]), {})


def _compare(page: Page, sessions: list[Session], title: str, setting: Setting) -> None:
    if len(sessions) < 2:
        return
    rows = tidy([each.facts | each.measures for each in sessions])
    present = Counter(row["condition"] for row in rows)
    conditions = [each for each in dict.fromkeys([*setting.conditions, *present]) if each in present]
    measures = [name for name in rows[0] if any(name in each.measures for each in sessions)]
    main = samples_of(rows, [name for name in measures if not name.startswith(("event.", "expression."))])
    page.text(title, "h2")
    compare(page, main, conditions)
    page.text(METHOD)
    plot_spreads(page, main, conditions)
    if rest := samples_of(rows, [name for name in measures if name not in main]):
        with page.folded("Each expression, and the other events"):
            compare(page, rest, conditions)
    turns = sorted({row["session"] for row in rows if isinstance(row.get("session"), int)})
    if len(turns) > 1:
        ordered = [row | {"turn": f"session {row['session']}"} for row in rows if row.get("session") in turns]
        with page.folded("The effect of order: the same measures, by a session's place"):
            compare(page, samples_of(ordered, list(main), "turn"), [f"session {turn}" for turn in turns])


def _list_sessions(page: Page, sessions: list[Session], rows: list[Row]) -> None:
    page.text("Sessions", "h2")
    wanted = ("recording", "robot", "participant", "condition", "session", *HEADLINE)
    columns = [name for name in wanted if any(row.get(name) for row in rows)]
    page.table(list(map(worded, columns)), ([row[name] for name in columns] for row in rows))
    if len(sessions) > MOST_PLOTTED:
        page.warn(f"Only the first {MOST_PLOTTED} sessions are plotted. The tables have them all.")
    for session in sessions[:MOST_PLOTTED]:
        facts = session.facts
        summary = f"{facts['recording']}: {facts['robot']}, {facts['condition']}"
        with page.folded(summary, shown=len(sessions) <= MOST_UNFOLDED):
            clock = "in real time" if facts["real_time"] else "simulated"
            page.text(
                f"Begun {facts['start']}, {clock}, with seed {facts['seed']} and release {facts['version']}."
            )
            try:
                plot_session(page, session)
            except (TypeError, ValueError, LookupError, OverflowError, AttributeError) as error:
                page.warn(f"The recording holds values that cannot be plotted: {describe_error(error)}")
