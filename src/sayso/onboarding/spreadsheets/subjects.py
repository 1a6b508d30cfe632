"""Finds or makes the thing that each row is about."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from sayso.catalog.events import Fields
from sayso.onboarding.report import Part, quoted
from sayso.onboarding.spreadsheets.draft import Draft
from sayso.onboarding.spreadsheets.groups import GROUPING_FIELDS, Group, Thing, name_key, pieces_of
from sayso.onboarding.spreadsheets.sheets import SCHEDULE, Sheet
from sayso.onboarding.vocabulary import CELLS, MAIN_KINDS, Kind, key_of, kind_in
from sayso.tables import Row

TELLING = frozenset({"mobile", "email", "phone", "address", "city", "role", "category", "gender"})
"""Rows with one name that differ in any of these are of different things."""
PER_LINK = frozenset({"price", "duration", "capacity"})
LONGEST_NAME = 200


@dataclass(slots=True)
class Listing:
    sheet: Sheet
    group: Group
    defines: bool
    rows: list[tuple[Row, Thing]]


def listings(sheets: list[Sheet], draft: Draft, defined_before: Mapping[str, list[str]]) -> list[Listing]:
    """The fullest tables go first and list the things. The rest add to them, or say more about them."""
    found: list[Listing] = []
    claimed: set[Thing] = set()
    for sheet in sorted(sheets, key=lambda s: (s.repeats and s.substance < 3, -s.substance, s.source)):
        mentioned = _mentioned(sheet, draft)
        group = mentioned or group_for(*sheet.noun, draft, [other.noun for other in sheets if other.substance])
        before = defined_before.get(sheet.source)
        if before is not None:
            defines = group.id in before
        elif not group.things:
            defines = not sheet.is_absences
        else:
            defines = not (mentioned and group.defined_here) and bool(sheet.substance or not mentioned)
            defines &= not sheet.is_absences and sheet.naming[0].meaning != "id"
        if defines:
            group.defined_here = True
            draft.statements[sheet.source].defines.append(group.id)
        rows = _define(sheet, group, draft, claimed) if defines else _look_up(sheet, group, draft)
        found.append(Listing(sheet, group, defines, rows))
    return found


def _mentioned(sheet: Sheet, draft: Draft) -> Group | None:
    """The dimension that most of the rows' subjects are in already."""
    rows = sheet.table.rows
    names = {name for row in rows[:: len(rows) // 50 + 1] if (name := sheet.name(row))}
    kind = sheet.naming[0].kind or (sheet.noun[0] if sheet.substance else None)

    def known(group: Group) -> int:
        return sum(len(group.read(name, guess=not sheet.substance).things) == 1 for name in names)

    possible = [g for g in draft.groups.values() if kind in (g.kind, None, "other", "organization", "bookings")]
    best = max(possible, key=known, default=None)
    return best if best and known(best) * 2 >= len(names) else None


def group_for(kind: Kind, noun: str, draft: Draft, all_nouns: list[tuple[Kind, str]]) -> Group:
    """Several tables of staff, of services or of places make one dimension."""
    if kind == "organization" and not any(other == "location" for other, _ in all_nouns):
        kind = "location"
    if kind in MAIN_KINDS and len({word for other, word in all_nouns if other == kind}) > 1:
        noun = kind
    id = key_of(noun).upper()
    if kind in MAIN_KINDS and id not in draft.groups and draft.of_kind(kind):
        return draft.of_kind(kind)[0]
    return draft.groups.setdefault(id, Group(id, kind))


def _look_up(sheet: Sheet, group: Group, draft: Draft) -> list[tuple[Row, Thing]]:
    found = []
    for row in sheet.table.rows:
        coded = group.exactly(row.cells[sheet.code.at]) if sheet.code and len(group.called(sheet.name(row))) > 1 else []
        named = group.read(sheet.name(row))
        found += [(row, thing) for thing in coded or named.things]
        for guess in named.guesses:
            draft.report.add(Part.ASSUMED, guess, sheet.source, row.number)
        for miss in [] if coded else named.misses or ([] if named.things else [f"it names no {group.label}"]):
            draft.report.add(Part.UNMATCHED, miss, sheet.source, row.number)
    return found


def _define(sheet: Sheet, group: Group, draft: Draft, claimed: set[Thing]) -> list[tuple[Row, Thing]]:
    linking = any(c.meaning in SCHEDULE or c.kind in set(MAIN_KINDS) - {group.kind} for c in sheet.columns)
    telling = [c.at for c in sheet.columns if c.meaning in (TELLING if linking else TELLING | PER_LINK)]
    seen: dict[tuple[str, str], list[tuple[Row, Thing]]] = defaultdict(list)
    found: list[tuple[Row, Thing]] = []
    for row in sheet.table.rows:
        if reason := _reason_to_leave_out(sheet, row):
            draft.report.add(Part.LEFT_OUT, f"{quoted(', '.join(row.filled[:3]))} {reason}", sheet.source, row.number)
            continue
        name, code = sheet.name(row), row.cells[sheet.code.at] if sheet.code else ""
        namesakes = seen[name_key(name), code]
        same = (one for one in namesakes[-20:] if code or all(_agree(row, one[0], at) for at in telling))
        if earlier := next(same, None):
            thing = earlier[1]
            if not linking or earlier[0].cells == row.cells or len(seen) > 0.7 * len(found) > 3:
                said = f"{quoted(name)} is the same {group.label} as in row {earlier[0].number}"
                draft.report.add(Part.ASSUMED, said, sheet.source, row.number)
        else:
            if namesakes:
                said = f"{quoted(name)} is not the {group.label} of that name in row {namesakes[0][0].number}"
                draft.report.add(Part.ASSUMED, said, sheet.source, row.number)
            thing = _claim(sheet, row, code, group, claimed)
            namesakes.append((row, thing))
            draft.statements[sheet.source].facts[None, (thing,)] = _first_fields(sheet, row, group, thing)
        found.append((row, thing))
    return found


def _agree(row: Row, other: Row, at: int) -> bool:
    return not row.cells[at] or not other.cells[at] or row.cells[at].lower() == other.cells[at].lower()


def _reason_to_leave_out(sheet: Sheet, row: Row) -> str:
    name, active = sheet.name(row), sheet.column("active")
    if not name or name.lower() in CELLS["nothing"]:
        return "has no name"
    if len(name) > LONGEST_NAME:
        return f"has a name of over {LONGEST_NAME} characters"
    if active and row.cells[active.at].lower() in CELLS["gone"]:
        return f"has {active.heading} {quoted(row.cells[active.at])}"
    return ""


def _claim(sheet: Sheet, row: Row, code: str, group: Group, claimed: set[Thing]) -> Thing:
    """A name outranks an id, since a column of row numbers shifts when someone leaves."""
    name = sheet.name(row)
    known = group.things.get(code)
    if known and known not in claimed and name_key(known.name) == name_key(name):
        thing = known
    elif free := [thing for thing in group.called(name)[:50] if thing not in claimed and not thing.is_new]:
        cells = {cell.lower() for cell in row.cells}
        thing = max(free, key=lambda thing: sum(str(value).lower() in cells for value in thing.fields.values()))
    else:
        usable = code and not known and len(code) < 100 and code.isprintable()
        thing = group.add(Thing(group.id, code if usable else group.free_id(name), {"name": name}))
    thing.code = code
    claimed.add(thing)
    return thing


def _first_fields(sheet: Sheet, row: Row, group: Group, thing: Thing) -> Fields:
    """Its names, and what else another table may call it by."""
    fields: Fields = {"name": sheet.name(row)}
    if (column := sheet.column("aliases")) and (aliases := pieces_of(row.cells[column.at])):
        fields["aliases"] = aliases
    kind, noun = sheet.noun
    if kind in ("staff", "service") and group.id == kind.upper() and noun != kind and kind_in(noun) == kind:
        key = "role" if kind == "staff" else "category"
        fields |= {} if key in sheet.meanings else {key: noun.capitalize()}
    grouping = {c.meaning: row.cells[c.at] for c in reversed(sheet.columns) if c.meaning in GROUPING_FIELDS}
    thing.fields |= fields | {key: pieces_of(cell) for key, cell in grouping.items() if key and cell}
    group.know_as(thing, [fields["name"], *fields.get("aliases", ())], thing.code)
    return fields
