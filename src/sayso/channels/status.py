"""How outbound messages stand, for staff to see."""

import json
from dataclasses import dataclass
from typing import Any, Final

from sqlalchemy import ColumnElement, Connection, Row, select

from sayso.catalog.events import Ref
from sayso.storage.tables import concerns_of, outbox

LABELS: Final = {
    "waiting": "Waiting to be sent",
    "sending": "Being sent",
    "sent": "Sent",
    "delivered": "Delivered",
    "read": "Read",
    "posted": "Posted in the web chat",
    "failed": "Not delivered",
    "no_channel": "Not sent: no channel is set up",
    "opted_out": "Not sent: they have opted out",
    "withdrawn": "Withdrawn",
}
HANDED_OVER: Final = ("sent", "delivered", "read")
UNDELIVERED: Final = ("failed", "no_channel", "opted_out")


@dataclass(frozen=True, slots=True)
class Delivery:
    id: int
    channel: str
    recipient: str
    conversation: str | None
    turn: int | None
    """Its number in the conversation, if it is the reply of a turn."""
    text: str
    status: str
    error: str | None
    attempts: int
    created_at: float
    due_at: float | None
    concerns: list[Ref]
    """Only staff who may see all of these may be shown its text."""

    @property
    def label(self) -> str:
        return LABELS[self.status]


def deliveries(connection: Connection, business: str, *which: ColumnElement[bool], limit: int = 200) -> list[Delivery]:
    """The newest first."""
    found = select(outbox).where(outbox.c.business == business, *which).order_by(outbox.c.id.desc()).limit(limit)
    return [_delivery(row) for row in connection.execute(found)]


def to_customer(id: str) -> ColumnElement[bool]:
    """`id` is like `sms:+14155550100`, and is also that of their conversation."""
    return outbox.c.conversation == id


def undelivered() -> ColumnElement[bool]:
    return outbox.c.status.in_(UNDELIVERED)


def _delivery(row: Row[Any]) -> Delivery:
    body, whom = json.loads(row.body), (row.id, row.channel, row.recipient, row.conversation)
    standing = row.status, row.error, row.attempts, row.created_at, row.due_at
    return Delivery(*whom, body.get("turn"), body["text"], *standing, concerns_of(row.concerns))
