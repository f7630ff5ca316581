"""The participants. All that is known of one is in one folder, named by their pseudonym."""

import secrets
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count, islice
from pathlib import Path
from typing import Literal

import msgspec
from filelock import FileLock, Timeout

from companion.config.writing import draft_of
from companion.problems import BadInput, suggest
from companion.studies.recording.reader import Recorded
from companion.studies.report import FILES, PARTICIPANTS
from companion.studies.spreadsheet import replacing
from companion.studies.study.design import FILE, read_design
from companion.studies.study.pseudonyms import as_pseudonym, fresh_pseudonyms

MOST_PARTICIPANTS = 10_000
CARD, WITHDRAWN, RUNNING = "participant.json", "withdrawn", "running.mcap"

Answer = float | str


class Card(msgspec.Struct):
    format: Literal[1]
    order: tuple[str, ...]
    answers: dict[str, dict[str, Answer]] = {}
    """By condition; under "" are those about the whole study."""
    tables: list[str] = []
    """The files that the answers were imported from."""


class Participant:
    def __init__(self, folder: Path) -> None:
        self.folder, self.pseudonym = folder, folder.name
        try:
            self.card = msgspec.json.decode((folder / CARD).read_bytes(), type=Card)
        except (OSError, msgspec.DecodeError) as error:
            raise BadInput.at(folder / CARD, None, f"is damaged, or from a newer release: {error}") from None

    def recording(self, session: int) -> Path:
        return self.folder / f"{session}-{self.card.order[session - 1]}.mcap"

    @property
    def done(self) -> list[int]:
        return [each for each in range(1, len(self.card.order) + 1) if self.recording(each).exists()]

    @property
    def next_session(self) -> int | None:
        return min(set(range(1, len(self.card.order) + 1)) - set(self.done), default=None)

    @property
    def real_time(self) -> set[bool]:
        """Of each finished session: whether it was lived, or only rehearsed."""
        return {Recorded(self.recording(each)).opening.real_time for each in self.done}

    @property
    def unfinished(self) -> list[Path]:
        return [*self.folder.glob("set-aside-*.mcap"), *self.folder.glob(RUNNING)]

    def set_aside(self, recording: Path) -> Path:
        """It is kept, but left out of the report."""
        names = (self.folder / f"set-aside-{number}.mcap" for number in count(1))
        return recording.rename(next(name for name in names if not name.exists()))

    @contextmanager
    def session(self, number: int) -> Iterator[tuple[Path, Path]]:
        """The file to record to, and an empty memory. The session counts only if nothing is raised."""
        recording, memory = self.folder / RUNNING, self.folder / "memory"
        if recording.exists():
            self.set_aside(recording)
        if memory.exists():
            shutil.rmtree(memory)
        yield recording, memory
        recording.rename(self.recording(number))


def save_card(folder: Path, card: Card) -> None:
    with replacing(folder / CARD) as file:
        file.write(msgspec.json.format(msgspec.json.encode(card)).decode())


class Study:
    def __init__(self, place: Path) -> None:
        self.file = (place if place.is_file() else place / FILE).absolute()
        if not self.file.is_file():
            raise BadInput.at(place, None, f"has no {FILE}. Begin one with `companion study new {place}`.")
        self.design = read_design(self.file)
        own = "" if self.file.name == FILE else f"{self.file.stem}-"  # two studies may share a folder
        self.data, self.report = (self.file.with_name(own + name) for name in ("data", "report"))

    @property
    def participants(self) -> dict[str, Participant]:
        return {pseudonym: Participant(self.data / pseudonym) for pseudonym in sorted(self._enrolled())}

    @property
    def withdrawn(self) -> set[str]:
        return {mark.parent.name for mark in self.data.glob(f"*/{WITHDRAWN}")}

    def participant(self, typed: str) -> Participant:
        return Participant(self._folder_of(typed))

    def enrol(self, newcomers: int = 1) -> list[Participant]:
        """Each order is drawn from those that the fewest have, so that a withdrawal is made good."""
        with self.holding("study", patience=10):
            others, orders, enrolled = self.participants, self.design.orders(), []
            if len(others) + newcomers > MOST_PARTICIPANTS:
                message = f"has {len(others):,} participants, and the limit is {MOST_PARTICIPANTS:,}."
                raise BadInput.at(self.file, None, message)
            used = Counter(each.card.order for each in others.values())
            for pseudonym in islice(fresh_pseudonyms({*others, *self.withdrawn}), newcomers):
                fewest = min(used[each] for each in orders)
                used[order := secrets.choice([each for each in orders if used[each] == fewest])] += 1
                save_card(self.data / pseudonym, Card(1, order))
                enrolled.append(Participant(self.data / pseudonym))
        return enrolled

    def forget(self, typed: str) -> list[str]:
        """Only the pseudonym stays, so that it is never given or imported again.

        Returns the tables that their answers came from, which are not the study's to change.
        """
        again = as_pseudonym(typed) in self.withdrawn  # to finish what a crash cut short
        folder, tables = self.data / as_pseudonym(typed) if again else self._folder_of(typed), []
        with self.holding("study", patience=10), self.holding(folder.name):
            with suppress(BadInput):  # a damaged card is no reason to keep anybody's data
                tables = Participant(folder).card.tables
            try:
                (folder / WITHDRAWN).touch()
                for name in (*FILES, PARTICIPANTS):
                    for file in (self.report / name, draft_of(self.report / name)):
                        file.unlink(missing_ok=True)
                for each in set(folder.iterdir()) - {folder / WITHDRAWN}:
                    if each.is_symlink():
                        message = f"is a link. Delete it and {each.resolve()}, and give this command again."
                        raise BadInput.at(each, None, message)
                    shutil.rmtree(each) if each.is_dir() else each.unlink()
            except OSError as error:
                message = f"cannot be deleted: {error.strerror}. Mend that, and give this command again."
                raise BadInput.at(error.filename, None, message) from None
        return tables

    def _enrolled(self) -> set[str]:
        return {card.parent.name for card in self.data.glob(f"*/{CARD}")} - self.withdrawn

    def _folder_of(self, typed: str) -> Path:
        if (pseudonym := as_pseudonym(typed)) in (known := self._enrolled()):
            return self.data / pseudonym
        mend = " They have withdrawn." if pseudonym in self.withdrawn else suggest(pseudonym, known)
        raise BadInput.at(self.file, None, f'no participant is called "{typed}".{mend}')

    @contextmanager
    def holding(self, name: str, patience: float = 0) -> Iterator[None]:
        """The whole study's files, or one participant's sessions."""
        try:
            self.data.mkdir(mode=0o700, exist_ok=True)
            (lock := FileLock(self.data / f".{name}.lock")).acquire(timeout=patience)
        except Timeout:
            raise BadInput.at(
                self.file, None, f'another command is busy with "{name}". Let it end.'
            ) from None
        except OSError as error:
            raise BadInput.at(self.data, None, f"cannot be written: {error.strerror}.") from None
        try:
            yield
        finally:
            lock.release()
