"""The few statements that every turn runs. SQLite answers them in less time than SQLAlchemy takes to pass them on."""

import sqlite3
from collections import namedtuple
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, cast

from sqlalchemy import Connection, Dialect, Insert, Select, Update
from sqlalchemy.exc import DBAPIError

from sayso.storage.tables import Record

Statement = Select[Any] | Insert | Update


def changed(connection: Connection, statement: Insert | Update, values: Mapping[str, Any]) -> int:
    """How many rows it changed. The statement is one that was built once, at import."""
    if connection.dialect.name != "sqlite":
        return connection.execute(statement, values).rowcount
    return _prepare(statement, connection.dialect, *values).run(connection, values).rowcount


def first(connection: Connection, statement: Select[Any], values: Mapping[str, Any]) -> Record | None:
    if connection.dialect.name != "sqlite":
        return connection.execute(statement, values).first()
    prepared = _prepare(statement, connection.dialect, *values)
    rows = prepared.run(connection, values).fetchall()
    return prepared.record(rows[0]) if rows else None


def driver_of(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.dbapi_connection)


class _Prepared:
    """SQLAlchemy's own SQL and conversions, for SQLite's own cursor."""

    def __init__(self, statement: Statement, dialect: Dialect, keys: tuple[str, ...]) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=list(keys))
        binds = [(name, compiled.binds[name]) for name in compiled.positiontup or ()]
        self._sql = compiled.string
        self._fixed = {name: bind.value for name, bind in binds if not bind.required}
        self._binds = [(name, bind.type.dialect_impl(dialect).bind_processor(dialect)) for name, bind in binds]
        columns = list(statement.selected_columns) if isinstance(statement, Select) else []
        self._readers = [column.type.dialect_impl(dialect).result_processor(dialect, None) for column in columns]
        self._row: Any = namedtuple("_row", [column.name for column in columns])  # type: ignore[misc]

    def run(self, connection: Connection, values: Mapping[str, Any]) -> sqlite3.Cursor:
        values = {**self._fixed, **values}
        bound = [convert(values[name]) if convert else values[name] for name, convert in self._binds]
        try:
            return driver_of(connection).execute(self._sql, bound)
        except sqlite3.Error as error:
            raise DBAPIError.instance(self._sql, None, error, sqlite3.Error) from error

    def record(self, row: tuple[Any, ...]) -> Record:
        cells = (read(cell) if read else cell for read, cell in zip(self._readers, row, strict=True))
        return cast(Record, self._row(*cells))


@lru_cache(maxsize=256)
def _prepare(statement: Statement, dialect: Dialect, *keys: str) -> _Prepared:
    return _Prepared(statement, dialect, keys)
