"""Every table, and what in it can be about a person. A test fails if a table or a column of text is missing here."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from sqlalchemy import ColumnElement, Connection, MetaData, Result, Select, Table, select, tuple_

from sayso.channels.tables import announced, contacts, inbound, parts
from sayso.console.tables import passes
from sayso.diary.tables import bookings, changes, feeds, guests, holds
from sayso.errors import SaysoError
from sayso.providers.python.tables import Declared, declared_tables
from sayso.providers.tables import declarations, receipts, records
from sayso.schema.problems import suggestion
from sayso.storage.catalog import sequences
from sayso.storage.database import Database
from sayso.storage.tables import (
    audit,
    businesses,
    catalog,
    conversations,
    inbox,
    outbox,
    schemas,
    tokens,
    turns,
    users,
    writes,
)

Key = tuple[Any, ...]
BATCH = 500

WORDS: dict[Table, tuple[str, ...]] = {
    conversations: ("state", "standing"),
    turns: ("said", "reply", "trace"),
    writes: ("release", "result"),
    receipts: ("answer",),
    inbox: ("summary", "detail"),
    outbox: ("recipient", "body", "error"),
    inbound: ("sender", "text", "choice"),
    contacts: ("address",),
    records: ("title", "parameters"),
    bookings: ("name", "name_words", "parameters"),
    changes: (),
    audit: (),
}
"""The tables whose rows say whose they are, each with the columns that hold what was said or given."""
DEPENDENT = (catalog, guests, holds, parts)
"""Erasure reaches these through a record, a booking or a message."""
IMPERSONAL = (businesses, schemas, users, tokens, passes, feeds, declarations, announced)
TABLES = (*WORDS, *DEPENDENT, *IMPERSONAL)


def require_business(connection: Connection, business: str) -> None:
    if business not in (served := sequences(connection)):
        raise SaysoError(f'This store has no business "{business}"{suggestion(business, served)}')


def provider_tables(connection: Connection, business: str) -> dict[Table, Declared]:
    """As the database has them, each after those that it refers to."""
    declared, shapes = {each.name: each for each in declared_tables(connection, business)}, MetaData()
    if declared:
        shapes.reflect(connection, only=list(declared))
    return {table: declared[table.name] for table in shapes.sorted_tables if table.name in declared}


@contextmanager
def snapshot(database: Database) -> Iterator[Connection]:
    """A connection that sees one moment, and holds up no writer."""
    with database.reading() as connection:
        connection.exec_driver_sql("BEGIN" if database.is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield connection


def streamed(connection: Connection, query: Select[*tuple[Any, ...]]) -> Result[*tuple[Any, ...]]:
    """Within a snapshot, so that a large table is never held in memory."""
    return connection.execute(query.execution_options(yield_per=BATCH))


def by_key(table: Table, keys: Iterable[Key]) -> Iterator[ColumnElement[bool]]:
    """Conditions that between them pick these rows, a batch each."""
    columns = list(table.primary_key)
    for batch in batches(sorted(keys)):
        yield tuple_(*columns).in_(batch) if len(columns) > 1 else columns[0].in_([key[0] for key in batch])


def delete_rows(connection: Connection, table: Table, these: ColumnElement[bool]) -> int:
    """A message in the outbox takes its parts with it."""
    if table is outbox:
        connection.execute(parts.delete().where(parts.c.message.in_(select(outbox.c.id).where(these))))
    return connection.execute(table.delete().where(these)).rowcount


def batches(items: Iterable[Any]) -> Iterator[Sequence[Any]]:
    rest = iter(items)
    while batch := list(islice(rest, BATCH)):
        yield batch
