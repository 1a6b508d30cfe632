"""What a confirmed write put in someone's calendar, whichever provider keeps it."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from sqlalchemy import Connection

from sayso.channels.shortcuts import booked_for, find_booking
from sayso.diary.bookings import CANCELLED, Booking
from sayso.diary.guests import open_to
from sayso.diary.tables import bookings
from sayso.runtime.tenant import Tenant
from sayso.runtime.writes import Write
from sayso.storage import writes

USUAL_LENGTH = timedelta(minutes=30)


@dataclass(frozen=True, slots=True)
class Engagement:
    uid: str
    start: datetime
    end: datetime
    reference: str
    booking: Booking | None
    """As the diary has it now, if the diary keeps it and its customer may still reach it."""


def engagement(connection: Connection, tenant: Tenant, write_id: str) -> Engagement | None:
    """None unless a visitor's write succeeded in taking a time."""
    row = writes.get(connection, write_id)
    write = Write.of(row) if row else None
    if not write or write.business != tenant.id or write.phase != "succeeded" or write.release.actor.kind != "customer":
        return None
    proposal, zone = write.release.proposal, tenant.settings.zone
    if proposal.kind not in ("book", "reserve", "change"):
        return None
    reference = str(write.result.data.get("reference") or "")
    if booking := find_booking(
        connection, tenant, bookings.c.reference == reference, open_to(tenant.id, write.release.actor.id)
    ):
        return Engagement(booking.id, booking.start, booking.end, reference, booking)
    # In a move, the new time is the entity with no name.
    times = [entity for found in proposal.entities.values() for entity in found if not entity.name]
    for entity in (*times, *write.result.entities):
        if start := entity.start(zone):
            end = replace(entity, fields={"start": entity.fields.get("end")}).start(zone)
            return Engagement(write.id, start, end if end and end > start else start + USUAL_LENGTH, reference, None)
    return None


def as_event(tenant: Tenant, engaged: Engagement) -> bytes:
    """A diary's booking keeps its UID, so that adding it again after a move updates it."""
    from icalendar import Calendar, Event

    booking, calendar, event = engaged.booking, Calendar(prodid="-//Sayso//Chat//EN", version="2.0"), Event()
    properties = {
        "uid": f"{sha256(engaged.uid.encode()).hexdigest()[:32]}@sayso",
        "dtstamp": tenant.now().astimezone(UTC),
        "dtstart": engaged.start.astimezone(UTC),
        "dtend": engaged.end.astimezone(UTC),
        "sequence": booking.version if booking else 0,
        "status": "CANCELLED" if booking and booking.status == CANCELLED else "CONFIRMED",
        "summary": tenant.settings.name,
        "description": "\n".join(filter(None, [booked_for(tenant, booking) if booking else "", engaged.reference])),
    }
    for name, value in properties.items():
        event.add(name, value)
    calendar.add_component(event)
    return bytes(calendar.to_ical())
