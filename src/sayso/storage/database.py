"""Transactions, the same on SQLite and PostgreSQL."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path
from threading import get_ident
from time import perf_counter, sleep
from typing import Any, TypeVar, TypeVarTuple

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from sayso.errors import SaysoError
from sayso.storage.migrate import is_current, upgrade
from sayso.storage.prepared import driver_of

T = TypeVar("T")
Args = TypeVarTuple("Args")
SQLITE_FILE = "sayso.db"
THREADS = 8
BUSY_TIMEOUT_S = 60
LOG_TRIES, LOG_PAUSE_S = 10, 0.05
QUICK_COMMIT_S, SMOOTHING = 0.002, 16


class Database:
    """Work is a plain function of a connection. From the event loop, it takes one thread hop at most."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.is_sqlite = engine.dialect.name == "sqlite"
        self._readers = ThreadPoolExecutor(THREADS, "sayso-read")
        # SQLite has one writer, and waiting in a queue is faster than waiting on its lock.
        self._writers = ThreadPoolExecutor(1 if self.is_sqlite else THREADS, "sayso-write")
        self._kept: dict[int, Connection] = {}
        self._slow_share = 0.0  # of the latest brief commits

    @classmethod
    def open(cls, data: Path, url: str | None = None) -> "Database":
        """PostgreSQL at `url`, or else SQLite under `data`, with its tables up to date."""
        database = cls(_postgresql(url) if url else _sqlite(data))
        try:
            with database.reading() as connection:
                current = is_current(connection)
            if not current:
                with database.transaction() as connection:
                    lock(connection, "migrations")
                    upgrade(connection)
        except DBAPIError as error:
            database.close()
            cause = str(error.orig).partition("\n")[0]
            raise SaysoError(f"The database at {database.engine.url} cannot be opened: {cause}") from None
        return database

    def close(self) -> None:
        self._writers.shutdown()
        self._readers.shutdown()
        while self._kept:
            self._kept.popitem()[1].close()
        self.engine.dispose()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Commits at the end of the block, and rolls back on an exception."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN")
            yield connection
            connection.commit()

    def forget_deleted(self) -> None:
        """SQLite's log keeps old copies of rows until it is emptied."""
        if self.is_sqlite:
            with self.reading() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def reading(self) -> Connection:
        """A connection for a `with` block. Each statement sees what is committed when it starts."""
        return self.engine.connect()

    async def write(self, work: Callable[[Connection, *Args], T], *args: *Args, brief: bool = False) -> T:
        """Run `work` in one transaction. Once begun it runs to its end, even if the caller is cancelled.

        `brief` work changes a few rows by key. While the disk syncs quickly and nothing else is writing, SQLite
        commits it sooner than a thread could be woken.
        """

        def commit(connection: Connection) -> T:
            began = perf_counter()
            try:
                done = work(connection, *args)
                connection.commit()
            except BaseException:
                connection.rollback()
                raise
            if brief:
                self._slow_share += ((perf_counter() - began > QUICK_COMMIT_S) - self._slow_share) / SMOOTHING
            return done

        def in_thread() -> T:
            with self.transaction() as connection:
                return commit(connection)

        if brief and self._slow_share < 0.5 and (near := self._near()) and _begins_at_once(near):
            return commit(near)
        return await asyncio.get_running_loop().run_in_executor(self._writers, in_thread)

    async def read(self, work: Callable[[Connection, *Args], T], *args: *Args) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._readers, lambda: self._read(work, *args))

    async def peek(self, work: Callable[[Connection, *Args], T], *args: *Args) -> T:
        """Read a few rows by key. On SQLite that takes less time than a thread hop would."""
        if near := self._near():
            with suppress(OperationalError):  # busy, which a reader seldom finds it
                return work(near, *args)
        return await self.read(work, *args)

    def _near(self) -> Connection | None:
        """On SQLite, the event loop's own connection. It never waits for a lock."""
        if self.is_sqlite and (thread := get_ident()) not in self._kept:
            self._kept[thread] = self.engine.connect()
            self._kept[thread].detach()
            self._kept[thread].exec_driver_sql("PRAGMA busy_timeout=0").close()
        return self._kept.get(get_ident())

    def _read(self, work: Callable[[Connection, *Args], T], *args: *Args) -> T:
        with self.reading() as connection:
            return work(connection, *args)


def _begins_at_once(connection: Connection) -> bool:
    try:
        driver_of(connection).execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError:
        return False
    if not connection.in_transaction():
        connection.begin()  # it sends nothing, and makes SQLAlchemy's commit reach the driver
    return True


def lock(connection: Connection, name: str) -> None:
    """Hold a named lock until the transaction ends. On SQLite the transaction already excludes all others."""
    if connection.dialect.name == "postgresql":
        key = int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)
        connection.execute(select(func.pg_advisory_xact_lock(key)))


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


# Both drivers are left in autocommit mode, so that a read costs no BEGIN and a write can say how it begins.
def _sqlite(data: Path) -> Engine:
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (data / SQLITE_FILE).exists():  # the folder may be one that others can read
            (data / SQLITE_FILE).touch(mode=0o600)
    except OSError as error:
        raise SaysoError(f"{data} cannot hold Sayso's data: {error.strerror}") from None
    engine = create_engine(
        URL.create("sqlite", database=str(data / SQLITE_FILE)),
        connect_args={"isolation_level": None, "timeout": BUSY_TIMEOUT_S},
        pool_size=THREADS + 2,
        max_overflow=-1,
        pool_use_lifo=True,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def make_durable(connection: sqlite3.Connection, _: Any) -> None:
        _turn_on_the_log(connection)
        connection.executescript("PRAGMA synchronous=FULL; PRAGMA fullfsync=ON;")
        connection.execute("PRAGMA secure_delete=ON")  # what is erased is overwritten in the file

    return engine


def _turn_on_the_log(connection: sqlite3.Connection) -> None:
    """When two processes do this to a new file at once, SQLite refuses one of them and does not let it wait."""
    for tries_left in reversed(range(LOG_TRIES)):
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not tries_left:
                raise
            sleep(LOG_PAUSE_S)


def _postgresql(url: str) -> Engine:
    if not url.startswith(("postgresql://", "postgres://", "postgresql+psycopg://")):
        raise SaysoError("SAYSO_DATABASE_URL must start with postgresql://. Leave it unset for SQLite.")
    try:
        return create_engine(
            make_url(url).set(drivername="postgresql+psycopg"),
            connect_args={"autocommit": True, "connect_timeout": 10},
            pool_size=THREADS,
            max_overflow=THREADS + 2,
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except (ArgumentError, ValueError):
        raise SaysoError("SAYSO_DATABASE_URL is not like postgresql://user:password@host:5432/name") from None
    except ImportError:
        raise SaysoError("PostgreSQL needs a driver. In Sayso's checkout, run: pip install '.[postgres]'") from None
