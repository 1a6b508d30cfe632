"""Records that go through stages. Each keeps who moved it to which stage, and when."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, select

from sayso import Conflict, Context, Entity

from .common import PATIENT
from .tables import records


@dataclass(frozen=True, slots=True)
class Record:
    id: int
    patient: str | None
    customer: str | None
    kind: str
    title: str
    stage: str
    open: bool
    since: date
    """When it was opened."""
    due: date | None
    details: dict[str, Any]
    history: list[dict[str, str]]


@dataclass(frozen=True, slots=True)
class Kind:
    dimension: str
    prefix: str
    """Begins each record's reference."""
    endings: tuple[str, ...]
    """The stages that close a record. It cannot leave one."""

    def begin(
        self,
        context: Context,
        title: str,
        stage: str,
        patient: str | None,
        *,
        due: date | None = None,
        customer: str | None = None,
        **details: Any,
    ) -> Record:
        row = {"kind": self.dimension, "title": title, "patient": patient, "customer": customer, "due": due}
        staged = {"stage": stage, "open": stage not in self.endings, "history": [_step(context, stage)]}
        insert = records.insert().values(**row, **staged, since=context.now.date(), details=details)
        return Record(**context.connection.execute(insert.returning(records)).one()._asdict())

    def move(
        self,
        context: Context,
        record: Record,
        stage: str,
        *,
        due: date | None = None,
        note: str | None = None,
        **details: Any,
    ) -> Record:
        changes: dict[str, Any] = {"stage": stage, "open": stage not in self.endings, "due": due}
        changes["patient"] = record.patient
        changes |= {"details": record.details | details, "history": [*record.history, _step(context, stage, note)]}
        still_open = records.update().where(records.c.id == record.id, records.c.open)
        if not context.connection.execute(still_open, changes).rowcount:
            raise Conflict("record_closed", f"{self.reference(record)} is already {record.stage}.")
        return replace(record, **changes)

    def find(
        self, context: Context, patient: str | None = None, *, closed_too: bool = False, customer: str | None = None
    ) -> list[Record]:
        """Oldest first."""
        which: list[ColumnElement[bool]] = [] if closed_too else [records.c.open]
        which += [records.c.patient == patient] if patient else []
        which += [records.c.customer == customer] if customer else []
        return self._select(context, *which)

    def chosen(self, context: Context, patient: str | None = None) -> Record:
        """The one that the request names, provided that it stands as it did when the person chose it."""
        id = context.parameters[self.dimension]
        number = id.removeprefix(self.prefix)
        found = self._select(context, records.c.id == int(number)) if number.isdecimal() and len(number) < 10 else []
        if not found or patient not in (None, found[0].patient):
            raise Conflict("record_gone", "I can't find that any more.")
        record = found[0]
        if any(seen.fields.get("stage", record.stage) != record.stage for seen in context.entities(self.dimension)):
            raise Conflict("stage_changed", f"Someone has just moved {id} to “{record.stage}”.")
        return record

    def reference(self, record: Record) -> str:
        return f"{self.prefix}{record.id}"

    def entity(self, record: Record, **more: Any) -> Entity:
        fields = {"name": record.title, "reference": self.reference(record), "stage": record.stage}
        known = fields | {PATIENT: record.patient, "since": record.since, "due": record.due} | more
        return Entity(self.dimension, self.reference(record), {key: value for key, value in known.items() if value})

    def _select(self, context: Context, *which: ColumnElement[bool]) -> list[Record]:
        found = select(records).where(records.c.kind == self.dimension, *which).order_by(records.c.id)
        # Erasure leaves a row with no text.
        return [Record(**row._asdict()) for row in context.connection.execute(found) if row.title]


def _step(context: Context, stage: str, note: str | None = None) -> dict[str, str]:
    return {"stage": stage, "at": context.now.isoformat(), "by": context.actor.id} | ({"note": note} if note else {})
