"""Hunger, thirst and boredom, as deficits from 0 (met) to 100, and when to ask for help with them."""

import math
from datetime import datetime, time, timedelta
from random import Random
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from companion.config.settings import NotNegative, Positive, Share
from companion.messages.care import Need
from companion.messages.memory import Deficit

NEEDS: tuple[Need, ...] = get_args(Need)
HOUR = 3600.0
FULL = 100.0
ROUNDING = 1e-6

Hour = Annotated[float, Meta(ge=0, le=24)]
Interval = Annotated[float, Meta(ge=1)]
Rate = Annotated[float, Meta(ge=0, le=360_000)]


class Rates(Struct, frozen=True):
    hunger: Rate = 12.0
    """Points an hour."""
    thirst: Rate = 15.0
    """Points an hour."""
    boredom: Rate = 18.0
    """Points an hour."""


class Levels(Struct, frozen=True):
    hunger: Deficit = 60.0
    """From 0 to 100."""
    thirst: Deficit = 45.0
    """From 0 to 100."""
    boredom: Deficit = 40.0
    """From 0 to 100."""


class NeedSettings(Struct, frozen=True):
    method: Literal["growing", "one_at_a_time", "redrawn"] = "growing"
    """`growing` needs rise smoothly. `one_at_a_time` draws one need and asks for it, as in the paper's
    study. `redrawn` gives each need a random value, as the paper does outside its study."""
    growth: Rates = Rates()
    """How fast growing needs rise."""
    night_growth: Share = 0.25
    """The share of that speed in quiet hours."""
    first: Levels = Levels()
    """The growing needs of a companion that has no past."""
    draw_every: tuple[Interval, Interval] = (10.0, 20.0)
    """The least and most seconds between draws, for the two methods that draw."""
    accept_from: Deficit = 30.0
    """The deficit from which an object is needed."""
    ask_from: Deficit = 50.0
    """The deficit from which it asks."""
    urgent_from: Positive = 80.0
    """The deficit from which it takes what it dislikes. Over 100 means never."""
    first_request: NotNegative = 8.0
    """Seconds from the start before it may ask."""
    ask_again: Interval = 180.0
    """Seconds before it asks again, after an offer or a first request."""
    back_off: Annotated[float, Meta(ge=1)] = 3.0
    """Each request that is ignored multiplies that wait by this."""
    longest_wait: Interval = 4 * HOUR
    """The limit of that wait, in seconds."""
    quiet_hours: tuple[Hour, Hour] = (22.0, 8.0)
    """The hours of the day between which it sleeps and never asks; 21.5 is 21:30. Equal hours mean none."""
    most_while_off: Deficit = 60.0
    """Needs grow no further than this while it is switched off."""
    long_absence: Positive = 24 * HOUR
    """Seconds switched off after which it has missed you, and no need is above `most_while_off`."""

    def __post_init__(self) -> None:
        if not self.accept_from <= self.ask_from <= self.urgent_from:
            raise ValueError(
                f'"accept_from" ({self.accept_from:g}), "ask_from" ({self.ask_from:g}) and "urgent_from" '
                f"({self.urgent_from:g}) must be in rising order, or it would refuse what it asks for."
            )


def quiet_spell(hours: tuple[float, float], moment: datetime) -> tuple[bool, float]:
    """Whether it is quiet hours, and the seconds until that changes."""
    hour = (moment - datetime.combine(moment, time(), moment.tzinfo)) / timedelta(hours=1) + ROUNDING / HOUR
    begin, end = hours
    if (length := (end - begin) % 24) == 0:
        return False, math.inf
    quiet = (hour - begin) % 24 < length
    return quiet, ((end if quiet else begin) - hour) % 24 * HOUR + ROUNDING


class Drives:
    """The deficits and the wait between requests. A subclass says how the deficits change."""

    def __init__(self, settings: NeedSettings, random: Random, now: float) -> None:
        self.settings = settings
        self.random = random
        self.deficits: dict[Need, float] = dict.fromkeys(NEEDS, 0.0)
        self.may_ask = now + settings.first_request
        self._wait = settings.ask_again
        self._asked = dict.fromkeys(NEEDS, -math.inf)
        self.requests = dict.fromkeys(NEEDS, 0)
        """For each need, since it was last met, set or drawn."""

    def advance(self, now: float, *, quiet: bool) -> float:
        """Bring the deficits up to date, and return when one will next change by a whole point."""
        raise NotImplementedError

    def resume(self, deficits: dict[Need, float], away: float) -> None:
        """Go on from these deficits, `away` seconds later."""
        self.deficits |= deficits

    def set(self, now: float, need: Need, deficit: float) -> None:
        """The operator's choice, which is asked for at once."""
        self.deficits[need], self.requests[need] = deficit, 0
        if deficit >= self.settings.ask_from:
            self.may_ask, self._wait = now, self.settings.ask_again

    def meet(self, need: Need) -> None:
        self.deficits[need], self.requests[need] = 0.0, 0

    def wanted(self) -> Need | None:
        """The greatest need that is worth asking for. Equal ones take turns."""
        if (greatest := max(self.deficits.values())) < self.settings.ask_from:
            return None
        return min([need for need in NEEDS if self.deficits[need] == greatest], key=self._asked.__getitem__)

    def asked(self, now: float, need: Need) -> None:
        self._asked[need] = now
        self.requests[need] += 1
        self.may_ask = now + self._wait
        self._wait = min(self._wait * self.settings.back_off, self.settings.longest_wait)

    def attended(self, now: float) -> None:
        """Someone has offered something, so the requests were not ignored."""
        self._wait = self.settings.ask_again
        self.may_ask = now + self._wait


class Growing(Drives):
    def __init__(self, settings: NeedSettings, random: Random, now: float) -> None:
        super().__init__(settings, random, now)
        self.deficits = {need: getattr(settings.first, need) for need in NEEDS}
        self._per_second: dict[Need, float] = {need: getattr(settings.growth, need) / HOUR for need in NEEDS}
        self._time, self._pace = now, 1.0

    def advance(self, now: float, *, quiet: bool) -> float:
        elapsed, self._time = (now - self._time) * self._pace, now
        self._pace = self.settings.night_growth if quiet else 1.0
        soonest = math.inf
        for need, rate in self._per_second.items():
            self.deficits[need] = deficit = min(self.deficits[need] + rate * elapsed, FULL)
            if deficit < FULL and rate * self._pace:
                soonest = min(soonest, (1 - deficit % 1 + ROUNDING) / (rate * self._pace))
        return now + soonest

    def resume(self, deficits: dict[Need, float], away: float) -> None:
        most = self.settings.most_while_off
        for need, deficit in deficits.items():
            limit = most if away >= self.settings.long_absence else max(deficit, most)
            self.deficits[need] = min(deficit + self._per_second[need] * away, limit)


class Redrawn(Drives):
    def __init__(self, settings: NeedSettings, random: Random, now: float) -> None:
        super().__init__(settings, random, now)
        self._put_off_draw(now)

    def advance(self, now: float, *, quiet: bool) -> float:
        if now >= self._next_draw:
            self._draw(now)
            self._put_off_draw(now)
        return self._next_draw

    def set(self, now: float, need: Need, deficit: float) -> None:
        super().set(now, need, deficit)
        self._put_off_draw(now)

    def _put_off_draw(self, now: float) -> None:
        self._next_draw = now + self.random.uniform(*self.settings.draw_every)

    def _draw(self, now: float) -> None:
        self.deficits = {need: self.random.uniform(0, FULL) for need in NEEDS}
        self.requests = dict.fromkeys(NEEDS, 0)


class OneAtATime(Redrawn):
    """Each draw is asked for once. The operator's choice stands in for the draws until it is met."""

    _chosen: Need | None = None

    def set(self, now: float, need: Need, deficit: float) -> None:
        self.deficits = dict.fromkeys(NEEDS, 0.0)
        self._chosen = need if deficit >= self.settings.accept_from else None
        super().set(now, need, deficit)

    def meet(self, need: Need) -> None:
        super().meet(need)
        self._chosen = None

    def asked(self, now: float, need: Need) -> None:
        self.may_ask = math.inf

    def attended(self, now: float) -> None:
        pass

    def _draw(self, now: float) -> None:
        self.may_ask = now
        if self._chosen is None:
            self.deficits = dict.fromkeys(NEEDS, 0.0)
            self.deficits[self.random.choice(NEEDS)] = self.random.uniform(FULL / 2, FULL)


METHODS: dict[str, type[Drives]] = {"growing": Growing, "one_at_a_time": OneAtATime, "redrawn": Redrawn}
