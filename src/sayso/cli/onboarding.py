"""`sayso init`, `sayso import` and `sayso translate`."""

import gc
import shlex
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli.arguments import DEFAULT_DATA
from sayso.errors import SaysoError

if TYPE_CHECKING:
    from sayso.onboarding.update import Update
    from sayso.storage.database import Database

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The business's folder.")]
Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="CSV files, workbooks, JSON, FHIR or iCalendar.")]
Data = Annotated[Path | None, typer.Option(help="Where the server keeps its data. Default: .sayso, if in use.")]


def init(
    folder: Folder,
    files: Files,
    timezone: Annotated[str, typer.Option(help="Such as Europe/London.")],
    name: Annotated[str | None, typer.Option(help="Default: the folder's name.")] = None,
    locale: Annotated[str | None, typer.Option(help="Such as en-GB. Default: that of the zone's country.")] = None,
) -> None:
    """Make a working business folder out of its own files."""
    from sayso.onboarding.create import create_business

    gc.disable()
    typer.echo(create_business(folder, files, timezone, name, locale))
    typer.echo(f"\nWrote {folder}. Check the above, then try it: sayso chat {folder}")


def import_files(
    folder: Folder,
    files: Files,
    data: Data = None,
    into: Annotated[str | None, typer.Option(help="Add the rows to this dimension, by its declared fields.")] = None,
    renamed: Annotated[list[str] | None, typer.Option(metavar="OLD=NEW", help="This row was renamed.")] = None,
    left: Annotated[list[str] | None, typer.Option(metavar="OLD", help="This row left, and was not renamed.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Let these files win over later edits.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the catalog's changes, and make none.")] = False,
) -> None:
    """Bring changed files, or existing appointments, into a business."""
    from sayso.onboarding.importing.renames import Owner

    open_questions: list[str] = []

    def is_same(old: str, new: str) -> bool:
        if sys.stdin.isatty():
            return typer.confirm(f'Is "{new}" the new name of "{old}"?', default=None)
        pair = shlex.quote(f"{old}={new}")
        open_questions.append(f'Is "{new}" the new name of "{old}"? Add --renamed {pair} or --left {shlex.quote(old)}')
        return True

    if not all("=" in pair for pair in renamed or ()):
        raise SaysoError('Write a rename as --renamed "Old name=New name".')
    said = dict.fromkeys(left or ()) | {pair.partition("=")[0]: pair.partition("=")[2] for pair in renamed or ()}
    with _updating(folder, data, dry_run) as update:
        update.bring_in(files, Owner(is_same, said), into, overwrite)
        if open_questions:
            raise SaysoError("\n".join([*open_questions, "Nothing was changed."]))


def translate(
    folder: Folder,
    data: Data = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the changes, and make none.")] = False,
) -> None:
    """Rewrite schema.json from the catalog, keeping hand edits."""
    from sayso.onboarding.procedures import propose_procedures
    from sayso.server.environment import Environment

    model = Environment().language_model()
    with _updating(folder, data, dry_run) as update:
        update.translate(model)
    for line in propose_procedures(folder, update.schema, model, dry_run):
        typer.echo(line)


@contextmanager
def _updating(folder: Path, data: Path | None, dry_run: bool) -> Iterator["Update"]:
    from sayso.onboarding.update import Update

    if not folder.is_dir():
        raise SaysoError(f"{folder} is not a folder. Make a business with `sayso init`, and name its folder first.")
    gc.disable()  # it makes a great many objects and frees few, and then the process ends
    with _storage(folder.resolve().name, data) as database:
        update = Update(folder, database)
        yield update
        if not dry_run:
            update.save()
    typer.echo(str(update.report) or "Nothing has changed.")
    if dry_run:
        typer.echo("\nThis was a dry run, so nothing was written.")


@contextmanager
def _storage(business: str, data: Path | None) -> Iterator["Database | None"]:
    """The storage that was named, or else the usual one if it has served this business."""
    from sayso.server.environment import Environment
    from sayso.storage.catalog import sequences

    environment = Environment()
    named = bool(data or environment.database_url)
    with ExitStack() as stack:
        served, database = False, None
        if named or DEFAULT_DATA.is_dir():
            database = stack.enter_context(closing(environment.open_database(data or DEFAULT_DATA)))
            with database.reading() as connection:
                served = business in sequences(connection)
        if not served:
            note = (
                "this storage has not served it yet" if named else "give --data to reach a server's edits and bookings"
            )
            typer.echo(f"note: {business}: {note}.", err=True)
        yield database if named or served else None
