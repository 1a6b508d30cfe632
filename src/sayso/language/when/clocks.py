"""Times of day: the rules that read them, and how am and pm are told apart."""

from datetime import time

from msgspec.structs import replace

from sayso.language.when.rules import Expecting, Rule, Token
from sayso.language.when.value import MIDNIGHT, Calendar, When, Window, holds, shifted

LEEWAY = 45  # minutes on either side of "around 3"
NOON = time(12)
SMALL_HOURS = (MIDNIGHT, time(5))
HALVES = {0: (time(6), NOON), 12: (NOON, MIDNIGHT)}  # "Tuesday am", "Tuesday pm"
FIRST_MORNING_HOUR = 8  # with nothing else to go by, 8 is in the morning and 7 in the evening


def clock(hour: int, minute: int = 0, exact: bool = False) -> When:
    if exact or not 1 <= hour <= 12:
        return When(times=(time(0 if hour == 24 else hour, minute),))
    am, pm = time(hour % 12, minute), time(hour % 12 + 12, minute)
    return When(times=(am, pm) if FIRST_MORNING_HOUR <= hour < 12 else (pm, am))


def in_part(times: tuple[time, ...], part: Window) -> tuple[time, ...]:
    """The readings that go with a part of the day: 4 "in the evening" is 16:00, and 1 "at night" is 01:00."""
    if part[1] == MIDNIGHT:
        half = (time(14), time(2)) if part[0].hour < 18 else (time(16), time(4))
    else:
        half = (MIDNIGHT, NOON) if part[1] <= NOON else (time(8), time(20)) if part[0] < NOON else (time(11), time(23))
    return tuple(reading for reading in times if holds(half, reading)) or times


def windows(first: When, last: When) -> tuple[Window, ...]:
    """From one time to another, each taken as the reading that makes the stretch shortest."""

    def length(window: Window) -> int:
        start, end = window
        return ((end.hour - start.hour) * 60 + end.minute - start.minute - 1) % 1440

    if len(first.times) > len(last.times):
        return (min(((start, last.times[0]) for start in first.times), key=length),)
    found = [min(((start, end) for end in last.times), key=length) for start in first.times]
    return tuple([window for window in found if not MIDNIGHT < window[1] < window[0]] or found)


def _written(calendar: Calendar, figures: list[str]) -> When:
    return clock(int(figures[0]), int(figures[1]), exact=figures[0].startswith("0"))


def _figure(calendar: Calendar, token: Token) -> When | None:
    """Any token that could be a time, once its neighbours say that it is one."""
    if token.kind == "CLOCK":
        return When(times=token.value.times, hours=token.value.hours)
    if token.kind == "dotted":
        return _written(calendar, token.value)
    if token.kind in ("hundreds", "year_number"):
        digits = str(token.value)
        if int(digits[-2:]) % 5:
            return None
        return _written(calendar, [digits[:-2], digits[-2:]])
    return clock(token.value) if token.value else None


def _with_meridiem(calendar: Calendar, token: Token, offset: int) -> When | None:
    if token.kind == "hundreds":
        said: When | None = clock(int(token.value[:-2]), int(token.value[-2:]))
    else:
        said = _figure(calendar, token)
    if not said:
        return None
    reading = said.times[0]
    if len(said.times) == 1 and reading.hour > 12:
        return said if offset else None
    return When(times=(reading.replace(hour=reading.hour % 12 + offset),))


def _moved(calendar: Calendar, minutes: int, hour: Token) -> When | None:
    said = _figure(calendar, hour)
    if not said or not 0 < abs(minutes) < 60 or said.times[0].minute:
        return None
    return When(times=tuple(shifted(reading, minutes) for reading in said.times))


def _minutes_to(calendar: Calendar, at: Token | None, minutes: Token, hour: Token) -> When | None:
    """One time is meant by "ten to six", but two by "10 to 12"."""
    said = _figure(calendar, hour)
    if not said or minutes.value % 5 or (len(said.times) == 1 and hour.kind != "CLOCK"):
        return None
    hours_on = (said.times[0].hour - minutes.value) % 12
    if minutes.value > 12:
        return _moved(calendar, -minutes.value, hour)
    return _moved(calendar, -minutes.value, hour) if at or (minutes.kind == "spelled" and hours_on > 3) else None


def _hour_and_minutes(calendar: Calendar, hour: Token, oh: Token | None, minutes: Token) -> When | None:
    fits = minutes.value < 10 if oh else minutes.value >= 10 or minutes.kind == "padded"
    return clock(hour.value, minutes.value) if fits else None


def _during(calendar: Calendar, token: Token, part: Token) -> When | None:
    said = _figure(calendar, token)
    return said and When(times=in_part(said.times, part.value), hours=(part.value,))


def _bare_during(calendar: Calendar, token: Token, part: Token) -> When | None:
    """The number is a time in "12 lunchtime", but a count in "2 night"."""
    return _during(calendar, token, part) if part.value[0].hour < 18 else None


def _really_during(calendar: Calendar, token: Token, part: Token) -> When | None:
    """The number is a time in "for 7 in the evening", but a count in "for 2 in the evening"."""
    said = _during(calendar, token, part)
    return said if said and any(holds(part.value, shifted(said.times[0], m)) for m in (0, 60)) else None


def _portion(calendar: Calendar, portion: str, part: Window) -> Window:
    start, hours = part[0], (min(part[1].hour or 23, 23) - part[0].hour)
    if portion == "early":
        return start, shifted(start, 60 * ((hours + 1) // 2))
    if portion == "mid":
        return shifted(start, 60 * (hours // 2)), shifted(start, 60 * (hours // 2 + 2))
    return shifted(start, 60 * (hours // 2 + 1)), part[1]


def _is_twelve(hour: int | When | None) -> bool:
    return hour in (None, 12) or (isinstance(hour, When) and NOON in hour.times)


def _around(calendar: Calendar, said: When) -> When:
    hours = tuple((shifted(reading, -LEEWAY), shifted(reading, LEEWAY)) for reading in said.times)
    return replace(said, times=(), hours=hours, rough=True)


def _after(calendar: Calendar, said: When) -> When:
    # An unlikely earlier reading would let in the whole day.
    return When(hours=tuple((start, MIDNIGHT) for start in said.times if start >= said.times[0]))


def _before(calendar: Calendar, said: When) -> When:
    return When(hours=((MIDNIGHT, said.times[0]),))


def _a_time(pattern: str, expecting: Expecting = None) -> Rule:
    return Rule(pattern, "CLOCK", _figure, expecting, tokens=True)


HOUR = "[N dotted hundreds CLOCK]"
BARE = "[N dotted]"
UNCOUNTED = "(?![COUNTED of]|[TO or and] [N decimal] [COUNTED])"

# Times that are plain whatever stands around them. These run before the rules for dates.
PLAIN = [
    Rule("(clock)", "CLOCK", _written),
    Rule(
        "(?:(?<=at)|(?<![month_name the for on]))(N) dash? (?:(oh) dash?)?"
        "(spelled|(?<=[oh dash])[spelled one])(?=[meridiem oclock])",
        "CLOCK",
        _hour_and_minutes,
        tokens=True,
    ),
    Rule(
        "(?<=[at around named_day tonight])(N) (oh)? ([digits padded])(?![COUNTED month_name of])",
        "CLOCK",
        _hour_and_minutes,
        tokens=True,
    ),
    Rule(
        "(?<![month_name the for on])(digits) (oh)? ([digits padded])(?![COUNTED month_name of])",
        "CLOCK",
        _hour_and_minutes,
        "time",
        tokens=True,
    ),
    Rule(
        "(?<![month_name the for on])(digits) ([digits padded])(?=meridiem)",
        "CLOCK",
        lambda _, hour, minutes: clock(hour, minutes) if minutes > 12 or not minutes else None,
    ),
    Rule("(?<![in for within])([digits padded]) h", "CLOCK", lambda _, hour: clock(hour) if hour > 4 else None),
    _a_time("(?<![in for within])([hundreds year_number CLOCK]) [h hour]"),
    _a_time(f"({HOUR}) oclock"),
    Rule(f"({HOUR}) ish? (meridiem) oclock?", "CLOCK", lambda c, t, m: _with_meridiem(c, t, m.value), tokens=True),
    Rule(
        "([CLOCK hundreds]|(?<=[at TO from])N|N(?=letter [TO dot]|letter $)(?<![thing other]N)) (letter)",
        "CLOCK",
        lambda c, t, m: _with_meridiem(c, t, m.value),
        tokens=True,
    ),
    Rule("([N CLOCK])? noon oclock?", "CLOCK", lambda _, hour: clock(12, exact=True) if _is_twelve(hour) else None),
    Rule(
        "([N CLOCK])? midnight",
        "CLOCK",
        lambda _, hour: When(times=(MIDNIGHT,), hours=((time(18), MIDNIGHT),)) if _is_twelve(hour) else None,
    ),
    Rule("(N) quarter past ([N CLOCK])", "CLOCK", lambda c, n, hour: _moved(c, 15 * n.value, hour), tokens=True),
    Rule(
        "(?:a? quarter|a? (half)) (?:of? a? hour)? dash? [past after] dash? ([N CLOCK])(?![COUNTED])",
        "CLOCK",
        lambda c, half, hour: _moved(c, 30 if half else 15, hour),
        tokens=True,
    ),
    Rule(
        "a? quarter dash? [to until before of] dash? ([N CLOCK])(?![COUNTED])",
        "CLOCK",
        lambda c, hour: _moved(c, -15, hour),
        tokens=True,
    ),
    Rule("(?<=at)(N) and a half(?![COUNTED])", "CLOCK", lambda c, hour: _moved(c, 30, hour), tokens=True),
    Rule("half ([N CLOCK])(?![COUNTED])", "CLOCK", lambda c, hour: _moved(c, 30, hour), tokens=True),
    Rule(
        "(N) (?:minute? past|minute [after from]) ([N CLOCK])(?![COUNTED])",
        "CLOCK",
        lambda c, minutes, hour: _moved(c, minutes.value, hour),
        tokens=True,
    ),
    Rule(
        "(?:(?<=at)|^)(N) after ([N CLOCK])(?![COUNTED])",
        "CLOCK",
        lambda c, minutes, hour: None if minutes.value % 5 else _moved(c, minutes.value, hour),
        tokens=True,
    ),
    Rule(
        "(N) minute [to until before] ([N CLOCK])(?![COUNTED])",
        "CLOCK",
        lambda c, minutes, hour: _moved(c, -minutes.value, hour),
        tokens=True,
    ),
    Rule("(portion) dash? in? the? (part)", "part", _portion),
]


# Numbers that are times because of their neighbours. These run once dates have taken their numbers.
IMPLIED = [
    Rule("(?<=DATE)(meridiem)(?!link)|in the (meridiem)", "part", lambda _, a, b: HALVES[a or b or 0]),
    Rule("([spelled one]) dash? (?:(oh) dash?)? ([spelled one])(?![COUNTED])", "CLOCK", _hour_and_minutes, tokens=True),
    Rule(f"(?<![from between DATE])(at)? (N) [to before] ([N CLOCK]){UNCOUNTED}", "CLOCK", _minutes_to, tokens=True),
    Rule(f"(?<![for of])({HOUR}) comma? [in at] the? (part)(?!at? CLOCK)", "CLOCK", _during, tokens=True),
    Rule(f"(?<![for of])({BARE}) (part)(?![other thing slot]|at? CLOCK)", "CLOCK", _bare_during, tokens=True),
    Rule("(CLOCK) comma? (?:[in at] the?)? (part)", "CLOCK", _during, tokens=True),
    Rule(
        f"(?<!thing for)({BARE}) (?:in the|at) (part)(?!comma? [at around]? [CLOCK N])",
        "CLOCK",
        _really_during,
        tokens=True,
    ),
    _a_time(f"(?<=[at around after before by])({BARE}){UNCOUNTED}"),
    _a_time(f"(?<=at about)({BARE}){UNCOUNTED}"),
    _a_time("(?<=at)([hundreds year_number])(?![COUNTED of other ordinal])"),
    _a_time(f"(?<=[DATE part DAYPART])([digits padded spelled dotted hundreds])(?!other){UNCOUNTED}"),
    _a_time(
        f"(?:(?<=[DATE part DAYPART][about from until])|(?<=[DATE part DAYPART]comma)(?=dotted))({BARE}){UNCOUNTED}"
    ),
    _a_time(f"(?<![for of])({BARE})(?=comma? DAYPART(?!comma? at? CLOCK))"),
    _a_time(f"({BARE})(?=dash? [ish sharp])"),
    _a_time("(dotted)(?=on? DATE)"),
    _a_time("^([digits spelled])(?=on? DATE)"),
    _a_time(f"(?<=[from between])({BARE})(?=[TO and] {HOUR}{UNCOUNTED})"),
    _a_time("(?<=[from between])(hundreds)(?=[TO and] CLOCK)"),
    _a_time(f"(?<![for of thing dash])({BARE})(?=[TO or] CLOCK|dash {BARE}{UNCOUNTED}|to {BARE} on? [DATE DAYPART])"),
    _a_time(f"(?<![for of])({BARE})(?=[TO or] {BARE}{UNCOUNTED})", "time"),
    _a_time(
        f"(?:(?<=CLOCK [TO or])|(?<=between CLOCK and)|(?<=CLOCK not)|(?<=CLOCK comma not))"
        f"([N dotted hundreds]){UNCOUNTED}"
    ),
]

# A number alone, in answer to "What time?"
ANSWER = _a_time(
    f"(?<![for of on])([digits padded spelled dotted hundreds year_number]|(?<![^link about])one)(?!other){UNCOUNTED}"
)

# A LIMIT is a WHEN that has its own preposition, so that "but" before it does not rule it out.
OPEN_ENDED = [
    Rule("(?:[around about] at?) (CLOCK) (?:dash? ish)?", "LIMIT", _around),
    Rule("(CLOCK) dash? ish", "LIMIT", _around),
    Rule("(?:[after since]|not [until before]) (CLOCK) onwards?", "LIMIT", _after),
    Rule("from? (CLOCK) onwards", "LIMIT", _after),
    Rule("[before by] (CLOCK) at_latest?", "LIMIT", _before),
    Rule("(CLOCK) at_latest", "LIMIT", _before),
    Rule("sharp? (CLOCK) sharp?", "WHEN"),
    Rule("in the? (part)", "LIMIT", lambda _, part: When(hours=(part,))),
    Rule("(part)", "WHEN", lambda _, part: When(hours=(part,))),
]
