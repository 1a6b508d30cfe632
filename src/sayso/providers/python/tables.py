"""A provider's own tables: kept apart by business, brought up to date at start, and listed for backup and erasure."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from hashlib import blake2b
from typing import Any

from sqlalchemy import Connection, Table, create_mock_engine, inspect, select
from sqlalchemy.exc import CompileError
from sqlalchemy.schema import CreateColumn

from sayso.errors import SaysoError
from sayso.providers.tables import declarations
from sayso.storage.database import upsert

TABLE, MIGRATION = "table", "migration"
_NAME = re.compile(r"[a-z][a-z0-9_]{0,35}")


@dataclass(frozen=True, slots=True)
class Declared:
    name: str
    """In the database."""
    personal: list[str]
    """The columns that erasure empties."""
    customer: str | None
    """The column with the id of the customer whom a row is about."""
    about: dict[str, str]
    """The columns with the id of an entity that a row is about, and the dimension of each."""
    creation: dict[str, list[str]] = field(default_factory=dict)
    """The statements that make it on each kind of database, for a restore."""


def stored_name(business: str, name: str) -> str:
    """Each business has its own copy of a table, so that no query can reach another's rows."""
    if not _NAME.fullmatch(name):
        raise ValueError(f'"{name}" cannot name a table: use up to 36 small letters, digits and _')
    readable = re.sub("[^a-z0-9]", "", business.lower())[:12]
    return f"x_{readable}_{blake2b(business.encode(), digest_size=5).hexdigest()}_{name}"


def declared_tables(connection: Connection, business: str) -> list[Declared]:
    """Every table that the business's provider has ever declared. It needs none of the provider's code."""
    found = select(declarations.c.body).where(declarations.c.business == business, declarations.c.kind == TABLE)
    return [Declared(**json.loads(body)) for body in connection.scalars(found.order_by(declarations.c.name))]


def bring_up_to_date(connection: Connection, business: str, table: Table) -> None:
    """Create the table, or add the columns and indexes that it lacks. Nothing is ever dropped."""
    table.create(connection, checkfirst=True)
    present = {column["name"] for column in inspect(connection).get_columns(table.name)}
    for column in (column for column in table.columns if column.name not in present):
        if not column.nullable and column.server_default is None:
            raise SaysoError(
                f'The new column "{column.name}" of {table.name} must be nullable or have a server_default.'
            )
        connection.exec_driver_sql(f"ALTER TABLE {table.name} ADD {CreateColumn(column).compile(connection)}")
    for index in table.indexes:
        index.create(connection, checkfirst=True)
    body = json.dumps(asdict(table.info["declared"]) | {"creation": _creation(table)})
    insert = upsert(connection, declarations).values(business=business, kind=TABLE, name=table.name, body=body)
    connection.execute(insert.on_conflict_do_update(index_elements=["business", "kind", "name"], set_={"body": body}))


def _creation(table: Table) -> dict[str, list[str]]:
    creation = {}
    for url in ("sqlite://", "postgresql+psycopg://"):
        made: list[Any] = []
        recorder = create_mock_engine(url, lambda statement, *_, made=made, **__: made.append(statement))
        table.create(recorder, checkfirst=False)
        with suppress(CompileError):  # it uses a type that only the other database has
            creation[recorder.dialect.name] = [str(statement.compile(dialect=recorder.dialect)) for statement in made]
    return creation


def claim_migration(connection: Connection, business: str, name: str) -> bool:
    """Whether it has yet to run. If the transaction commits, it never runs again."""
    insert = upsert(connection, declarations).values(business=business, kind=MIGRATION, name=name, body="")
    return connection.execute(insert.on_conflict_do_nothing().returning(declarations.c.name)).first() is not None
