"""Finding the dates and times in a message: the rules, in the order in which they run."""

from functools import cache, lru_cache, reduce

from msgspec.structs import replace

from sayso.language.when import clocks, dates, joining, offsets, periods
from sayso.language.when.days import WEEK
from sayso.language.when.rules import Expecting, Grammar, Rule, compile_rules, rewrite
from sayso.language.when.tokens import may_tell_when, tokenize
from sayso.language.when.value import Calendar, Mention, When, Window

# Words and numbers that can be about something else are settled first.
DECOYS = [
    Rule("(?<!month_name)[N hundreds year_number] [other thing ordinal]{1,2} hundreds? street", "other"),
    Rule("(?<=[the shift ordinal spelled_ordinal prefer later])one(?![meridiem oclock spelled])", "thing"),
    Rule("(?<![on for SHIFT])short_weekday(?=[other thing])", "other"),
    Rule("(short_weekday)", "weekday"),
    Rule("no(?=[weekdays parts])", "not"),
    Rule("(parts)", "part"),
    Rule("(?<!in)the (part)(?!of)", "thing", lambda _, part: True if part[0].hour == 18 else None),  # "stay the night"
]
GREETING = Rule("^part(?=[comma stop dot]+ [link other]|link [link other])", "other")


@cache
def _grammars(expecting: Expecting) -> tuple[Grammar, Grammar, Grammar]:
    reading = [
        *DECOYS,
        *([] if expecting else [GREETING]),
        *clocks.PLAIN,
        *offsets.LENGTHS,
        *dates.CALENDAR_DATES,
        *dates.NAMED_DAYS,
        *periods.NAMED,
        *dates.DAYS_OF_THE_MONTH,
        *periods.PICKED,
        *offsets.RELATIVE,
        *periods.PARTS,
        *clocks.IMPLIED,
    ]
    answers = {"date": [*dates.ANSWERS, offsets.NOW], "time": [clocks.ANSWER, offsets.NOW], None: []}[expecting]
    joins = [*joining.RANGES, *periods.OPEN_ENDED, *clocks.OPEN_ENDED, *joining.WHOLES]
    return compile_rules(reading, expecting), compile_rules(answers, expecting), compile_rules(joins, expecting)


def find_whens(text: str, calendar: Calendar, expecting: Expecting = None) -> list[Mention]:
    """Each expression of a day or time. `expecting` is the question just asked, which a bare number may answer."""
    if not may_tell_when(text):
        return []
    reading, answers, joins = _grammars(expecting)
    tokens = rewrite(tokenize(text), reading, calendar)
    answered = ("CLOCK", "WHEN") if expecting == "time" else ("DATE", "DAYPART", "WHEN")
    if answers and not any(token.kind in answered for token in tokens):
        tokens = rewrite(tokens, answers, calendar)
    found = [joining.mention(token) for token in rewrite(tokens, joins, calendar) if token.kind in ("WHEN", "LIMIT")]
    meal = next((token.value for token in tokens if token.kind == "meal"), None)
    return [replace(mention, when=_in_context(mention.when, calendar, meal)) for mention in found]


def _in_context(when: When, calendar: Calendar, meal: Window | None) -> When:
    """Dinner at 8 is in the evening, and "Tuesday at 9", said on a Tuesday at noon, is next week."""
    if meal:
        when = replace(when, times=clocks.in_part(when.times, meal))
    when = joining.finished(when)
    if when.weekdays and when.days == (calendar.today, calendar.today) and when.has_hour and not calendar.backward:
        end = when.times[0] if when.times else when.hours[0][1]
        if clocks.SMALL_HOURS[1] < end < calendar.now.time():
            return replace(when, days=(calendar.today + WEEK, calendar.today + WEEK))
    return when


@lru_cache(maxsize=4096)
def read_when(text: str, calendar: Calendar, expecting: Expecting = None) -> When | None:
    """All that a text says about when, later words overruling earlier ones."""
    mentions = find_whens(text, calendar, expecting)
    return reduce(When.updated, (mention.when for mention in mentions)) if mentions else None
