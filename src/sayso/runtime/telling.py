"""Changing a conversation, or saying something in it, outside a turn."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection

from sayso.catalog.events import Ref
from sayso.operations.actor import Actor
from sayso.runtime.messages import OUTBOX_CHANNELS, Reply
from sayso.runtime.standing import Standing
from sayso.runtime.tenant import Tenant
from sayso.storage import conversations
from sayso.storage.outbox import add_outbound
from sayso.storage.tables import Record, document, whose


class Held:
    """A conversation, locked until the transaction ends. Lock it before any write or inbox item of its own."""

    def __init__(self, connection: Connection, tenant: Tenant, id: str, row: Record) -> None:
        self._connection, self._tenant, self.id = connection, tenant, id
        self._version, self.channel = row.version, row.channel
        self.actor = Actor(row.actor_kind, row.actor_id)
        self.standing = Standing.of(row.standing)

    def save(self) -> None:
        """A turn that is under way finds the version changed, and starts again."""
        values = {"standing": self.standing.stored(), "updated_at": self._tenant.clock.now()}
        conversations.save(self._connection, self._tenant.id, self.id, self._version, values)
        self._version += 1

    def tell(
        self,
        reply: Reply,
        *,
        author: str | None = None,
        concerns: Iterable[Ref] = (),
        trace: Mapping[str, Any] | None = None,
        posted: bool = False,
        message_id: str | None = None,
    ) -> None:
        """Put a message in the transcript and, where the channel needs it and it is not yet `posted`, in the outbox."""
        concerns = list(concerns)
        self.standing.cover_summary()
        self.save()
        where = {"business": self._tenant.id, "conversation": self.id, "number": self._version}
        what = {"author": author, "reply": document(reply), "trace": document(trace or {})}
        row = where | what | whose(self.actor, concerns) | {"at": self._tenant.clock.now(), "message_id": message_id}
        conversations.append_turn(self._connection, row)
        if self.channel in OUTBOX_CHANNELS and not posted:
            post(self._connection, self._tenant.id, self.id, self.actor, self._version, reply, None, concerns)


def hold(connection: Connection, tenant: Tenant, conversation: str | None) -> Held | None:
    row = conversations.find(connection, tenant.id, conversation, locking=True) if conversation else None
    return Held(connection, tenant, conversation, row) if row and conversation else None


def cover_summary(connection: Connection, tenant: Tenant, conversation: str) -> None:
    """Something has passed outside the conversation, so a typed yes may be about that."""
    if (held := hold(connection, tenant, conversation)) and held.standing.frozen:
        held.standing.cover_summary()
        held.save()


def post(
    connection: Connection,
    business: str,
    conversation: str,
    actor: Actor,
    turn: int,
    reply: Reply,
    topic: str | None,
    concerns: Iterable[Ref],
) -> None:
    channel, _, to = conversation.partition(":")
    body = {"turn": turn, "text": reply["text"], "options": reply["options"], "pending": bool(reply["pending"])}
    add_outbound(
        connection, business, channel, to, body, actor, conversation=conversation, topic=topic, concerns=concerns
    )
