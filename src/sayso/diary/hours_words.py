"""The words of opening hours: days, dates, ranges of time, and what joins them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from anyascii import anyascii

from sayso.diary.spans import Span

DAY, HALF_DAY = 24 * 60, 12 * 60
LEAP_YEAR = 2000  # holds the dates that have no year
LATEST_BARE_AFTERNOON = 5 * 60 + 59  # "2-6" is the afternoon, "6-2" starts in the morning
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_TO = r"\s*(?:-+|\.\.|to\b|through\b|thru\b|until\b|till?\b)\s*"
_WEEKDAY = (
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon?|tue?s?|wed?s?|thu?r?s?|fri?|sat?|sun?|m|w|f)(?![a-z])\.?"
)
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_HALF = r"\s*[ap](?:\.?m\b\.?|\b)"
_NTH = rf"\d\d?(?:st|nd|rd|th)?\b(?!:\d|\.\d|{_HALF})"
_YEAR = r"(?:,?\s+20[2-9]\d\b(?!-\d\d-))?"
_DATE = rf"(?:\d{{4}}-\d\d-\d\d|{_MONTH}\s*{_NTH}{_YEAR}|{_NTH}\s*(?:of\s+)?{_MONTH}{_YEAR})"
_CLOCK = rf"(?:noon|midday|midnight|\d\d?(?:[:.h]?\d\d)?(?::00)?(?!\d)(?:{_HALF}|h\b|\s*(?:noon|midnight))?)"
_WORDS = {
    "dates": rf"{_DATE}{_TO}(?:{_DATE}|{_NTH}{_YEAR})|{_NTH}{_TO}{_DATE}|{_DATE}",
    "all_day": r"24\s*/\s*7|24\s*(?:hours?|hrs?|h)\b|all day\b|always\b",
    "every_day": r"daily\b|every\s*day\b|all week\b|(?:7|seven) days(?: a week)?\b",
    "times": rf"{_CLOCK}{_TO}{_CLOCK}",
    "working_days": r"week\s*days?\b",
    "weekend": r"week-?ends?\b",
    "days": rf"{_WEEKDAY}(?:{_TO}{_WEEKDAY})?",
    "closed": r"(?:closed?|shut|off|away|leave|vacation|no|not)\b",
    "except": r"(?:except|excluding|but not)\b",
    "break": r"(?:lunch(?:\s*break|time)?|breaks?)\b",
    "comma": r"[,;|\n]|\.(?!\d)",
    "filler": r"[\s:()&/+=-]|(?:open|hours|from|on|and|for|with|a|at|only|every|days?)\b",
}
_WORD = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _WORDS.items()))
_SETS_OF_DAYS = {"every_day": range(7), "working_days": range(5), "weekend": (5, 6)}


@dataclass(frozen=True, slots=True)
class Dates:
    """From the first to the last, both included. Written with no year, they come round every year."""

    first: date
    last: date

    def __contains__(self, day: date) -> bool:
        if self.first.year == LEAP_YEAR:
            day = day.replace(year=LEAP_YEAR)
        return self.first <= day <= self.last if self.first <= self.last else not self.last < day < self.first


class Word(NamedTuple):
    kind: Literal["days", "times", "closed", "except", "break", "comma"]
    text: str
    days: tuple[int | Dates, ...] = ()


def words(text: str) -> Iterator[Word]:
    plain, at = anyascii(text).lower(), 0
    while at < len(plain):
        found = _WORD.match(plain, at)
        if not found:
            unread = re.split(r"[,;\n]", plain[at:])[0].strip()[:40]
            raise ValueError(
                f'cannot read "{unread}"; write days, times and dates like "Mon-Fri 9am-5pm, closed Dec 25"'
            )
        at, said = found.end(), found[0]
        match found.lastgroup:
            case "dates":
                yield Word("days", said, (_dates(said),))
            case "days":
                yield Word("days", said, _weekdays(said))
            case "every_day" | "working_days" | "weekend" as kind:
                yield Word("days", said, tuple(_SETS_OF_DAYS[kind]))
            case "all_day":
                yield Word("times", "00:00-24:00")
            case "times" | "closed" | "except" | "break" | "comma" as kind:
                yield Word(kind, said)


def _weekdays(said: str) -> tuple[int, ...]:
    names = (end.strip(". ")[:2] for end in re.split(_TO, said))
    ends = [next(n for n, day in enumerate(WEEKDAYS) if day.startswith(name)) for name in names]
    return tuple((ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1))


def _dates(said: str) -> Dates:
    try:
        ends = [date.fromisoformat(iso) for iso in re.findall(r"\d{4}-\d\d-\d\d", said)]
        if ends and re.search(_MONTH, said):
            raise ValueError("write both ends in the same way")
        ends = ends or _named_dates(said)
    except ValueError as error:
        raise ValueError(f'"{said}" is not a date: {error}') from None
    if ends[0] > ends[-1] and (ends[0].year != LEAP_YEAR or ends[0].month == ends[-1].month):
        raise ValueError(f'"{said}" ends before it begins')
    return Dates(ends[0], ends[-1])


def _named_dates(said: str) -> list[date]:
    """One end lends the other its month and year: "24-26 December 2027"."""
    days = [int(day) for day in re.findall(r"(?<!\d)\d\d?(?!\d)", said)]
    months = [MONTHS.index(month[:3]) + 1 for month in re.findall(_MONTH, said)]
    years = [int(year) for year in re.findall(r"\d{4}", said)] or [LEAP_YEAR]
    first, last = (date(years[end], months[end], days[end]) for end in (0, -1))
    if first.month > last.month and len(years) == 1 and years != [LEAP_YEAR]:  # over New Year
        if said.endswith(str(years[0])):
            return [first.replace(year=first.year - 1), last]
        return [first, last.replace(year=last.year + 1)]
    return [first, last]


def span(said: str, after: int = 0) -> Span:
    """Minutes from midnight; an end on the next day is past 1440. A bare hour is read as coming `after` a minute."""
    first, last = re.split(_TO, said)
    (start, start_is_bare), (end, end_is_bare) = _clock(first), _clock(last)
    if re.search(r"[a-gi-z]", last) and start_is_bare:  # "2-6pm" and "9-5pm" are the shorter of their two readings
        start = min(start % HALF_DAY, start % HALF_DAY + HALF_DAY, key=lambda minute: (end - minute - 1) % DAY)
    elif start_is_bare and end_is_bare and start < HALF_DAY and (start <= LATEST_BARE_AFTERNOON or start < after):
        start += HALF_DAY
    if end_is_bare:
        return start, start + (end - start - 1) % HALF_DAY + 1
    if start == end and start:
        raise ValueError(f'"{said}" ends when it begins')
    return start, end if end > start else end + DAY


def _clock(said: str) -> tuple[int, bool]:
    """The minute of the day, and whether it could as well be twelve hours on."""
    if "midnight" in said:
        return 0, False
    if "noon" in said or "midday" in said:
        return HALF_DAY, False
    found = re.match(r"(\d\d?)[:.h]?(\d\d)?(?!\d)(?::00)?\s*([ap])?", said)
    assert found
    hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
    if minute > 59 or hour * 60 + minute > DAY or (half == "a" and hour > 12):
        raise ValueError(f'"{said}" is not a time')
    if half:
        return hour % 12 * 60 + minute + (HALF_DAY if half == "p" else 0), False
    return hour * 60 + minute, hour <= 12 and not said.startswith("0")
