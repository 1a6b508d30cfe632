"""`sayso demo`."""

from contextlib import closing
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli.arguments import DEFAULT_DATA, DEFAULT_HOST, DEFAULT_PORT, Data, Host, Port

if TYPE_CHECKING:
    from sayso.runtime.engine import Engine


def demo(
    port: Port = DEFAULT_PORT,
    data: Data = DEFAULT_DATA / "demo",
    host: Host = DEFAULT_HOST,
    play: Annotated[bool, typer.Option(help="First play one conversation in the terminal.")] = True,
) -> None:
    """Play one booking, then serve the example businesses, with links to the chat and the console."""
    from sayso.cli.serve import announce
    from sayso.examples.demo import SCRIPT
    from sayso.server import serving

    def ready(engine: "Engine", address: str) -> None:
        announce(engine, address, data)
        _print_links(engine, address, SCRIPT["business"], token)

    if play:
        _play(SCRIPT["business"])
    token = _move_in(SCRIPT["business"], data)
    serving.serve([f"example:{name}" for name in SCRIPT["serve"]], data, host, port, 1, ready)


def _play(business: str) -> None:
    from sayso.cli.chat import show
    from sayso.examples.demo import SCRIPT, converse
    from sayso.runtime.harness import Harness

    with Harness(f"example:{business}") as harness:
        typer.secho(f"{harness.business.settings.name}, on the real engine, with no language model:\n", bold=True)
        for line, reply in converse(harness.chat(), SCRIPT["shown"], Random(1)):
            typer.secho(f"> {line}", bold=True)
            show(reply)
    typer.echo()


def _move_in(business: str, data: Path) -> str | None:
    from sayso.business.folder import load_business
    from sayso.examples.demo import move_in
    from sayso.server.environment import Environment

    typer.echo("Filling the diary and the inbox…")
    with closing(Environment().open_database(data)) as database:
        return move_in(load_business(f"example:{business}"), database)


def _print_links(engine: "Engine", address: str, business: str, token: str | None) -> None:
    from urllib.parse import urlencode

    from sayso.console.passes import sign_in_link
    from sayso.console.rendering import url
    from sayso.examples.demo import busy_day

    typer.echo(f"\n  Chat as a customer:  {address}/chat/{business}")
    if token:
        with engine.database.transaction() as connection:
            link = sign_in_link(connection, token)
        today = engine.tenant(business).now().date()
        onward = "" if busy_day(today) == today else "&" + urlencode({"next": url("diary", day=busy_day(today))})
        typer.echo(f"  The front desk:      {address}{link}{onward}")
        typer.echo(f"\nThat link signs you in once. After that, sign in with {token}")
    else:
        typer.echo(f"  The front desk:      {address}/console")
        typer.echo("\nThis storage is already in use, so no sample records and no demo user were added.")
    typer.echo("Press Ctrl+C to stop.")
