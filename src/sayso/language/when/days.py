"""A date as it was said, with parts left out, and the days that it stands for."""

from collections.abc import Iterator
from datetime import date, timedelta

from msgspec import Struct
from msgspec.structs import asdict, replace

from sayso.language.when.value import Calendar, Span, When, each_day

DAY = timedelta(days=1)
WEEK = timedelta(days=7)
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


class Date(Struct, frozen=True):
    day: int | None = None
    month: int | None = None
    year: int | None = None
    weekday: int | None = None
    shift: int | None = None  # this, next or last, of a weekday or month
    nth: int | None = None  # of the weekday in its month; -1 is the last
    within: Span | None = None  # days that are already known: "tomorrow", "next week"

    def merged(self, other: "Date") -> "Date | None":
        """Both as one date, unless they give the same part twice."""
        given = {name: value for name, value in asdict(other).items() if value is not None}
        return None if any(getattr(self, name) is not None for name in given) else replace(self, **given)


def on(day: date) -> Date:
    return Date(within=(day, day))


def unit_span(day: date, unit: str, shift: int = 0) -> Span:
    """The week, month or other unit that holds `day`, or one `shift` units away. Weeks start on Monday."""
    if unit == "day":
        return day + shift * DAY, day + shift * DAY
    if unit in MONTHS_IN:
        months = MONTHS_IN[unit]
        begins = 12 * day.year + (day.month - 1) // months * months + months * shift
        first, after = (date(month // 12, month % 12 + 1, 1) for month in (begins, begins + months))
        return first, after - DAY
    monday = day - day.weekday() * DAY + shift * WEEK
    return monday + 5 * DAY * (unit == "weekend"), monday + 6 * DAY


def resolve(said: Date, today: date, backward: bool) -> Span | None:
    """The nearest days that fit, looking one way from `today`. None if no calendar has them."""
    if said.day is None and said.month is None and said.year is None:
        if said.weekday is None:
            return said.within
        if said.within is None and said.nth is None:
            day = _nearest_weekday(said.weekday, said.shift, today, backward)
            return day, day
        frames = iter([said.within] if said.within else [])
    else:
        frames = _frames(said, today, backward)
    fixed = said.year is not None or said.within is not None
    tries = 1 if said.month else 2  # a weekday may pick next month's 26th, but not one far off
    for frame in frames:
        span = _pick(said, frame)
        if span is None or not (fixed or (span[0] <= today if backward else span[1] >= today)):
            continue
        if said.within and not (said.within[0] <= span[1] and span[0] <= said.within[1]):
            continue
        if said.weekday in (None, span[0].weekday()):
            return span
        tries -= 1
        if not tries:
            break
    return None


def _nearest_weekday(weekday: int, shift: int | None, today: date, backward: bool) -> date:
    if shift == 2:  # "the Friday after next"
        return today + ((weekday - today.weekday() - 1) % 7 + 1) * DAY + WEEK
    if shift == 1:
        return unit_span(today, "week", 1)[0] + weekday * DAY
    if shift == -1:
        return today - ((today.weekday() - weekday - 1) % 7 + 1) * DAY
    return today - (today.weekday() - weekday) % 7 * DAY if backward else today + (weekday - today.weekday()) % 7 * DAY


def _frames(said: Date, today: date, backward: bool) -> Iterator[Span]:
    """The months, nearest first, in which the date may fall."""
    if said.day and not said.month and (said.year or (said.within and said.within[1] - said.within[0] > 5 * WEEK)):
        return
    if said.year is not None:
        yield unit_span(date(said.year, said.month or 1, 1), "month" if said.month else "year")
        return
    start, step = (said.within[0], 1) if said.within else (today, -1 if backward else 1)
    if said.month is None:
        yield from (unit_span(start, "month", step * count) for count in range(4))
    elif said.shift and said.weekday is None and not said.within:  # "next March" is never this month
        ahead = (said.month - start.month) * said.shift > 0
        year = start.year + said.shift - ahead * (1 if said.shift > 0 else -1)
        yield unit_span(date(year, said.month, 1), "month")
    else:  # February 29 can be eight years away
        yield from (unit_span(date(start.year + step * count, said.month, 1), "month") for count in range(9))


def _pick(said: Date, frame: Span) -> Span | None:
    if said.day is not None:
        return (frame[0].replace(day=said.day),) * 2 if 1 <= said.day <= frame[1].day else None
    if said.weekday is None:
        return frame
    days = [day for day in each_day(frame) if day.weekday() == said.weekday]
    nth = said.nth or 1
    return (days[nth - (nth > 0)],) * 2 if abs(nth) <= len(days) else None


def span_of(said: Date, calendar: Calendar) -> Span | None:
    looks_back = said.shift == -1 or (calendar.backward and (said.shift or 0) < 1)
    return resolve(said, calendar.today, looks_back)


def as_when(said: Date, calendar: Calendar) -> When:
    if said.weekday is not None and said.day is None and said.nth is None:
        frame = span_of(replace(said, weekday=None, shift=None), calendar)
        if frame and frame[1] - frame[0] >= WEEK:  # "a Tuesday in March"
            return When(days=frame, weekdays=(said.weekday,), frame=frame)
    span = span_of(said, calendar)
    if span is None:
        return When(impossible=True)
    return When(days=span, weekdays=(span[0].weekday(),) if said == Date(weekday=said.weekday) else ())


def range_ends(first: Date, last: Date, calendar: Calendar) -> tuple[Span | None, Span | None]:
    """Each end borrows what it lacks from the other: "the 28th to the 3rd of March"."""
    if last.day and last.year and not last.month:
        last = replace(last, month=first.month)
    start, end = span_of(first, calendar), span_of(last, calendar)
    if last.year or last.within or last.shift is not None or (last.month and not first.month):
        lends = last.year or (last.month and first.day) or (last.within and (last.day or last.weekday is not None))
        if end and lends and not (first.year or first.within or first.shift is not None):
            start = resolve(first, end[1], backward=True)
    elif start:
        end = resolve(last, start[0] + DAY * (first == last and first.day is None), backward=False)
    return start, end
