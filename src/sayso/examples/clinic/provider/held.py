"""Which bookings a patient may reach, and those that are held under a typed name until staff match them."""

from dataclasses import replace
from datetime import date

from pydantic import BaseModel

from sayso import Answer, Booking, Context, Entity, NameIndex, succeeded

from .addresses import linked_patients
from .common import PATIENT, Nothing, OnePatient, born_text, day_text, identity, listing, moment_text, patient
from .likeness import look_alikes
from .stages import Kind, Record
from .tables import endpoints

HELD = Kind("HELD", "H", endings=("matched", "cancelled"))


class Who(BaseModel):
    name: str
    born: date

    def is_called(self, name: str, born: str | None) -> bool:
        names = NameIndex()
        names.put("", [name])
        match = names.find(self.name)
        return born == self.born.isoformat() and bool(match.ids) and not match.near


class Match(OnePatient):
    HELD: str


def linked_patient(context: Context, who: Who) -> Entity | None:
    """The one patient, of those linked to the speaker's phone, whom the name and date of birth fit."""
    fitting = [person for person in linked_patients(context) if who.is_called(person.name, person.fields.get("born"))]
    return fitting[0] if len(fitting) == 1 else None


def own_holds(context: Context) -> list[Record]:
    return HELD.find(context, customer=context.actor.id, closed_too=True)


def own_booking(context: Context, id: str) -> Booking:
    """One that the speaker may not reach is refused exactly as one that does not exist."""
    booking = context.diary.get(id)
    if context.diary.is_guest(id):
        return booking
    linked = [(PATIENT, person.id) for person in linked_patients(context)]
    return booking if booking.subject in linked else context.diary.own(id)


def hold(context: Context, booking: Booking, who: Who) -> None:
    record = HELD.begin(
        context, who.name, "waiting", None, customer=context.actor.id, booking=booking.id, born=who.born.isoformat()
    )
    what = f"Booking {HELD.reference(record)}, {moment_text(context, booking.start)}, needs matching to a record."
    HELD.move(context, record, "in the inbox", item=ask_staff(context, "unmatched_booking", what, who))


def ask_staff(context: Context, kind: str, what: str, who: Who) -> int:
    """Put what came from an unlinked address in the inbox, with the records that it may belong to."""
    alike = [person for person, _ in look_alikes(context, {"name": who.name, "born": who.born.isoformat()})[:3]]
    guess = f"It may be {' or '.join(identity(context, one) for one in alike)}." if alike else "No record is like it."
    summary = f"{what} The name given is {who.name}, born {day_text(context, who.born)}. {guess}"
    return context.tell_staff(kind, summary, about=[(PATIENT, person.id) for person in alike])


def release(context: Context, booking: Booking) -> None:
    """A cancelled booking no longer needs matching."""
    for record in HELD.find(context, customer=booking.made_by.id) if not booking.subject else ():
        if record.details["booking"] == booking.id:
            _close(context, record, "cancelled")


@endpoints.local("list_held")
def list_held(request: Nothing, context: Context) -> Answer:
    return listing("Bookings to match", (_shown(context, record) for record in HELD.find(context)))


@endpoints.local("match_booking", writes=True)
def match_booking(request: Match, context: Context) -> Answer:
    """The address that made it keeps this booking, and gains nothing else of the record."""
    record, person = HELD.chosen(context), patient(context, request.PATIENT)
    _close(context, replace(record, patient=person.id), "matched")
    return succeeded(context.diary.reassign(record.details["booking"], name=person.name, subject=(PATIENT, person.id)))


def _close(context: Context, record: Record, stage: str) -> None:
    HELD.move(context, record, stage)
    context.close_item(record.details["item"])


def _shown(context: Context, record: Record) -> Entity:
    start = context.diary.get(record.details["booking"]).start
    born = born_text(context, record.details["born"])
    return HELD.entity(record, given=born, time=moment_text(context, start), sender=record.customer)
