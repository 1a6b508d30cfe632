"""Bookings for a spreadsheet or a calendar."""

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from sayso.catalog.view import View
from sayso.diary.bookings import CANCELLED, Booking
from sayso.operations.actor import Actor

_FORMULA_STARTS = ("=", "+", "-", "@")


def shown_to(view: View, booking: Booking) -> Booking:
    """Whoever may not see the record that a booking is for learns only that the time is taken."""
    choices = {dimension: id for dimension, id in booking.choices.items() if view.sees(dimension)}
    if booking.subject and not view.sees(booking.subject[0]):
        nobody = Actor(booking.made_by.kind, "")
        return replace(booking, choices=choices, name="", customer=None, subject=None, made_by=nobody, parameters={})
    parameters = {key: value for key, value in booking.parameters.items() if view.sees(key)}
    return replace(booking, choices=choices, parameters=parameters) if view.hidden else booking


def as_csv(bookings: Sequence[Booking], view: View) -> str:
    """It starts with a byte-order mark, by which Excel knows UTF-8."""
    rows = [_columns(booking, view) for booking in bookings]
    headings = list(dict.fromkeys([*_FIRST, *(heading for row in rows for heading in row)]))
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_ALL)
    table.writerow(headings)
    table.writerows([_as_text(row.get(heading, "")) for heading in headings] for row in rows)
    return "\ufeff" + text.getvalue()


def as_icalendar(bookings: Sequence[Booking], view: View, title: str, now: datetime) -> bytes:
    """Names and times only, since a calendar service keeps a copy."""
    from icalendar import Calendar, Event

    calendar = Calendar(prodid="-//Sayso//Diary//EN", version="2.0")
    calendar.add("x-wr-calname", title)
    for booking in bookings:
        event = Event()
        properties = {
            "uid": f"{booking.id}@sayso",
            "dtstamp": now.astimezone(UTC),
            "dtstart": booking.start.astimezone(UTC),
            "dtend": booking.end.astimezone(UTC),
            "sequence": booking.version,
            "status": "CANCELLED" if booking.status == CANCELLED else "CONFIRMED",
            "summary": ", ".join(filter(None, [booking.name, *_chosen(booking, view).values()])),
            "description": f"Reference {booking.reference}",
        }
        for name, value in properties.items():
            event.add(name, value)
        calendar.add_component(event)
    return bytes(calendar.to_ical())


_FIRST = ("reference", "date", "start", "end", "status", "name", "party", "customer", "made by")


def _columns(booking: Booking, view: View) -> dict[str, object]:
    when = booking.start.date(), f"{booking.start:%H:%M}", f"{booking.end:%H:%M}"
    who = booking.name, booking.party, booking.customer or "", f"{booking.made_by.kind} {booking.made_by.id}"
    first = dict(zip(_FIRST, (booking.reference, *when, booking.status, *who), strict=True))
    ids = {"SLOT", *view.schema.dimension}
    given = {key: value for key, value in booking.parameters.items() if key not in ids}
    return _chosen(booking, view) | given | first


def _chosen(booking: Booking, view: View) -> dict[str, str]:
    """The name of each of its entities, under its dimension's label."""
    dimensions = view.schema.dimension
    return {
        dimensions[kind].title if kind in dimensions else kind: (
            entity.name if (entity := view.get(kind, id)) else booking.names.get(kind, id)
        )
        for kind, id in booking.choices.items()
        if view.sees(kind)
    }


def _as_text(value: object) -> str:
    """A leading apostrophe stops a spreadsheet from running a cell, or making a number of a phone's."""
    text = json.dumps(value) if isinstance(value, dict | list) else str(value)
    return f"'{text}" if isinstance(value, str) and text.lstrip().startswith(_FORMULA_STARTS) else text
