"""Messages to patients. Each is a row in the outbox, which a channel sends once one is set up."""

from typing import Literal

from sqlalchemy import select

from sayso import Answer, Context, Entity, Failed, NeedsInput, succeeded

from .addresses import address_of, can_text
from .billing import balance_of, money
from .common import PATIENT, OnePatient, day_text, patient
from .tables import endpoints, messages
from .visits import BOOKED, visit_text, visits

Standard = Literal["appointment details", "balance due", "results ready", "please call"]
MOST_SHOWN, MOST_VISITS = 30, 3


class Message(OnePatient):
    message: str | None = None
    standard: Standard | None = None


@endpoints.local("send_message", writes=True)
def send_message(request: Message, context: Context) -> Answer:
    person = patient(context, request.PATIENT)
    parts = [request.standard and _standard(context, person, request.standard), request.message]
    if not (text := " ".join(filter(None, parts))):
        raise NeedsInput("message")
    send(context, person, text)
    wording = f"It reads: “{text}” " * bool(request.standard)
    return succeeded(message=wording + delivery_note(context), queued=can_text(context))


@endpoints.local("list_messages")
def list_messages(request: OnePatient, context: Context) -> Answer:
    latest = select(messages).where(messages.c.patient == request.PATIENT).order_by(messages.c.id.desc())
    found = context.connection.execute(latest.limit(MOST_SHOWN)).all()
    statuses = context.deliveries(row.outbox for row in found)
    rows = [
        [day_text(context, row.day), f"“{row.text}”", row.sent_by, _standing(context, statuses.get(row.outbox))]
        for row in found
    ]
    heading = "Messages, the latest first:" if rows else "Messages: none."
    return succeeded(message=heading, table={"columns": ["day", "text", "by", "status"], "rows": rows})


def send(context: Context, person: Entity, text: str) -> None:
    if not (phone := person.fields.get("phone")):
        raise Failed("no_phone", f"There is no phone number on the record of {person.name}.")
    signed = f"{context.business.settings.name}: {text}"
    outbox = context.send(address_of(context, phone), signed, about=[(PATIENT, person.id)])
    row = {"patient": person.id, "text": text, "day": context.now.date(), "sent_by": context.actor.id, "outbox": outbox}
    context.connection.execute(messages.insert(), row)


def delivery_note(context: Context) -> str:
    if can_text(context):
        return "It is on its way."
    return "It is only in the outbox, and has not been sent: no SMS or WhatsApp channel is set up."


def _standing(context: Context, status: str | None) -> str:
    if status in ("waiting", "sending") and can_text(context):
        return "on its way"
    return status if status in ("sent", "delivered", "read") else "not sent" if status else "no longer known"


def _standard(context: Context, person: Entity, standard: Standard) -> str:
    match standard:
        case "appointment details":
            if not (coming := visits(context, context.now, None, None, person.id, (BOOKED,), MOST_VISITS)):
                raise Failed("nothing_booked", f"{person.name} has no coming appointment.")
            return f"We look forward to {' and '.join(visit_text(context, booking) for booking in coming)}."
        case "balance due":
            if not context.actor.holds(["billing:read"]):
                raise Failed("not_permitted", "You don't have permission to see balances.")
            if (owed := balance_of(context, person.id)) <= 0:
                raise Failed("nothing_owed", f"{person.name} owes nothing.")
            return f"The balance due for {person.name} is {money(context, owed)}."
        case "results ready":
            return f"The results for {person.name} are ready. Please call us."
        case "please call":
            return "Please call us when you can."
