"""What patients do for themselves. No answer here shows whether a record matches the name that was typed."""

from dataclasses import replace

from pydantic import BaseModel

from sayso import Answer, Booking, Context, succeeded

from .addresses import WAS_HELD
from .common import PATIENT
from .held import Who, ask_staff, hold, linked_patient, own_booking, own_holds, release
from .intake import Answers, complete
from .tables import endpoints
from .visits import BOOKED, Choice
from .waitlist import booked


class OwnBooking(Who, Choice):
    SLOT: str


class OwnCancellation(BaseModel):
    BOOKING: str


class OwnMove(OwnCancellation):
    SLOT: str


class OwnAnswers(Who, Answers):
    pass


@endpoints.local("book_own", writes=True)
def book_own(request: OwnBooking, context: Context) -> Answer:
    slot = context.diary.slot(request.SLOT).including(request.choices())
    if person := linked_patient(context, request):
        booking = context.diary.book(slot, person.name, subject=(PATIENT, person.id))
        booked(context, booking)
    else:
        booking = context.diary.book(slot, request.name, parameters={WAS_HELD: True})
        hold(context, booking, request)
    return succeeded(_under(request.name, booking), reference=booking.reference)


@endpoints.local("list_own")
def list_own(request: Who, context: Context) -> Answer:
    holds = [record for record in own_holds(context) if request.is_called(record.title, record.details["born"])]
    found = [context.diary.get(record.details["booking"]) for record in holds]
    if person := linked_patient(context, request):
        found += context.diary.find(context.now, subject=(PATIENT, person.id))
    coming = {booking.id: booking for booking in found if booking.status == BOOKED and booking.start >= context.now}
    return succeeded(*(_under(request.name, booking) for booking in sorted(coming.values(), key=lambda b: b.start)))


@endpoints.local("move_own", writes=True)
def move_own(request: OwnMove, context: Context) -> Answer:
    return succeeded(reference=context.diary.move(own_booking(context, request.BOOKING).id, request.SLOT).reference)


@endpoints.local("cancel_own", writes=True)
def cancel_own(request: OwnCancellation, context: Context) -> Answer:
    booking = context.diary.cancel(own_booking(context, request.BOOKING).id)
    release(context, booking)
    return succeeded(reference=booking.reference)


@endpoints.local("answer_intake", writes=True)
def answer_intake(request: OwnAnswers, context: Context) -> Answer:
    if person := linked_patient(context, request):
        complete(context, person.id, request)
    else:
        given = "; ".join(f"{question}: {answer}" for question, answer in request.answers().items())
        ask_staff(context, "unmatched_intake", f"Intake answers need recording ({given}).", request)
    return succeeded(message="Thank you. The clinic has your answers.")


def _under(name: str, booking: Booking) -> Booking:
    """As the speaker typed it, with nothing from a record."""
    return replace(booking, name=name, subject=None)
