"""What waits for a person."""

import json
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from sayso.catalog.events import Ref
from sayso.operations.actor import Actor
from sayso.storage.tables import Record, concerns_of, inbox, whose

Which = ColumnElement[bool]


@dataclass(frozen=True, slots=True)
class Item:
    id: int
    kind: str
    conversation: str | None
    write: str | None
    summary: str
    detail: dict[str, Any]
    actor: Actor
    concerns: list[Ref]
    created_at: float
    taken_by: str | None
    closed_at: float | None


def add_item(
    connection: Connection,
    business: str,
    kind: str,
    actor: Actor,
    summary: str,
    *,
    conversation: str | None = None,
    write: str | None = None,
    detail: Mapping[str, Any] | None = None,
    concerns: Iterable[Ref] = (),
) -> int:
    """`actor` is the person whose request it is. Only staff who may see all it `concerns` are shown its text."""
    row = {"business": business, "kind": kind, "conversation": conversation, "write": write, "summary": summary}
    more = {"detail": json.dumps(detail or {}), "created_at": time.time(), **whose(actor, concerns)}
    return int(connection.execute(inbox.insert().returning(inbox.c.id), row | more).scalar_one())


def open_items(connection: Connection, business: str, after: int = 0, limit: int = 500) -> list[Item]:
    waiting = select(inbox).where(inbox.c.business == business, inbox.c.closed_at.is_(None), inbox.c.id > after)
    return [_item(row) for row in connection.execute(waiting.order_by(inbox.c.id).limit(limit))]


def get_item(connection: Connection, business: str, id: int) -> Item | None:
    row = connection.execute(select(inbox).where(inbox.c.business == business, inbox.c.id == id)).first()
    return _item(row) if row else None


def any_open(connection: Connection, business: str, which: Which) -> bool:
    waiting = select(inbox.c.id).where(inbox.c.business == business, inbox.c.closed_at.is_(None), which)
    return connection.scalar(waiting.limit(1)) is not None


def take_items(connection: Connection, business: str, which: Which, by: str | None) -> None:
    _change(connection, business, which, taken_by=by)


def close_items(connection: Connection, business: str, which: Which, by: str | None) -> None:
    _change(connection, business, which, closed_at=time.time(), closed_by=by)


def numbered(id: int) -> Which:
    return inbox.c.id == id


def about_write(id: str) -> Which:
    return inbox.c.write == id


def in_conversation(id: str, *kinds: str) -> Which:
    return (inbox.c.conversation == id) & inbox.c.kind.in_(kinds) if kinds else inbox.c.conversation == id


def _change(connection: Connection, business: str, which: Which, **values: object) -> None:
    connection.execute(inbox.update().where(inbox.c.business == business, inbox.c.closed_at.is_(None), which), values)


def _item(row: Record) -> Item:
    about = row.id, row.kind, row.conversation, row.write, row.summary, json.loads(row.detail)
    actor = Actor(row.actor_kind, row.actor_id)
    return Item(*about, actor, concerns_of(row.concerns), row.created_at, row.taken_by, row.closed_at)
