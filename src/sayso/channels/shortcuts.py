"""Options that begin a request, and so work whenever they are tapped: the chat's first menu, and a booking's own."""

from dataclasses import replace

from msgspec import structs
from sqlalchemy import ColumnElement, Connection

from sayso.catalog.entity import Entity
from sayso.dialogue.acts import Say, Value
from sayso.dialogue.events import Begun
from sayso.dialogue.menu import permitted
from sayso.diary.bookings import BOOKED, CANCELLED, Booking, select_bookings
from sayso.diary.guests import open_to
from sayso.diary.rules import Rules
from sayso.diary.tables import bookings
from sayso.operations.actor import Actor
from sayso.runtime.messages import Message, ReplyOption
from sayso.runtime.tenant import Tenant
from sayso.schema.models import Outcome

BOOKING, MOST_IN_MENU = "BOOKING", 6
ANYONE = Actor("customer", "")
_LABELS = {"change": "option_move_booking", "cancel": "option_cancel_booking"}


def say(tenant: Tenant, template: str, **values: object) -> str:
    return tenant.speaker.at(tenant.now()).text([Say(template, values)])


def menu_options(tenant: Tenant) -> list[ReplyOption]:
    outcomes = permitted(tenant.scene(ANYONE, tenant.now()))[:MOST_IN_MENU]
    return [_option(f"begin:{outcome.id}", outcome.title) for outcome in outcomes]


def booking_options(tenant: Tenant, booking: Booking) -> list[ReplyOption]:
    kinds = (kind for kind in _LABELS if _outcome(tenant, kind) and stands(tenant, booking))
    return [_option(f"{kind}:{booking.id}", say(tenant, _LABELS[kind])) for kind in kinds]


def find_booking(connection: Connection, tenant: Tenant, *which: ColumnElement[bool]) -> Booking | None:
    return next(iter(select_bookings(connection, tenant.id, tenant.settings.zone, *which, limit=1)), None)


def stands(tenant: Tenant, booking: Booking) -> bool:
    return booking.status == BOOKED and booking.start > tenant.now()


def describe(tenant: Tenant, booking: Booking) -> str:
    """As it is now, and with nobody's name."""
    if not stands(tenant, booking):
        return say(tenant, "booking_cancelled" if booking.status == CANCELLED else "booking_over")
    when = Value("datetime", booking.start.isoformat())
    return say(tenant, "booking_stands", when=when, what=booked_for(tenant, booking), reference=booking.reference)


def booked_for(tenant: Tenant, booking: Booking) -> str:
    view = ANYONE.view(tenant.catalog, tenant.schema)
    chosen = (view.get(*choice) for choice in _asked(tenant, booking).items())
    return ", ".join(entity.name for entity in chosen if entity and entity.name) or tenant.settings.name


async def expand(tenant: Tenant, customer: Actor, message: Message) -> Message:
    """A tap on a shortcut, as what it begins. Any other message is left for the dialogue to judge."""
    kind, _, id = (message.choice or "").partition(":")
    if kind == "begin" and (wanted := tenant.schema.outcome.get(id)) and customer.may(wanted, tenant.schema):
        return structs.replace(message, choice=None, text=wanted.title, begins=Begun(id))
    if kind in _LABELS and (outcome := _outcome(tenant, kind)):
        theirs = bookings.c.id == id, open_to(tenant.id, customer.id)
        booking = await tenant.database.read(find_booking, tenant, *theirs)
        if booking and stands(tenant, booking):
            begun = Begun(outcome.id, _entity(tenant, booking))
            return structs.replace(message, choice=None, text=say(tenant, _LABELS[kind]), begins=begun)
    return message


def _outcome(tenant: Tenant, kind: str) -> Outcome | None:
    """The write of this type that a customer may do to one booking."""
    for outcome in tenant.schema.outcomes:
        on_one = any(field.target == BOOKING and not field.many for field in outcome.fields)
        if outcome.type == kind and on_one and ANYONE.may(outcome, tenant.schema):
            return outcome
    return None


def _entity(tenant: Tenant, booking: Booking) -> Entity:
    """Not under the person's name, which may have come from a record that a guest cannot see."""
    entity = replace(booking, name=booked_for(tenant, booking), choices=_asked(tenant, booking), subject=None).entity(
        BOOKING
    )
    if isinstance(rules := tenant.settings.provider, Rules) and rules.party_field in booking.parameters:
        entity = replace(entity, fields={**entity.fields, rules.party_field: booking.party})
    return ANYONE.view(tenant.catalog, tenant.schema).redact(entity) or entity


def _option(id: str, label: str) -> ReplyOption:
    return {"id": id, "label": label, "value": None, "description": None}


def _asked(tenant: Tenant, booking: Booking) -> dict[str, str]:
    """Its entities, less those that the diary picks for itself."""
    named = (field.target for outcome in tenant.schema.outcomes for field in outcome.fields)
    return {kind: booking.choices[kind] for kind in named if kind and kind in booking.choices}
