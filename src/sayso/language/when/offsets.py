"""The rules that count from another moment: "in two hours", "a week on Friday", "3 days ago"."""

from datetime import UTC, timedelta
from decimal import Decimal

from dateutil.relativedelta import relativedelta

from sayso.language.when.days import MONTHS_IN, Date, on, span_of, unit_span
from sayso.language.when.rules import Rule
from sayso.language.when.value import Calendar, When

Length = timedelta | relativedelta  # elapsed time, or days and months on the calendar
MINUTES_IN = {"minute": 1, "hour": 60, "h": 60}
DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}


def whole_days(count: int, unit: str) -> relativedelta:
    return relativedelta(days=count * DAYS_IN.get(unit, 0), months=count * MONTHS_IN.get(unit, 0))


def _length(calendar: Calendar, count: Decimal | int | str, unit: str, half: str | None = None) -> Length | None:
    amount = (1 if count == "a" else float(count)) + (0.5 if half else 0)
    if amount > (120 if unit == "year" else 1000):
        return None
    if unit in MINUTES_IN:
        return timedelta(minutes=round(amount * MINUTES_IN[unit]))
    return None if amount % 1 else whole_days(int(amount), unit)


def _sum(calendar: Calendar, first: Length, second: Length) -> Length | None:
    if isinstance(first, relativedelta) and isinstance(second, timedelta):
        return None if first.months or first.years else timedelta(first.days) + second
    return first + second if type(first) is type(second) else None


def _from_now(calendar: Calendar, length: Length = timedelta()) -> When | None:
    """Hours and minutes are elapsed time, so they are added in UTC."""
    if not isinstance(length, timedelta):
        return None
    moment = (calendar.now.astimezone(UTC) + length).astimezone(calendar.now.tzinfo)
    return When(days=(moment.date(), moment.date()), times=(moment.time().replace(second=0, microsecond=0),))


def _offset(calendar: Calendar, length: Length, said: Date | None = None) -> Date | None:
    span = span_of(said or on(calendar.today), calendar)
    if isinstance(length, timedelta) or (span and span[0] != span[1]):
        return None
    return on(span[0] + length) if span else said


def _week_after(calendar: Calendar, said: Date) -> Date | None:
    """ "The Tuesday after"."""
    return _offset(calendar, whole_days(1, "week"), said) if said.weekday is not None else None


def _weeks_from(calendar: Calendar, length: Length, said: Date) -> Date | None:
    """Days are how long a stay is ("for 3 days from Friday"); weeks say when it is."""
    return None if length.days % 7 or said.day else _offset(calendar, length, said)


def _weekday_in(calendar: Calendar, said: Date, length: Length) -> Date | None:
    return said.merged(Date(within=unit_span(calendar.today + length, "week"))) if said.weekday is not None else None


LENGTHS = [
    Rule("(N) and a half ([hour h])", "LENGTH", lambda c, count, unit: _length(c, count, unit, "half")),
    Rule("a? half dash? a? hour", "LENGTH", lambda _: timedelta(minutes=30)),
    Rule("(?:a|(N))? dash? quarter of? a? hour", "LENGTH", lambda _, count: timedelta(minutes=15 * (count or 1))),
    Rule("(slashed) of? a? [hour h]", "LENGTH", lambda _, part: timedelta(hours=int(part[0]) / (int(part[1]) or 1))),
    Rule("(dotted) ([hour h])", "LENGTH", lambda c, figures, unit: _length(c, ".".join(figures), unit)),
    Rule(
        "(?<!month_name)([a N decimal hundreds]) of? dash? ([minute hour h day week fortnight month year])"
        "(?:and a (half))?",
        "LENGTH",
        _length,
    ),
    Rule("(?<=SHIFT)few ([day week month])", "LENGTH", lambda _, unit: whole_days(3, unit)),
    Rule("(LENGTH) and? (LENGTH)", "LENGTH", _sum),
]

RELATIVE = [
    Rule("the? day after (DATE)", "DATE", lambda c, said: _offset(c, whole_days(1, "day"), said)),
    Rule("the? day before (DATE)", "DATE", lambda c, said: _offset(c, whole_days(-1, "day"), said)),
    Rule("(DATE) in (LENGTH) time?", "DATE", _weekday_in),
    Rule("in (LENGTH) time? on (DATE)", "DATE", lambda c, length, said: _weekday_in(c, said, length)),
    Rule("(?<![for stay])in? (LENGTH) [from after] (DATE)", "DATE", _offset),
    Rule("(?<!stay)(LENGTH) (?:[from after]|(?<!for LENGTH)on?) (DATE)", "DATE", _weeks_from),
    Rule("(DATE) ([week fortnight])", "DATE", lambda c, said, unit: _offset(c, whole_days(1, unit), said)),
    Rule("(DATE) after(?![^please dot stop comma])", "DATE", _week_after),
    Rule("(LENGTH) before (DATE)", "DATE", lambda c, length, said: _offset(c, -length, said)),
    Rule("(LENGTH) ago", "AHEAD", lambda _, length: -length),
    Rule("in? [about around]? (LENGTH) time? [hence later]", "AHEAD"),
    Rule("(?:in|(?<!DATE)after) [about around]? (LENGTH) time?", "AHEAD"),
    Rule("(AHEAD)", "DATE", _offset),
    Rule("(AHEAD)", "WHEN", _from_now),
    Rule("now(?=[TO and] DATE)|(?<=DATE TO)now", "DATE", lambda c: on(c.today)),
]

# "Now" is mostly a filler, so it counts only as an answer.
NOW = Rule("(?<![^for])now(?![^please dot stop comma])", "WHEN", _from_now)
