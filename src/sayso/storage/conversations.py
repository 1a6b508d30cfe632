"""Conversations and their turns. Every change compares and sets the conversation's version."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, select
from sqlalchemy.exc import IntegrityError

from sayso.storage.prepared import changed, first
from sayso.storage.tables import Record, conversations, turns

_c, _t = conversations.c, turns.c
_THIS = (_c.business == bindparam("b")) & (_c.id == bindparam("c"))
_SEEN = (_t.business == _c.business) & (_t.conversation == _c.id) & (_t.message_id == bindparam("m"))
_HEAD = (_c.version, _c.channel, _c.actor_kind, _c.actor_id, _c.standing)
_LOAD = select(*_HEAD, _c.state, _t.reply, _t.concerns).select_from(conversations.outerjoin(turns, _SEEN)).where(_THIS)
_FIND = select(*_HEAD).where(_THIS)
_CREATE, _APPEND = conversations.insert(), turns.insert()
_SAVE = conversations.update().where(_THIS, _c.version == bindparam("seen"))


class Overtaken(Exception):
    """Someone else changed the conversation first."""


def load(connection: Connection, business: str, id: str, message: str) -> Record | None:
    """The conversation, with the `reply` that this message has already had, if any, and what that `concerns`."""
    return first(connection, _LOAD, {"b": business, "c": id, "m": message})


def find(connection: Connection, business: str, id: str, *, locking: bool = False) -> Record | None:
    return connection.execute(_FIND.with_for_update() if locking else _FIND, {"b": business, "c": id}).first()


def create(connection: Connection, business: str, id: str, values: Mapping[str, Any]) -> None:
    try:
        changed(connection, _CREATE, {"business": business, "id": id, "version": 1, **values})
    except IntegrityError:
        raise Overtaken from None


def save(connection: Connection, business: str, id: str, seen: int, values: Mapping[str, Any]) -> None:
    if not changed(connection, _SAVE, {"b": business, "c": id, "seen": seen, "version": seen + 1, **values}):
        raise Overtaken


def append_turn(connection: Connection, row: Mapping[str, Any]) -> None:
    changed(connection, _APPEND, row)


def turns_after(connection: Connection, business: str, id: str, number: int, traced: bool) -> Sequence[Record]:
    columns = [column for column in _t if traced or column is not _t.trace]
    later = select(*columns).where(_t.business == business, _t.conversation == id, _t.number > number)
    return connection.execute(later.order_by(_t.number)).all()


def turn_number(connection: Connection, business: str, id: str, message: str) -> int | None:
    found = select(_t.number).where(_t.business == business, _t.conversation == id, _t.message_id == message)
    number: int | None = connection.scalar(found)
    return number
