"""A table's rows as entities of one declared dimension, such as the people on a business's books."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, date, datetime
from hashlib import blake2b

import phonenumbers

from sayso.catalog.entity import Entity
from sayso.catalog.events import Fields, canonical
from sayso.catalog.index import Catalog
from sayso.errors import FileError, Problem
from sayso.matching.people.columns import by_heading, roles_of
from sayso.matching.words import spaced
from sayso.onboarding.report import Part, Report, quoted
from sayso.onboarding.spreadsheets.cells import Custom, number, tick
from sayso.onboarding.spreadsheets.dates import DateReader
from sayso.onboarding.spreadsheets.groups import name_key
from sayso.onboarding.spreadsheets.sheets import Column, Sheet
from sayso.onboarding.vocabulary import CELLS, label_of, meaning_of, noun_in, own_noun
from sayso.schema.models import Dimension, Field, Schema
from sayso.tables import Row


def dimension_for(sheet: Sheet, schema: Schema) -> Dimension | None:
    """The dimension with scopes that a table is of: by its name, or because it may list people and not staff."""
    scoped = [dimension for dimension in schema.dimensions if dimension.scopes]
    said = {label_of(own_noun(text)) for text in (*sheet.titles, *(c.heading for c in sheet.naming)) if own_noun(text)}
    said |= {sheet.noun[1]}
    named = [d for d in scoped if said & set(map(label_of, (d.id, d.title, *d.aliases)))]
    of_people = [d for d in scoped if (noun_in(d.id) or ("",))[0] == "customers"]
    unmarked = not sheet.titled and not sheet.meanings & {"role", "price", "duration", "hours", "weekday", "days"}
    personal = sheet.is_customers or (unmarked and sheet.naming and not any(column.kind for column in sheet.naming))
    return next(iter(named or (of_people if personal else ())), None)


class Records:
    """Adds and updates; it deletes nobody, and an empty cell erases nothing.

    A row is an existing entity if it has its id or, in a table with no ids, its name and the same dates.
    """

    def __init__(self, sheet: Sheet, dimension: Dimension, catalog: Catalog, custom: Custom, report: Report) -> None:
        self._sheet, self._dimension, self._catalog = sheet, dimension, catalog
        self._custom, self._report = custom, report
        if not sheet.naming:
            raise FileError([Problem(sheet.source, "", 'has no column of names; head it "Name"')])
        self._columns = _fields_by_column(sheet, dimension)
        self._dates = {
            c.at: DateReader(custom.locale, sheet.table.column(c.at)) for c, f in self._columns if f.type == "date"
        }
        dated = [field.key for _, field in self._columns if field.type == "date"]
        self._telling = dated[:1] or [field.key for _, field in self._columns if field.type in ("phone", "email")][:1]
        used = {column.at for column, _ in self._columns} | {
            column.at for column in (*sheet.naming, sheet.code) if column
        }
        for column in sheet.columns:
            if column.at not in used:
                report.add(
                    Part.LEFT_OUT, f"{quoted(column.heading)}: a {dimension.title} has no such field", sheet.source
                )
            elif column.at in self._dates and self._dates[column.at].is_assumed:
                order = "day" if self._dates[column.at].day_first else "month"
                report.add(Part.ASSUMED, f"the {order} comes first under {quoted(column.heading)}", sheet.source)

    def entities(self) -> list[Entity]:
        """Those that are new or changed."""
        held = self._catalog.entities(self._dimension.id)
        known = {self._identity(entity.fields): id for id, entity in held.items()}
        rows: dict[str, int] = {}
        found, counts = [], Counter[str]()
        for row in self._sheet.table.rows:
            fields = self._fields(row)
            code = row.cells[self._sheet.code.at][:100].replace("\n", " ") if self._sheet.code else ""
            identity = self._identity(fields)
            id = (self._coded(code) or code) if code else known.get(identity)
            id = id or blake2b(identity.encode(), digest_size=6).hexdigest()
            if fault := self._fault(fields, held.get(id), rows.get(id)):
                self._report.add(Part.LEFT_OUT, fault, self._sheet.source, row.number)
                continue
            rows[id], before = row.number, held[id].fields if id in held else {}
            counts["new" if not before else "unchanged" if before | fields == before else "updated"] += 1
            if before | fields != before:
                found.append(Entity(self._dimension.id, id, before | fields))
        told = ", ".join(f"{count:,} {what}" for what, count in counts.items())
        self._report.add(Part.CHANGED if found else Part.FOUND, f"{self._dimension.title}: {told}", self._sheet.source)
        return found

    def _coded(self, code: str) -> str | None:
        """Whose declared field holds this id."""
        keys = (field.key for column, field in self._columns if column is self._sheet.code)
        holders = (self._catalog.holders(self._dimension.id, key).get(code) for key in keys)
        return next((min(ids) for ids in holders if ids), None)

    def _identity(self, fields: Fields) -> str:
        return canonical([name_key(str(fields.get("name"))), *map(fields.get, self._telling)])

    def _fault(self, fields: Fields, held: Entity | None, earlier: int | None) -> str:
        if not fields["name"]:
            return "it has no name"
        if earlier:
            return f"it is the same {self._dimension.title} as in row {earlier}"
        renamed = held and name_key(held.name) != name_key(fields["name"])
        if held and renamed and not any(key in fields and fields[key] == held.fields.get(key) for key in self._telling):
            return f"its id belongs to another {self._dimension.title}" if self._dimension.scopes else ""
        return ""

    def _fields(self, row: Row) -> Fields:
        fields: Fields = {"name": self._sheet.name(row)[:200]}
        for column, field in self._columns:
            if (cell := row.cells[column.at]) and cell.lower() not in CELLS["nothing"]:
                try:
                    fields[field.key] = self._value(cell, column, field)
                except ValueError as error:
                    said = f"{column.heading} {quoted(cell)} {str(error).removeprefix(quoted(cell)).strip()}"
                    self._report.add(Part.UNMATCHED, said, self._sheet.source, row.number)
        return fields

    def _value(self, cell: str, column: Column, field: Field) -> object:
        if field.type == "date":
            return _in_the_past(self._dates[column.at].moment(cell).date(), cell, column).isoformat()
        if field.type == "phone":
            return e164(cell, self._custom.locale)
        if field.type in ("integer", "number"):
            return number(cell.strip("$£€ "), self._custom)
        if field.type == "boolean":
            return _one([] if tick(cell) is None else [tick(cell)], "is neither yes nor no")
        if field.target:
            ids = (
                [cell] if self._catalog.get(field.target, cell) else self._catalog.names(field.target).find(cell).whole
            )
            return _one(list(ids), f"names no one {label_of(field.target)}")
        if field.values:
            spelt = [v for v in field.values if cell.lower() in map(str.lower, (v, *field.aliases.get(v, ())))]
            initial = [value for value in field.values if value.lower().startswith(cell.lower())]
            return _one(spelt or initial, f"is not one of {', '.join(field.values)}")
        if len(cell) > field.max_length:
            raise ValueError(f"is over {field.max_length:,} characters long")
        return cell


def _one(found: Sequence[object], fault: str) -> object:
    if len(found) != 1:
        raise ValueError(fault)
    return found[0]


def _in_the_past(day: date, cell: str, column: Column) -> date:
    """A year of birth with two digits is the latest that has come."""
    unborn = str(day.year) not in cell and day > datetime.now(UTC).date()
    return day.replace(year=day.year - 100) if unborn and by_heading(column.heading) == "birth" else day


def e164(cell: str, locale: str) -> str:
    try:
        found = phonenumbers.parse(cell, locale.rpartition("-")[2].upper())
        if phonenumbers.is_possible_number(found):
            return phonenumbers.format_number(found, phonenumbers.PhoneNumberFormat.E164)
    except phonenumbers.NumberParseException:
        pass
    raise ValueError("is not a phone number")


def _fields_by_column(sheet: Sheet, dimension: Dimension) -> list[tuple[Column, Field]]:
    """A column fills the field of its name or, failing that, of its meaning."""
    fields = [field for field in dimension.fields if field.key != "name"]
    roles = roles_of({column.heading: column.sample for column in sheet.columns} | {field.key: [] for field in fields})

    def by_name(column: Column, field: Field) -> bool:
        return spaced(column.heading) in (spaced(field.key), spaced(field.title))

    def by_meaning(column: Column, field: Field) -> bool:
        if roles[column.heading] in ("birth", "sex", "phone", "email", "given", "family"):
            return roles[column.heading] in (roles[field.key], field.type) and "emergency" not in column.heading.lower()
        if column is sheet.code:
            return roles[field.key] == "identifier"
        return column.meaning not in (None, "internal", "id", "name") and column.meaning == meaning_of(field.key)

    found: dict[str, tuple[Column, Field]] = {}
    for fits in (by_name, by_meaning):
        for column in sheet.columns:
            if all(column is not taken for taken, _ in found.values()):
                field = next((field for field in fields if field.key not in found and fits(column, field)), None)
                found |= {field.key: (column, field)} if field else {}
    return list(found.values())
