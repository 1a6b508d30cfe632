"""`sayso test`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from sayso.cli.arguments import Folder
from sayso.errors import SaysoError


class Live(StrEnum):
    none = "none"
    reads = "reads"
    all = "all"


def test(
    folder: Folder,
    only: Annotated[str, typer.Option("--only", "-k", help="Run the scripts whose file or name holds this.")] = "",
    generate: Annotated[
        bool, typer.Option("--generate", help="Generate conversations in place of the scripts.")
    ] = False,
    repeat: Annotated[int, typer.Option(min=1, max=100, help="Run each this often, and report pass^k.")] = 1,
    live: Annotated[Live, typer.Option(help="Which calls may reach the business's own system.")] = Live.none,
    junit: Annotated[Path | None, typer.Option(help="Write JUnit XML here.")] = None,
    json: Annotated[Path | None, typer.Option(help="Write the run as JSON here.")] = None,
    compare: Annotated[Path | None, typer.Option(help="The JSON of an earlier run.")] = None,
) -> None:
    """Run a business's scripted conversations or, if it has none, generated ones."""
    from sayso.business.folder import load_business
    from sayso.evaluation import reports
    from sayso.evaluation.generating import generated
    from sayso.evaluation.loading import load_scripts
    from sayso.evaluation.running import run_script
    from sayso.evaluation.stage import Theatre
    from sayso.evaluation.verdicts import Run, read_run
    from sayso.server.environment import Environment

    business, earlier = load_business(folder), read_run(compare) if compare else None
    scripts = [] if generate else load_scripts(business)
    chosen = [script for script in scripts if only.casefold() in script.id.casefold()]
    if only and not chosen:
        raise SaysoError(f'No script\'s file or name holds "{only}".')
    environment = Environment()
    run = Run(business=business.id, model=environment.model, verdicts=[])
    if not scripts:
        run.notes.append("These conversations were generated from the schema and the catalog.")
    with Theatre(business, live.value, environment.understanding) as theatre:
        scripted = (run_script(theatre, script, repeat) for script in chosen)
        for verdict in scripted if scripts else generated(theatre, repeat, run.notes):
            run.verdicts.append(verdict)
            if verdict.failure:
                typer.echo(reports.failure_report(verdict, verdict.failure))
    typer.echo("\n".join(reports.closing_lines(run, earlier)))
    for path, content in ((junit, reports.junit(run)), (json, run.model_dump_json(indent=2).encode())):
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    raise typer.Exit(1 if run.failed else 0)
