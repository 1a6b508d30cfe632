"""`sayso demo`."""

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
    """Play one booking, then serve the example businesses."""
    from sayso.cli.serve import announce
    from sayso.server import serving
    from sayso.server.environment import KEY_FILE

    def ready(engine: "Engine", address: str) -> None:
        announce(engine, address, data)
        typer.echo(
            f"\nTry it here:  sayso chat example:{business}\nor over HTTP:\n"
            f"  curl {address}/v1/businesses/{business}/conversations/c1/messages \\\n"
            f'    -H "Authorization: Bearer ${{SAYSO_API_KEY:-$(cat {data / KEY_FILE})}}" \\\n'
            """    -d '{"id": "m1", "text": "Hello"}'"""
        )

    business, served, lines = _script()
    if play:
        _play(business, lines)
    serving.serve([f"example:{name}" for name in served], data, host, port, 1, ready)


def _script() -> tuple[str, list[str], list[str | int]]:
    import tomllib

    from sayso.business.folder import EXAMPLES

    script = tomllib.loads((EXAMPLES / "demo.toml").read_text(encoding="utf-8"))
    return script["business"], script["serve"], script["messages"]


def _play(business: str, lines: list[str | int]) -> None:
    """A number taps that option."""
    from sayso.cli.chat import show
    from sayso.runtime.harness import Harness

    with Harness(f"example:{business}") as harness:
        typer.secho(f"{harness.business.settings.name}, on the real engine, with no language model:\n", bold=True)
        chat = harness.chat()
        for line in lines:
            option = chat.reply["options"][line - 1] if isinstance(line, int) else None
            typer.secho(f"> {option['label'] if option else line}", bold=True)
            show(chat.send(choice=option["id"]) if option else chat.say(str(line)))
    typer.echo()
