"""Sorts the files that an owner gives into tables, catalog events, FHIR resources and calendars."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sayso.catalog.events import Event, parse_lines
from sayso.errors import FileError, Problem, SaysoError
from sayso.onboarding.report import Part, Report
from sayso.onboarding.spreadsheets.layout import tidied
from sayso.onboarding.spreadsheets.source import Source
from sayso.providers.fhir.mapping import DIMENSIONS, Directory, catalog_events
from sayso.tables import Row, Table, read_tables, read_text, tidy, unreadable

JSON, CALENDARS = (".json", ".jsonl", ".ndjson"), (".ics", ".ical")
DOCUMENTS = (".pdf", ".doc", ".docx", ".numbers", ".pages", ".png", ".jpg", ".jpeg", ".zip")
Record = dict[str, Any]


@dataclass(slots=True)
class Files:
    tables: list[Table] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    """Given as events, with versions of their own."""
    directory: dict[str, Source] = field(default_factory=dict)
    """What FHIR resources say, under the names of their files."""
    directory_files: list[str] = field(default_factory=list)
    calendars: list[Path] = field(default_factory=list)


def read_files(paths: Iterable[Path], report: Report) -> Files:
    """The order in which files are given makes no difference."""
    files = Files()
    resources: list[Record] = []
    paths = sorted({path.resolve() for path in paths}, key=lambda path: path.name)
    if repeated := [name for name, count in Counter(path.name for path in paths).items() if count > 1]:
        raise SaysoError(f"Two files are named {repeated[0]}; rename one.")
    for path in paths:
        if path.suffix.lower() in DOCUMENTS:
            raise unreadable(path, 'is not a table; save it as "CSV UTF-8" or as an Excel workbook (.xlsx)')
        if path.suffix.lower() in CALENDARS:
            files.calendars.append(path)
        elif path.suffix.lower() in JSON:
            resources += _sort_json(path, files)
        else:
            files.tables += read_tables(path)
    if resources:
        names = ", ".join(files.directory_files)
        events = _directory(resources, names, report)
        facts = {event.subject: event.fields for event in events if event.fields is not None}
        files.directory[names] = Source(facts, defines=sorted({m[0][0] for relation, m in facts if not relation}))
    files.tables = [part for table in files.tables for part in tidied(table, report)]
    return files


def _sort_json(path: Path, files: Files) -> list[Record]:
    """Returns the FHIR resources, which refer to each other across files."""
    text = read_text(path)
    try:
        items, by_line = _json_items(path, text)
        if not all(isinstance(item, dict) for item in items):
            items = [item if isinstance(item, dict) else {"name": item} for item in items]
        if any("resourceType" in item for item in items):
            files.directory_files.append(path.name)
            return items
        if any(item.get("op") in ("upsert", "delete") for item in items):
            files.events += parse_lines(text.split("\n") if by_line else map(json.dumps, items), path.name)
        elif len(items) == 1 and not by_line and text.lstrip().startswith("{"):
            files.tables += _document_tables(path, items[0])
        else:
            files.tables += _record_tables(path.name, "", items)
    except RecursionError:
        raise unreadable(path, "is nested too deeply") from None
    return []


def _json_items(path: Path, text: str) -> tuple[list[Any], bool]:
    try:
        whole = json.loads(text)
        return whole if isinstance(whole, list) else [whole], False
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise unreadable(path, f"is not JSON: {error.msg}", f"line {error.lineno}") from None
    items = []
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            items += [json.loads(line)] if line.strip() else []
        except json.JSONDecodeError as error:
            raise unreadable(path, f"is not JSON: {error.msg}", f"line {number}") from None
    return items, True


def _document_tables(path: Path, document: Record) -> list[Table]:
    """Each list of records in it, or each object whose keys are the ids of records, is a table."""
    tables: list[Table] = []
    for key, value in document.items():
        if isinstance(value, dict) and value and all(isinstance(item, dict) for item in value.values()):
            value = [{"id" if "name" in item else "name": id} | item for id, item in value.items()]
        if isinstance(value, list) and value:
            records = [item if isinstance(item, dict) else {"name": item} for item in value]
            tables += _record_tables(path.name, key, records)
        elif isinstance(value, dict) and any(isinstance(item, list) for item in value.values()):
            tables += _document_tables(path, value)
    return tables


def _record_tables(file: str, sheet: str, records: list[Record]) -> Iterator[Table]:
    """Records nested in these make a table of their own, with a column that names their parent."""
    flat = [dict(_flattened(record)) for record in records]
    header = list(dict.fromkeys(key for record in flat for key in record))
    rows = [Row(number, [record.get(key, "") for key in header]) for number, record in enumerate(flat, start=1)]
    yield Table(file, sheet, header, [row for row in rows if any(row.cells)], header_row=0)
    nested: dict[str, list[Record]] = {}
    for record in records:
        parent = {sheet or Path(file).stem: record.get("name") or record.get("id")}
        for key, value in record.items():
            if _is_table(value):
                nested.setdefault(key, []).extend(child | parent for child in value)
    for key, children in nested.items():
        yield from _record_tables(file, key, children)


def _is_table(value: Any) -> bool:
    return (
        bool(value)
        and isinstance(value, list)
        and all(isinstance(v, dict) and v.keys() - {"id", "name"} for v in value)
    )


def _flattened(record: Record) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict) and not value.keys() & {"id", "name"}:
            yield from (
                (inner if key.endswith("ours") else f"{key} {inner}", cell) for inner, cell in _flattened(value)
            )
        elif not _is_table(value):
            yield key, _cell(value)


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(_cell, value))
    if isinstance(value, dict):
        return _cell(value.get("name") or value.get("id"))
    return "" if value is None else tidy(str(value).replace("\0", "").encode(errors="replace").decode())


def _directory(resources: list[Record], source: str, report: Report) -> list[Event]:
    try:
        events = catalog_events(resources)
        types = Counter(resource["resourceType"] for resource in Directory(resources).resources.values())
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise FileError([Problem(source, "", f"is not valid FHIR R4 ({error})")]) from None
    for kind, count in types.items():
        if kind not in (*DIMENSIONS, "PractitionerRole", "Schedule"):
            report.add(Part.LEFT_OUT, f"{count:,} of type {kind}, which is not part of a directory", source)
    if inactive := [event.describe() for event in events if event.fields is None]:
        report.add(Part.LEFT_OUT, f"inactive: {', '.join(inactive)}", source)
    return events
