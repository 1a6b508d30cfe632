"""Patients' records: finding, registering and changing them, and spotting duplicates."""

from datetime import date
from itertools import count

from pydantic import BaseModel
from sqlalchemy import func, select

from sayso import Answer, Context, Failed, NeedsInput, succeeded

from .addresses import linked_phones, readdress, unlink
from .common import PATIENT, AnyPatient, OnePatient, about, counted, identity, patient
from .likeness import index_of, look_alikes
from .tables import endpoints, numbers

FIRST_NUMBER = 1001
MOST_COMPARED = 20_000


class Details(BaseModel):
    email: str | None = None
    address: str | None = None


class Registration(Details):
    name: str
    born: date
    phone: str
    different_person: bool | None = None


class Update(Details, OnePatient):
    name: str | None = None
    born: date | None = None
    phone: str | None = None


@endpoints.local("find_patient")
def find_patient(request: OnePatient, context: Context) -> Answer:
    found = patient(context, request.PATIENT)
    linked = linked_phones(context, found.id)
    heading = f"Patient, with self-service from {' and '.join(linked)}:" if linked else "Patient:"
    return succeeded(found, message=heading, linked=linked)


@endpoints.local("register_patient", writes=True)
def register_patient(request: Registration, context: Context) -> Answer:
    fields = request.model_dump(mode="json", exclude_none=True, exclude={"different_person"})
    if not request.different_person and (alike := look_alikes(context, fields)):
        known = " or ".join(identity(context, person) for person, _ in alike[:3])
        named = about(person.id for person, _ in alike[:3])
        if request.different_person is None:
            warning = f"This looks like {known}, who is already registered."
            raise NeedsInput("different_person", message=warning, about=named)
        raise Failed("already_registered", f"Use the record of {known}.", about=named)
    number = _new_number(context)
    return succeeded(context.catalog.put(PATIENT, number, fields | {"record": number}), reference=number)


@endpoints.local("update_patient", writes=True)
def update_patient(request: Update, context: Context) -> Answer:
    if not (changes := request.model_dump(mode="json", exclude_none=True, exclude={PATIENT})):
        raise Failed("nothing_to_change", "Say what should change: the phone, email, address, name or date of birth.")
    before = patient(context, request.PATIENT)
    after = context.catalog.update(PATIENT, before.id, **changes)
    old_phone = before.fields.get("phone")
    # A number that was given up will one day be someone else's.
    unlinked = old_phone and old_phone != after.fields["phone"] and unlink(context, after.id, old_phone)
    readdress(context, after)
    return succeeded(after, message="The old number is no longer linked for self-service." if unlinked else "")


@endpoints.local("find_duplicates")
def find_duplicates(request: AnyPatient, context: Context) -> Answer:
    if request.PATIENT:
        one = patient(context, request.PATIENT)
        pairs = [(one, other, score) for other, score in look_alikes(context, one.fields) if other.id != one.id]
        among = ""
    else:
        everyone = context.catalog.all(PATIENT)
        people = {person.id: person for person in everyone[-MOST_COMPARED:]}
        pairs = [(people[a], people[b], score) for a, b, score in index_of(people.values()).pairs()]
        among = f" among the latest {MOST_COMPARED:,} records" * (len(everyone) > MOST_COMPARED)
    rows = [[identity(context, a), identity(context, b), f"{score:.0%}"] for a, b, score in pairs]
    return succeeded(
        message=f"I found {counted(len(rows), 'likely duplicate') if rows else 'no likely duplicates'}{among}.",
        table={"columns": ["record", "may be", "likelihood"], "rows": rows},
        about=about(person.id for pair in pairs for person in pair[:2]),
        pairs=[[a.id, b.id] for a, b, _ in pairs],
    )


def _new_number(context: Context) -> str:
    """Never one that was issued before, nor one that an imported record has."""
    catalog = context.catalog
    serial = context.connection.scalar(select(func.max(numbers.c.serial))) or FIRST_NUMBER - 1
    serial = next(
        n
        for n in count(serial + 1)
        if not (catalog.having(PATIENT, "record", f"P{n}") or catalog.get(PATIENT, f"P{n}"))
    )
    context.connection.execute(numbers.insert(), {"serial": serial})
    return f"P{serial}"
