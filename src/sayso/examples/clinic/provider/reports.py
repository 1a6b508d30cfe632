"""Counts and totals over a period. With none given, it is this month."""

from collections import Counter
from datetime import date, datetime, timedelta

from pydantic import BaseModel
from sqlalchemy import select

from sayso import Answer, Booking, Context, Period, succeeded

from .billing import STANDS, TOTAL, exact, money
from .common import about, counted, day_text, identity, name_of
from .tables import endpoints, ledger
from .visits import ARRIVED, BOOKED, CANCELLED, NO_SHOW, visits

HEADINGS = {BOOKED: "booked", ARRIVED: "arrived", NO_SHOW: "no-shows", CANCELLED: "cancelled"}


class Over(BaseModel):
    period: Period | None = None


class OfDoctor(Over):
    STAFF: str | None = None


@endpoints.local("report_appointments")
def report_appointments(request: OfDoctor, context: Context) -> Answer:
    found = visits(context, *_stretch(context, request), request.STAFF, None, HEADINGS)
    tally = Counter((booking.choices.get("STAFF", ""), booking.status) for booking in found)
    doctors = {doctor for doctor, _ in tally}
    rows = [[name_of(context, "STAFF", id) or id, *(tally[id, status] for status in HEADINGS)] for id in doctors]
    cancelled = sum(booking.status == CANCELLED for booking in found)
    kept, also = len(found) - cancelled, f", and {cancelled:,} more cancelled" if cancelled else ""
    return succeeded(
        message=f"{_title(context, request)}: {counted(kept, 'appointment')}{also}.",
        table={"columns": ["doctor", *HEADINGS.values()], "rows": sorted(rows)},
        appointments=kept,
        cancelled=cancelled,
    )


@endpoints.local("report_no_shows")
def report_no_shows(request: OfDoctor, context: Context) -> Answer:
    start, end = _stretch(context, request)
    due = visits(
        context, start, min(end, context.now + timedelta(seconds=1)), request.STAFF, None, (BOOKED, ARRIVED, NO_SHOW)
    )
    missed = Counter(_who(context, booking) for booking in due if booking.status == NO_SHOW)
    share = f" ({missed.total() / len(due):.0%})" if due else ""
    figures = f"{counted(missed.total(), 'no-show')} in {counted(len(due), 'appointment')}{share}"
    return succeeded(
        message=f"{_title(context, request)}: {figures}.",
        table={"columns": ["patient", "missed"], "rows": missed.most_common()},
        about=about(booking.subject[1] for booking in due if booking.subject and booking.status == NO_SHOW),
        no_shows=missed.total(),
        appointments=len(due),
    )


@endpoints.local("report_revenue")
def report_revenue(request: Over, context: Context) -> Answer:
    within = ledger.c.day.between(*_days(context, request))
    grouped = select(ledger.c.method, TOTAL).where(STANDS, within).group_by(ledger.c.method)
    sums = {method: int(total) for method, total in context.connection.execute(grouped)}
    invoiced = sums.pop(None, 0)  # only an invoice has no method
    paid = {method: -total for method, total in sums.items()}
    figures = f"{money(context, invoiced)} invoiced, {money(context, sum(paid.values()))} collected"
    rows = [[method.capitalize(), money(context, total)] for method, total in sorted(paid.items())]
    return succeeded(
        message=f"{_title(context, request)}: {figures}.",
        table={"columns": ["method", "collected"], "rows": rows},
        invoiced=exact(context, invoiced),
        collected=exact(context, sum(paid.values())),
    )


def _stretch(context: Context, request: Over) -> tuple[datetime, datetime]:
    if request.period:
        return request.period.start, request.period.end
    first = context.now.date().replace(day=1)
    return context.diary.day(first)[0], context.diary.day((first + timedelta(31)).replace(day=1))[0]


def _days(context: Context, request: Over) -> tuple[date, date]:
    """The first and the last."""
    start, end = (moment.astimezone(context.diary.zone) for moment in _stretch(context, request))
    return start.date(), (end - timedelta(microseconds=1)).date()


def _title(context: Context, request: Over) -> str:
    return " to ".join(day_text(context, day) for day in dict.fromkeys(_days(context, request)))


def _who(context: Context, booking: Booking) -> str:
    person = context.catalog.get(*booking.subject) if booking.subject else None
    return identity(context, person) if person else booking.name
