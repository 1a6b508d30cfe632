"""A backup is one SQLite file, whichever database it came from, so the migrations can bring an old one up to date."""

import os
import re
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import UUID

from sqlalchemy import ARRAY, JSON, Column, Connection, MetaData, Table, func, inspect, select, text
from sqlalchemy.exc import StatementError
from sqlalchemy.schema import CreateColumn

from sayso.errors import SaysoError
from sayso.providers.python.tables import Declared
from sayso.providers.tables import declarations
from sayso.storage.database import SQLITE_FILE, Database, lock
from sayso.upkeep.inventory import TABLES, provider_tables, snapshot, streamed

_ENUM = re.compile(r"\s*CREATE TYPE (\S+)")  # which several tables may share


def back_up(database: Database, file: Path) -> None:
    """All businesses as they stood at one moment. Servers go on serving, and the file appears only when whole."""
    if file.exists():
        raise SaysoError(f"{file} already exists, and a backup overwrites nothing.")
    if not file.parent.is_dir():
        raise SaysoError(f"{file.parent} is not a folder.")
    with TemporaryDirectory(dir=file.parent, prefix=".sayso-") as folder, _explained("The backup"):
        draft = Path(folder) / SQLITE_FILE
        if database.is_sqlite:
            with database.reading() as source:
                source.exec_driver_sql("VACUUM INTO ?", (str(draft),))
        else:
            with snapshot(database) as source, closing(Database.open(Path(folder))) as copy, copy.transaction() as to:
                _copy_all(source, to)
        draft.chmod(0o600)
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.rename(file)


def restore(file: Path, open_database: Callable[[], Database]) -> int:
    """All of it or none, into a database that holds nothing. Returns the number of rows."""
    with TemporaryDirectory() as folder, _explained("The restore"):
        if not _is_backup(shutil.copyfile(file, Path(folder) / SQLITE_FILE)):
            raise SaysoError(f"{file} is not a backup made by `sayso backup`, or it is damaged.")
        with (
            closing(Database.open(Path(folder))) as backup,
            closing(open_database()) as database,
            backup.reading() as source,
            database.transaction() as target,
        ):
            lock(target, "migrations")
            if any(target.execute(select(table).limit(1)).first() for table in TABLES):
                raise SaysoError(
                    f"The database at {database.engine.url} holds data, and a restore overwrites nothing. "
                    "Restore into a new --data folder or an empty PostgreSQL database, before serving from it."
                )
            return _copy_all(source, target)


def _is_backup(file: Path) -> bool:
    try:
        with closing(sqlite3.connect(file)) as backup:
            made_here = backup.execute("SELECT 1 FROM alembic_version, (SELECT count(*) FROM writes)").fetchone()
            return bool(made_here) and backup.execute("PRAGMA quick_check").fetchone() == ("ok",)
    except sqlite3.DatabaseError:
        return False


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except StatementError as error:
        raise SaysoError(f"{what} failed, and changed nothing: {str(error.orig).splitlines()[0]}") from None


def _copy_all(source: Connection, target: Connection) -> int:
    for side in (source, target):
        if side.dialect.name == "postgresql":  # SQLite keeps no zone, so a provider's moments travel in UTC
            side.exec_driver_sql("SET LOCAL TIME ZONE 'UTC'")
    rows = sum(_copy(source, table, target, table) for table in TABLES)
    for business in source.scalars(select(declarations.c.business).distinct()).all():
        for table, declared in provider_tables(source, business).items():
            rows += _copy(source, table, target, _created(target, table, declared), _portable)
    return rows


def _copy(
    source: Connection, old: Table, target: Connection, new: Table, convert: Callable[[Any], Any] | None = None
) -> int:
    count = 0
    for batch in streamed(source, select(old).order_by(*old.primary_key)).mappings().partitions():
        rows = [{key: convert(value) for key, value in row.items()} if convert else dict(row) for row in batch]
        target.execute(new.insert(), rows)
        count += len(rows)
    _carry_on_numbering(source, old, target, new)
    return count


def _portable(value: Any) -> Any:
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(UTC).replace(tzinfo=None)
    return value.hex if isinstance(value, UUID) else value


def _created(target: Connection, old: Table, declared: Declared) -> Table:
    """As the provider declared it, with any columns that it has stopped declaring."""
    if statements := declared.creation.get(target.dialect.name):
        for statement in statements:
            if not (enum := _ENUM.match(statement)) or not target.scalar(select(func.to_regtype(enum[1]))):
                target.exec_driver_sql(statement)
    else:
        Table(old.name, MetaData(), *(_plain(column, column.primary_key) for column in old.c)).create(target)
    present = {column["name"] for column in inspect(target).get_columns(old.name)}
    for column in (_plain(column, False) for column in old.c if column.name not in present):
        target.exec_driver_sql(f"ALTER TABLE {old.name} ADD {CreateColumn(column).compile(target)}")
    new = Table(old.name, MetaData(), autoload_with=target)
    for column in new.c:
        if isinstance(column.type, JSON):
            column.type.none_as_null = bool(column.nullable)
    return new


def _plain(column: Column[Any], primary_key: bool) -> Column[Any]:
    kind = JSON() if isinstance(column.type, ARRAY) else column.type.as_generic()
    return Column(column.name, kind, primary_key=primary_key)


def _carry_on_numbering(source: Connection, old: Table, target: Connection, new: Table) -> None:
    """A number that was given to a row since deleted is not given again."""
    if (column := new.autoincrement_column) is None:
        return
    if source.dialect.name == "postgresql":
        given = source.scalar(select(func.pg_sequence_last_value(func.pg_get_serial_sequence(old.name, column.name))))
    else:
        given = source.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = :name"), {"name": old.name})
    if (last := max(given or 0, target.scalar(select(func.max(column))) or 0)) < 1:
        return
    if target.dialect.name == "postgresql":
        target.execute(select(func.setval(func.pg_get_serial_sequence(new.name, column.name), last)))
    else:
        target.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (new.name,))
        target.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", (new.name, last))
