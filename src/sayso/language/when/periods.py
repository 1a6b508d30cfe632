"""The rules that read runs of days: "next month", "the last 30 days", "early May", "since Monday"."""

from datetime import date, timedelta

from sayso.language.when.dates import MERGE
from sayso.language.when.days import DAY, Date, resolve, span_of, unit_span
from sayso.language.when.offsets import Length, whole_days
from sayso.language.when.rules import Rule
from sayso.language.when.value import Calendar, each_day

HORIZON = timedelta(days=365)  # where "after March 5" ends
LONG_AGO = date(1900, 1, 1)  # where "before March 5" starts, looking back
ALSO_NAMES = (1, 3, 4, 5, 6, 8)  # months that can be a person or a verb: Jan, May, march


def _rolling(calendar: Calendar, shift: int | str, length: Length) -> Date | None:
    """Both "the last 30 days" and "the next two weeks" include today."""
    today = calendar.today
    if isinstance(length, timedelta) or not length:
        return None
    return Date(within=(today - length + DAY, today) if shift in (-1, "past") else (today, today + length))


def _shifted(calendar: Calendar, shift: int | str, unit: str) -> Date:
    steps = shift if isinstance(shift, int) else int(unit != "weekend")  # "the coming week"
    return Date(within=unit_span(calendar.today, unit, steps))


def _weekend(calendar: Calendar) -> Date:
    return _shifted(calendar, -(calendar.backward and calendar.today.weekday() < 5), "weekend")


def _month(calendar: Calendar, month: int, shift: int | str | None = None) -> Date:
    return Date(month=month, shift=shift if isinstance(shift, int) else None)


def _lone_month(calendar: Calendar, month: int) -> Date | None:
    return Date(month=month) if calendar.backward or month not in ALSO_NAMES else None


def _lone_year(calendar: Calendar, year: int) -> Date | None:
    return Date(year=year) if calendar.backward and year <= calendar.today.year else None


def _quarter(calendar: Calendar, number: int, year: int | None, shift: int | None) -> Date:
    today = calendar.today
    first, last = unit_span(date(year or today.year + (shift or 0), number * 3, 1), "quarter")
    moves = not year and shift is None and (first > today if calendar.backward else last < today)
    return Date(within=unit_span(first, "quarter", moves * (-4 if calendar.backward else 4)))


def _to_date(calendar: Calendar, unit: str) -> Date:
    return Date(within=(unit_span(calendar.today, unit)[0], calendar.today))


def _portion(calendar: Calendar, portion: str, said: Date) -> Date | None:
    span = span_of(said, calendar)
    if not span or span[0] == span[1]:
        return None
    days = list(each_day(span))
    if len(days) == 7:
        days = {"early": days[:3], "mid": days[1:4]}.get(portion, days[3:])
    else:
        third = max(len(days) // 3, 1)
        days = {"early": days[:third], "mid": days[third : 2 * third]}.get(portion, days[2 * third :]) or days
    return Date(within=(days[0], days[-1]))


def _picked(calendar: Calendar, pick: tuple[int, str], said: Date) -> Date | None:
    """The last day of March, or its first week: the first with four days in it."""
    (nth, unit), span = pick, span_of(said, calendar)
    if not span or not nth:
        return None
    days = [day for day in each_day(span) if unit == "day" or day.weekday() == (3 if unit == "week" else 5)]
    return Date(within=unit_span(days[nth - (nth > 0)], unit)) if abs(nth) <= len(days) else Date(day=0)


def _unit_of(calendar: Calendar, unit: str, said: Date, shift: int = 0) -> Date | None:
    span = span_of(said, calendar)
    return span and Date(within=unit_span(span[0], unit, shift))


def _rest(calendar: Calendar, said: Date) -> Date | None:
    span = span_of(said, calendar)
    return span and Date(within=(max(span[0], min(calendar.today, span[1])), span[1]))


def _onward(calendar: Calendar, said: Date, after: bool = False) -> Date | None:
    span = span_of(said, calendar)
    if not span:
        return None
    first = span[1] + DAY if after else span[0]
    return Date(within=(first, max(first, calendar.today) if calendar.backward else first + HORIZON))


def _since(calendar: Calendar, said: Date) -> Date | None:
    span = resolve(said, calendar.today, backward=True)
    return span and Date(within=(span[0], max(span[0], calendar.today)))


def _up_to(calendar: Calendar, said: Date, before: bool = False) -> Date | None:
    span = span_of(said, calendar)
    if not span:
        return None
    last = span[0] - DAY if before else span[1]
    return Date(within=(min(last, LONG_AGO if calendar.backward else calendar.today), last))


OF_YEAR = "(?:[of in]? (?:(year_number)|(shift) year))?"
NEXT = "the? shift(?![weekday UNIT DATE])"

NAMED = [
    Rule(f"the? (ORDINAL) quarter {OF_YEAR}", "DATE", _quarter),
    Rule(f"(quarter_name) {OF_YEAR}", "DATE", _quarter),
    Rule("shift? (PERIOD) dash? so_far", "DATE", _to_date),
    Rule("(to_date)", "DATE", _to_date),
    Rule(f"the? (PERIOD) after {NEXT}", "DATE", lambda c, unit: _shifted(c, 2, unit)),
    Rule(f"the? (PERIOD) before {NEXT}", "DATE", lambda c, unit: _shifted(c, -2, unit)),
    Rule(f"(month_name) after {NEXT}", "DATE", lambda c, month: _month(c, month, 2)),
    Rule(
        "the? shift? (past|SHIFT(?=fortnight)) ([week fortnight month year])",
        "DATE",
        lambda c, shift, unit: _rolling(c, shift, whole_days(1, unit)),
    ),
    Rule("within? the? ([SHIFT past]) (LENGTH)", "DATE", _rolling),
    Rule("within (LENGTH)", "DATE", lambda c, length: _rolling(c, -1 if c.backward else 1, length)),
    Rule("the? (SHIFT) (PERIOD)", "DATE", _shifted),
    Rule(
        "(?:(?<=[portion rest])|(?<=[PICK DATE ORDINAL]of))the? ([week month year])(?!of)",
        "DATE",
        lambda c, unit: _shifted(c, 0, unit),
    ),
    Rule("(?<![a N])the? weekend(?![of other thing]|[after before] DATE)", "DATE", _weekend),
    Rule("(SHIFT) (month_name)", "DATE", lambda c, shift, month: _month(c, month, shift)),
    Rule("(?<=[in of for from since until between before after by portion rest])(month_name)(?!other)", "DATE", _month),
    Rule("(?<=portion dash)(month_name)", "DATE", _month),
    Rule("(?<![^link about])(month_name)(?![other thing])", "DATE", _month, "date"),
    Rule("(month_name)(?=TO [month_name DATE]|of? DATE)", "DATE", _month),
    Rule("(?<=DATE [TO and])(month_name)", "DATE", _month),
    Rule("(month_name)(?!other)", "DATE", _lone_month),
    Rule("(?<=[in since])(year_number)(?![COUNTED other])", "DATE", lambda _, year: Date(year=year)),
    Rule("(?<!DATE)(?<!DATE comma)(year_number)(?![COUNTED other])", "DATE", _lone_year),
]

PICKED = [
    Rule("(PICK) [of in] (DATE)", "DATE", _picked),
    Rule("the? ([week weekend]) [of from] (DATE)", "DATE", _unit_of),
    Rule("the ([week weekend]) after (DATE)", "DATE", lambda c, unit, said: _unit_of(c, unit, said, unit == "week")),
    Rule("the ([week weekend]) before (DATE)", "DATE", lambda c, unit, said: _unit_of(c, unit, said, -1)),
]

PARTS = [
    Rule("the? (portion) dash? in? (DATE)", "DATE", _portion),
    Rule("(?:the? rest|later in?) (DATE)", "DATE", _rest),
    MERGE,
]

OPEN_ENDED = [
    Rule("after (DATE)", "DATE", lambda c, said: _onward(c, said, after=True)),
    Rule("since (DATE)", "DATE", _since),
    Rule("(DATE) so_far", "DATE", _since),
    Rule("from? (DATE) onwards", "DATE", _onward),
    Rule("not [until before] (DATE)", "DATE", _onward),
    Rule("before (DATE)", "DATE", lambda c, said: _up_to(c, said, before=True)),
    Rule("by (DATE) at_latest?", "DATE", _up_to),
    Rule("(DATE) at_latest", "DATE", _up_to),
]
