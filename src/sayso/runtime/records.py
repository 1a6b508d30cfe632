"""A conversation's transcript and trace, as one reader may see them."""

import json
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection
from typing_extensions import TypedDict

from sayso.errors import Refused
from sayso.operations.actor import Actor
from sayso.runtime.messages import Reply
from sayso.runtime.standing import Mode, Standing
from sayso.runtime.tenant import Tenant
from sayso.storage import conversations
from sayso.storage.tables import Record, concerns_of

WITHHELD = "This is about records that you may not see."


class Said(TypedDict):
    id: int
    """Grows through the conversation."""
    message_id: str | None
    """Of the message that this is, or answers. Null for what was sent outside a turn."""
    role: Literal["user", "assistant", "staff"]
    author: str | None
    at: str
    text: str
    reply: Reply | None


class Transcript(TypedDict):
    mode: Mode
    taken_by: str | None
    items: list[Said]


class Trace(TypedDict):
    conversation: str
    actor: dict[str, str]
    channel: str
    mode: Mode
    turns: list[dict[str, Any]]


def transcript(connection: Connection, tenant: Tenant, reader: Actor, id: str, after: int | str = 0) -> Transcript:
    """`after` is the id of an item, or of one of the person's messages."""
    row = _open(connection, tenant, reader, id, with_inbox=True)
    if isinstance(after, str):
        number = conversations.turn_number(connection, tenant.id, id, after)
        if number is None:
            raise Refused(404, '"after" is not the id of a message in this conversation.')
        after = 2 * number - 1
    turns = conversations.turns_after(connection, tenant.id, id, after // 2, traced=False)
    items = [item for turn in turns for item in _sides(tenant, reader, turn) if item["id"] > after]
    standing = Standing.of(row.standing)
    return {"mode": standing.mode, "taken_by": standing.taken_by, "items": items}


def trace(connection: Connection, tenant: Tenant, reader: Actor, id: str) -> Trace:
    row = _open(connection, tenant, reader, id, with_inbox=False)
    turns = [
        {"number": turn.number, "at": _moment(tenant, turn.at)}
        | (
            {**json.loads(turn.trace), "author": turn.author, "reply": json.loads(turn.reply)}
            if may_read(tenant, reader, turn)
            else {"withheld": WITHHELD}
        )
        for turn in conversations.turns_after(connection, tenant.id, id, 0, traced=True)
    ]
    actor, mode = {"kind": row.actor_kind, "id": row.actor_id}, Standing.of(row.standing).mode
    return {"conversation": id, "actor": actor, "channel": row.channel, "mode": mode, "turns": turns}


def may_read(tenant: Tenant, reader: Actor, turn: Record) -> bool:
    """Of a conversation that they may open. A customer has no scope to lose, so what they were told stays theirs."""
    return reader.kind == "customer" or tenant.may_see(reader, concerns_of(turn.concerns))


def _open(connection: Connection, tenant: Tenant, reader: Actor, id: str, with_inbox: bool) -> Record:
    """Whoever answers the inbox may read what customers have said, but not what colleagues have."""
    row = conversations.find(connection, tenant.id, id)
    if row is None or not (
        (row.actor_kind, row.actor_id) == (reader.kind, reader.id)
        or reader.holds(["traces:read"])
        or (with_inbox and row.actor_kind == "customer" and reader.holds(["inbox"]))
    ):
        raise Refused(404, "There is no such conversation, or it is not yours to read.")
    return row


def _sides(tenant: Tenant, reader: Actor, turn: Record) -> list[Said]:
    visible = may_read(tenant, reader, turn)
    reply: Reply | None = json.loads(turn.reply) if visible else None
    answer: Said = {
        "id": 2 * turn.number,
        "message_id": turn.message_id,
        "role": "staff" if turn.author else "assistant",
        "author": turn.author,
        "at": _moment(tenant, turn.at),
        "text": reply["text"] if reply else WITHHELD,
        "reply": reply,
    }
    text = turn.said or "" if visible else WITHHELD
    heard: Said = {**answer, "id": answer["id"] - 1, "role": "user", "text": text, "reply": None}
    return ([heard] if turn.message_id and not turn.author else []) + ([answer] if answer["text"] else [])


def _moment(tenant: Tenant, at: float) -> str:
    return datetime.fromtimestamp(at, tenant.settings.zone).isoformat(timespec="milliseconds")
