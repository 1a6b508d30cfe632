"""The rules that read single days: "3/4", "the 12th", "next Friday"."""

from decimal import Decimal

from sayso.language.when.days import DAY, WEEK, Date, on, resolve, span_of, unit_span
from sayso.language.when.rules import Rule
from sayso.language.when.value import Calendar, When, Window

YEARS = range(1900, 2100)


def _year(calendar: Calendar, year: int) -> int:
    if year >= 100:
        return year
    return 2000 + year - 100 * (2000 + year > calendar.today.year + (0 if calendar.backward else 20))


def _numeric(calendar: Calendar, *figures: str | int) -> Date | None:
    first, second, *year = map(int, figures)
    if any(figure > 99 and figure not in YEARS for figure in (first, *year)):
        return Date(day=0)
    if first in YEARS:
        return Date(year[0], second, first) if 1 <= second <= 12 else Date(day=0)
    day, month = (first, second) if first > 12 or (calendar.day_first and second <= 12) else (second, first)
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return Date(day=0) if year else None
    return Date(day, month, _year(calendar, year[0]) if year else None)


def _dotted(calendar: Calendar, figures: Decimal | list[str]) -> Date | None:
    """Dots are a day-first habit, so elsewhere "4.5" is no date."""
    day, month = str(figures).split(".") if isinstance(figures, Decimal) else figures
    return _numeric(calendar, day, month) if int(month) <= 12 and (calendar.day_first or int(day) > 12) else None


def _day(calendar: Calendar, day: int, month: int | None = None) -> Date | None:
    return Date(day, month) if 0 < day < (40 if month else 32) else None


def _in_year(calendar: Calendar, said: Date, year: int) -> Date | None:
    return said.merged(Date(year=year))


def _in_short_year(calendar: Calendar, said: Date, year: int) -> Date | None:
    return _in_year(calendar, said, _year(calendar, year)) if calendar.backward or year > 31 else None


def _beside_day(calendar: Calendar, day: int, other: Date) -> Date | None:
    return _day(calendar, day) if other.day else None


def _before_month(calendar: Calendar, day: int, other: Date) -> Date | None:
    span = span_of(other, calendar)
    return _day(calendar, day) if span and span == unit_span(span[0], "month") else None


def _weekday_and_day(calendar: Calendar, weekday: int, day: int) -> Date | None:
    """The 11 of "Sat 11" is a time; the 19 of "Fri 19" is a day, if that is a Friday."""
    said = Date(day, weekday=weekday)
    return said if day > 12 and span_of(said, calendar) else None


def _counted_weekday(calendar: Calendar, count: int, weekdays: tuple[int, ...] | int) -> Date | None:
    weekday = weekdays if isinstance(weekdays, int) else weekdays[0]
    span = resolve(Date(weekday=weekday), calendar.today + DAY, backward=False)
    return span and on(span[0] + (count - 1) * WEEK)


def _nth_weekday(calendar: Calendar, nth: int, weekday: int) -> Date | None:
    return Date(weekday=weekday, nth=nth) if nth < 6 else None


def _day_part(calendar: Calendar, shift: int, part: Window) -> When | None:
    return When(days=unit_span(calendar.today, "day", shift), hours=(part,)) if shift < 1 else None


def _merged(calendar: Calendar, first: Date, second: Date) -> Date | None:
    both = first.merged(second)
    if both and both.within and both.within[0] == both.within[1] and not span_of(both, calendar):
        return None  # "today, Friday" names two days unless today is a Friday
    return both


MARK = "[dot comma dash slash]?"
FIGURES = "([digits padded])"
OF_MONTH = "(?=[of in] the? [month_name shift DATE month])"
UNPICKED = "(?![COUNTED one time slot])"
YEAR = Rule(f"(DATE) {MARK} [of in]? (year_number)(?![COUNTED])", "DATE", _in_year)
MERGE = Rule("(DATE) dot? (?:(?<!not DATE)comma)? [of in on from]? the? (DATE)", "DATE", _merged)

CALENDAR_DATES = [
    Rule("(year_number) slash (slashed)", "DATE", lambda c, year, rest: _numeric(c, year, *rest)),
    Rule("([numeric slashed])(?![COUNTED])", "DATE", lambda c, figures: _numeric(c, *figures)),
    Rule(f"{FIGURES} {FIGURES} (year_number)", "DATE", _numeric, "date"),
    Rule(
        f"(?<![DATE weekday named_day at from between month_name]){FIGURES} dash {FIGURES}"
        "(?![COUNTED month_name of in shift TO part]|on? [weekday named_day])",
        "DATE",
        lambda c, first, second: _numeric(c, first, second) if max(first, second) > 12 else None,
        "date",
    ),
    Rule(f"(?<=on){FIGURES} dash {FIGURES}(?![COUNTED month_name of])", "DATE", _numeric),
    Rule("(?<=on)([dotted decimal])", "DATE", _dotted),
    Rule(
        f"{FIGURES} [dash slash] (month_name) [dash slash] {FIGURES}",
        "DATE",
        lambda c, d, m, y: Date(d, m, _year(c, y)),
    ),
    Rule(f"the? (ORDINAL) day? {MARK} of? (month_name)(?!the? ORDINAL)", "DATE", _day),
    Rule(f"(month_name) {MARK} the? (ORDINAL)", "DATE", lambda c, month, day: _day(c, day, month)),
    Rule("(?<![at for])the? (N) of? (month_name)(?=comma? [N year_number])", "DATE", _day),
    Rule(f"(month_name) {MARK} the? (N)(?![COUNTED])", "DATE", lambda c, month, day: _day(c, day, month)),
    Rule("the? (N) [of dash slash dot]? (month_name)", "DATE", _day),
    Rule("(?<=(month_name) [between from])the? ([ORDINAL N])(?=[TO and])", "DATE", lambda c, m, d: _day(c, d, m)),
    Rule("(holiday)(?![other thing])", "DATE", lambda _, holiday: Date(holiday[1], holiday[0])),
    YEAR,
    Rule(f"(year_number) {MARK} (DATE)", "DATE", lambda c, year, said: _in_year(c, said, year)),
    Rule(
        "(DATE) comma? (spelled) oh? ([spelled one])",
        "DATE",
        lambda c, said, century, year: _in_year(c, said, century * 100 + year) if century in (19, 20) else None,
    ),
    Rule(f"(DATE) comma? {FIGURES}(?![COUNTED TO])", "DATE", _in_short_year),
    Rule("(month_name) [comma of dash slash]? (year_number)", "DATE", lambda _, m, y: Date(month=m, year=y)),
]

NAMED_DAYS = [
    Rule("(named_day)", "DATE", lambda c, days: on(c.today + days * DAY)),
    Rule("the (shift) day(?![of in])", "DATE", lambda c, shift: on(c.today + DAY) if shift == 1 else None),
    Rule("(tonight)", "DAYPART", lambda c, part: _day_part(c, 0, part)),
    Rule("(shift) (part)", "DAYPART", _day_part),
    Rule("the? (weekday) after the? shift(?![weekday UNIT])", "DATE", lambda _, day: Date(weekday=day, shift=2)),
    Rule("(N) ([weekdays weekday]) hence", "DATE", _counted_weekday),
    Rule(f"the? (ORDINAL) (weekday){OF_MONTH}", "DATE", _nth_weekday),
    Rule("the? (spelled_ordinal) (weekday)", "DATE", _nth_weekday),
    Rule(
        f"the? (shift) (weekday){OF_MONTH}", "DATE", lambda c, nth, day: _nth_weekday(c, nth, day) if nth < 0 else None
    ),
    Rule(f"the? ([ORDINAL shift]) ([day week weekend]){OF_MONTH}", "PICK", lambda _, nth, unit: (nth, unit)),
    Rule("the? shift? past (weekday)", "DATE", lambda _, day: Date(weekday=day, shift=-1)),
    Rule(
        "the? (?:(shift) coming?|coming) (weekday)", "DATE", lambda _, shift, day: Date(weekday=day, shift=shift or 0)
    ),
    Rule(
        "(weekday) (shift)(?![UNIT month_name LENGTH other thing time])",
        "DATE",
        lambda _, day, shift: Date(weekday=day, shift=shift) if shift else None,
    ),
    Rule("(weekday) (digits)(?![COUNTED TO])", "DATE", _weekday_and_day),
    Rule("(weekday)", "DATE", lambda _, weekday: Date(weekday=weekday)),
]

# Low ordinals also pick from a list ("the second", "the 2nd option"), so they need more to show that they are days.
DAYS_OF_THE_MONTH = [
    Rule("the? ([ORDINAL N]) day?(?=(?:of|(?<=ORDINAL)) DATE)", "DATE", _day),
    Rule("(?<=[TO and the on])(N)(?=in? (DATE))", "DATE", _before_month),
    Rule(
        "(?<![for at])(N)(?=in? (DATE))", "DATE", lambda c, day, said: _before_month(c, day, said) if day > 12 else None
    ),
    Rule(f"(?<=DATE)comma? the ([ORDINAL digits]){UNPICKED}", "DATE", _day),
    Rule(f"(?<=[on until])the ([ORDINAL N]) day?{UNPICKED}", "DATE", _day),
    Rule(f"(?<!a)the? (ordinal){UNPICKED}(?!other)", "DATE", _day),
    Rule(f"(?<!a)the? (ordinal) day?{UNPICKED}", "DATE", lambda c, day: _day(c, day) if day > 5 else None),
    Rule(f"the (spelled_ordinal){UNPICKED}(?!other)", "DATE", lambda c, day: _day(c, day) if day > 5 else None),
    Rule(f"(?<=[for from between])the (spelled_ordinal){UNPICKED}(?!other)", "DATE", _day),
    Rule("the? (ORDINAL|(?<=between)N|(?<=between the)N)(?=[TO and or] the? (DATE))", "DATE", _beside_day),
    Rule("(?<![at CLOCK thing])the? (N)(?=[TO or] the? (DATE))", "DATE", _beside_day),
    Rule(
        "(?:(?<=(DATE) [TO or])|(?<=between (DATE) and))the? ([ORDINAL N])(?![COUNTED]|TO [N CLOCK])",
        "DATE",
        lambda c, first, between, day: _beside_day(c, day, first or between),
    ),
    YEAR,
    MERGE,
    MERGE,
]

# A number alone, in answer to "What day?"
ANSWERS = [
    Rule(f"(?<![for of at a])the? ([digits padded spelled spelled_ordinal]){UNPICKED}(?![other of TO])", "DATE", _day),
    Rule("^([dotted decimal])(?![COUNTED other])", "DATE", _dotted),
]
