"""Finds the columns that link a table's rows to other things."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from sayso.onboarding.report import Part, quoted, some
from sayso.onboarding.spreadsheets.draft import Draft
from sayso.onboarding.spreadsheets.groups import Group, Thing, name_key, pieces_of
from sayso.onboarding.spreadsheets.sheets import Column, Sheet
from sayso.onboarding.spreadsheets.subjects import Listing, group_for
from sayso.onboarding.vocabulary import CELLS, MAIN_KINDS, PATTERNS, Kind, meaning_of, noun_in

MAY_LINK = frozenset({None, "name", "id", "category", "specialty", "role", "hours", "language", "city"})
MAY_BE_TICKED = MAY_LINK | {"duration", "level", "contact", "capacity", "description"}


@dataclass(frozen=True, slots=True)
class Listed:
    """Each cell lists things of a dimension."""

    column: Column
    group: Group
    by_category: bool = False


@dataclass(frozen=True, slots=True)
class Ticked:
    """The heading names things, and each cell says whether the row is linked to them."""

    column: Column
    things: list[Thing]


def spare_columns(listing: Listing) -> list[Column]:
    sheet = listing.sheet
    return [c for c in sheet.columns if c not in sheet.naming and c != sheet.code and c.meaning != "aliases"]


def imply_dimensions(found: list[Listing], draft: Draft, defined_before: Mapping[str, list[str]]) -> None:
    """Staff, services or places that no table lists are made from the column or the headings that mention them."""
    for listing in (listing for listing in found if listing.group.kind in (*MAIN_KINDS, "resource")):
        sheet, before = listing.sheet, defined_before.get(listing.sheet.source, [])
        for column in spare_columns(listing):
            kind, noun = noun_in(column.heading) or ("other", "")
            plain = column.meaning in (None, "name") and column.is_wordy and len(column.heading.split()) < 4
            missing = plain and kind in MAIN_KINDS and kind != listing.group.kind and _is_missing(kind, draft, before)
            if missing and (draft.of_kind(kind) or not _listed(column, listing, draft, by_heading=False)):
                names = [name for cell in sheet.table.column(column.at) for name in _names_in(cell)]
                _imply(names, group_for(kind, noun, draft, []), sheet, draft)
        other: Kind = "service" if listing.group.kind == "staff" else "staff"
        ticks = [c.heading for c in spare_columns(listing) if c.sample and c.is_ticks and c.meaning is None]
        listed = [group for group in draft.groups.values() if group.kind != other]
        names = [h for h in ticks if h and not PATTERNS["flag"].search(h) and not any(g.called(h) for g in listed)]
        in_a_grid = len(names) > max(1, len(ticks) / 2) and listing.group.kind in ("staff", "service")
        if in_a_grid and _is_missing(other, draft, before):
            _imply(names, group_for(other, other, draft, []), sheet, draft)


def _is_missing(kind: Kind, draft: Draft, implied_before: list[str]) -> bool:
    return not any(
        group.defined_here or (group.id not in implied_before and not all(t.is_new for t in group.things.values()))
        for group in draft.of_kind(kind)
    )


def _names_in(cell: str) -> list[str]:
    return [] if PATTERNS["everything"].match(cell) else [p for p in pieces_of(cell) if p.lower() not in CELLS["no"]]


def _imply(names: list[str], group: Group, sheet: Sheet, draft: Draft) -> None:
    statement, spellings = draft.statements[sheet.source], dict[str, str]()
    for name, _ in Counter(names).most_common():
        spellings.setdefault(name_key(name), name[:200])
    for name in spellings.values():
        thing = next(iter(group.called(name)), None) or group.add(Thing(group.id, group.free_id(name), {"name": name}))
        statement.facts[None, (thing,)]["name"] = name
    statement.defines.append(group.id)
    said = f"no table lists each {group.label}, so they are those named here: {some(list(spellings.values()))}"
    draft.report.add(Part.ASSUMED, said, sheet.source)


def link_columns(listing: Listing, draft: Draft) -> tuple[list[Listed], list[Ticked]]:
    columns = spare_columns(listing)
    others = [group for group in draft.groups.values() if group is not listing.group and group.things]
    grids = ([one for column in columns if (one := _ticked(column, group))] for group in others)
    ticked = list({one.column.at: one for grid in sorted(grids, key=len) for one in grid}.values())
    columns = [column for column in columns if all(column is not one.column for one in ticked)]
    for column in columns if len(ticked) > 1 and not listing.defines else ():
        if column.is_ticks and column.sample and column.meaning is None:
            said = f"the column {quoted(column.heading)} names nothing that is listed"
            draft.report.add(Part.UNMATCHED, said, listing.sheet.source, listing.sheet.table.header_row)
    return [listed for column in columns if (listed := _listed(column, listing, draft))], ticked


def _ticked(column: Column, group: Group) -> Ticked | None:
    """A price or a length in a grid's cell counts as a tick."""
    if not column.heading or column.meaning == "weekday" or (column.heading.isdigit() and not column.is_ticks):
        return None
    meaning = meaning_of(column.heading)
    named = group.read(column.heading, guess=meaning is None and column.kind in (None, "service"))
    if named.everything or named.misses or not named.things:
        return None
    if (
        named.exact
        and (meaning in MAY_BE_TICKED or column.is_ticks)
        and (column.meaning == "hours" or not column.mostly(lambda cell: len(cell) > 12))
    ):
        return Ticked(column, named.things)
    marks = column.is_ticks or (group.kind == "staff" and not named.groups and not column.is_wordy)
    return Ticked(column, named.things) if marks and column.sample else None


def _listed(column: Column, listing: Listing, draft: Draft, by_heading: bool = True) -> Listed | None:
    if column.meaning not in MAY_LINK or not column.sample:
        return None
    best, found = 0.0, None
    for group in draft.groups.values():
        if group is listing.group:
            continue
        headed = column.kind == group.kind or group.label in column.heading.lower()
        read = [group.read(cell, guess=headed) for cell in column.sample]
        exact = sum(bool(named.exact or named.guesses or (headed and named.everything)) for named in read) / len(read)
        grouped = sum(bool(named.groups) for named in read) / len(read)
        if headed and by_heading and (exact or grouped or (column.meaning is None and column.is_wordy)):
            score = 2 + exact + grouped if exact or grouped else 0.5 * (group.kind in MAIN_KINDS)
        elif exact and column.is_wordy and column.meaning not in ("role", "city"):
            score = (exact + grouped) * (exact + grouped >= 0.5)
        elif exact and not column.mostly(str.isdigit, 0.1) and column.meaning in (None, "id") and not column.is_ticks:
            score = exact * (exact >= 0.8)
        else:
            alike = column.meaning in ("specialty", "category", None) and {group.kind, listing.group.kind} == {
                "staff",
                "service",
            }
            score = grouped / 10 * (alike and grouped >= 0.7)
        if score > best:
            best, found = score, Listed(column, group, by_category=score <= 0.1)
    return found
