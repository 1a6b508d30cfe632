"""The diary, as staff use it."""

from dataclasses import replace
from datetime import date
from typing import Literal

from pydantic import BaseModel

from sayso import Answer, Booking, Conflict, Context, Entity, Failed, Slot, succeeded

from .addresses import keeper
from .common import (
    MOST_LISTED,
    PATIENT,
    AnyPatient,
    OnePatient,
    about,
    counted,
    identity,
    moment_text,
    name_of,
    patient,
)
from .held import own_booking, release
from .messages import delivery_note, send
from .tables import endpoints
from .visits import ARRIVED, AWAY, BOOKED, NO_SHOW, Choice, Search, When, visit_text, visits
from .waitlist import booked, first_in_line

STATUSES = {"expected": (BOOKED,), "arrived": (ARRIVED,), None: (BOOKED, ARRIVED, NO_SHOW)}


class NewBooking(Choice, OnePatient):
    SLOT: str


class Listing(When, AnyPatient):
    STAFF: str | None = None
    attendance: Literal["expected", "arrived"] | None = None


class OneBooking(AnyPatient):
    BOOKING: str


class Arrival(When, OneBooking):
    pass


class Move(OneBooking):
    SLOT: str


class WholeList(BaseModel):
    STAFF: str
    BOOKING: list[str]
    attendance: Literal["expected"] = "expected"


class DayOff(BaseModel):
    STAFF: str
    date: date


@endpoints.local("list_slots")
def list_slots(request: Search, context: Context) -> Answer:
    diary, choices, moving = context.diary, request.choices(), None
    if request.BOOKING:
        staff = context.actor.kind == "staff"
        moving = diary.get(request.BOOKING) if staff else own_booking(context, request.BOOKING)
        choices = {key: id for key, id in moving.choices.items() if key == "SERVICE"} | choices
    branches = ["LOCATION"] if context.catalog.all("LOCATION") else []
    return succeeded(*diary.free(choices, *request.stretch(), moving=moving, also=branches))


@endpoints.local("list_bookings")
def list_bookings(request: Listing, context: Context) -> Answer:
    start, end = request.stretch()
    start = start or context.diary.day(context.now.date())[0]
    found = visits(context, start, end, request.STAFF, request.PATIENT, STATUSES[request.attendance], MOST_LISTED + 1)
    more = f"These are the first {MOST_LISTED:,}. Name a day to see later ones." * (len(found) > MOST_LISTED)
    return succeeded(*map(_shown, found[:MOST_LISTED]), message=more)


@endpoints.local("create_booking", writes=True)
def create_booking(request: NewBooking, context: Context) -> Answer:
    person, slot = patient(context, request.PATIENT), context.diary.slot(request.SLOT).including(request.choices())
    booking = context.diary.book(slot, person.name, customer=keeper(context, person), subject=(PATIENT, person.id))
    notes = [booked(context, booking), _overlap(context, booking)]
    return succeeded(booking, message=" ".join(filter(None, notes)), reference=booking.reference)


@endpoints.local("move_booking", writes=True)
def move_booking(request: Move, context: Context) -> Answer:
    booking = context.diary.move(_chosen(context, request.BOOKING).id, request.SLOT)
    return succeeded(booking, message=_overlap(context, booking), reference=booking.reference)


@endpoints.local("cancel_booking", writes=True)
def cancel_booking(request: OneBooking, context: Context) -> Answer:
    booking = context.diary.cancel(_chosen(context, request.BOOKING).id)
    release(context, booking)
    if first := first_in_line(context, booking):
        offer = f"{identity(context, first)} is first on the waitlist for that time."
        return succeeded(booking, message=offer, about=about([first.id]))
    return succeeded(booking)


@endpoints.local("check_in", writes=True)
def check_in(request: Arrival, context: Context) -> Answer:
    booking = _chosen(context, request.BOOKING)
    if booking.start.date() != context.now.date():
        raise Failed("not_today", "That appointment is not today.")
    if booking.status == ARRIVED:
        raise Failed("already_arrived", "They are already checked in.")
    return succeeded(_shown(context.diary.mark(booking.id, ARRIVED)))


@endpoints.local("mark_no_show", writes=True)
def mark_no_show(request: OneBooking, context: Context) -> Answer:
    booking = _chosen(context, request.BOOKING)
    if booking.start > context.now:
        raise Failed("not_yet", "That appointment has not begun yet.")
    if booking.status == ARRIVED:
        raise Failed("already_arrived", "They were checked in.")
    return succeeded(_shown(context.diary.mark(booking.id, NO_SHOW)))


@endpoints.local("cancel_bookings", writes=True)
def cancel_bookings(request: WholeList, context: Context) -> Answer:
    """All of them or, if one has changed since the summary, none. Anyone who cannot be texted is named."""
    chosen = [_chosen(context, id) for id in request.BOOKING]
    if any(booking.choices.get("STAFF") != request.STAFF or booking.status != BOOKED for booking in chosen):
        raise Conflict("booking_changed", "One of those has just been changed. Please ask again.")
    cancelled = [context.diary.cancel(booking.id) for booking in chosen]
    untold = []
    for booking in cancelled:
        release(context, booking)
        text = f"We are sorry: we have had to cancel {visit_text(context, booking)}. Please contact us to rebook."
        person = context.catalog.get(*booking.subject) if booking.subject else None
        if person and person.fields.get("phone"):
            send(context, person, text)
        elif (booking.customer or "").startswith(("sms:", "whatsapp:")):
            context.send(str(booking.customer), f"{context.business.settings.name}: {text}")
        else:
            untold.append(identity(context, person) if person else booking.name)
    notes = [f"{counted(len(cancelled), 'appointment')} cancelled."]
    notes += [delivery_note(context)] * (len(untold) < len(cancelled))
    notes += [f"There is no phone number for {', '.join(untold)}."] * bool(untold)
    return succeeded(message=" ".join(notes), cancelled=len(cancelled))


@endpoints.local("block_day", writes=True)
def block_day(request: DayOff, context: Context) -> Answer:
    start, end = context.diary.day(request.date)
    if not _blocks(context, request):
        slot, name = Slot(start, {"STAFF": request.STAFF}, end), f"{name_of(context, 'STAFF', request.STAFF)} is away"
        context.diary.mark(
            context.diary.adopt(f"{AWAY}:{context.key}", slot, name, parameters={AWAY: True}).booking.id, AWAY
        )
    standing = visits(context, start, end, request.STAFF, None, (BOOKED,))
    return succeeded(message=f"That day still has {counted(len(standing), 'appointment')}." * bool(standing))


@endpoints.local("unblock_day", writes=True)
def unblock_day(request: DayOff, context: Context) -> None:
    if not (blocks := _blocks(context, request)):
        raise Failed("not_blocked", "That day is not blocked.")
    for block in blocks:
        context.diary.cancel(context.diary.mark(block.id, BOOKED).id)


def _blocks(context: Context, request: DayOff) -> list[Booking]:
    return context.diary.find(*context.diary.day(request.date), choices={"STAFF": request.STAFF}, statuses=[AWAY])


def _chosen(context: Context, id: str) -> Booking:
    """Provided that it is still whose, and when, the summary said."""
    booking, named = context.diary.get(id), context.parameters.get(PATIENT)
    seen = next((entity for entity in context.entities("BOOKING") if entity.id == id), None)
    if (named and booking.subject != (PATIENT, named)) or (seen and seen.start(context.now.tzinfo) != booking.start):
        raise Failed("booking_changed")
    return booking


def _overlap(context: Context, booking: Booking) -> str:
    same_day = context.diary.find(*context.diary.day(booking.start.date()), subject=booking.subject)
    for other in same_day if booking.subject else ():
        if other.id != booking.id and other.start < booking.end and booking.start < other.end:
            return f"Note that they also have an appointment on {moment_text(context, other.start)}."
    return ""


def _shown(booking: Booking) -> Entity:
    entity = booking.entity()
    status = {} if booking.status == BOOKED else {"status": booking.status.replace("_", "-")}
    return replace(entity, fields=entity.fields | status)
