"""`sayso duplicates`."""

import csv
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from sayso.errors import FileError, Problem
from sayso.matching.words import spaced
from sayso.tables import Table, read_tables

_FORMULA = re.compile(r"[=@]|[+-](?![\d ]+$)")


def duplicates(
    file: Annotated[Path, typer.Argument(help="A CSV file or workbook with one person a row.")],
    id_column: Annotated[str, typer.Option("--id", help="The heading of the column that tells the rows apart.")],
) -> None:
    """Print likely duplicate people in a table as CSV: id_a,id_b,score."""
    from sayso.matching.people.columns import roles_of
    from sayso.matching.people.index import PeopleIndex

    table, at = _table_with(file, id_column)
    ids = _ids(table, at)
    columns = {heading: table.column(index) for index, heading in enumerate(table.header) if index != at}
    roles = roles_of(columns)
    if table.rows and not {"given", "family", "name"} & set(roles.values()):
        raise FileError([Problem(table.source, "", 'has no column of names; head it "Name"')])
    people = PeopleIndex(roles)
    for id, row in zip(ids, table.rows, strict=True):
        people.put(id, dict(zip(table.header, row.cells, strict=True)))
    pairs = people.pairs()
    output = csv.writer(sys.stdout, lineterminator="\n")
    output.writerow(["id_a", "id_b", "score"])
    output.writerows([_as_text(a), _as_text(b), f"{score:.3f}"] for a, b, score in pairs)
    used = ", ".join(f"{heading} ({role})" for heading, role in roles.items())
    typer.echo(f"People: {len(ids):,}. Likely pairs: {len(pairs):,}. Compared: {used}.", err=True)


def _table_with(file: Path, heading: str) -> tuple[Table, int]:
    tables = read_tables(file)
    found = [(t, at) for t in tables for at, other in enumerate(t.header) if other == heading] or [
        (t, at) for t in tables for at, other in enumerate(t.header) if spaced(other) == spaced(heading)
    ]
    if not found:
        cause = f'has no column "{heading}"; its columns are {", ".join(tables[0].header)}'
        raise FileError([Problem(file.name, "", cause)])
    if len(found) > 1:
        cause = f'has more than one column "{heading}", in {" and ".join(t.source for t, _ in found)}; keep one'
        raise FileError([Problem(file.name, "", cause)])
    return found[0]


def _ids(table: Table, at: int) -> list[str]:
    rows: dict[str, int] = {}
    for number, cells in table.rows:
        id = cells[at]
        if not id or rows.setdefault(id, number) != number:
            cause = f'"{id}" is also the id of row {rows[id]}' if id else f'"{table.header[at]}" is empty'
            raise FileError([Problem(table.source, f"row {number}", f"{cause}; each row needs an id of its own")])
    return list(rows)


def _as_text(id: str) -> str:
    """So that a spreadsheet does not run it."""
    return f"'{id}" if _FORMULA.match(id) else id
