"""Reads CSV files and workbooks as people save them. Every cell is text, and every row keeps its number."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from itertools import islice, pairwise, zip_longest
from pathlib import Path
from typing import NamedTuple

from sayso.errors import FileError, Problem

WORKBOOKS = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
DELIMITERS = ",;\t|"
LARGEST_FILE_MB, OPENING_ROWS = 200, 30
_INVISIBLE = dict.fromkeys([*range(9), *range(14, 28), 127, *map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad")])
_FORCED_TEXT = re.compile(r'^="(.*)"$|^\'(?=[\d+=@-])')  # how a spreadsheet is told that 007 is not a number


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it."""
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(slots=True)
class Table:
    file: str
    sheet: str
    header: list[str]
    rows: list[Row]
    """Each as wide as the header, and none empty."""
    titles: list[Row] = field(default_factory=list)
    """What stood above the header."""
    header_row: int = 1
    hidden: bool = False

    @property
    def source(self) -> str:
        return f"{self.file} [{self.sheet}]" if self.sheet else self.file

    def column(self, index: int) -> list[str]:
        return [row.cells[index] for row in self.rows]


def read_tables(path: Path) -> list[Table]:
    """The table of a CSV file, or one for each sheet of a workbook that is not empty."""
    tables = list(_sheets(path) if path.suffix.lower() in WORKBOOKS else _delimited(path))
    if not tables:
        raise unreadable(path, "is empty")
    return tables


def read_text(path: Path) -> str:
    try:
        text = _read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise unreadable(path, 'is not UTF-8 text; save it again as "CSV UTF-8" or as an Excel workbook (.xlsx)')
    return text


def unreadable(path: Path, cause: str, place: str = "") -> FileError:
    return FileError([Problem(path.name, place, cause)])


def _read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST_FILE_MB * 1_000_000:
            raise unreadable(path, f"is over {LARGEST_FILE_MB} MB; split it")
        return path.read_bytes()
    except OSError as error:
        raise FileError([Problem(str(path), "", f"cannot be read: {error.strerror}")]) from None


def _delimited(path: Path) -> Iterator[Table]:
    text = read_text(path)
    delimiter = max(DELIMITERS, key=lambda candidate: _regularity(text[:50_000], candidate))
    rows: list[Row] = []
    try:
        for cells in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True):
            rows.append(Row(len(rows) + 1, list(map(tidy, cells))))
    except csv.Error as error:
        raise unreadable(path, f"a quotation mark is out of place ({error})", f"row {len(rows) + 1}") from None
    if table := table_of(path.name, "", rows):
        width = len(rows[table.header_row - 1].cells)
        if spilt := next((row for row in table.rows if any(row.cells[width:])), None):
            cause = f'has more cells than the header; put quotation marks round a cell that holds "{delimiter}"'
            raise unreadable(path, cause, f"row {spilt.number}")
        yield table


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the opening rows this delimiter cuts to one width, and that width."""
    widths: list[int] = []
    with suppress(csv.Error):
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        widths += map(len, islice(filter(None, rows), OPENING_ROWS))
    return max(((count, width) for width, count in Counter(widths).items() if width > 1), default=(0, 0))


def _sheets(path: Path) -> Iterator[Table]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    has_merges = path.suffix.lower() != ".ods"
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(_read_bytes(path)))
        for about in book.sheets_metadata:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merges)
            cells = sheet.to_python(skip_empty_area=False)
            if has_merges:
                for (top, left), (bottom, _) in sheet.merged_cell_ranges:  # a cell merged downwards speaks for each row
                    for covered in cells[top + 1 : bottom + 1]:
                        covered[left : left + 1] = cells[top][left : left + 1]
            rows = [Row(number, list(map(_shown, row))) for number, row in enumerate(cells, start=1)]
            if table := table_of(path.name, about.name, rows):
                table.hidden = about.visible != SheetVisibleEnum.Visible
                yield table
    except CalamineError as error:
        raise unreadable(path, f"cannot be opened as a workbook ({error}); save it again, with no password") from None


def _shown(cell: object) -> str:
    match cell:
        case float():
            return f"{cell:.15g}"
        case datetime():
            return cell.date().isoformat() if cell.time() == time() else cell.isoformat(" ", "minutes")
        case time():
            return cell.isoformat("minutes")
        case timedelta():
            return "{}:{:02}".format(*divmod(round(cell.total_seconds() / 60), 60))
        case _:
            return tidy(str(cell))


def tidy(cell: str) -> str:
    """Without stray spaces and invisible marks. Line breaks stay, since they divide lists."""
    if not cell.isascii() or not cell.isprintable():
        lines = unicodedata.normalize("NFC", cell).translate(_INVISIBLE).splitlines()
        cell = "\n".join(" ".join(line.split()) for line in lines)
    elif "  " in cell:
        cell = " ".join(cell.split())
    cell = cell.strip()
    return _FORCED_TEXT.sub(r"\1", cell) if cell.startswith(("=", "'")) else cell


def table_of(file: str, sheet: str, rows: list[Row]) -> Table | None:
    """Finds the header, and leaves out empty rows, empty columns and repeats of the header."""
    rows = [row for row in rows if any(row.cells) and not row.cells[0].startswith("```")]
    if not rows:
        return None
    at = _header_position(rows[:OPENING_ROWS])
    titles, (number, header), body = rows[:at], rows[at], rows[at + 1 :]
    if body and _continues(header, body[0].cells):
        header = [lower or upper for upper, lower in zip_longest(header, body.pop(0).cells, fillvalue="")]
    width = max(len(row.cells) for row in rows[at:])
    header, *padded = (cells + [""] * (width - len(cells)) for cells in (header, *(row.cells for row in body)))
    used = [index for index in range(width) if header[index] or any(cells[index] for cells in padded)]
    kept = [
        Row(row.number, cells if len(used) == width else [cells[index] for index in used])
        for row, cells in zip(body, padded, strict=True)
        if cells != header
    ]
    return Table(file, sheet, [" ".join(header[index].split()) for index in used], kept, titles, number)


def _header_position(rows: list[Row]) -> int:
    widest = max(len(row.filled) for row in rows)
    for position, (row, below) in enumerate(pairwise(rows)):
        filled = row.filled
        apart = below.number > row.number + 1 and len(below.filled) > len(filled)
        caption = filled[0].endswith(":") or filled[0].startswith("#") or any(cell[0].isdigit() for cell in filled)
        if len(filled) == widest or (len(filled) > 1 and _continues(row.cells, below.cells)):
            return position
        corner = len(filled) == widest - 1 and not row.cells[0]
        if len(filled) > max(1, widest / 2) and (corner or not (apart or caption)):
            return position
    return len(rows) - 1


def _continues(upper: list[str], lower: list[str]) -> bool:
    """Whether the lower row holds the headings under a heading that spans several columns."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    start = next(index for index, pair in enumerate(pairs) if any(pair))
    under_a_span = [below for above, below in pairs[start:] if below and not above]
    spans = sum(map(bool, upper)) > 1 and pairs[start][0] and pairs[start][1] in ("", pairs[start][0])
    return bool(spans and under_a_span) and all(len(cell) > 1 and not cell[0].isdigit() for cell in under_a_span)
