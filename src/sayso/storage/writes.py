"""Writes, from their release on. Every move is a compare-and-set."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, select
from sqlalchemy.exc import IntegrityError

from sayso.storage.prepared import changed, first
from sayso.storage.tables import Record, writes

_w = writes.c
_GET = select(writes).where(_w.id == bindparam("w"))
_ALIKE = select(writes).where(_w.fingerprint == bindparam("f"))
_OPEN_FIRST = ((_w.phase == "released") | (_w.phase == "unknown")).desc()
_TWIN = _ALIKE.order_by(_OPEN_FIRST, _w.created_at.desc()).limit(1)
_DUE = select(_w.id, _w.business).where(_w.due_at <= bindparam("now")).order_by(_w.due_at)
_ADD = writes.insert()
_MOVE = writes.update().where(_w.id == bindparam("w"), _w.phase == bindparam("was"), _w.attempts == bindparam("tried"))


class Duplicate(Exception):
    """A write with this id exists, or one with this fingerprint is still open."""


def add(connection: Connection, row: Mapping[str, Any]) -> None:
    try:
        changed(connection, _ADD, row)
    except IntegrityError:
        raise Duplicate from None


def get(connection: Connection, id: str, locking: bool = False) -> Record | None:
    return connection.execute(_GET.with_for_update() if locking else _GET, {"w": id}).first()


def twin(connection: Connection, fingerprint: str) -> Record | None:
    """The open write with this fingerprint, or else the latest."""
    return first(connection, _TWIN, {"f": fingerprint})


def due(connection: Connection, now: float) -> Sequence[Record]:
    return connection.execute(_DUE, {"now": now}).all()


def change(connection: Connection, id: str, phase: str, attempts: int, values: Mapping[str, Any]) -> bool:
    """False if the write is no longer in that phase at that attempt."""
    return bool(changed(connection, _MOVE, {"w": id, "was": phase, "tried": attempts, **values}))
