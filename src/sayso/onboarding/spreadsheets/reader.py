"""Reads a business's tables into a draft of its catalog."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from itertools import product

from sayso.catalog.events import Fields
from sayso.onboarding.report import Part, quoted
from sayso.onboarding.spreadsheets.attributes import Attribute, attributes
from sayso.onboarding.spreadsheets.cells import is_hours, minutes, price, tick
from sayso.onboarding.spreadsheets.draft import Draft, Statement
from sayso.onboarding.spreadsheets.groups import Thing, name_key
from sayso.onboarding.spreadsheets.layout import HOURS_ADVICE
from sayso.onboarding.spreadsheets.links import Listed, Ticked, imply_dimensions, link_columns, spare_columns
from sayso.onboarding.spreadsheets.sheets import DATE, SCHEDULE, Column, Sheet, unpivoted
from sayso.onboarding.spreadsheets.shifts import ShiftColumns, Shifts
from sayso.onboarding.spreadsheets.source import Source
from sayso.onboarding.spreadsheets.subjects import PER_LINK, Listing, listings
from sayso.onboarding.vocabulary import CELLS, PATTERNS
from sayso.tables import Row

_PLACE_THEN_TIMES = re.compile(r"(?P<place>\D+?)[\s:(,]*(?P<times>\d.*?)?\)?")


def read_sheets(sheets: list[Sheet], draft: Draft, earlier: Mapping[str, Source]) -> None:
    """`earlier` holds what the sheets that were imported before said then."""
    defined_before = {name: source.defines for name, source in earlier.items()}
    for sheet in sheets:
        draft.statements[sheet.source] = Statement(sheet.table.header)
    names = {name_key(sheet.name(row)) for sheet in sheets for row in sheet.table.rows}
    names |= {name_key(thing.name) for group in draft.groups.values() for thing in group.things.values()}
    sheets = [unpivoted(sheet, lambda heading: bool(heading) and name_key(heading) in names) for sheet in sheets]
    for sheet in sheets:
        if not sheet.naming:
            _read_usual_hours(sheet, draft)
    found = listings([sheet for sheet in sheets if sheet.naming], draft, defined_before)
    imply_dimensions(found, draft, defined_before)
    linked = [(listing, *link_columns(listing, draft)) for listing in found]
    stated = {frozenset((a.group.id, one.group.id)) for a, lists, _ in linked for one in lists if not one.by_category}
    stated |= {frozenset((a.group.id, one.things[0].dimension)) for a, _, ticks in linked for one in ticks}
    said_before = {frozenset(dict(members)) for source in earlier.values() for _, members in source.facts}
    stated |= draft.joined() - said_before
    for listing, lists, ticks in linked:
        lists = [one for one in lists if not one.by_category or {listing.group.id, one.group.id} not in stated]
        RowReader(listing, lists, ticks, draft).read()


def _read_usual_hours(sheet: Sheet, draft: Draft) -> None:
    """A table of days and times that names nobody is the whole business's."""
    shifts = Shifts()
    columns = ShiftColumns(sheet, {column.at: column.meaning for column in sheet.columns}, draft.custom.locale)
    for row in sheet.table.rows if columns else ():
        for fault in columns.read(row, None, lambda cell: [(shifts, cell)]):
            draft.report.add(Part.NOT_APPLIED, fault, sheet.source, row.number)
    fields, statement = shifts.fields(), draft.statements[sheet.source]
    statement.usual_hours, statement.usual_closed = fields.get("hours", ""), fields.get("closed", "")
    if not fields:
        draft.report.add(Part.LEFT_OUT, 'every row, as no column holds names; head one "Name"', sheet.source)


class RowReader:
    """Reads the fields, links and hours of one table's rows."""

    def __init__(self, listing: Listing, lists: list[Listed], ticks: list[Ticked], draft: Draft) -> None:
        self.listing, self.lists, self.ticks, self.draft = listing, lists, ticks, draft
        self.source = listing.sheet.source
        self.statement = draft.statements[self.source]
        linking = {one.column.at for one in ticks} | {one.column.at for one in lists if not one.by_category}
        meanings = {c.at: self._meaning(c) for c in spare_columns(listing) if c.at not in linking and c.sample}
        self.times = ShiftColumns(listing.sheet, meanings, draft.custom.locale)
        described = [(listing.sheet.columns[at], m) for at, m in meanings.items() if m not in SCHEDULE | {"active"}]
        self.attributes = [] if listing.sheet.is_absences else attributes(listing.sheet, described, draft.custom)
        self.shifts: dict[tuple[Thing, ...], Shifts] = defaultdict(Shifts)
        self.repeats = max(Counter(thing for _, thing in listing.rows).values(), default=0) > 1
        self.of_links = self.repeats or not listing.defines

    def _meaning(self, column: Column) -> str | None:
        """A column of "Hours" may hold a service's length or a contract's, and one headed "From" a date or a price."""
        meaning, sheet = column.meaning, self.listing.sheet
        if meaning == "capacity" and self.listing.group.kind == "resource":
            return "seats"  # a room for eight is not eight bookings at once
        if meaning not in SCHEDULE or sheet.is_absences:
            return meaning
        timetable = sheet.meanings & {"days", "weekday", "duration"}
        if meaning == "hours" and self.listing.group.kind == "service" and not timetable and column.mostly(_is_length):
            return "duration"
        if column.mostly(re.compile("[$£€]").search):
            return "price"
        counts = meaning in ("hours", "days", "closed") and column.mostly(re.compile(r"[\d.]+( ?[a-z]+)?").fullmatch)
        dated = meaning == "date" or (meaning in ("opens", "closes") and column.mostly(DATE.search))
        if dated:
            return "notes"
        if counts and not column.mostly(re.compile("[ap]m").search):
            return None
        timeless = meaning in ("opens", "closes") and not column.mostly(re.compile(r"\d").search, 0.01)
        return None if timeless or (meaning != "weekday" and column.is_ticks) else meaning

    def read(self) -> None:
        for attribute in self.attributes:
            if attribute.assumes_hours:
                self._tell(Part.ASSUMED, f"a number alone under {quoted(attribute.column.heading)} is in hours")
        for one in self.lists:
            if one.by_category:
                self._tell(Part.ASSUMED, f"{quoted(one.column.heading)} says who provides what")
        for row, thing in self.listing.rows:
            self._read_row(row, thing)
        for members, shifts in self.shifts.items():
            self._fields_of(members).update(shifts.fields())

    def _tell(self, part: Part, text: str, row: Row | None = None) -> None:
        self.draft.report.add(part, text, self.source, row.number if row else None)

    def _fields_of(self, members: tuple[Thing, ...]) -> Fields:
        return self.draft.link(self.source, members) if len(members) > 1 else self.statement.facts[None, members]

    def _read_row(self, row: Row, thing: Thing) -> None:
        fields: Fields = {}
        for attribute in self.attributes:
            fields |= self._read_attribute(attribute, row, thing)
        is_service = self.listing.group.kind == "service"
        if is_service and self.of_links and (length := self.times.length(row)):
            fields.setdefault("duration", length)
        targets = self._read_links(row, thing)
        about: list[tuple[Thing, ...]] = [(thing,)]
        if targets and self.of_links and (self.repeats or len(targets) == 1):
            about = [(thing, *others) for others in product(*targets)]
        self._keep(fields, thing, about, row)
        if self.times:
            lengths = [fields.get("duration"), *(member.fields.get("duration") for member in about[0])]
            length = next(filter(None, lengths), None)
            for fault in self.times.read(row, length, lambda cell: self._whose_shift(cell, thing, about)):
                self._tell(Part.NOT_APPLIED, f"{thing.name}, {fault}. Correct it and run `sayso import`.", row)

    def _read_attribute(self, attribute: Attribute, row: Row, thing: Thing) -> Fields:
        cell, meaning = row.cells[attribute.column.at], attribute.meaning
        free_text = meaning == "notes" or (meaning is None and self.listing.group.kind != "service")
        if free_text and PATTERNS["about_time"].search(cell):
            self._tell(Part.NOT_APPLIED, f"{thing.name}, {quoted(cell)}. {HOURS_ADVICE}", row)
        try:
            fields = attribute.read(cell)
        except ValueError as error:
            self._tell(Part.UNMATCHED, f"{attribute.column.heading} {quoted(cell)} {error}", row)
            return {}
        if f"{attribute.key}_text" in fields:
            self._tell(Part.ASSUMED, f"{thing.name} has no fixed price; customers are told {quoted(cell)}", row)
        if meaning == "duration" and re.search(r"\w ?(-|–|to) ?\d", cell):
            self._tell(Part.ASSUMED, f"{thing.name} takes {fields[attribute.key]} minutes, of {quoted(cell)}", row)
        return fields

    def _keep(self, fields: Fields, thing: Thing, about: list[tuple[Thing, ...]], row: Row) -> None:
        """In a table of links, a price, a length or a capacity is the link's."""
        on_links = len(about[0]) > 1
        per_link = {key: value for key, value in fields.items() if on_links and key.split("_")[0] in PER_LINK}
        for members in about if on_links else ():
            self._keep_least(self._fields_of(members), per_link, thing, row)
        own = self.statement.facts[None, (thing,)]
        for key, value in fields.items():
            if key in per_link and not self.listing.defines:
                continue
            if key == "price" and key in per_link and own.get(key, own.get("price_from", value)) != value:
                own["price_from"] = min(value, own.pop(key, None) or own["price_from"])
            elif key == "price" and "price_from" in own:
                continue
            elif own.setdefault(key, value) != value and key not in per_link:
                self._tell(Part.LEFT_OUT, f"{thing.name} has the {key} {quoted(own[key])}, not {quoted(value)}", row)
        thing.fields |= {key: own[key] for key in ("duration",) if key in own}

    def _keep_least(self, held: Fields, fields: Fields, thing: Thing, row: Row) -> None:
        for key, value in fields.items():
            if held.setdefault(key, value) != value:
                held[key] = min(held[key], value)
                self._tell(Part.ASSUMED, f"{thing.name} has the {key} {held[key]} here, as its rows differ", row)

    def _read_links(self, row: Row, thing: Thing) -> list[list[Thing]]:
        """Links the row's thing, and returns the things that its cells name, by dimension."""
        targets: dict[str, list[Thing]] = defaultdict(list)
        for one in self.lists:
            named = one.group.read(row.cells[one.column.at], guess=one.column.meaning is None or not one.by_category)
            targets[one.group.id] += named.things
            for part, lines in ((Part.ASSUMED, named.guesses), (Part.UNMATCHED, named.misses)):
                for line in lines if one.column.meaning is None or not one.by_category else ():
                    self._tell(part, f"{one.column.heading}: {line}", row)
            for category in [""] if named.everything and len(named.things) == len(one.group.things) else named.groups:
                relation = self.draft.relation((thing.dimension, one.group.id))
                self.statement.everything.append((relation, thing, one.group.id, category))
        for others in targets.values():
            for other in others:
                self.draft.link(self.source, (thing, other))
        for ticked in self.ticks:
            if (fields := self._read_tick(ticked, row)) is not None:
                for other in ticked.things:
                    self.draft.link(self.source, (thing, other)).update(fields)
        kinds = self.draft.groups
        return [others for id, others in targets.items() if others and kinds[id].kind not in ("trait", "organization")]

    def _read_tick(self, ticked: Ticked, row: Row) -> Fields | None:
        cell = row.cells[ticked.column.at]
        if (ticks := tick(cell)) is not None:
            return {} if ticks else None
        with suppress(ValueError):
            if re.search(r"\d ?(m|h)", cell.lower()) and not is_hours(cell):
                return {"duration": minutes(cell)}
            if "price" in (amount := price(cell, self.draft.custom)) or "price_from" in amount:
                return amount
        shifts = Shifts()
        with suppress(ValueError):
            shifts.add(*(("", cell) if is_hours(cell) else (cell, "")))
            return shifts.fields()
        self._tell(Part.UNMATCHED, f"{ticked.column.heading}: {quoted(cell)} is neither a tick nor empty", row)
        return None

    def _whose_shift(self, cell: str, thing: Thing, about: list[tuple[Thing, ...]]) -> list[tuple[Shifts, str]]:
        """A rota's cell may name where, or who, before any times."""
        said = _PLACE_THEN_TIMES.fullmatch(cell)
        if said and tick(cell) is None and cell.lower() not in CELLS["nothing"] and not is_hours(cell):
            for group in self.draft.groups.values():
                named = group.read(said["place"])
                if group is not self.listing.group and named.things and not named.misses and not named.groups:
                    return [(self.shifts[thing, other], said["times"] or "") for other in named.things]
        return [(self.shifts[members], cell) for members in about]


def _is_length(cell: str) -> bool:
    try:
        return bool(minutes(cell, bare_hours=len(cell) < 2 or "." in cell)) and not is_hours(cell)
    except ValueError:
        return False
