"""What a person has said about when, and how a later remark changes it."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Span = tuple[date, date]  # first and last day
Window = tuple[time, time]  # the end is excluded; an end that is not after the start is on the next day
MIDNIGHT = time(0)
MOST_EXCLUSIONS = 16
MOST_COMPARED = 40  # days that are tried to see whether an exclusion leaves any


class Calendar(Struct, frozen=True):
    now: datetime  # aware, in the business's zone
    day_first: bool
    backward: bool = False  # "March" is the last one, not the next

    @property
    def today(self) -> date:
        return self.now.date()


class When(Struct, frozen=True, omit_defaults=True):
    days: Span | None = None
    times: tuple[time, ...] = ()  # the likelier first
    hours: tuple[Window, ...] = ()  # the likelier first
    prefer: Literal["earliest", "latest"] | None = None
    anytime: bool = False
    frees: Literal["days", "hours", "both"] = "both"  # what `anytime` was said of
    weekdays: tuple[int, ...] = ()  # Monday is 0; set when days were named by weekday alone
    choices: tuple[Span, ...] = ()  # "the 4th or the 9th": the parts of `days` that were meant
    frame: Span | None = None  # the week in which a weekday was picked, kept for the next weekday
    excluded: tuple[When, ...] = ()
    rough: bool = False  # "around 3": each window is centred on the time said
    unbroken: bool = False  # one stretch, from its hour on the first day to its hour on the last
    impossible: bool = False  # "February 30", or a date that is not on the weekday given with it

    @property
    def has_day(self) -> bool:
        return bool(self.days or self.weekdays)

    @property
    def only_day(self) -> date | None:
        return self.days[0] if self.days and self.days[0] == self.days[1] else None

    @property
    def has_hour(self) -> bool:
        return bool(self.times or self.hours)

    def admits(self, moment: datetime) -> bool:
        day, clock = moment.date(), moment.time().replace(second=0, microsecond=0)
        if not self.admits_day(day) or any(other.admits(moment) for other in self.excluded):
            return False
        if self.unbroken and self.days:
            start, end = self.hours[0]
            return (self.days[0], start) <= (day, clock) < (self.days[1], end)
        return not self.has_hour or clock in self.times or any(holds(window, clock) for window in self.hours)

    def admits_day(self, day: date) -> bool:
        spans = self.choices or ((self.days,) if self.days else ())
        return (
            not self.impossible
            and (not spans or any(first <= day <= last for first, last in spans))
            and (not self.weekdays or day.weekday() in self.weekdays)
            and not any(other.admits_day(day) for other in self.excluded if not other.has_hour)
        )

    def admitted_days(self, most: int | None = None) -> list[date]:
        return list(islice(filter(self.admits_day, each_day(self.days)), most)) if self.days else []

    def without_hours(self) -> When:
        kept = tuple(other for other in self.excluded if not other.has_hour)
        return replace(self.with_hours_of(When()), excluded=kept)

    def without_days(self) -> When:
        kept = tuple(other for other in self.excluded if not other.has_day)
        return replace(self.with_days_of(When()), excluded=kept)

    def with_hours_of(self, other: When) -> When:
        return replace(self, times=other.times, hours=other.hours, rough=other.rough, unbroken=other.unbroken)

    def with_days_of(self, other: When) -> When:
        return replace(
            self,
            days=other.days,
            weekdays=other.weekdays,
            choices=other.choices,
            frame=other.frame,
            impossible=other.impossible,
            unbroken=False,
        )

    def updated(self, newer: When) -> When:
        """What holds once `newer` has been said too. It replaces the parts that it speaks of, and keeps the rest."""
        if self == When():
            return newer
        result = self._freed(newer) if newer.anytime else self
        if newer.has_day or newer.impossible:
            result = result.with_days_of(result._placed(newer))
        if newer.has_hour:
            result = result.with_hours_of(result._settled(newer))
        for other in newer.excluded:
            result = result._cleared_by(other, newer)
        kept = [other for other in result.excluded if other not in newer.excluded and not other._covers(newer)]
        prefer = newer.prefer or (None if newer.times else result.prefer)
        return replace(result, prefer=prefer, excluded=(*kept, *newer.excluded)[-MOST_EXCLUSIONS:])

    def repeated(self, newer: When) -> When:
        """ "The same time next week" is on the same weekday too."""
        if self.days and newer.days and (newer.days[1] - newer.days[0]).days == 6 and not newer.weekdays:
            day = newer.days[0] + timedelta((self.days[0].weekday() - newer.days[0].weekday()) % 7)
            newer = replace(newer, days=(day, day))
        return self.updated(newer)

    def _freed(self, newer: When) -> When:
        result = self if newer.frees == "days" else self.without_hours()
        result = result if newer.frees == "hours" else result.without_days()
        return replace(
            result, anytime=True, frees="both" if self.anytime and self.frees != newer.frees else newer.frees
        )

    def _placed(self, newer: When) -> When:
        """Weekdays named after "next week" are that week's."""
        frame = self.frame or (None if 0 < len(self.weekdays) < 3 or self.choices else self.days)
        if not newer.weekdays or newer.frame or not frame or frame[0] == frame[1]:
            return newer
        days = When(days=frame, weekdays=newer.weekdays).admitted_days()
        if newer.days:  # "Tuesday" is one day, and not one that has passed; "Tuesdays" is all of them
            days = [day for day in days if day >= newer.days[0] or frame[1] < newer.days[0]][: len(newer.weekdays)]
        return replace(newer, days=(days[0], days[-1]), frame=frame) if days else newer

    def _settled(self, newer: When) -> When:
        """Hours named earlier tell am from pm, where just one of the two fits them."""
        times = tuple(clock for clock in newer.times if any(holds(window, clock) for window in self.hours))
        hours = tuple(new for new in newer.hours if any(holds(window, new[0]) for window in self.hours))
        if not self.times and on_the_dial(times) == on_the_dial(newer.times) and times:
            return replace(newer, times=times)
        if hours and len(on_the_dial(tuple(start for start, _ in newer.hours))) == 1:
            return replace(newer, hours=hours)
        return newer

    def _cleared_by(self, exclusion: When, newer: When) -> When:
        if not exclusion._covers(self):
            return self
        if exclusion.has_hour:
            return self if newer.has_hour else self.with_hours_of(When())
        return self if newer.has_day else self.with_days_of(When(days=self.frame))

    def _covers(self, other: When) -> bool:
        """Does this, as an exclusion, rule out all that `other` asks for?"""
        if self.has_day:
            days = other.admitted_days(most=MOST_COMPARED)
            by_weekday = other.weekdays and set(other.weekdays) <= set(self.weekdays)
            if not (all(map(self.admits_day, days)) if days else by_weekday):
                return False
        if not self.has_hour:
            return self.has_day
        edges = other.times[:1] or [edge for start, end in other.hours[:1] for edge in (start, shifted(end, -1))]
        return bool(edges) and all(c in self.times or any(holds(w, c) for w in self.hours) for c in edges)


class Mention(Struct, frozen=True):
    start: int
    end: int
    when: When
    ends: tuple[Mention, Mention] | None = None  # of a range


def holds(window: Window, clock: time) -> bool:
    start, end = window
    return start <= clock < end if start < end else clock >= start or clock < end


def shifted(clock: time, minutes: int) -> time:
    return time(*divmod((clock.hour * 60 + clock.minute + minutes) % 1440, 60))


def on_the_dial(times: tuple[time, ...]) -> set[tuple[int, int]]:
    """The times that differ by more than am and pm."""
    return {(clock.hour % 12, clock.minute) for clock in times}


def each_day(span: Span) -> Iterator[date]:
    return map(date.fromordinal, range(span[0].toordinal(), span[1].toordinal() + 1))
