"""The rules that read days: dates, weekdays, "next month", "in two weeks"."""

from dataclasses import replace
from datetime import UTC, date, timedelta
from decimal import Decimal

from dateutil.relativedelta import relativedelta

from sayso.language.when.days import DAY, MONTHS_IN, WEEK, Date, on, resolve, span_of, unit_span
from sayso.language.when.rules import Rule
from sayso.language.when.value import Calendar, When, Window, each_day

HORIZON = timedelta(days=365)  # where "after March 5" ends
LONG_AGO = date(1900, 1, 1)  # where "before March 5" starts, looking back
MINUTES_IN = {"minute": 1, "hour": 60, "h": 60}
DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}


def _year(calendar: Calendar, year: int) -> int:
    if year >= 100:
        return year
    return 2000 + year - 100 * (2000 + year > calendar.today.year + (0 if calendar.backward else 20))


def _numeric(calendar: Calendar, figures: list[str] | list[int]) -> Date | None:
    first, second, *year = map(int, figures)
    if first > 999:
        return Date(year[0], second, first) if 1 <= second <= 12 else Date(day=0)
    day, month = (first, second) if first > 12 or (calendar.day_first and second <= 12) else (second, first)
    if not (1 <= month <= 12 and 1 <= day <= 31) or (first, second, *year) == (24, 7):
        return Date(day=0) if year else None
    return Date(day, month, _year(calendar, year[0]) if year else None)


def _short_year(calendar: Calendar, said: Date, year: int) -> Date | None:
    fits = said.day and said.month and (calendar.backward or year > 31)
    return said.merged(Date(year=_year(calendar, year))) if fits else None


def _length(calendar: Calendar, count: Decimal | int | str, unit: str, half: str | None = None) -> relativedelta | None:
    amount = (1 if isinstance(count, str) else float(count)) + (0.5 if half else 0)
    if unit in MINUTES_IN:
        return relativedelta(minutes=round(amount * MINUTES_IN[unit]))
    if amount % 1:
        return None
    return relativedelta(days=int(amount) * DAYS_IN.get(unit, 0), months=int(amount) * MONTHS_IN.get(unit, 0))


def _from_now(calendar: Calendar, length: relativedelta) -> When | None:
    """Hours and minutes are elapsed time, so they are added in UTC."""
    if not (length.hours or length.minutes):
        return None
    moment = (calendar.now.astimezone(UTC) + length).astimezone(calendar.now.tzinfo)
    return When(days=(moment.date(), moment.date()), times=(moment.time().replace(second=0, microsecond=0),))


def _offset(calendar: Calendar, length: relativedelta, said: Date | None = None) -> Date | None:
    span = span_of(said or on(calendar.today), calendar)
    if length.hours or length.minutes or (span and span[0] != span[1]):
        return None
    return on(span[0] + length) if span else said


def _rolling(calendar: Calendar, shift: int | str, length: relativedelta) -> Date | None:
    """ "The last 30 days" and "the next two weeks" include today."""
    today = calendar.today
    if length.hours or length.minutes or not length:
        return None
    return Date(within=(today - length + DAY, today) if shift in (-1, "past") else (today, today + length))


def _shifted_unit(calendar: Calendar, shift: int | str, unit: str) -> Date:
    if unit == "fortnight":
        return _rolling(calendar, shift, relativedelta(days=14)) or Date(day=0)
    steps = shift if isinstance(shift, int) else int(shift == "coming" and unit != "weekend")
    return Date(within=unit_span(calendar.today, unit, steps))


def _weekend(calendar: Calendar) -> Date:
    return _shifted_unit(calendar, -(calendar.backward and calendar.today.weekday() < 5), "weekend")


def _merged(calendar: Calendar, first: Date, second: Date) -> Date | None:
    both = first.merged(second)
    if both and both.within and both.within[0] == both.within[1] and not span_of(both, calendar):
        return None  # "not today, Friday" names two days
    return both


def _portion(calendar: Calendar, portion: str, said: Date) -> Date | None:
    span = span_of(said, calendar)
    if not span or span[0] == span[1]:
        return None
    days = each_day(span)
    if len(days) == 7:
        days = {"early": days[:3], "mid": days[1:4]}.get(portion, days[3:])
    else:
        third = max(len(days) // 3, 1)
        days = {"early": days[:third], "mid": days[third : 2 * third]}.get(portion, days[2 * third :]) or days
    return Date(within=(days[0], days[-1]))


def _nth_unit(calendar: Calendar, nth: int, unit: str, said: Date) -> Date | None:
    """ "The last day of March". Its first week is the first with four days in it."""
    span = span_of(said, calendar)
    if not span or not nth:
        return None
    days = [day for day in each_day(span) if unit == "day" or day.weekday() == (3 if unit == "week" else 5)]
    return Date(within=unit_span(days[nth - (nth > 0)], unit)) if abs(nth) <= len(days) else Date(day=0)


def _unit_of(calendar: Calendar, unit: str, said: Date, shift: int = 0) -> Date | None:
    span = span_of(said, calendar)
    return span and Date(within=unit_span(span[0], unit, shift))


def _quarter(calendar: Calendar, number: int, year: int | None) -> Date:
    first, last = (date(year or calendar.today.year, month, 1) for month in (number * 3 - 2, number * 3))
    over = first > calendar.today if calendar.backward else unit_span(last, "month")[1] < calendar.today
    return Date(within=unit_span(first, "quarter", 0 if year or not over else -4 if calendar.backward else 4))


def _counted_weekday(calendar: Calendar, count: int, weekdays: tuple[int, ...] | int) -> Date | None:
    weekday = weekdays if isinstance(weekdays, int) else weekdays[0]
    span = resolve(Date(weekday=weekday), calendar.today + DAY, backward=False)
    return span and on(span[0] + (count - 1) * WEEK)


def _weekday_in(calendar: Calendar, weekday: int, length: relativedelta) -> Date:
    return Date(weekday=weekday, within=unit_span(calendar.today + length, "week"))


def _day_part(calendar: Calendar, shift: int, part: Window) -> When:
    return When(days=unit_span(calendar.today, "day", shift), hours=(part,))


def _onward(calendar: Calendar, said: Date, after: bool = False, since: bool = False) -> Date | None:
    span = resolve(said, calendar.today, backward=True) if since else span_of(said, calendar)
    if not span:
        return None
    first = span[1] + DAY if after else span[0]
    return Date(within=(first, max(first, calendar.today) if since or calendar.backward else first + HORIZON))


def _up_to(calendar: Calendar, said: Date, before: bool = False) -> Date | None:
    span = span_of(said, calendar)
    if not span:
        return None
    last = span[0] - DAY if before else span[1]
    return Date(within=(min(last, LONG_AGO if calendar.backward else calendar.today), last))


def _rest(calendar: Calendar, said: Date) -> Date | None:
    span = span_of(said, calendar)
    return span and Date(within=(max(span[0], min(calendar.today, span[1])), span[1]))


ORDINAL = "[ordinal spelled_ordinal]"
NTH = "[ordinal spelled_ordinal N]"
PERIOD = "[week weekend month quarter year]"
LINK = "[dot comma dash slash]?"
MERGE = Rule("(DATE) dot? (?:(?<!not DATE)comma)? [of in on]? the? (DATE)", "DATE", _merged)

LENGTHS = [
    Rule("a? half a? hour", "LENGTH", lambda _: relativedelta(minutes=30)),
    Rule("([a N])? quarter of? a? hour", "LENGTH", lambda c, n: _length(c, 15 * (n if isinstance(n, int) else 1), "minute")),
    Rule("(slashed) of? a? [hour h]", "LENGTH", lambda c, n: _length(c, 60 * int(n[0]) // (int(n[1]) or 1), "minute")),
    Rule("(N) and a half ([hour h])", "LENGTH", lambda c, count, unit: _length(c, count, unit, "half")),
    Rule("(dotted) ([hour h])", "LENGTH", lambda c, figures, unit: _length(c, Decimal(".".join(figures)), unit)),
    Rule("(?<!month_name)([a N decimal hundreds]) of? dash? ([minute hour h day week fortnight month year]) (?:and a (half))?",
         "LENGTH", lambda c, n, unit, half: _length(c, int(n) if str(n).isdigit() else n, unit, half)),
    Rule("(LENGTH) and? (LENGTH)", "LENGTH", lambda _, first, second: first + second),
]  # fmt: skip

CALENDAR_DATES = [
    Rule("([numeric slashed])(?![COUNTED])", "DATE", _numeric),
    Rule("(year_number) slash (slashed)", "DATE", lambda c, year, rest: _numeric(c, [year, *rest])),
    Rule("(?<![DATE weekday at])([digits padded]) dash ([digits padded])(?![COUNTED month_name of TO]|on? [weekday named_day])",
         "DATE", lambda c, a, b: _numeric(c, [a, b]) if max(a, b) > 12 else None, "date"),
    Rule("(?<=on)([digits padded]) dash ([digits padded])(?![COUNTED month_name of])", "DATE",
         lambda c, a, b: _numeric(c, [a, b])),
    Rule("(?<=on)(dotted)", "DATE", _numeric),
    Rule("([digits padded]) dash (month_name) dash ([digits padded])", "DATE", lambda c, d, m, y: Date(d, m, _year(c, y))),
    Rule(f"the? ({ORDINAL}) day? of? {LINK} (month_name)(?!the? {ORDINAL})", "DATE", lambda _, d, m: Date(d, m)),
    Rule(f"(month_name) {LINK} the? ({ORDINAL})", "DATE", lambda _, m, d: Date(d, m)),
    Rule("(?<![at for])the? (N) of? (month_name)(?=comma? [N year_number])", "DATE", lambda _, d, m: Date(d, m)),
    Rule(f"(month_name) {LINK} the? (N)(?![COUNTED])", "DATE", lambda _, m, d: Date(d, m) if d < 40 else None),
    Rule("the? (N) [of dash slash dot]? (month_name)", "DATE", lambda _, d, m: Date(d, m)),
    Rule(f"(DATE) {LINK} [of in]? (year_number)(?![COUNTED])", "DATE", lambda _, said, y: said.merged(Date(year=y))),
    Rule(f"(year_number) {LINK} (DATE)", "DATE", lambda _, y, said: said.merged(Date(year=y))),
    Rule("(DATE) comma? (spelled) oh? ([spelled one])", "DATE",
         lambda _, said, a, b: said.merged(Date(year=a * 100 + b)) if a in (19, 20) else None),
    Rule("(DATE) comma? ([digits padded])(?![COUNTED TO])", "DATE", _short_year),
    Rule("(month_name) [comma of dash slash]? (year_number)", "DATE", lambda _, m, y: Date(month=m, year=y)),
    Rule("(holiday)(?![other thing])", "DATE", lambda _, holiday: Date(holiday[1], holiday[0])),
]  # fmt: skip

NAMED_DAYS = [
    Rule("(named_day)", "DATE", lambda c, days: on(c.today + days * DAY)),
    Rule("(tonight)", "DAYPART", lambda c, part: _day_part(c, 0, part)),
    Rule("(shift) (part)", "DAYPART", lambda c, shift, part: _day_part(c, shift, part) if shift < 1 else None),
    Rule("the? (?:(weekday)|([week weekend month year])) after the? shift(?![weekday UNIT])", "DATE",
         lambda c, weekday, unit: _shifted_unit(c, 2, unit) if unit else Date(weekday=weekday, shift=2)),
    Rule(f"the? ({PERIOD}) before shift(?![weekday UNIT])", "DATE", lambda c, unit: _shifted_unit(c, -2, unit)),
    Rule("(N) ([weekdays weekday]) hence", "DATE", _counted_weekday),
    Rule(f"the? ({ORDINAL}) (weekday)(?=[of in])", "DATE", lambda _, nth, day: Date(weekday=day, nth=nth) if nth < 6 else None),
    Rule("the (spelled_ordinal) (weekday)", "DATE", lambda _, nth, day: Date(weekday=day, nth=nth)),
    Rule("the? (shift) (weekday)(?=[of in] the? [month_name shift DATE month])", "DATE",
         lambda _, shift, day: Date(weekday=day, nth=-1) if shift < 0 else None),
    Rule(f"the? ({ORDINAL}|shift) ([day week weekend])(?=[of in] the? [month_name shift DATE month])", "PICK",
         lambda _, nth, unit: (nth, unit)),
    Rule("(weekday) in (LENGTH) time?", "DATE", _weekday_in),
    Rule("in (LENGTH) time? on (weekday)", "DATE", lambda c, length, weekday: _weekday_in(c, weekday, length)),
    Rule("shift? past (weekday)", "DATE", lambda _, day: Date(weekday=day, shift=-1)),
    Rule("the? (?:(shift)|coming) (weekday)", "DATE", lambda _, shift, day: Date(weekday=day, shift=shift or 0)),
    Rule("(weekday) (shift)(?![UNIT month_name LENGTH other thing time])", "DATE",
         lambda _, day, shift: Date(weekday=day, shift=shift) if shift else None),
    Rule("(weekday) (digits)(?![COUNTED TO])", "DATE",
         lambda c, weekday, day: said if day > 12 and span_of(said := Date(day, weekday=weekday), c) else None),
    Rule("(weekday)", "DATE", lambda _, weekday: Date(weekday=weekday)),
]  # fmt: skip

PERIODS = [
    Rule(f"the? ({ORDINAL}) quarter of? (year_number)?", "DATE", _quarter),
    Rule("(quarter_name) of? (year_number)?", "DATE", _quarter),
    Rule("shift? (?:([week month quarter year]) dash? (?:so_far|to dash? other)|(to_date))", "DATE",
         lambda c, unit, short: Date(within=(unit_span(c.today, unit or short)[0], c.today))),
    Rule("the? shift? (past) ([week month year])", "DATE", lambda c, s, unit: _rolling(c, s, _length(c, 1, unit))),  # type: ignore[arg-type]
    Rule("within? the? ([SHIFT past]) (LENGTH)", "DATE", _rolling),
    Rule("within (LENGTH)", "DATE", lambda c, length: _rolling(c, -1 if c.backward else 1, length)),
    Rule(f"the? ([SHIFT]) ({PERIOD}|fortnight)", "DATE", _shifted_unit),
    Rule("the (shift) day", "DATE", lambda c, shift: on(c.today + DAY) if shift == 1 else None),
    Rule("(?:(?<=[portion rest])|(?<=[PICK DATE ordinal spelled_ordinal]of))the? ([week month year])(?!of)", "DATE",
         lambda c, unit: _shifted_unit(c, 0, unit)),
    Rule("(?<![a N])the? weekend(?![of other thing])", "DATE", _weekend),
    Rule("(SHIFT) (month_name)", "DATE", lambda _, shift, month: Date(month=month, shift=shift if shift in (1, -1) else 0)),
    Rule("(?:(?<=[in of for from since until between before after by portion rest])|(?<=portion dash))(month_name)(?!other)",
         "DATE", lambda _, month: Date(month=month)),
    Rule("(?<![^link about])(month_name)(?![other thing])", "DATE", lambda _, month: Date(month=month), "date"),
    Rule("(month_name)(?=[TO] month_name|of? DATE)|(?<=[DATE month_name] [TO and])(month_name)", "DATE",
         lambda _, first, last: Date(month=first or last)),
    Rule("(month_name)(?!other)", "DATE", lambda c, month: Date(month=month) if c.backward else None),
    Rule("(?<=[in since])(year_number)(?![COUNTED other])", "DATE", lambda _, year: Date(year=year)),
    Rule("(year_number)(?![COUNTED other])", "DATE", lambda c, y: Date(year=y) if c.backward and y <= c.today.year else None),
]  # fmt: skip

DAYS_OF_THE_MONTH = [
    Rule(f"the? ({NTH}) day?(?=(?:of|(?<={ORDINAL})) DATE)", "DATE", lambda _, day: Date(day) if day < 32 else None),
    Rule(f"(?<=DATE)comma? the ({ORDINAL}|digits)(?![COUNTED one])", "DATE", lambda _, day: Date(day)),
    Rule(f"(?<=[on until])the ({NTH})(?![COUNTED one time slot])", "DATE", lambda _, day: Date(day)),
    Rule("(?<!a)the? (ordinal)(?![COUNTED one time slot])(?=(other)?)", "DATE",
         lambda _, day, noun: Date(day) if day < 32 and (day > 5 or not noun) else None),
    Rule("the (spelled_ordinal)(?![COUNTED one time slot other])", "DATE", lambda _, day: Date(day) if 5 < day < 32 else None),
    Rule("(?<=[for from between])the (spelled_ordinal)(?![COUNTED one time slot other])", "DATE", lambda _, day: Date(day)),
    Rule(f"(?<![at CLOCK])the? ({NTH})(?=[TO and or] DATE)(?=. (DATE))", "DATE",
         lambda _, day, last: Date(day) if last.day and day < 32 else None),
    Rule(f"(?<=(DATE) [TO or])the? ({NTH})(?![COUNTED]|[TO] [N CLOCK])", "DATE",
         lambda _, first, day: Date(day) if first.day and day < 32 else None),
    Rule(f"(?<=between (DATE) and)the? ({NTH})(?![COUNTED])", "DATE", lambda _, first, day: Date(day) if first.day else None),
]  # fmt: skip

# A number alone, in answer to "What day?"
ANSWER = Rule(
    "(?<![for of at a])the? ([digits padded spelled spelled_ordinal])(?![COUNTED one other of time slot TO])",
    "DATE",
    lambda _, day: Date(day) if 0 < day < 32 else None,
)

RELATIVE = [
    MERGE,
    MERGE,
    Rule("(PICK) [of in] (DATE)", "DATE", lambda c, pick, said: _nth_unit(c, pick[0], pick[1], said)),
    Rule("the? ([week weekend]) [of from] (DATE)", "DATE", _unit_of),
    Rule("the ([week weekend]) (?:(after)|before) (DATE)", "DATE",
         lambda c, unit, after, said: _unit_of(c, unit, said, (unit == "week") if after else -1)),
    Rule("the? day (?:(after)|before) (DATE)", "DATE",
         lambda c, after, said: _offset(c, relativedelta(days=1 if after else -1), said)),
    Rule("in? (LENGTH) [from after] (DATE)", "DATE", _offset),
    Rule("(?<!for)(LENGTH) on? (DATE)", "DATE",
         lambda c, length, said: _offset(c, length, said) if length.days in (7, 14) and not said.day else None),
    Rule("(DATE) ([week fortnight])", "DATE", lambda c, said, unit: _offset(c, relativedelta(days=DAYS_IN[unit]), said)),
    Rule("(LENGTH) before (DATE)", "DATE", lambda c, length, said: _offset(c, -length, said)),
    Rule("(LENGTH) ago", "AHEAD", lambda _, length: -length),
    Rule("in? [about around]? (LENGTH) [hence later]|(?:in|(?<!DATE)after) [about around]? (LENGTH) time?", "AHEAD",
         lambda _, first, second: first or second),
    Rule("(AHEAD)", "DATE", _offset),
    Rule("(AHEAD)", "WHEN", _from_now),
    Rule("the? (portion) dash? in? (DATE)", "DATE", _portion),
    Rule("(?:the? rest|later in?) (DATE)", "DATE", _rest),
    Rule("now(?=[TO and] DATE)|(?<=DATE TO)now", "DATE", lambda c: on(c.today)),
    MERGE,
]  # fmt: skip

OPEN_ENDED = [
    Rule("after (DATE)", "DATE", lambda c, said: _onward(c, said, after=True)),
    Rule("since (DATE)", "DATE", lambda c, said: _onward(c, said, since=True)),
    Rule("from? (DATE) onwards|not until (DATE)", "DATE", lambda c, first, second: _onward(c, first or second)),
    Rule("before (DATE)", "DATE", lambda c, said: _up_to(c, said, before=True)),
    Rule("by (DATE) at_latest?|(DATE) at_latest", "DATE", lambda c, first, second: _up_to(c, first or second)),
    Rule("(DATE) so_far", "DATE", lambda c, said: _onward(c, replace(said), since=True)),
]
