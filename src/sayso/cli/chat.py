"""`sayso chat`."""

import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli.arguments import Folder

if TYPE_CHECKING:
    from sayso.runtime.harness import Chat
    from sayso.runtime.messages import Reply


def chat(
    folder: Folder,
    data: Annotated[
        Path | None, typer.Option(help="Use a server's data. Default: a store that is thrown away.")
    ] = None,
    scopes: Annotated[list[str] | None, typer.Option("--scope", help="Speak as staff, with this scope.")] = None,
) -> None:
    """Talk to a business in the terminal."""
    from sayso.operations.actor import Actor
    from sayso.runtime.harness import Harness
    from sayso.server.environment import Environment

    with ExitStack() as stack, suppress(EOFError, KeyboardInterrupt):
        database = stack.enter_context(closing(Environment().open_database(data))) if data else None
        harness = stack.enter_context(
            Harness(folder, database=database, strict=False, understanding=Environment().understanding())
        )
        actor = Actor("staff", "(terminal)", frozenset(scopes)) if scopes else Actor("customer", "(terminal)")
        typer.secho(f"{harness.business.settings.name}. Type a message, or #1 for an option. Ctrl-D leaves.", dim=True)
        _converse(harness.chat(actor))
    typer.echo()


def _converse(chat: "Chat") -> None:
    from sayso.runtime.messages import LONGEST_TEXT

    heard = 0
    while True:
        text = input("> ").encode(errors="replace").decode().replace("\0", "").strip()
        if not sys.stdin.isatty():
            typer.echo(text)
        if len(text) > LONGEST_TEXT:
            typer.echo(f"A message is at most {LONGEST_TEXT:,} characters.")
        elif text:
            chat.harness.wait()
            options = {f"#{number}": option["id"] for number, option in enumerate(chat.reply["options"], start=1)}
            chat.send(choice=options.get(text), text=None if text in options else text)
            for said in chat.transcript(heard):
                heard = said["id"]
                if said["reply"]:
                    show(said["reply"])


def show(reply: "Reply") -> None:
    typer.secho(printable(reply["text"]), fg="cyan")
    for number, option in enumerate(reply["options"], start=1):
        description = f" ({option['description']})" if option["description"] else ""
        typer.secho(printable(f"  #{number} {option['label']}{description}"), dim=True)


def printable(text: str) -> str:
    """Names come from catalogs and providers, and must not steer the terminal."""
    return "".join(
        character for character in text if character == "\n" or not (character < " " or "\x7f" <= character <= "\x9f")
    )
