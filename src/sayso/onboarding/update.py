"""`sayso import` and `sayso translate`: changes to a business that may be running."""

import json
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from sayso.business.diary import with_resources
from sayso.catalog.events import Event, winners
from sayso.catalog.index import Catalog
from sayso.diary.bookings import Booking
from sayso.diary.diary import Diary
from sayso.diary.rules import MANAGE_BOOKINGS, Rules
from sayso.diary.terms import Offering
from sayso.errors import SaysoError
from sayso.onboarding.files import Files, read_files
from sayso.onboarding.folder import TRANSLATED, Folder
from sayso.onboarding.importing.appointments import Appointment, adopt, from_table
from sayso.onboarding.importing.calendars import from_calendar
from sayso.onboarding.importing.changes import Changes, Imported, reimport
from sayso.onboarding.importing.facts import combined
from sayso.onboarding.importing.records import Records, dimension_for
from sayso.onboarding.importing.renames import Owner
from sayso.onboarding.overview import list_unbookable
from sayso.onboarding.report import Part, Report
from sayso.onboarding.spreadsheets.cells import Custom
from sayso.onboarding.spreadsheets.draft import Draft
from sayso.onboarding.spreadsheets.sheets import Sheet, by_subject
from sayso.onboarding.translating.translation import Translation, translate
from sayso.operations.actor import Actor
from sayso.schema.checks import parse_schema
from sayso.schema.models import Dimension
from sayso.storage.catalog import publish_schema, published_schemas, store_events, stored_events
from sayso.storage.database import Database

if TYPE_CHECKING:
    from pydantic_ai.models import Model

IMPORTER = Actor("staff", "import", frozenset({MANAGE_BOOKINGS}))
STRANDED = {"not_offered": "these are no longer offered together", "closed": "it is outside the hours"}


class Update:
    """Works out a change in memory. Nothing is written before `save`, so a question or an error loses nothing."""

    def __init__(self, path: Path, database: Database | None) -> None:
        self.folder, self.database, self.report = Folder(path), database, Report()
        self.settings = self.folder.settings()
        self.custom = Custom.of(self.settings.locale, self.settings.currency)
        self.text = self.folder.read("schema.json", "{}")
        self.schema = parse_schema(self.text, str(path / "schema.json"))
        self._filed, self._new = self.folder.events(), list[Event]()
        stored: list[Event] = []
        if database:
            with database.reading() as connection:
                stored += stored_events(connection, self.folder.business)
        self._held = {event.subject: event for event in winners([*self._filed, *stored])[0]}
        self.catalog = Catalog.of(self._held.values())
        self._imported: Imported | None = None
        self._translation: Translation | None = None
        self._bookings, self._calendars = list[Sheet](), list[Path]()

    def bring_in(self, paths: list[Path], owner: Owner, into: str | None = None, overwrite: bool = False) -> None:
        files = read_files(paths, self.report)
        if into and into not in self.schema.dimension:
            raise SaysoError(f'There is no dimension "{into}". There are: {", ".join(self.schema.dimension)}.')
        self._calendars = files.calendars
        self._take_events(files.events)
        sheets = []
        for sheet in map(by_subject, files.tables):
            if sheet.is_bookings and not into:
                self._bookings.append(sheet)
            elif dimension := self.schema.dimension[into] if into else dimension_for(sheet, self.schema):
                self.add_records(sheet, dimension)
            elif sheet.is_customers:
                cause = "every row, as customers' details need a dimension with scopes in schema.json"
                self.report.add(Part.LEFT_OUT, cause, sheet.source)
            else:
                sheets.append(sheet)
        if sheets or files.directory:
            self._take_catalog(sheets, files, owner, overwrite)
        if sheets or files.directory or files.events:
            self.translate()
            list_unbookable(self.catalog, self.schema, self.report)

    def add_records(self, sheet: Sheet, dimension: Dimension) -> None:
        """Adds a table's rows to one dimension. With scopes, they go to storage and never to the folder."""
        for entity in Records(sheet, dimension, self.catalog, self.custom, self.report).entities():
            held = self._held.get((None, ((entity.type, entity.id),)))
            if held and held.fields is None:
                self.report.add(Part.KEPT, f"{dimension.title} {entity.id} stays deleted", sheet.source)
            else:
                self._put(Event.entity(entity.type, entity.id, entity.fields, held.version + 1 if held else 0))

    def _take_events(self, events: list[Event]) -> None:
        latest = {event.subject: event.version for event in winners(events)[0]}
        for event in (event for event in events if event.version == latest[event.subject]):
            held = self._held.get(event.subject)
            if held and event.version <= held.version and event.fields != held.fields:
                self.report.add(Part.KEPT, f"{event.describe()}: to change it, give a version above {held.version}")
            elif not held or event.rank > held.rank:
                self._put(event)
        if self._new:
            self.report.add(Part.CHANGED, f"catalog events applied: {len(self._new):,}")

    def _take_catalog(self, sheets: list[Sheet], files: Files, owner: Owner, overwrite: bool) -> None:
        last, held = self.folder.imported(), self._public(list(self._held.values()))
        declared = [dimension.id for dimension in self.schema.dimensions if not dimension.scopes]
        self._imported = reimport(last, sheets, files.directory, held, self.custom, owner, self.report, declared)
        given = combined(
            source for name, source in self._imported.sources.items() if source is not last.sources.get(name)
        )
        for event in Changes(last.facts, self._imported.facts, held, self.report, given, overwrite).events:
            self._put(event)

    def _put(self, event: Event) -> None:
        self._held[event.subject] = event
        self._new.append(event)
        self.catalog.put(event)

    def _public(self, events: list[Event]) -> list[Event]:
        scoped = {dimension.id for dimension in self.schema.dimensions if dimension.scopes}
        return [event for event in events if not scoped or all(kind not in scoped for kind, _ in event.members)]

    def translate(self, model: "Model | None" = None) -> None:
        baseline = self.folder.baseline(TRANSLATED)
        if baseline.get("from_storage") and not self.database:
            raise SaysoError("Some of this catalog is only in storage. Give the server's --data, so that none is lost.")
        filed = {event.subject for event in (*self._filed, *self._new)}
        if any(event.subject not in filed for event in self._public(list(self._held.values()))):
            baseline["from_storage"] = True
        self._translation = translate(self.catalog, self.settings, self.text, baseline, self.report, model)
        self.schema = self._translation.schema
        for id in self._translation.new_resources:
            self.report.add(Part.ASSUMED, f"{id} is now a resource in business.toml; restart the server to apply that")

    def save(self) -> None:
        public, appointments = self._public(self._new), self._appointments()
        if not self.database and (appointments or len(public) < len(self._new)):
            raise SaysoError(
                "Appointments and personal records are kept in storage. Give the server's --data, such as .sayso."
            )
        with self.database.transaction() if self.database else nullcontext() as connection:
            if connection:
                self._store(connection)
            if public:
                replaced = {event.subject for event in public}
                self.folder.save_events([*(e for e in self._filed if e.subject not in replaced), *winners(public)[0]])
            if self._translation:
                self._translation.save(self.folder)
        if self._imported:
            self.folder.save_imported(self._imported)
        if self.database and isinstance(self.settings.provider, Rules) and (appointments or public):
            self._update_diary(self.database, with_resources(self.settings.provider, self.schema), appointments)

    def _store(self, connection: Connection) -> None:
        business = self.folder.business
        store_events(connection, business, self._filed)
        for event in store_events(connection, business, self._new):
            raise SaysoError(f"{event.describe()} was edited a moment ago. Nothing was changed; run this again.")
        latest = [json.loads(body) for _, body in published_schemas(connection, business)[:1]]
        if self._translation and latest != [self.schema.published()]:
            publish_schema(connection, business, self.schema)

    def _appointments(self) -> list[Appointment]:
        if not (self._bookings or self._calendars):
            return []
        rules, now = self.settings.provider, datetime.now(self.settings.zone)
        if not isinstance(rules, Rules):
            raise SaysoError(f"This business keeps its appointments in its {rules.kind} provider, not in Sayso.")
        draft = Draft(self.custom, self.report, self._public(list(self._held.values())))
        chosen = {*rules.resources, *(field.target for outcome in self.schema.outcomes for field in outcome.fields)}
        groups = [group for id, group in draft.groups.items() if id in chosen]
        tabled = [one for sheet in self._bookings for one in from_table(sheet, draft, groups, now)]
        return tabled + [one for path in self._calendars for one in from_calendar(path, groups, now, self.report)]

    def _update_diary(self, database: Database, rules: Rules, appointments: list[Appointment]) -> None:
        offering = Offering(self.folder.business, self.settings.zone, rules, self.catalog, self.schema)
        now = datetime.now(self.settings.zone)
        adopt(appointments, database, lambda connection: Diary(connection, offering, IMPORTER, now), self.report)
        with database.reading() as connection:
            for booking, why in Diary(connection, offering, IMPORTER, now).stranded():
                self.report.add(Part.ATTENTION, self._trouble_with(booking, why))

    def _trouble_with(self, booking: Booking, why: str) -> str:
        about = f"{booking.name or 'someone'} on {booking.start:%a %d %b %Y %H:%M} ({booking.reference})"
        gone = [booking.names.get(kind, id) for kind, id in booking.gone_from(self.catalog)]
        trouble = f"no longer offered: {', '.join(gone)}" if gone else STRANDED[why]
        return f"{about}, {', '.join(booking.names.values())}; {trouble}" if booking.names else f"{about}; {trouble}"
