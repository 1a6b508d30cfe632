"""Undoes what people do to a table to make it read well: stacking, section headings, totals and ditto blanks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from sayso.onboarding.report import Part, Report, quoted
from sayso.onboarding.spreadsheets.cells import weekdays
from sayso.onboarding.spreadsheets.sheets import LOOKS, Column
from sayso.onboarding.vocabulary import PATTERNS, kind_in, meaning_of
from sayso.tables import Row, Table, table_of

SENTENCE_WORDS, AFTERWORD_WORDS = 7, 4
HOURS_ADVICE = 'Enter it in an "Hours" or "Days off" column and run `sayso import`, or in the console.'


def tidied(table: Table, report: Report) -> Iterator[Table]:
    if table.hidden or not table.rows:
        report.add(Part.LEFT_OUT, "a hidden sheet" if table.hidden else "no rows under the header", table.source)
        return
    for part in _unstacked(_headed(table, report)):
        part = _with_sections(_without_remarks(part, report), report)
        for title in part.titles:
            _leave_out(part, title, "above the header", report)
        if part.rows:
            yield _filled_down(part)


def _headed(table: Table, report: Report) -> Table:
    """A first row that holds a price or a length like those below it is no header."""
    alike = (Column(at, "", [cell, *filter(None, table.column(at)[:20])], 0) for at, cell in enumerate(table.header))
    found = [
        column.meaning if column.meaning and LOOKS.get(column.meaning, bool)(column.sample[0]) else None
        for column in alike
    ]
    if not {"price", "duration", "email", "phone"}.intersection(found):
        return table
    header = [(meaning or ("" if at else "name")).capitalize() for at, meaning in enumerate(found)]
    report.add(Part.ASSUMED, f"there is no header, and the columns are {', '.join(filter(None, header))}", table.source)
    return replace(table, header=header, rows=[Row(table.header_row, table.header), *table.rows])


def _unstacked(table: Table) -> Iterator[Table]:
    """A row of headings after an empty row begins another table."""
    rows = table.rows
    for at, (above, row) in enumerate(pairwise(rows), start=1):
        start = at - 1 if at > 1 and len(above.filled) == 1 and above.number > rows[at - 2].number + 1 else at
        if rows[start].number > rows[start - 1].number + 1 and _is_header(row) and at + 1 < len(rows):
            name = " ".join(rows[start].filled[:1])
            below = table_of(table.file, f"{table.sheet} {name}".strip(), rows[at:])
            yield replace(table, rows=rows[:start])
            yield from _unstacked(below) if below else ()
            return
    yield table


def _is_header(row: Row) -> bool:
    cells = row.filled
    known = [cell for cell in cells if len(cell.split()) < 3 and (meaning_of(cell) or kind_in(cell))]
    plain = not any(character.isdigit() for cell in cells for character in cell)
    return plain and len(known) > max(1, len(cells) / 2) and any(meaning_of(cell) for cell in known)


def _without_remarks(table: Table, report: Report) -> Table:
    kept, afterword = [], _afterword(table)
    for row in table.rows:
        first, alone = row.filled[0], len(row.filled) == 1 and len(table.header) > 1
        if PATTERNS["total"].search(first):
            _leave_out(table, row, "a total", report)
        elif alone and (row.number in afterword or PATTERNS["remark"].search(first) or _words(row) >= SENTENCE_WORDS):
            _leave_out(table, row, "a remark", report)
        else:
            kept.append(row)
    return replace(table, rows=kept)


def _afterword(table: Table) -> set[int]:
    """The lone cells that end a table after an empty row, unless they are short enough to be names in a plain list."""
    found: list[Row] = []
    lone: list[Row] = []
    for row, above in pairwise(reversed(table.rows)):
        if len(row.filled) > 1:
            break
        lone.append(row)
        if row.number > above.number + 1:
            found = lone.copy()
    priced = _is_priced(table) and any(len(row.filled) > 1 for row in table.rows)
    return {row.number for row in found if priced or _words(row) >= AFTERWORD_WORDS}


def _words(row: Row) -> int:
    return len(row.filled[0].split())


def _is_priced(table: Table) -> bool:
    return any(meaning_of(heading) in ("price", "duration") for heading in table.header)


def _leave_out(table: Table, row: Row, what: str, report: Report) -> None:
    text = " ".join(row.filled)
    if what == "a remark" and PATTERNS["about_time"].search(text):
        report.add(Part.NOT_APPLIED, f"{quoted(text)}. {HOURS_ADVICE}", table.source, row.number)
    else:
        report.add(Part.LEFT_OUT, f"{quoted(text)}, {what}", table.source, row.number)


def _with_sections(table: Table, report: Report) -> Table:
    """Rows that hold nothing but a heading become a column."""
    headings = _section_headings(table)
    if not headings:
        return table
    rows = []
    section = table.titles[-1].filled[0] if table.rows[0].number not in headings and table.titles else ""
    for row in table.rows:
        if row.number in headings:
            section = row.filled[0].strip(":-=*— ")
            section = section.title() if section.isupper() and len(section) > 3 else section
            report.add(Part.ASSUMED, f"{quoted(row.filled[0])} heads the rows below it", table.source, row.number)
        else:
            rows.append(Row(row.number, [*row.cells, section]))
    taken = any(meaning_of(heading) == "category" for heading in table.header)
    days = all(weekdays(row.cells[-1]) for row in rows)
    return replace(table, header=[*table.header, "Day" if days else "Part" if taken else "Category"], rows=rows)


def _section_headings(table: Table) -> set[int]:
    """A lone cell may as well be a name with nothing else known, so something must mark it as a heading."""
    full = [row for row in table.rows if len(row.filled) > 1]
    lone = [
        row for row, below in pairwise(table.rows) if len(row.filled) == 1 < len(below.filled) and any(row.cells[:2])
    ]
    if not full or not lone:
        return set()
    if lone[0] is table.rows[0] and (_is_priced(table) or (len(lone) > 1 and min(len(row.filled) for row in full) > 2)):
        return {row.number for row in lone}

    def is_marked(row: Row) -> bool:
        text, at = row.filled[0], row.cells.index(row.filled[0])
        shouted = text.isupper() and len(text) > 3 and not all(other.cells[at].isupper() for other in full[:20])
        own_column = not any(other.cells[at] for other in full[:20])
        return shouted or own_column or text.endswith((":", "--", "==")) or bool(weekdays(text) and len(text) > 5)

    return {row.number for row in lone if is_marked(row)}


def _filled_down(table: Table) -> Table:
    """In the first column of a grouped table, a blank means the same as above."""
    first, meanings = table.column(0), [meaning_of(heading) for heading in table.header]
    pairs = len(meanings) == 2 and all(map(kind_in, table.header))
    grouping = meanings[0] in ("category", "specialty", "days", "date") or "days" in meanings[1:2] or pairs
    named = [cell for cell in first if cell]
    if not grouping or not first[0] or len(named) > len(set(named)):
        return table
    rows: list[Row] = []
    for row in table.rows:
        rows.append(row if row.cells[0] else Row(row.number, [rows[-1].cells[0], *row.cells[1:]]))
    return replace(table, rows=rows)
