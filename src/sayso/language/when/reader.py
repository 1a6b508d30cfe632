"""Finding the dates and times in a message: the rules, in the order in which they run."""

from dataclasses import replace
from functools import cache, lru_cache, reduce

from sayso.language.when import clocks, dates, joining
from sayso.language.when.rules import Expecting, Grammar, Rule, compile_rules, rewrite
from sayso.language.when.tokens import may_tell_when, tokenize
from sayso.language.when.value import Calendar, Mention, When

# Words and numbers that are about something else.
DECOYS = [
    Rule("(?<!month_name)[N hundreds year_number] [other thing ordinal]{1,2} street", "other"),
    Rule("[N decimal] part(?![at CLOCK clock])(?<=one part)", "other"),
    Rule("(?<=[the shift ordinal spelled_ordinal prefer later])one(?![meridiem oclock spelled])", "thing"),
    Rule("(?<![on for SHIFT])short_weekday(?=[other thing])", "other"),
    Rule("(short_weekday)", "weekday"),
]
GREETING = Rule("^part(?=[comma stop dot]+ [link other]|link [link other])", "other")


@cache
def _grammars(expecting: Expecting) -> tuple[Grammar, Grammar, Grammar]:
    reading = [
        *DECOYS,
        *([] if expecting else [GREETING]),
        *clocks.PLAIN,
        *dates.LENGTHS,
        *dates.CALENDAR_DATES,
        *dates.NAMED_DAYS,
        *dates.PERIODS,
        *dates.DAYS_OF_THE_MONTH,
        *dates.RELATIVE,
        Rule("(?<=DATE)(meridiem)(?!link)|in the (meridiem)", "part", lambda _, a, b: clocks.HALVES[a or b or 0]),
        *clocks.IMPLIED,
    ]
    now = Rule("(?<![^for link])now", "WHEN", lambda c: When((c.today, c.today), (c.now.time().replace(second=0, microsecond=0),)))
    answers = {"date": [dates.ANSWER, now], "time": [clocks.ANSWER, now], None: []}[expecting]
    joins = [*joining.RANGES, *dates.OPEN_ENDED, *clocks.OPEN_ENDED, *joining.WHOLES]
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
    return [replace(mention, when=joining.finished(mention.when)) for mention in found]


@lru_cache(maxsize=4096)
def read_when(text: str, calendar: Calendar, expecting: Expecting = None) -> When | None:
    """All that a text says about when, later words overruling earlier ones."""
    mentions = find_whens(text, calendar, expecting)
    return reduce(When.updated, (mention.when for mention in mentions)) if mentions else None
