"""`sayso copy`."""

from pathlib import Path
from typing import Annotated

import typer

from sayso.cli.onboarding import Folder


def copy(
    example: Annotated[str, typer.Argument(metavar="example:NAME", help="The packaged example to start from.")],
    folder: Folder,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Tables of your staff, places and services.")],
    timezone: Annotated[str, typer.Option(help="Such as Europe/London.")],
    name: Annotated[str | None, typer.Option(help="Default: the folder's name.")] = None,
    locale: Annotated[str | None, typer.Option(help="Such as en-GB. Default: that of the zone's country.")] = None,
) -> None:
    """Make your own copy of an example, with your staff and none of its sample records."""
    from sayso.business.folder import load_business
    from sayso.onboarding.copying import copy_business

    typer.echo(copy_business(load_business(example).folder, folder, files, timezone, name, locale))
    typer.echo(f"\nWrote {folder}. Check the above, then try it: sayso chat {folder}")
