"""Who wrote what, and who was shown which scoped entities."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct
from sqlalchemy import Connection

from sayso.catalog.events import Ref
from sayso.operations.actor import Actor
from sayso.storage.prepared import changed
from sayso.storage.tables import audit, whose

_ADD = audit.insert()


class Entry(Struct, frozen=True):
    action: Literal["write", "settle", "read", "shown"]
    outcome: str | None = None
    status: str | None = None
    write: str | None = None
    concerns: Iterable[Ref] = ()


def record(
    connection: Connection, business: str, actor: Actor, conversation: str | None, at: float, entries: Sequence[Entry]
) -> None:
    shared = {"business": business, "at": at, "conversation": conversation}
    for entry in entries:
        row = {"action": entry.action, "outcome": entry.outcome, "status": entry.status, "write": entry.write}
        changed(connection, _ADD, shared | row | whose(actor, entry.concerns))
