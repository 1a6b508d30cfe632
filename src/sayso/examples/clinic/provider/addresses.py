"""Where a patient is written to, and from which phones their appointments may be reached."""

from sqlalchemy import select

from sayso import Answer, Context, Entity, succeeded

from .common import PATIENT, OnePatient, counted, patient
from .tables import endpoints, links

PHONE_CHANNELS = ("sms", "whatsapp")


class Link(OnePatient):
    phone: str


@endpoints.local("link_phone", writes=True)
def link_phone(request: Link, context: Context) -> Answer:
    person = patient(context, request.PATIENT)
    if request.phone not in linked_phones(context, person.id):
        context.connection.execute(links.insert(), {"patient": person.id, "phone": request.phone})
    return succeeded(message="That phone can now see, move and cancel this patient's appointments.")


@endpoints.local("unlink_phone", writes=True)
def unlink_phone(request: OnePatient, context: Context) -> Answer:
    removed = unlink(context, patient(context, request.PATIENT).id)
    return succeeded(message=f"{counted(removed, 'phone')} unlinked.")


def unlink(context: Context, id: str, phone: str | None = None) -> int:
    which = [links.c.patient == id, *([links.c.phone == phone] if phone else [])]
    return context.connection.execute(links.delete().where(*which)).rowcount


def linked_phones(context: Context, id: str) -> list[str]:
    return list(context.connection.scalars(select(links.c.phone).where(links.c.patient == id).distinct()))


def linked_patients(context: Context) -> list[Entity]:
    """Those whose appointments the speaker may reach. Only a channel that proves a phone number gives any."""
    channel, _, phone = context.actor.id.partition(":")
    if channel not in PHONE_CHANNELS:
        return []
    ids = context.connection.scalars(select(links.c.patient).where(links.c.phone == phone).distinct())
    return [person for id in ids if (person := context.catalog.get(PATIENT, id))]


def channel(context: Context) -> str | None:
    """The one that messages go out on, if any is set up."""
    return next((name for name in PHONE_CHANNELS if getattr(context.business.settings, name)), None)


def address_of(context: Context, person: Entity) -> str | None:
    phone = person.fields.get("phone")
    return f"{channel(context) or PHONE_CHANNELS[0]}:{phone}" if phone else None


def readdress(context: Context, person: Entity, instead_of: str | None) -> None:
    """Coming appointments follow a change of name or phone, so that reminders reach the right person."""
    for booking in context.diary.find(context.now, subject=(PATIENT, person.id)):
        customer = address_of(context, person) if booking.customer in (None, instead_of) else booking.customer
        if (person.name, customer) != (booking.name, booking.customer):
            context.diary.reassign(booking.id, name=person.name, customer=customer)
