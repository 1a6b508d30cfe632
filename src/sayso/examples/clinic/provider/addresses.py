"""Where a patient is written to, and from which phones their appointments may be reached."""

from sqlalchemy import select

from sayso import Answer, Context, Entity, succeeded

from .common import PATIENT, OnePatient, counted, patient
from .tables import endpoints, links

PHONE_CHANNELS = ("sms", "whatsapp")
WAS_HELD = "held"  # among the parameters of a booking that an unlinked address made


class Link(OnePatient):
    phone: str


@endpoints.local("link_phone", writes=True)
def link_phone(request: Link, context: Context) -> Answer:
    person = patient(context, request.PATIENT)
    if request.phone not in linked_phones(context, person.id):
        context.connection.execute(links.insert(), {"patient": person.id, "phone": request.phone})
    readdress(context, person)
    return succeeded(message="That phone can now see, move and cancel this patient's appointments.")


@endpoints.local("unlink_phone", writes=True)
def unlink_phone(request: OnePatient, context: Context) -> Answer:
    person = patient(context, request.PATIENT)
    removed = unlink(context, person.id)
    readdress(context, person)
    return succeeded(message=f"{counted(removed, 'phone')} unlinked.")


def unlink(context: Context, id: str, phone: str | None = None) -> int:
    which = [links.c.patient == id, *([links.c.phone == phone] if phone else [])]
    return context.connection.execute(links.delete().where(*which)).rowcount


def linked_phones(context: Context, id: str) -> list[str]:
    return list(
        context.connection.scalars(
            select(links.c.phone).where(links.c.patient == id).distinct().order_by(links.c.phone)
        )
    )


def linked_patients(context: Context) -> list[Entity]:
    """Those whose appointments the speaker may reach. Only a channel that proves a phone number gives any."""
    channel, _, phone = context.actor.id.partition(":")
    if channel not in PHONE_CHANNELS:
        return []
    ids = context.connection.scalars(select(links.c.patient).where(links.c.phone == phone).distinct())
    return [person for id in ids if (person := context.catalog.get(PATIENT, id))]


def can_text(context: Context) -> bool:
    return any(getattr(context.business.settings, name) for name in PHONE_CHANNELS)


def address_of(context: Context, phone: str) -> str:
    return f"{context.business.settings.phone_channel}:{phone}"


def keeper(context: Context, person: Entity) -> str | None:
    """The address that a patient's appointments belong to. Its reminders let it change them, so it is a linked one."""
    phones = sorted(linked_phones(context, person.id), key=lambda phone: phone != person.fields.get("phone"))
    return address_of(context, phones[0]) if phones else None


def readdress(context: Context, person: Entity) -> None:
    """Coming appointments follow a change of name or of links. One that was held stays with whoever made it."""
    linked, usual = linked_phones(context, person.id), keeper(context, person)
    for booking in context.diary.find(context.now, subject=(PATIENT, person.id)):
        stays = WAS_HELD in booking.parameters or (booking.customer or "").partition(":")[2] in linked
        customer = booking.customer if stays else usual
        if (person.name, customer) != (booking.name, booking.customer):
            context.diary.reassign(booking.id, name=person.name, customer=customer or "")
