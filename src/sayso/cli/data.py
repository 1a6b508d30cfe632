"""`sayso backup`, `restore`, `prune`, `export` and `erase`."""

import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli.arguments import DEFAULT_DATA, Data
from sayso.cli.user import BusinessId
from sayso.errors import SaysoError

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from sayso.storage.database import Database
    from sayso.upkeep.person import Person

File = Annotated[Path, typer.Argument(metavar="FILE")]
Customers = Annotated[
    list[str] | None, typer.Option("--customer", metavar="ID", help="A customer's id, or a number like +14155550100.")
]
Records = Annotated[
    list[str] | None, typer.Option("--record", metavar="DIMENSION:ID", help="Their record in the catalog.")
]
Bookings = Annotated[list[str] | None, typer.Option("--booking", metavar="REF", help="A booking's reference.")]
MOST_LISTED = 20


def backup(file: File, data: Data = DEFAULT_DATA) -> None:
    """Copy all stored data to a new file, while servers go on serving."""
    from sayso.upkeep.backup import back_up

    with _stored(data) as database:
        back_up(database, file)
    typer.echo(f"Backed up to {file} ({file.stat().st_size / 1e6:,.1f} MB). Businesses' folders are not in it.")


def restore(file: File, data: Data = DEFAULT_DATA) -> None:
    """Fill an empty database, SQLite or PostgreSQL, from a backup."""
    from sayso.server.environment import Environment
    from sayso.upkeep import backup

    typer.echo(f"Restored {backup.restore(file, lambda: Environment().open_database(data)):,} rows.")


def prune(
    days: Annotated[int, typer.Option(min=1, max=36_500, help="How long to keep them.")],
    business: Annotated[str | None, typer.Option(metavar="ID", help="Default: every business.")] = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Delete transcripts and traces that are older than so many days."""
    from sayso.upkeep import retention
    from sayso.upkeep.inventory import require_business

    with _stored(data) as database:
        if business is not None:
            with database.reading() as connection:
                require_business(connection, business)
        deleted = +retention.prune(database, time.time(), days, business)
    typer.echo(f"Rows deleted: {_counts(deleted)}." if deleted else "Nothing is that old.")


def export(
    business: BusinessId,
    customers: Customers = None,
    records: Records = None,
    bookings: Bookings = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Print all that is stored about one person, as JSON."""
    from pydantic_core import to_json

    from sayso.upkeep import export
    from sayso.upkeep.finding import find
    from sayso.upkeep.inventory import snapshot

    with _stored(data) as database, snapshot(database) as connection:
        person = _identify(connection, business, customers, records, bookings)
        found = find(connection, person)
        if not (person.events or any([*found.own.values(), *found.about.values()])):
            typer.echo("Sayso's own tables hold nothing about them. Is that the right id?", err=True)
        typer.echo(to_json(export.export(connection, person, found), indent=2, bytes_mode="base64", fallback=str))
    _list_left(found.left)


def erase(
    business: BusinessId,
    customers: Customers = None,
    records: Records = None,
    bookings: Bookings = None,
    data: Data = DEFAULT_DATA,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase one person, for good. It first shows what it has found, and asks."""
    from sayso.upkeep import erasure
    from sayso.upkeep.finding import find
    from sayso.upkeep.inventory import snapshot

    with _stored(data) as database:
        with snapshot(database) as connection:
            person = _identify(connection, business, customers, records, bookings)
            found = find(connection, person)
            counts, coming = erasure.tally(connection, person, found), erasure.coming_bookings(connection, person)
        if not counts:
            _list_left(found.left)
            raise SaysoError("Nothing is stored about them, so nothing was erased.")
        known_as = sorted(person.names) + sorted(person.contacts) + sorted(person.customers)
        typer.echo(f"Known as: {', '.join(map(repr, known_as)) or 'nothing more'}\nRows to erase: {_counts(counts)}")
        if coming:
            typer.echo(f"Coming bookings, to be cancelled: {', '.join(sorted(coming.values()))}")
        if not yes:
            typer.confirm("Erase them? This cannot be undone", abort=True)
        left = erasure.erase(database, person, found).left
    typer.echo("Erased. Backups, the business's own files and outside systems are not changed.")
    _list_left(left)


def _identify(connection: "Connection", business: str, *ways: list[str] | None) -> "Person":
    from sayso.upkeep.person import identify

    if not any(ways):
        raise SaysoError("Say who, with --customer, --record or --booking.")
    return identify(connection, business, *(given or () for given in ways))


def _list_left(left: set[str]) -> None:
    from sayso.cli.chat import printable

    if left:
        more = [f"and {len(left) - MOST_LISTED:,} more"] * (len(left) > MOST_LISTED)
        heading = "These have the same name or number, and may be someone else's, so they were left out:"
        typer.echo(printable("\n  ".join([heading, *sorted(left)[:MOST_LISTED], *more])), err=True)


def _counts(rows: Mapping[str, int]) -> str:
    return ", ".join(f"{table} {count:,}" for table, count in rows.items())


@contextmanager
def _stored(data: Path) -> Iterator["Database"]:
    """A mistyped --data must not become a new, empty store."""
    from sayso.server.environment import Environment
    from sayso.storage.database import SQLITE_FILE

    environment = Environment()
    if not environment.database_url and not (data / SQLITE_FILE).is_file():
        raise SaysoError(f"{data} holds no Sayso data. Give the server's --data, or set SAYSO_DATABASE_URL.")
    with closing(environment.open_database(data)) as database:
        yield database
