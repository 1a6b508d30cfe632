"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_DATA = Path(".sayso")
DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000
Folder = Annotated[str, typer.Argument(metavar="DIR", help="A business's folder, or example:NAME.")]
Data = Annotated[Path, typer.Option(help="Where the server keeps its data.")]
Host = Annotated[str, typer.Option(help="0.0.0.0 serves other machines too.")]
Port = Annotated[int, typer.Option(min=0, max=65535)]
