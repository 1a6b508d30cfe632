"""The `sayso` command. Each command imports what it needs when it runs, so that help comes at once."""

import sys

import typer

from sayso.cli import chat, check, copying, data, demo, duplicates, onboarding, serve, testing, user
from sayso.errors import SaysoError

app = typer.Typer(
    help="One conversational agent for every kind of business.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(demo.demo)
app.command()(serve.serve)
app.command()(chat.chat)
app.command()(onboarding.init)
app.command()(copying.copy)
app.command("import")(onboarding.import_files)
app.command()(onboarding.translate)
app.command()(check.check)
app.command()(testing.test)
app.command()(duplicates.duplicates)
for command in (data.backup, data.restore, data.prune, data.export, data.erase):
    app.command()(command)
app.add_typer(user.app, name="user")


def main() -> None:
    try:
        app()
    except SaysoError as error:
        sys.exit(str(error))
    except OSError as error:
        if error.filename is None:
            raise
        sys.exit(f"{error.filename}: {error.strerror}")
