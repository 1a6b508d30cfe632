"""`sayso check`."""

import typer

from sayso.cli.arguments import Folder


def check(folder: Folder) -> None:
    """Validate a business's folder."""
    from sayso.runtime.checking import check_folder

    findings = check_folder(folder)
    for warning in findings.warnings:
        typer.echo(f"warning: {warning}", err=True)
    typer.echo(findings.summary)
