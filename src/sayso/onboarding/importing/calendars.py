"""The appointments in an iCalendar file."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from dateutil.rrule import rrulestr
from icalendar import Calendar

from sayso.onboarding.importing.appointments import Appointment, mentioned
from sayso.onboarding.report import Part, Report, quoted
from sayso.onboarding.spreadsheets.groups import Group
from sayso.tables import read_text, unreadable

AHEAD, MOST_REPEATS = timedelta(days=366), 20_000


def from_calendar(path: Path, groups: list[Group], now: datetime, report: Report) -> Iterator[Appointment]:
    """Who and what are looked for in each event's words, and then in the name of the calendar or the file."""
    try:
        calendar: Any = Calendar.from_ical(read_text(path).encode())
    except ValueError as error:
        raise unreadable(path, f"is not an iCalendar file ({str(error)[:80]})") from None
    timed, moved = [], set()
    for event in calendar.walk("VEVENT"):
        title = str(event.get("SUMMARY", ""))
        try:
            if "RECURRENCE-ID" in event:
                moved.add((str(event.get("UID")), _aware(event["RECURRENCE-ID"].dt, now.tzinfo)))
            timed.append((event, title, list(_occurrences(event, now))))
        except (ValueError, TypeError, AttributeError, OverflowError):
            report.add(Part.UNMATCHED, f"the times of {quoted(title)} cannot be read", path.name)
    for event, title, spans in timed:
        if event.get("TRANSP") == "TRANSPARENT":
            report.add(Part.LEFT_OUT, f"{quoted(title)} is marked as free time", path.name)
            continue
        invited = (one for key in ("ORGANIZER", "ATTENDEE") for one in _listed(event.get(key)))
        people = [part for one in invited for part in _listed(one.params.get("CN"))]
        texts = [title, *(str(event.get(key, "")) for key in ("LOCATION", "DESCRIPTION", "RESOURCES"))]
        texts += [", ".join(people), str(calendar.get("X-WR-CALNAME", "")), path.stem]
        choices = {g.id: next(filter(None, (mentioned(text, g) for text in texts)), []) for g in groups}
        for group in (group for group in groups if group.kind == "staff" and not choices[group.id]):
            choices[group.id] = group.read(path.stem).things
        name = _customer(title, [thing.name for things in choices.values() for thing in things])
        for start, end in spans:
            if "RECURRENCE-ID" in event or (str(event.get("UID")), start) not in moved:
                yield Appointment(
                    path.name, None, start, end, name, choices, cancelled=event.get("STATUS") == "CANCELLED"
                )


def _occurrences(event: Any, now: datetime) -> Iterator[tuple[datetime, datetime | None]]:
    first = _aware(event.start, now.tzinfo)
    length = _aware(event.end, now.tzinfo) - first
    starts = [first]
    if "RRULE" in event:
        rule = event["RRULE"].copy()
        until = [_aware(last, first.tzinfo, time.max) for last in rule.pop("UNTIL", ())]
        repeats = islice(rrulestr(rule.to_ical().decode(), dtstart=first), MOST_REPEATS)
        starts = [s for s in takewhile(lambda s: s <= min([now + AHEAD, *until]), repeats) if s + length >= now]
    starts += [_aware(extra, first.tzinfo) for extra, _ in event.rdates]
    skipped = {_aware(day, first.tzinfo, first.time()) for day in event.exdates}
    yield from ((start, start + length if length else None) for start in starts if start not in skipped)


def _aware(moment: date, zone: tzinfo | None, at: time = time.min) -> datetime:
    moment = moment if isinstance(moment, datetime) else datetime.combine(moment, at)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _customer(title: str, names: list[str]) -> str:
    """What is left of a title without the business's own names."""
    left = title
    for name in names:
        left = re.sub(
            rf"(?:\b(?:with|at) |w/ ?)?{re.escape(name)}|(?:with |w/ ?|\(){re.escape(name.split()[0])}\b",
            "",
            left,
            flags=re.I,
        )
    return re.sub(r"^for ", "", " ".join(left.split()).strip(" -–—:,/|()@")) or title
