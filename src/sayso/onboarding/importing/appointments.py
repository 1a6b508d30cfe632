"""Coming appointments, from a table or an iCalendar file, as bookings that hold their time."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from hashlib import blake2b

from sqlalchemy import Connection

from sayso.catalog.events import canonical
from sayso.diary.diary import Diary
from sayso.diary.slots import Slot
from sayso.matching.names import stressed
from sayso.onboarding.importing.records import e164
from sayso.onboarding.report import Part, Report, quoted, some
from sayso.onboarding.spreadsheets.cells import clock, minutes
from sayso.onboarding.spreadsheets.dates import DateReader
from sayso.onboarding.spreadsheets.draft import Draft
from sayso.onboarding.spreadsheets.groups import Group, Thing
from sayso.onboarding.spreadsheets.sheets import DATE, Column, Sheet
from sayso.onboarding.vocabulary import CELLS
from sayso.operations.refusals import Failed
from sayso.storage.database import Database
from sayso.tables import Row

LONGEST_NAME_WORDS, BATCH = 6, 250


@dataclass(slots=True)
class Appointment:
    source: str
    row: int | None
    start: datetime
    end: datetime | None
    name: str
    choices: dict[str, list[Thing]] = field(default_factory=dict)
    """What each dimension's entity may be."""
    phone: str = ""
    cancelled: bool = False


def from_table(sheet: Sheet, draft: Draft, groups: list[Group], now: datetime) -> Iterator[Appointment]:
    when = [column for column in sheet.columns if column.meaning in ("date", "opens", "hours", "days")]
    day = next(column for column in when if column.mostly(DATE.search))
    time = next((column for column in when if column is not day and column.meaning in ("opens", "hours")), None)
    linked = {group: column for group in groups if (column := _column_of(sheet, group))}
    dates = DateReader(draft.custom.locale, sheet.table.column(day.at))
    if dates.is_assumed:
        draft.report.add(Part.ASSUMED, f"the {'day' if dates.day_first else 'month'} comes first", sheet.source)
    whom = _customer_columns(sheet, list(linked.values()))
    for row in sheet.table.rows:
        try:
            start, end = _span(sheet, row, dates, day, time, now)
        except ValueError as error:
            draft.report.add(Part.UNMATCHED, f"{error}, so it holds no time", sheet.source, row.number)
            continue
        name = " ".join(row.cells[column.at] for column in whom).strip()
        found = Appointment(sheet.source, row.number, start, end, name)
        found.cancelled = _cell(row, sheet.column("active")).lower() in CELLS["cancelled"]
        with suppress(ValueError):
            found.phone = e164(_cell(row, sheet.column("mobile") or sheet.column("phone")), draft.custom.locale)
        for group, column in linked.items():
            named = group.read(row.cells[column.at])
            found.choices[group.id] = [] if named.everything or named.groups else named.things
            for part, lines in ((Part.UNMATCHED, named.misses), (Part.ASSUMED, named.guesses)):
                for line in lines if start > now and not found.cancelled else ():
                    draft.report.add(part, line, sheet.source, row.number)
        if not end and len(services := [t for g in linked if g.kind == "service" for t in found.choices[g.id]]) > 1:
            found.end = start + timedelta(minutes=sum(int(thing.fields.get("duration", 30)) for thing in services))
        yield found


def _cell(row: Row, column: Column | None) -> str:
    return row.cells[column.at] if column else ""


def _column_of(sheet: Sheet, group: Group) -> Column | None:
    def fit(column: Column) -> float:
        found = sum(bool(group.read(cell).things) for cell in column.sample) / (len(column.sample) or 1)
        return found + 1 if column.kind == group.kind and found else found * (found >= 0.5 and column.is_wordy)

    possible = [
        column for column in sheet.columns if column.kind != "customers" and column.meaning not in ("given", "family")
    ]
    best = max(possible, key=fit)
    return best if fit(best) else None


def _customer_columns(sheet: Sheet, taken: list[Column]) -> list[Column]:
    if parts := [column for column in (sheet.column("given"), sheet.column("family")) if column]:
        return parts
    wordy = [c for c in sheet.columns if c.is_wordy and c.meaning in (None, "name", "contact") and c not in taken]
    return sorted(wordy, key=lambda column: (column.kind != "customers", column.meaning != "name"))[:1]


def _span(
    sheet: Sheet, row: Row, dates: DateReader, day: Column, time: Column | None, now: datetime
) -> tuple[datetime, datetime | None]:
    def on(moment: datetime, said: str) -> datetime:
        if DATE.search(said):
            found = dates.moment(said)
            return found if found.tzinfo else found.replace(tzinfo=now.tzinfo)
        if (minute := clock(said)) is None:
            raise ValueError(f"{quoted(said)} is not a time like 2:30 PM")
        return moment.replace(hour=0, minute=0) + timedelta(minutes=minute)

    start = dates.moment(row.cells[day.at], after=now.date() - timedelta(days=90))
    start = start if start.tzinfo else start.replace(tzinfo=now.tzinfo)
    begins, *ends = re.split(r" ?(?:[-–]|\bto\b) ?(?=[\d:. apmAPM]+$)", _cell(row, time), maxsplit=1)
    if time:
        start = on(start, begins)
    elif (start.hour, start.minute) == (0, 0):
        raise ValueError("it has no time")
    if finish := "".join(ends) or _cell(row, sheet.column("closes")):
        end = on(start, finish)
        return start, end if end > start else end + timedelta(hours=12)
    length = _cell(row, sheet.column("duration"))
    try:
        return start, start + timedelta(minutes=minutes(length, len(length) == 1 or "." in length)) if length else None
    except ValueError as error:
        raise ValueError(f"{quoted(length)} {error}") from None


def mentioned(text: str, group: Group) -> list[Thing]:
    """The things whose whole names stand in a text, the longest first; or a person whose first name follows "with"."""
    said = stressed(text)
    for length in range(min(len(said), LONGEST_NAME_WORDS), 0, -1):
        runs = (" ".join(said[at : at + length]) for at in range(len(said) - length + 1))
        if found := [thing for run in runs for thing in group.called(run)]:
            return list(dict.fromkeys(found))
    marked = re.findall(r"(?:\bwith |\bw/ ?|\()((?:Dr\.? )?[^\W\d]+)", text) if group.kind == "staff" else ()
    return [thing for name in marked for thing in group.read(name).things]


def adopt(
    appointments: list[Appointment], database: Database, diary_on: Callable[[Connection], Diary], report: Report
) -> None:
    """In short transactions, so that customers can book meanwhile. Running it again finishes an interrupted run."""
    counts: dict[str, Counter[str]] = {}
    for start in range(0, len(appointments), BATCH):
        with database.transaction() as connection:
            diary = diary_on(connection)
            for one in appointments[start : start + BATCH]:
                counts.setdefault(one.source, Counter())[_adopt(one, diary, report)] += 1
    for source, count in counts.items():
        told = ", ".join(f"{number:,} {what}" for what, number in count.items())
        report.add(Part.CHANGED if count["booked"] else Part.FOUND, f"appointments: {told}", source)


def _adopt(one: Appointment, diary: Diary, report: Report) -> str:
    if (one.end or one.start) < diary.now:
        return "in the past"
    if one.cancelled:
        return "cancelled"
    offering, about = diary.offering, f"{one.name or 'someone'} on {one.start.astimezone(diary.zone):%a %d %b %Y %H:%M}"
    choices = {
        id: things[0].id
        for id, things in one.choices.items()
        if len(things) == 1 or (things and id not in diary.rules.resources)
    }
    for id in (id for id in diary.rules.resources if id not in choices and id not in offering.unasked):
        if len(offering.catalog.entities(id)) > 1:
            title = offering.schema.dimension[id].title
            report.add(Part.UNMATCHED, f"{about} names no one {title}, so it holds no time", one.source, one.row)
            return "not matched"
    whose = sorted(ref for ref in choices.items() if ref[0] in diary.rules.resources)
    key = blake2b(canonical([one.start.timestamp(), one.name.lower(), whose]).encode(), digest_size=12).hexdigest()
    parameters = {**choices, "name": one.name} | ({"phone": one.phone} if one.phone else {})
    try:
        adopted = diary.adopt(key, Slot(one.start, choices, one.end), one.name[:200], parameters=parameters)
    except Failed:
        report.add(Part.UNMATCHED, f"{about} has an impossible length, so it holds no time", one.source, one.row)
        return "not matched"
    if adopted.clashes:
        others = some(
            [f"{other.name or 'someone'} at {other.start:%H:%M} ({other.reference})" for other in adopted.clashes]
        )
        report.add(Part.ATTENTION, f"{about} clashes with {others}; both are in the diary", one.source, one.row)
    return "booked" if adopted.new else "imported before"
