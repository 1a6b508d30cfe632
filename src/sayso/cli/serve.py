"""`sayso serve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

import typer

from sayso.cli.arguments import DEFAULT_DATA, DEFAULT_HOST, DEFAULT_PORT, Data, Host, Port

if TYPE_CHECKING:
    from sayso.runtime.engine import Engine

MOST_NAMED = 8


def serve(
    folders: Annotated[list[str], typer.Argument(metavar="DIR...", help="Businesses' folders, or example:NAME.")],
    port: Port = DEFAULT_PORT,
    data: Data = DEFAULT_DATA,
    host: Host = DEFAULT_HOST,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Processes.")] = 1,
) -> None:
    """Serve businesses over HTTP."""
    from sayso.server import serving

    def ready(engine: "Engine", address: str) -> None:
        announce(engine, address, data)
        first = next(iter(engine.tenants))
        typer.echo(f"Customers chat at {address}/chat/{quote(first) if len(engine.tenants) == 1 else 'NAME'}")
        typer.echo(f"Staff sign in at {address}/console, with a token from `sayso user add`")

    serving.serve(folders, data, host, port, workers, ready)


def announce(engine: "Engine", address: str, data: Path) -> None:
    from sayso.server.environment import KEY_FILE, Environment

    names = ", ".join(engine.tenants) if len(engine.tenants) <= MOST_NAMED else f"{len(engine.tenants):,} businesses"
    typer.echo(f"Serving {names} at {address}")
    if not Environment().api_key:
        typer.echo(f"The operator's key is in {data / KEY_FILE}")
