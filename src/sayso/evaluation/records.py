"""What is stored, as rows that a script can make claims about."""

import json
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, MetaData, Table, select

from sayso.business.folder import Business
from sayso.catalog.index import Catalog
from sayso.diary.tables import bookings
from sayso.providers.python.tables import declared_tables, stored_name
from sayso.providers.tables import records
from sayso.schema.problems import suggestion
from sayso.storage.tables import audit, inbox, outbox, turns

Row = dict[str, Any]


class NoSuchTable(Exception):
    pass


def stored_rows(connection: Connection, business: Business, catalog: Catalog, name: str) -> list[Row]:
    """A provider's own table comes first, should it have the name of one of the engine's."""
    prefix = stored_name(business.id, "x")[:-1]
    own = [table.name.removeprefix(prefix) for table in declared_tables(connection, business.id)]
    if name in own:
        return list(_all(connection, Table(prefix + name, MetaData(), autoload_with=connection)))
    if name in business.schema.dimension:
        return [entity.fields | {"id": entity.id} for entity in catalog.entities(name).values()]
    if name not in _ENGINE:
        raise NoSuchTable(f'there is no table "{name}"{suggestion(name, [*own, *_ENGINE, *business.schema.dimension])}')
    table, shape = _ENGINE[name]
    kind = name.removesuffix("s") if table is records else None
    return [shape(row, business) for row in _all(connection, table) if kind in (None, row.get("kind"))]


def stored_trace(connection: Connection, conversation: str, message: str) -> Row:
    turn = select(turns.c.trace).where(turns.c.conversation == conversation, turns.c.message_id == message)
    return dict(json.loads(connection.execute(turn).scalar_one()))


def _all(connection: Connection, table: Table) -> Iterator[Row]:
    return map(dict, connection.execute(select(table)).mappings())


def _booking(row: Row, business: Business) -> Row:
    times = {
        key: datetime.fromtimestamp(row[f"{key}s"], business.settings.zone).isoformat() for key in ("start", "end")
    }
    subject = {row["subject_type"]: row["subject_id"]} if row["subject_type"] else {}
    columns = {key: row[key] for key in ("id", "reference", "status", "name", "customer", "party")}
    return {**json.loads(row["parameters"]), **json.loads(row["choices"]), **subject, **columns, **times}


def _record(row: Row, _: Business) -> Row:
    return {**json.loads(row["parameters"]), "reference": row["reference"], "customer": row["actor_id"]}


_ENGINE: dict[str, tuple[Table, Callable[[Row, Business], Row]]] = {
    "bookings": (bookings, _booking),
    "orders": (records, _record),
    "leads": (records, _record),
    "inbox": (inbox, lambda row, _: row | {"open": row["closed_at"] is None, "detail": json.loads(row["detail"])}),
    "outbox": (outbox, lambda row, _: row | {"body": json.loads(row["body"]).get("text")}),
    "audit": (audit, lambda row, _: row),
}
