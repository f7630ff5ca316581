"""The paper's seven stimuli, for each person in mind."""

from collections.abc import Iterator, Mapping

from companion.models.gaze.stimuli import Stimuli
from companion.models.people.glances import Glances
from companion.models.people.person import Person


def stimuli(person: Person, glances: Glances) -> Stimuli:
    tracker = glances.tracker
    in_view, speaking = tracker.in_view(person), tracker.speaking(person)
    watchers, near_m = glances.watchers.get(person, 0), tracker.settings.near_m
    moving = in_view and person.speed > tracker.settings.moving_speed
    heard, watched = speaking and not in_view, watchers >= 2 and not in_view
    nearness = (near_m / person.distance) ** 2 if person.distance > near_m else 1.0
    at_robot = person in glances.at_robot
    return Stimuli(in_view, speaking and in_view, at_robot, moving, heard, watched, nearness, watchers)


class Candidates(Mapping[Person, Stimuli]):
    """Those worth a look. Their stimuli are worked out on demand, since a chooser skips most pictures."""

    def __init__(self, people: list[Person], glances: Glances) -> None:
        self._people, self._glances = people, glances

    def __iter__(self) -> Iterator[Person]:
        return iter(self._people)

    def __len__(self) -> int:
        return len(self._people)

    def __getitem__(self, person: Person) -> Stimuli:
        if person not in self._people:
            raise KeyError(person)
        return stimuli(person, self._glances)
