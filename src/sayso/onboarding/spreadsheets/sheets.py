"""Works out what a table's rows are about."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sayso.matching.people.columns import by_heading
from sayso.matching.words import TITLES, spaced, words
from sayso.onboarding.spreadsheets.cells import is_hours, tick, weekdays
from sayso.onboarding.vocabulary import PATTERNS, Kind, kind_by_fields, kind_in, meaning_of, noun_in, own_noun
from sayso.tables import Row, Table

SAMPLE = 60
DATE = re.compile(r"\d{4}-\d\d-\d\d|\b\d\d?[/.-]\d\d?[/.-]\d{2,4}\b|\b\d\d?\w{0,2} [A-Za-z]{3}|[A-Za-z]{3}\.? \d\d?\b")
ISO_OR_NUMERIC_DATE = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?|\b\d\d?[/.-]\d\d?[/.-]\d{2,4}\b")
SCHEDULE = frozenset({"opens", "closes", "hours", "days", "weekday", "closed", "date"})
LOOKS: dict[str, Callable[[str], object]] = {
    "price": re.compile(r"(from )?([$£€] ?[\d.,]+\+?|[\d.,]+ ?€)", re.IGNORECASE).fullmatch,
    "duration": re.compile(r"([\d.,]+ ?(h|hrs?|hours?|mins?|minutes)\b ?)+\d*", re.IGNORECASE).fullmatch,
    "email": re.compile(r"\S+@\S+").fullmatch,
    "phone": re.compile(r"\+?(\d[ ()-]{0,2}|\(){9,16}").fullmatch,
    "hours": lambda cell: re.search(r"[a-z]{3}.*\d", cell.lower()) and not DATE.fullmatch(cell) and is_hours(cell),
}
"""What a column holds, by its cells, when its heading does not say."""
_NAMING = {"name": 4, None: 2, "description": 1, "role": 1, "specialty": 1, "category": 1, "city": 1}


@dataclass(frozen=True)
class Column:
    at: int
    heading: str
    sample: list[str]
    """Some of its different values."""
    variety: int

    def mostly(self, test: Callable[[str], object], share: float = 0.6) -> bool:
        return bool(self.sample) and sum(bool(test(cell)) for cell in self.sample) >= share * len(self.sample)

    @cached_property
    def meaning(self) -> str | None:
        if weekdays(self.heading) and len(self.heading) > 1:
            return "weekday"
        meaning = meaning_of(self.heading)
        if meaning == "role" and self.mostly(lambda cell: TITLES.issuperset(words(cell))):
            return "honorific"
        if meaning in (None, "hours", "date") and self.mostly(weekdays, 0.9):
            return "days"
        if meaning is None:
            return next((meaning for meaning, test in LOOKS.items() if self.mostly(test, 0.8)), None)
        return meaning

    @cached_property
    def kind(self) -> Kind | None:
        return kind_in(self.heading)

    @cached_property
    def is_ticks(self) -> bool:
        return all(tick(cell) is not None for cell in self.sample)

    @cached_property
    def is_wordy(self) -> bool:
        return not self.is_ticks and self.mostly(lambda cell: re.search(r"[^\W\d]{2}", cell) and not is_hours(cell))


class Sheet:
    def __init__(self, table: Table) -> None:
        self.table, self.source = table, table.source
        distinct = ([cell for cell in dict.fromkeys(table.column(at)) if cell] for at in range(len(table.header)))
        self.columns = [
            Column(at, table.header[at], cells[:: len(cells) // SAMPLE + 1], len(cells))
            for at, cells in enumerate(distinct)
        ]
        self.meanings = {column.meaning for column in self.columns}
        titles = [" ".join(title.filled) for title in table.titles[-1:]]
        self.titles = [table.sheet, Path(table.file).stem, *titles] if table.sheet else [Path(table.file).stem, *titles]
        self.titled = next(filter(None, map(noun_in, self.titles)), None)

    def column(self, meaning: str) -> Column | None:
        return next((column for column in self.columns if column.meaning == meaning), None)

    @cached_property
    def is_absences(self) -> bool:
        dated = any(column.meaning in SCHEDULE and column.mostly(DATE.search) for column in self.columns)
        return dated and bool(PATTERNS["absence"].search(spaced(self.titles[0])))

    @cached_property
    def is_bookings(self) -> bool:
        when = [column for column in self.columns if column.meaning in ("date", "opens", "hours", "days")]
        dated = any(column.mostly(ISO_OR_NUMERIC_DATE.search) for column in when) or any(
            column.meaning == "date" and column.mostly(DATE.search) for column in when
        )
        timed = any(column.mostly(re.compile(r"\d:\d\d|\d ?[ap]\.?m|^\d\d?\.\d\d$", re.I).search) for column in when)
        return dated and timed and not self.is_absences

    @cached_property
    def is_customers(self) -> bool:
        """A list of people with birth dates, and nothing to say that they are staff, is taken for one of customers."""
        if not self.naming or self.meanings & {"role", "price", "duration", "hours", "weekday"}:
            return False
        born = any(by_heading(column.heading) == "birth" for column in self.columns)
        works = self.titled or any(column.kind in ("service", "staff") for column in self.columns)
        return self.noun[0] == "customers" or (born and not works)

    @cached_property
    def naming(self) -> list[Column]:
        """The column that names each row's subject, or the columns of the parts of a person's name."""
        given, family = self.column("given"), self.column("family")
        whole = max(self.columns, key=self._claim_to_name)
        if given or family:
            plain = whole if whole.meaning == "name" and not whole.kind and not (given and family) else None
            return [column for column in (self.column("honorific"), given or plain, family or plain) if column]
        if self.titled and self.titled[0] == "staff" and whole.kind == "service" and self.meanings & {"role", "mobile"}:
            return []
        if self._claim_to_name(whole)[0]:
            return [whole]
        return [column for column in self.columns if column.meaning in ("id", None) and column.kind][:1]

    def _claim_to_name(self, column: Column) -> tuple[int, bool, int]:
        claim = _NAMING.get(column.meaning, 0) if column.is_wordy or (column.meaning == "name" and column.sample) else 0
        if self.is_absences and not column.kind and column.meaning != "name":
            claim = 0
        elif claim and self.titled and column.kind == self.titled[0] and column.meaning in ("name", None, "specialty"):
            claim = 5
        elif claim > 1 and column.kind:
            fitting = column.kind == kind_by_fields(self.meanings)
            claim = 2 + (fitting or (column.meaning == "name" and not self.titled))
        elif claim and column.heading.lower() == "title" and not self.meanings & {"name", "mobile"} and column.at < 2:
            claim = 4
        return claim, claim == 5 and column.variety > len(self.table.rows) * 0.8, -column.at

    def name(self, row: Row) -> str:
        return " ".join(word for column in self.naming for word in row.cells[column.at].split())

    @cached_property
    def noun(self) -> tuple[Kind, str]:
        """The kind of the rows' subject, and the business's word for it."""
        heading = self.naming[0].heading if self.naming and self.naming[0].meaning in ("name", "id", None) else ""
        heading = "" if len(self.naming) > 1 else re.split(r" ?[/\\] ?", heading)[0]
        shape = kind_by_fields(self.meanings)
        own = own_noun(heading)
        is_own = own and shape != "other" and not (self.titled and meaning_of(heading) == "name")
        named = noun_in(heading) or (None if is_own else self.titled)
        kind, noun = named or (shape, own or (own_noun(self.titles[0]) if shape == "other" else ""))
        # A file is often named for the business, and a list of visits with lengths is a list of services.
        if (
            kind == "bookings"
            or (kind == "trait" and "duration" in self.meanings)
            or (kind == "location" and shape in ("staff", "service") and not noun_in(heading))
        ):
            return ("service", "service") if shape != "staff" else ("staff", "staff")
        works = any(
            c.meaning in ("days", "weekday") or c.kind == "service" or c.is_ticks for c in self.columns if c.sample
        )
        if kind == "other" and works and not own:
            return "staff", "staff"
        if self.titled and noun == kind == self.titled[0]:
            noun = self.titled[1]
        return kind, noun or ("option" if kind == "other" else kind)

    @cached_property
    def code(self) -> Column | None:
        """The column of the rows' own ids."""
        own = (c for c in self.columns if c.meaning == "id" and c.kind in (None, self.noun[0]) and c not in self.naming)
        return next(own, None)

    @cached_property
    def repeats(self) -> bool:
        names = [name for row in self.table.rows if (name := self.name(row))]
        return len(set(names)) < len(names)

    @cached_property
    def substance(self) -> int:
        """How much it says of its subjects themselves, as against their links and times."""
        return sum(
            column.meaning not in SCHEDULE - {"hours"} | {None, "notes"} and column.kind in (None, self.noun[0])
            for column in self.columns
            if column not in self.naming
        )


def by_subject(table: Table) -> Sheet:
    """A table with a row for each day and a column for each subject is turned round."""
    sheet = Sheet(table)
    days, *others = sheet.columns
    if (
        days.meaning != "days"
        or days.variety < len(table.rows)
        or not others
        or any(c.meaning or c.kind for c in others)
    ):
        return sheet
    rows = [Row(table.header_row, [column.heading, *table.column(column.at)]) for column in others]
    return Sheet(Table(table.file, table.sheet, ["Name", *table.column(0)], rows, table.titles))


def unpivoted(sheet: Sheet, is_listed: Callable[[str], bool]) -> Sheet:
    """Columns headed by things, each with a list of other things below it, become a table of pairs."""
    table, columns = sheet.table, sheet.columns
    if len(columns) < 2 or not all(is_listed(column.heading) for column in columns) or not columns[1].is_wordy:
        return sheet
    pairs = ((row.number, column.heading, row.cells[column.at]) for row in table.rows for column in columns)
    rows = [Row(number, [heading, cell]) for number, heading, cell in pairs if cell]
    return Sheet(Table(table.file, table.sheet, ["Name", "Listed"], rows))
