"""How appointments are asked for, found and described."""

from collections.abc import Iterable
from datetime import datetime

from pydantic import BaseModel

from sayso import Booking, Context, Period

from .common import PATIENT, moment_text, name_of

BOOKED, ARRIVED, NO_SHOW, CANCELLED = "booked", "arrived", "no_show", "cancelled"
AWAY = "away"  # a doctor's blocked day is held in the diary like a booking


class Choice(BaseModel):
    STAFF: str | None = None
    LOCATION: str | None = None
    SERVICE: str | None = None

    def choices(self) -> dict[str, str]:
        return self.model_dump(include=set(Choice.model_fields), exclude_none=True)


class When(BaseModel):
    when: Period | None = None

    def stretch(self) -> tuple[datetime | None, datetime | None]:
        return (self.when.start, self.when.end) if self.when else (None, None)


class Search(Choice, When):
    BOOKING: str | None = None


def visits(
    context: Context,
    start: datetime,
    end: datetime | None,
    doctor: str | None,
    patient: str | None,
    statuses: Iterable[str],
    limit: int | None = None,
) -> list[Booking]:
    choices, subject = {"STAFF": doctor} if doctor else None, (PATIENT, patient) if patient else None
    found = context.diary.find(start, end, choices=choices, subject=subject, statuses=statuses, limit=limit)
    return [booking for booking in found if AWAY not in booking.parameters]


def visit_text(context: Context, booking: Booking) -> str:
    """It leaves out the type of visit, since a text may be read by others."""
    doctor, branch = (name_of(context, key, booking.choices.get(key)) for key in ("STAFF", "LOCATION"))
    where = f" with {doctor}" * bool(doctor) + f" at {branch}" * bool(branch)
    return f"{booking.name}'s appointment on {moment_text(context, booking.start)}{where}"
