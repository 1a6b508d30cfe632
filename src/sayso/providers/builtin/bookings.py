"""Free times and bookings, from the diary."""

from dataclasses import replace

from sayso.catalog.entity import Entity
from sayso.catalog.events import Ref
from sayso.diary.bookings import Booking
from sayso.operations.refusals import NeedsInput
from sayso.operations.request import Answer
from sayso.providers.fields import BookingSearch, Move, NewBooking, OneBooking, SlotSearch, chosen, stretch
from sayso.providers.python.answers import succeeded
from sayso.providers.python.context import Context

MOST_BOOKINGS = 1_000


def list_slots(request: SlotSearch, context: Context) -> Answer:
    diary, (choices, _) = context.diary, _choices(context)
    moving = diary.own(request.BOOKING) if request.BOOKING else None
    # Left open, a dimension that has opening hours would be offered while it is shut.
    left_open = [
        field.target for field in context.outcome.fields if field.target and field.key not in context.parameters
    ]
    also = [
        dimension
        for dimension in left_open
        if dimension not in diary.rules.resources and any("hours" in e.fields for e in context.catalog.all(dimension))
    ]
    if moving:
        settled = moving.choices.keys() - diary.offering.unasked - set(left_open)
        choices = {dimension: moving.choices[dimension] for dimension in settled} | choices
    start, end = stretch(context.outcome, context.parameters, diary.zone)
    party = _party(context, moving.party if moving else 1)
    return succeeded(*diary.free(choices, start, end, party=party, moving=moving, also=also))


def list_bookings(request: BookingSearch, context: Context) -> Answer:
    diary, (choices, subject) = context.diary, _choices(context)
    start, end = stretch(context.outcome, context.parameters, diary.zone)
    # Staff who ask about a day get all of it. Otherwise, what has begun is no longer coming.
    start = start if start and diary.manages else max(start or diary.now, diary.now)
    name = request.name if context.actor.kind == "staff" else None
    found = diary.find(
        start,
        end,
        choices=choices,
        subject=subject,
        name=name,
        reference=request.reference,
        own=True,
        limit=MOST_BOOKINGS + 1,
    )
    message = f"These are the first {MOST_BOOKINGS:,}. Name a day to see later ones." * (len(found) > MOST_BOOKINGS)
    return succeeded(*(_shown(booking, context) for booking in found[:MOST_BOOKINGS]), message=message)


def create_booking(request: NewBooking, context: Context) -> Answer:
    diary, (choices, subject) = context.diary, _choices(context)
    slot = diary.slot(request.SLOT).including(choices)
    record = context.catalog.get(*subject) if subject else None
    booking = diary.book(
        replace(slot, party=_party(context, slot.party)),
        request.name or (record.name if record else ""),
        customer=request.customer if diary.manages else None,
        subject=subject,
        parameters=context.parameters,
    )
    return _receipt(booking, context)


def move_booking(request: Move, context: Context) -> Answer:
    diary = context.diary
    slot = diary.slot(request.SLOT).including(_choices(context)[0])
    booking = diary.own(request.BOOKING)
    return _receipt(diary.move(booking.id, slot, party=_party(context, booking.party)), context)


def cancel_booking(request: OneBooking, context: Context) -> Answer:
    return _receipt(context.diary.cancel(context.diary.own(request.BOOKING).id), context)


def _choices(context: Context) -> tuple[dict[str, str], Ref | None]:
    """What is being booked, and whom for: an entity with scopes that is not a resource is a person's record."""
    choices = chosen(context.outcome, context.parameters)
    records = [d for d in choices if context.schema.dimension[d].scopes and d not in context.diary.rules.resources]
    return (choices, (records[0], choices.pop(records[0]))) if records else (choices, None)


def _party(context: Context, default: int) -> int:
    key = context.diary.rules.party_field
    size = context.parameters.get(key, default)
    if not isinstance(size, int) or size < 1:
        raise NeedsInput(key)
    return size


def _shown(booking: Booking, context: Context) -> Entity:
    entity, diary = booking.entity(), context.diary
    fields = {key: value for key, value in entity.fields.items() if key not in diary.offering.unasked}
    if diary.rules.party_field in booking.parameters or booking.party > 1:
        fields[diary.rules.party_field] = booking.party
    return replace(entity, fields=fields)


def _receipt(booking: Booking, context: Context) -> Answer:
    return succeeded(_shown(booking, context), reference=booking.reference)
