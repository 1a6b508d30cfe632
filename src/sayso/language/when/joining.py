"""Days and hours put together: ranges, alternatives, exclusions and "3 pm on Friday"."""

from functools import reduce

from msgspec.structs import replace

from sayso.language.when.clocks import NOON, SMALL_HOURS, in_part, windows
from sayso.language.when.days import DAY, Date, as_when, range_ends, span_of
from sayso.language.when.rules import Rule, Token
from sayso.language.when.value import MIDNIGHT, MOST_EXCLUSIONS, Calendar, Mention, When, Window, holds, shifted

LONGEST_GUESS = 300  # days; "March 9 to March 4" is a change of plan, not a range into next year


def together(first: When, second: When) -> When | None:
    """Two parts of one expression as a whole, unless they compete: "Monday" and "Tuesday"."""
    result = first
    if second.has_day or second.impossible:
        if first.impossible or (first.weekdays and second.weekdays):
            return None
        if first.days and second.days and first.days != second.days:
            return None
        weekdays = first.weekdays or second.weekdays
        result = replace(first.with_days_of(first if first.days else second), weekdays=weekdays)
        result = replace(result, impossible=second.impossible)
    if second.has_hour:
        hours = _hours_together(first, second) if first.has_hour else second
        if hours is None:
            return None
        result = result.with_hours_of(hours)
    if second.anytime:
        result = replace(result, anytime=True, frees="both" if first.anytime else second.frees)
    excluded = (first.excluded + second.excluded)[:MOST_EXCLUSIONS]
    return replace(result, prefer=first.prefer or second.prefer, excluded=excluded)


def _hours_together(first: When, second: When) -> When | None:
    """One is a part of the day, or an open end, that narrows the other."""
    if first.times and second.times:
        return None
    first_is_finer = first.times or (not second.times and (first.rough or len(first.hours) > 1))
    part, said = (second, first) if first_is_finer else (first, second)
    window = part.hours[0]
    if said.times:
        return When(times=in_part(said.times, window), hours=(window,))
    starts = in_part(tuple(start for start, _ in said.hours), window)
    start, end = next(hours for hours in said.hours if hours[0] in starts)
    if MIDNIGHT not in (start, end) and window[0] != MIDNIGHT and said is second:
        return replace(said, hours=((start, end),))
    other_half = (shifted(start, 720), end) if end == MIDNIGHT else (NOON, shifted(end, 720))
    overlap = _overlap((start, end), window) or _overlap(other_half, window)
    return replace(said, hours=((start, end) if said.rough else overlap,)) if overlap else None


def _overlap(first: Window, second: Window) -> Window | None:
    start = max(first[0], second[0])
    end = min(first[1], second[1], key=lambda edge: (edge == MIDNIGHT, edge))
    return (start, end) if start < end or end == MIDNIGHT else None


def finished(when: When) -> When:
    """Drop the part of the day that an exact time carried. One o'clock on Friday night is on Saturday."""
    if not (when.times and when.hours):
        return when
    if when.days and when.hours[0][1] == MIDNIGHT and holds(SMALL_HOURS, when.times[0]):
        when = replace(when, days=(when.days[0] + DAY, when.days[1] + DAY), weekdays=(), choices=())
    return replace(when, hours=())


def _ranged(whole: When, first: Token, start: When, last: Token, end: When) -> Mention:
    ends = Mention(first.start, first.end, start), Mention(last.start, last.end, end)
    return Mention(first.start, last.end, whole, ends)


def _day_range(calendar: Calendar, first: Token, last: Token) -> Mention | None:
    start, end = range_ends(first.value, last.value, calendar)
    if not (start and end):
        ends = [When(days=span, impossible=not span) for span in (start, end)]
        return _ranged(When(impossible=True), first, ends[0], last, ends[1])
    if end[1] < start[0] or ((end[0] - start[0]).days > LONGEST_GUESS and not (last.value.year or last.value.within)):
        return None
    return _ranged(When(days=(start[0], end[1])), first, When(days=start), last, When(days=end))


def _hour_range(calendar: Calendar, first: Token, last: Token) -> Mention:
    hours = windows(first.value, last.value)
    starts, ends = zip(*hours, strict=True)
    return _ranged(When(hours=hours), first, When(times=starts), last, When(times=ends))


def _moment_range(calendar: Calendar, first: Token, last: Token) -> Mention | None:
    (first_day, first_clock), (last_day, last_clock) = first.value, last.value
    start, end = range_ends(first_day, last_day, calendar)
    if not (start and end) or end[0] < start[0]:
        return None
    if start == end:
        whole = When(days=start, hours=windows(first_clock, last_clock))
    else:
        whole = When(days=(start[0], end[1]), hours=((first_clock.times[0], last_clock.times[0]),), unbroken=True)
    return _ranged(whole, first, When(start, first_clock.times), last, When(end, last_clock.times))


def _either_day(calendar: Calendar, *said: Date | None) -> When:
    """The month or week is said once: "the 4th or 5th of March", "Monday or Tuesday next week"."""
    dates = [one for one in said if one]
    month = next((one.month for one in dates if one.month), None)
    week = next((one.within for one in dates if one.within and (one.day or one.weekday is not None)), None)
    if all(one == Date(weekday=one.weekday) for one in dates):
        weekdays = tuple(sorted({one.weekday for one in dates if one.weekday is not None}))
    else:
        weekdays = ()
        dates = [replace(one, month=one.month or month) if one.day else one for one in dates]
        dates = [
            replace(one, within=week) if one in (Date(one.day), Date(weekday=one.weekday)) else one for one in dates
        ]
    spans = sorted(span for one in dates if (span := span_of(one, calendar)))
    if len(spans) < len(dates):
        return When(impossible=True)
    days = spans[0][0], max(last for _, last in spans)
    return When(days=days, weekdays=weekdays, choices=() if weekdays else tuple(spans))


def _both_weekdays(calendar: Calendar, *said: Date | None) -> When | None:
    either = _either_day(calendar, *said)
    return either if either.weekdays else None


def _either_time(calendar: Calendar, *said: When | None) -> When:
    readings = [one.times for one in said if one]
    if len(readings[-1]) == 1:  # "2 or 3 pm"
        last = readings[-1][0].hour
        readings = [(min(times, key=lambda clock: abs(clock.hour - last)),) for times in readings]
    return When(times=tuple(times[place] for place in (0, 1) for times in readings if place < len(times)))


def _either_hours(calendar: Calendar, *tokens: Token) -> When | None:
    first, second = (mention(token).when for token in tokens)
    if first.hours and second.hours and not any(when.times or when.has_day for when in (first, second)):
        return When(hours=first.hours + second.hours)
    return None


def mention(token: Token) -> Mention:
    said = token.value
    return Mention(token.start, token.end, *((said.when, said.ends) if isinstance(said, Mention) else (said,)))


def _joined(calendar: Calendar, first: Token, second: Token) -> Mention | None:
    one, other = mention(first), mention(second)
    whole = together(one.when, other.when)
    if whole is None:
        return None
    ends, rest = (one.ends, other.when) if one.ends else (other.ends, one.when)
    if ends:
        start, end = (replace(edge, when=finished(together(edge.when, rest) or edge.when)) for edge in ends)
        ends = start, end
    return Mention(one.start, other.end, whole, ends)


def _excluding(calendar: Calendar, *tokens: Token | None) -> When:
    """A weekday that is ruled out is ruled out in every week."""
    whens = [finished(mention(token).when) for token in tokens if token]
    ruled_out = [replace(when, days=None) if when.weekdays and not when.frame else when for when in whens]
    excluded = tuple(when for when in ruled_out if when.has_day or when.has_hour)
    return When(excluded=excluded) if excluded else reduce(When.updated, whens)


def _all_but(calendar: Calendar, first: Token, second: Token) -> When | None:
    """Mornings are ruled out by "any time but mornings", and asked for by "Friday but mornings"."""
    said = mention(first).when
    return together(said, _excluding(calendar, second)) if said.anytime else None


DATED_CLOCK = "(DATE) comma? at? (CLOCK)"
CLOCKED_DATE = "(CLOCK) comma? on? (DATE)"
PIECE = "[WHEN LIMIT]"
GLUE = "comma? dash? anything? [at on in of for from t]? the?"
JOIN = Rule(f"({PIECE}) {GLUE} ({PIECE})", "WHEN", _joined, tokens=True)

RANGES = [
    Rule(f"{DATED_CLOCK}(?=TO (?:DATE comma? at? CLOCK|CLOCK comma? on? DATE))", "MOMENT", lambda _, d, c: (d, c)),
    Rule(f"{CLOCKED_DATE}(?=TO (?:DATE comma? at? CLOCK|CLOCK comma? on? DATE))", "MOMENT", lambda _, c, d: (d, c)),
    Rule(
        f"(?<=between)(?:{DATED_CLOCK}|{CLOCKED_DATE})(?=and (?:DATE comma? at? CLOCK|CLOCK comma? on? DATE))",
        "MOMENT",
        lambda _, a, b, c, d: (a or d, b or c),
    ),
    Rule(f"(?<=MOMENT [TO and])(?:{DATED_CLOCK}|{CLOCKED_DATE})", "MOMENT", lambda _, a, b, c, d: (a or d, b or c)),
    Rule("between? (MOMENT) [TO and] (MOMENT)", "WHEN", _moment_range, tokens=True),
    Rule("(MOMENT)", "WHEN", lambda c, moment: together(as_when(moment[0], c), moment[1])),
    Rule("between (DATE) [TO and] (DATE)", "WHEN", _day_range, tokens=True),
    Rule("(DATE) TO (DATE)", "WHEN", _day_range, tokens=True),
    Rule("between (CLOCK) [TO and] (CLOCK)", "WHEN", _hour_range, tokens=True),
    Rule("(CLOCK) TO (CLOCK)", "WHEN", _hour_range, tokens=True),
    Rule("(?:(DATE) [comma or])? (?:(DATE) [comma or])? (DATE) comma? [or slash] on? (DATE)", "WHEN", _either_day),
    Rule("(?:(DATE) comma)? (DATE) comma? and (DATE)", "WHEN", _both_weekdays),
    Rule("(?:(CLOCK) [comma or])? (CLOCK) or at? (CLOCK)", "WHEN", _either_time),
]

WHOLES = [
    Rule("([WHEN LIMIT]) or ([WHEN LIMIT])", "WHEN", _either_hours, tokens=True),
    Rule("(weekdays) [comma and or] (weekdays)", "weekdays", lambda _, first, second: first + second),
    Rule("(weekdays) comma? [and or] (weekdays)", "weekdays", lambda _, first, second: first + second),
    Rule("(weekdays)", "WHEN", lambda _, weekdays: When(weekdays=weekdays)),
    Rule("(DATE)", "WHEN", lambda c, said: as_when(said, c)),
    Rule("(DAYPART)", "WHEN"),
    Rule(
        "the? (prefer)(?=(other|thing)?) [slot time]{0,2}",
        "WHEN",
        lambda _, prefer, noun: None if noun and prefer == "latest" else When(prefer=prefer),
    ),
    Rule("(any)", "WHEN", lambda _, frees: When(anytime=True, frees=frees)),
    Rule(f"(?<!not)({PIECE}) {GLUE} ({PIECE})", "WHEN", _joined, tokens=True),
    Rule(f"(?<=not)({PIECE}) [at on in from]? ({PIECE})", "WHEN", _joined, tokens=True),
    Rule(
        f"not [at on in for]? the? ({PIECE}) (?:[or and] ({PIECE})(?![link other]))?", "WHEN", _excluding, tokens=True
    ),
    Rule(f"({PIECE}) fails", "WHEN", _excluding, tokens=True),
    JOIN,
    Rule(f"({PIECE}) comma? but (WHEN)(?!only)", "WHEN", _all_but, tokens=True),
    Rule(f"({PIECE}) comma? [but and]? only? {GLUE} ({PIECE})", "WHEN", _joined, tokens=True),
]
