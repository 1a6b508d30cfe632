"""Messages that wait to be handed to a channel."""

import json
import time
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, select

from sayso.catalog.events import Ref
from sayso.operations.actor import Actor
from sayso.storage.tables import outbox, whose


def add_outbound(
    connection: Connection,
    business: str,
    channel: str,
    recipient: str,
    body: Mapping[str, Any],
    actor: Actor,
    *,
    conversation: str | None = None,
    topic: str | None = None,
    due_at: float | None = None,
    concerns: Iterable[Ref] = (),
) -> int:
    """`body` has a reply's shape, with at least "text". `actor` is the person whose message it is."""
    now = time.time()
    row = {"business": business, "channel": channel, "recipient": recipient, "conversation": conversation}
    more = {"topic": topic, "body": json.dumps(body), "status": "waiting", "attempts": 0, "created_at": now}
    values = row | more | whose(actor, concerns) | {"due_at": due_at or now}
    return int(connection.execute(outbox.insert().returning(outbox.c.id), values).scalar_one())


def last_sent(connection: Connection, business: str, conversation: str) -> tuple[str | None, float] | None:
    """The topic of the latest message that was handed to this person's channel, and when that was."""
    sent = (outbox.c.business == business) & (outbox.c.conversation == conversation) & outbox.c.sent_at.is_not(None)
    latest = select(outbox.c.topic, outbox.c.sent_at).where(sent).order_by(outbox.c.sent_at.desc(), outbox.c.id.desc())
    row = connection.execute(latest.limit(1)).first()
    return (row.topic, row.sent_at) if row else None
