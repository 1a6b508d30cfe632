"""`sayso init`, `sayso import` and `sayso translate`."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sayso.errors import SaysoError

if TYPE_CHECKING:
    from sayso.onboarding.update import Update

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The business's folder.")]
Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="CSV files, workbooks, JSON, FHIR or iCalendar.")]
Data = Annotated[Path | None, typer.Option(help="Where the server keeps its data.")]


def init(
    folder: Folder,
    files: Files,
    timezone: Annotated[str, typer.Option(help="Such as Europe/London.")],
    name: Annotated[str | None, typer.Option(help="Default: the folder's name.")] = None,
    locale: Annotated[str | None, typer.Option(help="Such as en-GB. Default: that of the zone's country.")] = None,
) -> None:
    """Make a working business folder out of its own files."""
    from sayso.onboarding.create import create_business

    typer.echo(create_business(folder, files, timezone, name, locale))
    typer.echo(f"\nWrote {folder}. Check the above, then try it: sayso chat {folder}")


def import_files(
    folder: Folder,
    files: Files,
    data: Data = None,
    into: Annotated[str | None, typer.Option(help="Add the rows to this dimension, by its declared fields.")] = None,
    renamed: Annotated[list[str] | None, typer.Option(metavar="OLD=NEW", help="This row was renamed.")] = None,
    left: Annotated[list[str] | None, typer.Option(metavar="OLD", help="This row left, and was not renamed.")] = None,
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
        update.bring_in(files, Owner(is_same, said), into)
        if open_questions:
            raise SaysoError("\n".join([*open_questions, "Nothing was changed."]))


def translate(
    folder: Folder,
    data: Data = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the changes, and make none.")] = False,
) -> None:
    """Rewrite schema.json from the catalog, keeping hand edits."""
    with _updating(folder, data, dry_run) as update:
        update.translate(None)


@contextmanager
def _updating(folder: Path, data: Path | None, dry_run: bool) -> Iterator["Update"]:
    from sayso.onboarding.update import Update
    from sayso.storage.database import Database

    database = Database.open(data) if data else None
    update = Update(folder, database)
    yield update
    if not dry_run:
        update.save()
    typer.echo(update.report)
