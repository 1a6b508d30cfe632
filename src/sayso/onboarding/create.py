"""`sayso init`: from a business's own files to a folder that books."""

from pathlib import Path

import tomlkit

from sayso.business.folder import BUSINESS_ID
from sayso.business.settings import parse_settings
from sayso.catalog.events import winners
from sayso.catalog.index import Catalog
from sayso.errors import SaysoError
from sayso.onboarding.files import read_files
from sayso.onboarding.folder import Folder
from sayso.onboarding.importing.changes import Changes, Imported, reimport
from sayso.onboarding.importing.renames import Owner
from sayso.onboarding.overview import describe, list_unbookable
from sayso.onboarding.report import Part, Report, quoted
from sayso.onboarding.spreadsheets.cells import Custom, locale_of
from sayso.onboarding.spreadsheets.sheets import Sheet, by_subject
from sayso.onboarding.translating.translation import translate


def create_business(path: Path, paths: list[Path], zone: str, name: str | None, locale: str | None) -> Report:
    """Nothing is written unless all of it can be."""
    folder, report = Folder(path), Report()
    check_place(folder)
    text = _settings_text(name or folder.business.replace("-", " ").replace("_", " ").title(), zone, locale)
    settings = parse_settings(text, "sayso init")
    files = read_files(paths, report)
    sheets = [sheet for sheet in map(by_subject, files.tables) if _belongs_in_catalog(sheet, folder, report)]
    for calendar in files.calendars:
        report.add(Part.NOT_APPLIED, _LATER.format(path), calendar.name)
    given, ties = winners(files.events)
    for event in ties:
        report.add(Part.LEFT_OUT, f"one of two different events for {event.describe()} at version {event.version}")
    custom = Custom.of(settings.locale)
    imported = reimport(Imported({}, {}), sheets, files.directory, given, custom, Owner(lambda *_: False), report)
    events = {event.subject: event for event in (*given, *Changes({}, imported.facts, given, Report()).events)}
    catalog = Catalog.of(events.values())
    translation = translate(catalog, settings, "{}", {}, Report())
    if not translation.schema.outcomes:
        raise SaysoError(f"{report}\n\nThese files list no services, staff or places, so nothing was written.".strip())
    if scoped := [dimension.id for dimension in translation.schema.dimensions if dimension.scopes]:
        events = {s: event for s, event in events.items() if all(kind not in scoped for kind, _ in event.members)}
        report.add(Part.LEFT_OUT, f"{', '.join(scoped)}: personal records go to storage only, with `sayso import`")
    describe(catalog, translation.schema, report)
    list_unbookable(catalog, translation.schema, report)
    if not name:
        report.add(Part.ASSUMED, f"the name {quoted(settings.name)}, which customers see; change it in business.toml")
    if not locale:
        report.add(Part.ASSUMED, f"the locale {settings.locale}, and prices in {custom.currency}; see business.toml")
    folder.write("business.toml", text)
    folder.save_events(events.values())
    folder.save_imported(imported)
    translation.save(folder)
    return report


_LATER = "these are appointments. To make them hold their time, run `sayso import {}` with this file."


def check_place(folder: Folder) -> None:
    if not BUSINESS_ID.fullmatch(folder.business):
        raise SaysoError("A folder's name is its business id: use letters, digits, - and _.")
    if folder.path.is_file():
        raise SaysoError(f"{folder.path} is a file. Name the new folder first: sayso init DIR --timezone ZONE FILE...")
    if held := [name for name in ("business.toml", "schema.json", "catalog.jsonl") if (folder.path / name).exists()]:
        raise SaysoError(
            f"{folder.path} already holds {held[0]}, so nothing was written. "
            f"To bring in changed files, run `sayso import {folder.path} FILE...`."
        )


def _settings_text(name: str, zone: str, locale: str | None) -> str:
    provider = {"kind": "builtin", "resources": [], "step_minutes": 30, "notice_minutes": 60, "horizon_days": 60}
    return tomlkit.dumps({"name": name, "timezone": zone, "locale": locale or locale_of(zone), "provider": provider})


def _belongs_in_catalog(sheet: Sheet, folder: Folder, report: Report) -> bool:
    if sheet.is_bookings:
        report.add(Part.NOT_APPLIED, _LATER.format(folder.path), sheet.source)
    elif sheet.is_customers:
        report.add(Part.LEFT_OUT, "every row, as customers' details do not belong in the catalog", sheet.source)
    return not (sheet.is_bookings or sheet.is_customers)
