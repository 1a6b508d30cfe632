"""Patients who want a time if one comes free."""

from datetime import datetime

from sayso import Answer, Booking, Context, Entity, Failed, Period, succeeded

from .common import PATIENT, AnyPatient, OnePatient, born_text, day_text, listing, name_of, patient
from .stages import Kind, Record
from .tables import endpoints

WAITING = Kind("WAITING", "W", endings=("booked", "removed"))


class Wanted(OnePatient):
    STAFF: str | None = None
    SERVICE: str | None = None
    when: Period | None = None
    note: str | None = None


class Listing(AnyPatient):
    STAFF: str | None = None


class Removal(AnyPatient):
    WAITING: str


@endpoints.local("add_to_waitlist", writes=True)
def add_to_waitlist(request: Wanted, context: Context) -> Answer:
    person, wanted = patient(context, request.PATIENT), request.model_dump(mode="json", exclude={PATIENT})
    if any(record.details | {"note": request.note} == wanted for record in WAITING.find(context, person.id)):
        raise Failed("already_waiting", "They are already on the waitlist for that.")
    record = WAITING.begin(context, person.name, "waiting", person.id, **wanted)
    return succeeded(
        _shown(context, record), message=f"They are number {len(_waiting(context, request.STAFF))} on the list."
    )


@endpoints.local("list_waitlist")
def list_waitlist(request: Listing, context: Context) -> Answer:
    waiting = _waiting(context, request.STAFF)
    return listing(
        "Waitlist", (_shown(context, record) for record in waiting if request.PATIENT in (None, record.patient))
    )


@endpoints.local("leave_waitlist", writes=True)
def leave_waitlist(request: Removal, context: Context) -> None:
    WAITING.move(context, WAITING.chosen(context, request.PATIENT), "removed")


def booked(context: Context, booking: Booking) -> str:
    """Take a patient off the list when they get what they were waiting for."""
    records = WAITING.find(context, booking.subject[1]) if booking.subject else []
    if met := next((record for record in records if _suits(record, booking)), None):
        WAITING.move(context, met, "booked")
    return "They are now off the waitlist." if met else ""


def first_in_line(context: Context, freed: Booking) -> Entity | None:
    suited = (record for record in WAITING.find(context) if _suits(record, freed) and freed.start > context.now)
    people = (context.catalog.get(PATIENT, str(r.patient)) for r in suited if (PATIENT, r.patient) != freed.subject)
    return next(filter(None, people), None)


def _waiting(context: Context, doctor: str | None) -> list[Record]:
    """Someone who would see any doctor is in every doctor's queue."""
    current = (record for record in WAITING.find(context) if not _is_after(record, context.now))
    return [record for record in current if not doctor or record.details["STAFF"] in (None, doctor)]


def _suits(record: Record, booking: Booking) -> bool:
    wanted = record.details
    early = wanted["when"] and booking.start < datetime.fromisoformat(wanted["when"]["start"])
    alike = all(wanted[key] in (None, booking.choices.get(key, wanted[key])) for key in ("STAFF", "SERVICE"))
    return alike and not early and not _is_after(record, booking.start)


def _is_after(record: Record, moment: datetime) -> bool:
    return bool(record.details["when"]) and moment >= datetime.fromisoformat(record.details["when"]["end"])


def _shown(context: Context, record: Record) -> Entity:
    wanted, person = record.details, context.catalog.get(PATIENT, str(record.patient))
    start = wanted["when"] and f"from {day_text(context, datetime.fromisoformat(wanted['when']['start']).date())}"
    what = " ".join(filter(None, [name_of(context, "SERVICE", wanted["SERVICE"]), start]))
    born = person and born_text(context, person.fields.get("born"))
    return WAITING.entity(record, born=born, wanted=what, STAFF=wanted["STAFF"], note=wanted["note"])
