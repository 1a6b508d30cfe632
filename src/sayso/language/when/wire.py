"""A `When` as the value of a field, or the reason why it is not one yet."""

from datetime import date, datetime, time, timedelta
from typing import Literal

from dateutil.tz import datetime_exists
from msgspec import Struct

from sayso.language.when.clocks import LEEWAY
from sayso.language.when.value import MIDNIGHT, Calendar, Span, When, Window, on_the_dial, shifted

DAY = timedelta(days=1)


class Doubt(Struct, frozen=True):
    reason: Literal["needs_day", "needs_time", "several_days", "past", "future", "no_such_time"]


def to_wire(
    when: When, type: Literal["date", "time", "datetime", "period"], calendar: Calendar
) -> str | dict[str, str] | Doubt:
    if when.impossible:
        return Doubt("no_such_time")
    if type == "time":
        times = _times(when)
        return f"{times[0]:%H:%M}" if times else Doubt("needs_time")
    if type == "period":
        return _period(when, calendar)
    span = _span(when, calendar)
    if isinstance(span, Doubt):
        return span
    if span[0] != span[1]:
        return Doubt("several_days")
    return span[0].isoformat() if type == "date" else _moment(when, span[0], calendar)


def _times(when: When) -> tuple[time, ...]:
    """The readings of the one time that was named; none for "2 or 3"."""
    times = tuple(shifted(start, LEEWAY) for start, _ in when.hours) if when.rough else when.times
    return times if len(on_the_dial(times)) == 1 else ()


def _span(when: When, calendar: Calendar) -> Span | Doubt:
    if not when.days:
        return Doubt("needs_day")
    first, last = when.days
    if when.weekdays or when.choices or when.excluded:
        days = when.admitted_days()
        if not days:
            return Doubt("needs_day")
        first, last = days[0], days[-1]
        if len(days) <= (last - first).days:
            return Doubt("several_days")
    if calendar.backward:
        return Doubt("future") if first > calendar.today else (first, last)
    return Doubt("past") if last < calendar.today else (first, last)


def _moment(when: When, day: date, calendar: Calendar) -> str | Doubt:
    doubt = Doubt("needs_time")
    for clock in _times(when):
        moment = datetime.combine(day, clock, calendar.now.tzinfo)
        if not datetime_exists(moment):
            return Doubt("no_such_time")
        if not (late := _wrong_side(moment, moment + timedelta(minutes=1), calendar)):
            return moment.isoformat()
        doubt = late
        if clock.hour >= 12 and not calendar.backward:
            break
    return doubt


def _wrong_side(start: datetime, end: datetime, calendar: Calendar) -> Doubt | None:
    if calendar.backward:
        return Doubt("future") if start > calendar.now else None
    return Doubt("past") if end <= calendar.now else None


def _period(when: When, calendar: Calendar) -> dict[str, str] | Doubt:
    span = _span(when, calendar)
    if when.hours and not when.has_day:  # hours alone mean the nearest day that has them
        over = _wrong_side(*_edges((calendar.today, calendar.today), when.hours[0], calendar), calendar)
        day = calendar.today + ((-DAY if calendar.backward else DAY) if over else timedelta())
        span = day, day
    if isinstance(span, Doubt):
        return span
    if when.has_hour and span[0] != span[1] and not when.unbroken:
        return Doubt("several_days")
    starts = tuple(start for start, _ in when.hours)
    if when.times or len(on_the_dial(starts)) > 1 or any(other.has_hour for other in when.excluded):
        return Doubt("needs_time")
    for window in when.hours or [(MIDNIGHT, MIDNIGHT)]:
        start, end = _edges(span, window, calendar, when.unbroken)
        if not all(datetime_exists(edge) or edge.time() == MIDNIGHT for edge in (start, end)):
            return Doubt("no_such_time")
        if not _wrong_side(start, end, calendar):
            return {"start": start.isoformat(), "end": end.isoformat()}
    return Doubt("future" if calendar.backward else "past")


def _edges(span: Span, window: Window, calendar: Calendar, unbroken: bool = False) -> tuple[datetime, datetime]:
    last = span[1] + DAY if window[1] <= window[0] and not unbroken else span[1]
    zone = calendar.now.tzinfo
    return datetime.combine(span[0], window[0], zone), datetime.combine(last, window[1], zone)
