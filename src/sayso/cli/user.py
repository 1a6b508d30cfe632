"""`sayso user`."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli.arguments import DEFAULT_DATA, Data
from sayso.errors import SaysoError

if TYPE_CHECKING:
    from sqlalchemy import Connection

app = typer.Typer(help="Add, list and revoke staff users.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(metavar="NAME")]
BusinessId = Annotated[str, typer.Option(metavar="ID", help="The name of the business's folder.")]
Scopes = Annotated[list[str] | None, typer.Option("--scope", help="May be given several times. '*' is every scope.")]
_NAME = re.compile(r"\w[\w .@'’+\-]{0,99}")
_SCOPE = re.compile(r"\*|\w[^\s,]{0,99}")


@app.command()
def add(
    name: Name,
    business: BusinessId,
    data: Data = DEFAULT_DATA,
    scopes: Scopes = None,
    roles: Annotated[list[str] | None, typer.Option("--role", help="The scopes of one of its [roles].")] = None,
    folder: Annotated[str | None, typer.Option(metavar="DIR", help="Where the roles are. Default: ./ID.")] = None,
) -> None:
    """Create a user, or give one more scopes. A new token is printed as the last line."""
    from sayso.storage.catalog import sequences
    from sayso.storage.users import add_user

    scopes = [*(scopes or ()), *(_scopes_of(roles, business, folder or business) if roles else ())]
    with _users(data, business, name, scopes) as connection:
        served = sequences(connection)
        token = add_user(connection, business, name, scopes)
    if business not in served:
        known = f" It has served {', '.join(sorted(served)[:8])}." if served else ""
        typer.echo(f'warning: this store has not served a business called "{business}" yet.{known}', err=True)
    typer.echo(f"A token for {name}, which is shown only now:\n{token}")


@app.command()
def revoke(name: Name, business: BusinessId, data: Data = DEFAULT_DATA, scopes: Scopes = None) -> None:
    """Take scopes away or, with none given, the whole user. A running server obeys at once."""
    from sayso.diary.feeds import withdraw_feeds
    from sayso.storage import users

    with _users(data, business, name, scopes) as connection:
        users.revoke(connection, business, name, scopes or ())
        if not scopes:
            withdraw_feeds(connection, business, name)
    typer.echo(f"{name} no longer holds {', '.join(scopes)}." if scopes else f"{name} can no longer sign in.")


@app.command("list")
def list_all(business: BusinessId, data: Data = DEFAULT_DATA) -> None:
    """Show each user's scopes."""
    from sayso.storage.users import list_users

    with _users(data, business) as connection:
        for user in list_users(connection, business):
            typer.echo(f"{user.id}\t{' '.join(sorted(user.scopes, reverse=True))}")


def _scopes_of(roles: list[str], business: str, folder: str) -> list[str]:
    from sayso.business.folder import load_business

    if folder == business and not Path(folder).is_dir():
        raise SaysoError(
            f"Roles are in the business's folder. Name it with --folder DIR, or --folder example:{business}."
        )
    if (loaded := load_business(folder)).id != business:
        raise SaysoError(f'{folder} is the business "{loaded.id}", and not "{business}".')
    known = loaded.settings.roles
    for role in roles:
        if role not in known:
            raise SaysoError(f'There is no role "{role}". [roles] in business.toml has: {", ".join(known) or "none"}.')
    return sorted({scope for role in roles for scope in known[role]})


@contextmanager
def _users(data: Path, business: str, name: str = "any", scopes: list[str] | None = None) -> Iterator["Connection"]:
    from sayso.server.environment import Environment

    if not _NAME.fullmatch(name):
        raise SaysoError("A user's name is up to 100 letters, digits, spaces and . @ ' + -")
    if re.search(r"[/:\\]", business):
        raise SaysoError("--business takes the business's id, which is the name of its folder, and not a path.")
    for scope in scopes or ():
        if not _SCOPE.fullmatch(scope):
            raise SaysoError(f'"{scope}" is not a scope. Give --scope once for each, like --scope inbox.')
    with closing(Environment().open_database(data)) as database, database.transaction() as connection:
        yield connection
